/* Writing a journal as a load goes, checking it, and storing it. */
#include "base/journal.h"

#include <stdlib.h>

#include "base/checksum.h"
#include "base/dict.h"
#include "base/platform.h"
#include "base/workers.h"

/** No range is longer, so that a check stays in the cache. */
#define LONGEST_RANGE ((size_t)256 << 10)

/** What is worth a thread in a check: so many paths, or so many bytes. */
#define TASK_PATHS ((size_t)128)
#define TASK_BYTES ((uint64_t)2 << 20)

/** A check's pieces are shared out among so many tasks at most. */
#define MOST_TASKS ((size_t)256)

typedef struct range {
    uint64_t offset;
    uint64_t size;
    uint64_t checksum;
} range;

typedef struct witness {
    rc_journal_entry entry;
    rc_journal *journal; /**< NULL while it is forgotten. */
    bool seen;           /**< `sight` is set. */
    bool doubtful;       /**< Two looks disagreed, or one failed. */
    bool needs_look;     /**< In the check that is running. */
    rc_sight sight;
    uint64_t stamp; /**< From before the file was read, or 0. */
    rc_buffer ranges;
} witness;

struct rc_journal {
    rc_heap *heap;
    pthread_mutex_t lock;
    rc_arena arena;
    rc_dict paths[RC_JOURNAL_KINDS]; /**< To witnesses, forgotten ones too. */
    rc_buffer entries;               /**< Pointers to witnesses. */
    bool incomplete;                 /**< Memory ran out. */
    bool by_chance;
};

static witness *witness_at(const rc_journal *journal, size_t index)
{
    return ((witness **)journal->entries.data)[index];
}

rc_journal *rc_journal_new(rc_heap *heap)
{
    rc_journal *journal = rc_allocate_zeroed(heap, 1, sizeof *journal);
    if (!journal || pthread_mutex_init(&journal->lock, NULL) != 0) {
        rc_release(heap, journal);
        return NULL;
    }
    journal->heap = journal->arena.heap = journal->entries.heap = rc_heap_retain(heap);
    return journal;
}

void rc_journal_free(rc_journal *journal)
{
    if (!journal)
        return;
    rc_heap *heap = journal->heap;
    for (size_t i = 0; i < rc_journal_count(journal); i++)
        rc_buffer_free(&witness_at(journal, i)->ranges);
    rc_buffer_free(&journal->entries);
    rc_arena_free(&journal->arena);
    pthread_mutex_destroy(&journal->lock);
    rc_release(heap, journal);
    rc_heap_drop(heap);
}

size_t rc_journal_count(const rc_journal *journal)
{
    return journal->entries.size / sizeof(witness *);
}

const rc_journal_entry *rc_journal_at(const rc_journal *journal, size_t index)
{
    return &witness_at(journal, index)->entry;
}

const rc_journal_entry *rc_journal_find(const rc_journal *journal, rc_journal_kind kind,
                                        const char *path)
{
    const witness *found = rc_dict_get(&journal->paths[kind], rc_text_of(path));
    return found && found->journal ? &found->entry : NULL;
}

/* Writing ---------------------------------------------------------------------------------- */

/** The witness of a path, which is added if it is new. NULL if memory runs out. */
static witness *witness_of(rc_journal *journal, rc_journal_kind kind, rc_text path)
{
    rc_dict_entry *slot = rc_dict_put(&journal->paths[kind], &journal->arena, path);
    if (slot && !slot->value)
        slot->value = RC_NEW(&journal->arena, witness, 1);
    witness *found = slot ? slot->value : NULL;
    if (found && !found->journal && rc_buffer_append(&journal->entries, &found, sizeof(witness *)))
        *found = (witness){{slot->key.data, kind, false}, journal, .ranges.heap = journal->heap};
    if (found && found->journal)
        return found;
    journal->incomplete = true;
    return NULL;
}

static bool saw(const witness *self, rc_sight sight)
{
    return self->sight.status == sight.status && self->sight.summary == sight.summary;
}

