/*
 * Walks a rowid table's b-tree and decodes its records, as "Database File Format" in SQLite's
 * documentation describes them. SQLite's virtual machine and its calls for each value would cost
 * more than all the rest of a load.
 *
 * SQLite holds the lock meanwhile, and stays the judge: this reports no fault, and gives up at
 * anything damaged or out of the ordinary, such as a row from before an ADD COLUMN.
 */
#include "read/sql_session.h"

#if ROWCAST_WITH_SQLITE
#include <math.h>

#include "read/sqlite_pages.h"

#define LEAF_PAGE 13
#define INTERIOR_PAGE 5
#define LEAF_HEADER 8
#define INTERIOR_HEADER 12
#define DEEPEST 20

/** Pages that follow each other in the file are read together, up to this many bytes. */
#define RUN_BYTES 65536

/** Behind any bytes that are decoded, so that a varint can be read before it is checked. */
#define SLACK 32

typedef unsigned char byte;

typedef struct walker {
    const rc_sqlite_file *file;
    rc_sql_session *session;
    rc_sqlite_columns columns;
    rc_buffer levels[DEEPEST]; /**< The pages in hand at each depth. */
    rc_buffer payload;         /**< A record that spills over into other pages. */
    uint64_t pages_left;       /**< No page is read twice, unless the tree has a loop. */
    int64_t last_rowid;
    bool stopped;
} walker;

RC_ALWAYS_INLINE uint64_t big_endian(const byte *at, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | at[i];
    return value;
}

RC_ALWAYS_INLINE uint64_t take_varint(const byte **at)
{
    uint64_t value = *(*at)++;
    if (RC_LIKELY(value < 0x80))
        return value;
    value &= 0x7F;
    for (int i = 1; i < 8; i++) {
        byte next = *(*at)++;
        value = value << 7 | (next & 0x7F);
        if (next < 0x80)
            return value;
    }
    return value << 8 | *(*at)++;
}

/** Appends `count` pages to `into`. Page 1 is never part of a user's table. */
static bool read_pages(walker *self, uint64_t first, size_t count, rc_buffer *into)
{
    size_t size = count * self->file->page_size;
    if (first < 2 || count > self->pages_left || !rc_buffer_reserve(into, size + SLACK))
        return false;
    self->pages_left -= count;
    char *room = rc_buffer_extend(into, size);
    memset(room + size, 0, SLACK);
    return rc_sqlite_read(self->file, (first - 1) * self->file->page_size, room, size);
}

/* Records ---------------------------------------------------------------------------------- */

/** The serial types below this are NULL and numbers. */
#define FIRST_BYTES_TYPE 12
#define REAL_TYPE 7
#define ONE_TYPE 9

RC_ALWAYS_INLINE rc_cell number_cell(uint64_t type, const byte *at, size_t size, bool is_real)
{
    uint64_t word = rc_dict_load((const char *)at, 8);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    rc_cell cell = {.integer = (int64_t)word, .form = RC_FORM_REAL};
    if (type == REAL_TYPE)
        return isnan(cell.real) ? (rc_cell){.form = RC_FORM_NULL} : cell;
    if (type == 0)
        return (rc_cell){.form = RC_FORM_NULL};
    int64_t integer = cell.integer >> ((64 - 8 * size) & 63);
    integer = size ? integer : type == ONE_TYPE;
    return is_real ? (rc_cell){.real = (double)integer, .form = RC_FORM_REAL}
                   : (rc_cell){.integer = integer, .form = RC_FORM_SIGNED};
}

static bool decode_record(const walker *self, const byte *record, size_t size)
{
    static const byte number_sizes[ONE_TYPE + 1] = {0, 1, 2, 3, 4, 6, 8, 8, 0, 0};
    rc_sql_session *session = self->session;
    rc_cell *cells = session->cells;
    const size_t count = session->row.count;
    const bool *is_real = self->columns.is_real;
    const byte *header = record;
    uint64_t offset = take_varint(&header);
    if (offset > size)
        return false;
    const byte *header_end = record + offset;
    for (size_t i = 0; i < count; i++) {
        if (header >= header_end)
            return false;
        uint64_t type = take_varint(&header);
        uint64_t length = type <= ONE_TYPE ? number_sizes[type] : (type - FIRST_BYTES_TYPE) / 2;
        /* The two reserved types give a length that no record has. */
        if (length > size - offset)
            return false;
        const byte *value = record + offset;
        cells[i] = type <= ONE_TYPE ? number_cell(type, value, (size_t)length, is_real[i])
                                    : rc_sql_text(session, (const char *)value, (size_t)length);
        offset += length;
    }
    return header == header_end && offset == size;
}