static void see(witness *self, rc_sight sight)
{
    self->doubtful |= self->seen && !saw(self, sight);
    self->doubtful |= self->entry.kind == RC_JOURNAL_DATABASE && sight.status == ROWCAST_ERROR_IO;
    self->seen = true;
    self->sight = sight;
}

static void note(rc_journal *journal, rc_journal_kind kind, const char *path, rc_sight sight)
{
    pthread_mutex_lock(&journal->lock);
    witness *found = witness_of(journal, kind, rc_text_of(path));
    if (found)
        see(found, sight);
    pthread_mutex_unlock(&journal->lock);
}

rc_journal_entry *rc_journal_opening(rc_journal *journal, const char *path, bool native)
{
    uint64_t stamp = native ? rc_os_stamp(path, false) : 0;
    pthread_mutex_lock(&journal->lock);
    witness *found = witness_of(journal, RC_JOURNAL_FILE, rc_text_of(path));
    if (found)
        found->stamp = found->seen && found->stamp != stamp ? 0 : stamp;
    pthread_mutex_unlock(&journal->lock);
    return (rc_journal_entry *)found;
}

void rc_journal_opened(rc_journal_entry *file, rowcast_status status, uint64_t size)
{
    if (file)
        note(((witness *)file)->journal, RC_JOURNAL_FILE, file->path,
             (rc_sight){status, status == ROWCAST_OK ? size : 0});
}

void rc_journal_got(rc_journal_entry *file, uint64_t offset, const void *data, size_t size)
{
    witness *self = (witness *)file;
    for (size_t done = 0; self && done < size; done += LONGEST_RANGE) {
        range next = {offset + done, RC_MIN(size - done, LONGEST_RANGE), 0};
        if (data)
            next.checksum = rc_checksum((const char *)data + done, (size_t)next.size, 0);
        pthread_mutex_lock(&self->journal->lock);
        self->doubtful |= !data || !rc_buffer_append(&self->ranges, &next, sizeof next);
        pthread_mutex_unlock(&self->journal->lock);
    }
}

static rc_sight sight_of_listing(rowcast_status status, rc_entries entries)
{
    rc_sight sight = {status, 0};
    for (const rc_entry *entry = entries.items; entries.count--; entry++)
        sight.summary =
            rc_checksum(entry->name, strlen(entry->name), sight.summary + entry->is_folder);
    return sight;
}

void rc_journal_listed(rc_journal *journal, const char *folder, rowcast_status status,
                       rc_entries entries)
{
    note(journal, RC_JOURNAL_FOLDER, folder, sight_of_listing(status, entries));
}

void rc_journal_found(rc_journal *journal, const char *path, rowcast_status status)
{
    note(journal, RC_JOURNAL_PRESENCE, path, (rc_sight){status, 0});
}

void rc_journal_database(rc_journal *journal, const char *path)
{
    note(journal, RC_JOURNAL_DATABASE, path, rc_sight_of_database(path));
}

void rc_journal_chance(rc_journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    journal->by_chance = true;
    pthread_mutex_unlock(&journal->lock);
}

/* Checking --------------------------------------------------------------------------------- */

static int compare_ranges(const void *left, const void *right)
{
    const range *a = left;
    const range *b = right;
    return a->offset == b->offset ? memcmp(a, b, sizeof *a) : a->offset < b->offset ? -1 : 1;
}

/** Sorts the ranges, and drops repeats. Returns how many are left. */
static size_t tidy(witness *self)
{
    range *ranges = (range *)self->ranges.data;
    size_t count = self->ranges.size / sizeof *ranges;
    if (count < 2)
        return count;
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (compare_ranges(&ranges[i], &ranges[kept - 1]) != 0)
            ranges[kept++] = ranges[i];
    self->ranges.size = kept * sizeof *ranges;
    return kept;
}

/** An entry, or some of the ranges of a large one. */
typedef struct piece {
    witness *of;
    size_t begin;
    size_t end;
    bool changed;
} piece;

typedef struct check {
    rc_journal *journal;
    rc_files *files;
    rc_journal_effort effort;
    rc_buffer pieces;
} check;

/** Finds out, for some entries, whether they can be judged without a look. */
static void take_stamps(void *context, size_t task)
{
    const check *self = context;
    bool by_stamp = self->effort != RC_JOURNAL_BY_CONTENT && rc_files_are_native(self->files);
    size_t end = RC_MIN(rc_journal_count(self->journal), (task + 1) * TASK_PATHS);
    for (size_t i = task * TASK_PATHS; i < end; i++) {
        witness *each = witness_at(self->journal, i);
        rc_journal_entry *entry = &each->entry;
        bool skips = self->effort == RC_JOURNAL_FILES_BY_STAMP && entry->kind == RC_JOURNAL_FOLDER;
        uint64_t stamp =
            by_stamp && entry->kind == RC_JOURNAL_FILE ? rc_os_stamp(entry->path, false) : 0;
        entry->changed = !skips && (each->doubtful || !each->seen);
        each->needs_look = !skips && !entry->changed && (!stamp || stamp != each->stamp);
        each->stamp = stamp;
    }
}

/** Returns how many bytes they cover. */
static uint64_t add_pieces(rc_buffer *pieces, witness *of)
{
    size_t count = tidy(of);
    uint64_t bytes = 0;
    piece next = {.of = of};
    do {
        next.begin = next.end;
        for (uint64_t limit = bytes + TASK_BYTES; next.end < count && bytes < limit; next.end++)
            bytes += RC_MIN(((const range *)of->ranges.data)[next.end].size, TASK_BYTES);
        rc_buffer_append(pieces, &next, sizeof next);
    } while (next.end < count);
    return bytes;
}

static bool is_same_file(const check *self, const piece *part, rc_buffer *room)
{
    rc_file file;
    rowcast_status status = rc_file_open(self->files, part->of->entry.path, &file);
    bool same = saw(part->of, (rc_sight){status, file.size});
    for (size_t i = part->begin; same && i < part->end; i++) {
        range next = ((const range *)part->of->ranges.data)[i];
        same = next.size <= LONGEST_RANGE && rc_buffer_reserve(room, (size_t)next.size) &&
               rc_file_read(&file, next.offset, room->data, (size_t)next.size) == ROWCAST_OK &&
               rc_checksum(room->data, (size_t)next.size, 0) == next.checksum;
    }
    rc_file_close(&file);
    return same;
}

static bool is_same(const check *self, const piece *part, rc_buffer *room)
{
    const rc_journal_entry *entry = &part->of->entry;
    if (entry->kind == RC_JOURNAL_FILE)
        return is_same_file(self, part, room);
    if (entry->kind == RC_JOURNAL_PRESENCE)
        return saw(part->of, (rc_sight){rc_file_find(self->files, entry->path), 0});
    if (entry->kind == RC_JOURNAL_DATABASE) {
        /* As with any other file, whoever observes `files` hears that this one is an input. */
        rc_files_note_database(self->files, entry->path);
        return saw(part->of, rc_sight_of_database(entry->path));
    }
    rc_arena arena = {.heap = self->journal->heap};
    rc_entries entries;
    rowcast_status status = rc_files_list(self->files, entry->path, &arena, &entries);
    bool same = saw(part->of, sight_of_listing(status, entries));
    rc_arena_free(&arena);
    return same;
}

static void look(void *context, size_t task)
{
    const check *self = context;
    piece *pieces = (piece *)self->pieces.data;
    size_t count = self->pieces.size / sizeof *pieces;
    size_t share = (count + MOST_TASKS - 1) / MOST_TASKS;
    rc_buffer room = {.heap = self->journal->heap};
    for (size_t i = task * share; i < RC_MIN((task + 1) * share, count); i++)
        pieces[i].changed = !is_same(self, &pieces[i], &room);
    rc_buffer_free(&room);
}