/** Joins a record's start, at `at`, with the rest of it in a chain of pages. NULL to give up. */
static const byte *gather(walker *self, const byte *at, size_t room, size_t size)
{
    const size_t usable = self->file->usable_size;
    const size_t least = (usable - 12) * 32 / 255 - 23;
    size_t local = least + (size - least) % (usable - 4);
    local = local <= usable - 35 ? local : least;
    rc_buffer *payload = &self->payload;
    payload->size = 0;
    if (local + 4 > room || !rc_buffer_append(payload, at, local))
        return NULL;
    for (uint64_t page = big_endian(at + local, 4); payload->size < size;) {
        size_t start = payload->size;
        if (!read_pages(self, page, 1, payload))
            return NULL;
        page = big_endian((const byte *)payload->data + start, 4);
        memmove(payload->data + start, payload->data + start + 4, usable - 4);
        payload->size = start + usable - 4;
    }
    return (const byte *)payload->data;
}

static bool read_row(walker *self, const byte *at, const byte *page_end)
{
    uint64_t size = take_varint(&at);
    int64_t rowid = (int64_t)take_varint(&at);
    rc_sql_session *session = self->session;
    if (at > page_end || size > RC_MAX_VALUE ||
        (rowid <= self->last_rowid && session->row.number > 1))
        return false;
    self->last_rowid = rowid;
    size_t room = (size_t)(page_end - at);
    if (RC_UNLIKELY(size > self->file->usable_size - 35))
        at = gather(self, at, room, (size_t)size);
    else if (size > room)
        return false;
    if (!at || !decode_record(self, at, (size_t)size))
        return false;
    if (self->columns.rowid != SIZE_MAX)
        session->cells[self->columns.rowid] = (rc_cell){.integer = rowid, .form = RC_FORM_SIGNED};
    self->stopped = !rc_sql_emit(session);
    return !self->stopped;
}

/* The tree --------------------------------------------------------------------------------- */

typedef struct node {
    const byte *page;
    const byte *pointers;
    const byte *end;
    size_t count;
} node;

/** NULL if it lies outside the part of the page that holds cells. */
static const byte *cell_at(const node *parent, size_t position)
{
    size_t offset = (size_t)big_endian(parent->pointers + 2 * position, 2);
    size_t first = (size_t)(parent->pointers - parent->page) + 2 * parent->count;
    bool inside = offset >= first && offset + 4 <= (size_t)(parent->end - parent->page);
    return inside ? parent->page + offset : NULL;
}

/** There is one child more than there are cells. 0 is no page. */
static uint64_t child_at(const node *parent, size_t position)
{
    const byte *at =
        position < parent->count ? cell_at(parent, position) : parent->page + LEAF_HEADER;
    return at ? big_endian(at, 4) : 0;
}

static bool walk_run(walker *self, uint64_t first, size_t count, size_t depth);

static bool walk_children(walker *self, const node *parent, size_t depth)
{
    const size_t longest = RUN_BYTES / self->file->page_size;
    for (size_t position = 0; position <= parent->count;) {
        uint64_t first = child_at(parent, position);
        size_t run = 1;
        while (run < longest && position + run <= parent->count &&
               child_at(parent, position + run) == first + run)
            run++;
        if (!walk_run(self, first, run, depth + 1))
            return false;
        position += run;
    }
    return true;
}

static bool walk_page(walker *self, const byte *page, size_t depth)
{
    bool is_leaf = page[0] == LEAF_PAGE;
    size_t header = is_leaf ? LEAF_HEADER : INTERIOR_HEADER;
    size_t usable = self->file->usable_size;
    node own = {page, page + header, page + usable, (size_t)big_endian(page + 3, 2)};
    if ((!is_leaf && page[0] != INTERIOR_PAGE) || header + 2 * own.count > usable ||
        (!own.count && (depth || !is_leaf)))
        return false;
    if (!is_leaf)
        return walk_children(self, &own, depth);
    for (size_t i = 0; i < own.count; i++) {
        const byte *cell = cell_at(&own, i);
        if (!cell || !read_row(self, cell, own.end))
            return false;
    }
    return true;
}

static bool walk_run(walker *self, uint64_t first, size_t count, size_t depth)
{
    if (depth == DEEPEST)
        return false;
    rc_buffer *pages = &self->levels[depth];
    pages->size = 0;
    bool sound = read_pages(self, first, count, pages);
    for (size_t i = 0; sound && i < count; i++)
        sound = walk_page(self, (const byte *)pages->data + i * self->file->page_size, depth);
    return sound;
}

rc_sqlite_walk rc_sqlite_walk_pages(const rc_sqlite_file *file, rc_sqlite_columns columns)
{
    rc_heap *heap = file->session->reading->heap;
    walker self = {file, file->session, columns, .payload = {.heap = heap},
                   .pages_left = file->page_count};
    for (size_t i = 0; i < DEEPEST; i++)
        self.levels[i].heap = heap;
    bool whole = walk_run(&self, file->session->current->table->root_page, 1, 0);
    for (size_t i = 0; i < DEEPEST; i++)
        rc_buffer_free(&self.levels[i]);
    rc_buffer_free(&self.payload);
    return whole ? RC_SQLITE_WALKED : self.stopped ? RC_SQLITE_STOPPED : RC_SQLITE_UNUSUAL;
}
#endif