bool rc_journal_check(rc_journal *journal, rc_files *files, rc_journal_effort effort,
                      unsigned threads)
{
    check self = {journal, files, effort, {.heap = journal->heap}};
    size_t count = rc_journal_count(journal);
    rc_parallel(effort == RC_JOURNAL_BY_CONTENT ? 1 : threads,
                (count + TASK_PATHS - 1) / TASK_PATHS, take_stamps, &self);
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        if (witness_at(journal, i)->needs_look)
            bytes += add_pieces(&self.pieces, witness_at(journal, i));

    const piece *pieces = (const piece *)self.pieces.data;
    size_t looks = self.pieces.size / sizeof *pieces;
    rc_journal *kept = rc_files_keep_journal(files, NULL);
    rc_parallel(bytes > TASK_BYTES || looks > TASK_PATHS ? threads : 1, RC_MIN(looks, MOST_TASKS),
                look, &self);
    rc_files_keep_journal(files, kept);
    for (size_t i = 0; i < looks; i++)
        pieces[i].of->entry.changed |= pieces[i].changed;

    bool is_blind = journal->incomplete || self.pieces.failed;
    bool changed = is_blind;
    for (size_t i = 0; i < count; i++) {
        witness *each = witness_at(journal, i);
        each->entry.changed |= is_blind;
        each->stamp = each->entry.changed ? 0 : each->stamp;
        changed |= each->entry.changed;
    }
    rc_buffer_free(&self.pieces);
    return changed;
}

void rc_journal_forget_changed(rc_journal *journal)
{
    size_t kept = 0;
    for (size_t i = 0; i < rc_journal_count(journal); i++) {
        witness *each = witness_at(journal, i);
        if (each->entry.changed) {
            each->journal = NULL;
            rc_buffer_free(&each->ranges);
        } else {
            ((witness **)journal->entries.data)[kept++] = each;
        }
    }
    journal->entries.size = kept * sizeof(witness *);
    journal->incomplete &= kept > 0;
}

/* Storing ---------------------------------------------------------------------------------- */

/** An entry as it is stored. Its path and its ranges follow. */
typedef struct stored {
    uint64_t kind;
    rc_sight sight;
    uint64_t path_length;
    uint64_t range_count;
} stored;

bool rc_journal_write(rc_journal *journal, rc_buffer *into)
{
    for (size_t i = 0; i < rc_journal_count(journal); i++) {
        witness *each = witness_at(journal, i);
        if (each->doubtful || !each->seen)
            return false;
        const char *path = each->entry.path;
        stored head = {each->entry.kind, each->sight, strlen(path), tidy(each)};
        rc_buffer_append(into, &head, sizeof head);
        rc_buffer_puts(into, path);
        rc_buffer_append(into, each->ranges.data, each->ranges.size);
    }
    return !journal->incomplete && !journal->by_chance && !into->failed;
}

static bool read_entry(rc_journal *journal, rc_text *bytes)
{
    stored head;
    if (bytes->length < sizeof head)
        return false;
    memcpy(&head, bytes->data, sizeof head);
    *bytes = rc_text_after(*bytes, sizeof head);
    if (head.kind >= RC_JOURNAL_KINDS || head.sight.status > ROWCAST_CANCELLED ||
        head.path_length > bytes->length ||
        head.range_count > (bytes->length - head.path_length) / sizeof(range))
        return false;
    rc_text path = {bytes->data, (size_t)head.path_length};
    rc_text ranges = {path.data + path.length, (size_t)head.range_count * sizeof(range)};
    *bytes = rc_text_after(*bytes, path.length + ranges.length);
    witness *each = witness_of(journal, (rc_journal_kind)head.kind, path);
    if (each)
        see(each, head.sight);
    return each && (!ranges.length || rc_buffer_append(&each->ranges, ranges.data, ranges.length));
}

rc_journal *rc_journal_read(rc_heap *heap, rc_text bytes)
{
    rc_journal *journal = rc_journal_new(heap);
    while (journal && bytes.length) {
        if (!read_entry(journal, &bytes)) {
            rc_journal_free(journal);
            return NULL;
        }
    }
    return journal;
}
