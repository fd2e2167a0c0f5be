/*
 * Laying a db's records and indexes out as a snapshot's body.
 *
 * A pool is first copied with its pointers still leading into the db. When its turn comes, each
 * site gathers what it points to into a new pool at the end.
 */
#include "snapshot/body.h"

#include "base/checksum.h"
#include "snapshot/frame.h"
#include "snapshot/sites.h"
#include "table/index.h"

/** How many earlier strings a new one may turn out to repeat. */
#define REMEMBERED 4096

typedef struct remembered {
    size_t offset;
    uint32_t checksum;
} remembered;

typedef struct writer {
    const rc_db *db;
    rc_body *body;
    rc_buffer *bytes;
    rc_buffer types; /**< Of each pool. */
    rc_buffer links; /**< Room for gather_unions. */
    rc_site_finder finder;
    remembered *strings;
} writer;

static const rc_pool_entry *pool_at(const writer *self, size_t position)
{
    return (const rc_pool_entry *)self->body->pools.data + position;
}

/** Copies values into cleared bytes, so that padding and what is absent stay zero. */
static void copy(const rowcast_type *type, char *into, const char *from, size_t count)
{
    size_t size = type->size;
    if (type->kind == ROWCAST_ARRAY) {
        copy(type->element, into, from, count * type->length);
    } else if (type->kind == ROWCAST_STRUCT) {
        const rowcast_field *fields = type->fields;
        for (; count--; into += size, from += size)
            for (size_t i = 0; i < type->field_count; i++)
                copy(fields[i].type, into + fields[i].offset, from + fields[i].offset, 1);
    } else if (type->kind == ROWCAST_UNION) {
        for (size_t i = 0; i < count; i++) {
            ((rowcast_union *)into)[i].kind = ((const rowcast_union *)from)[i].kind;
            ((rowcast_union *)into)[i].value = ((const rowcast_union *)from)[i].value;
        }
    } else if (type->kind == ROWCAST_OPTIONAL && type->value_offset) {
        for (; count--; into += size, from += size) {
            *into = *from;
            if (*from)
                copy(type->element, into + type->value_offset, from + type->value_offset, 1);
        }
    } else {
        memcpy(into, from, count * size);
    }
}

/** Returns their offset. */
static size_t append_values(writer *self, const rowcast_type *type, const void *values,
                            size_t count)
{
    size_t offset = self->bytes->size;
    char *into = count ? rc_buffer_extend(self->bytes, count * type->size) : NULL;
    if (into)
        copy(type, memset(into, 0, count * type->size), values, count);
    return count ? offset : 0;
}

/** Returns its offset, which may be that of an equal string in the pool that starts at `pool`. */
static size_t append_text(writer *self, const char *text, size_t pool)
{
    rc_buffer *bytes = self->bytes;
    size_t size = strlen(text) + 1;
    uint64_t checksum = rc_checksum(text, size, 0);
    remembered *earlier = &self->strings[checksum % REMEMBERED];
    if (earlier->offset >= pool && earlier->checksum == checksum >> 32 &&
        strcmp(bytes->data + earlier->offset, text) == 0)
        return earlier->offset;
    if (!rc_buffer_append(bytes, text, size))
        return 0;
    *earlier = (remembered){bytes->size - size, (uint32_t)(checksum >> 32)};
    return earlier->offset;
}

/** Where what a site points to lies in the body, after appending it if need be. */
static size_t place(writer *self, const rc_site *site, size_t member, const char *at, size_t pool)
{
    const rowcast_type *type = rc_site_target(site, member);
    if (site->kind == RC_SITE_UNION)
        return append_values(self, type, ((const rowcast_union *)at)->value, 1);
    const char *pointer = rc_pointer_load(at);
    if (!pointer)
        return 0;
    if (site->kind == RC_SITE_TEXT)
        return append_text(self, pointer, pool);
    if (site->kind == RC_SITE_REF)
        return (size_t)pool_at(self, type->table)->offset +
               (size_t)(pointer - (const char *)rc_db_table(self->db, type->table)->view.rows);
    return append_values(self, type, pointer,
                         site->kind == RC_SITE_LIST ? ((const rowcast_list *)at)->count : 1);
}

static void add_pool(writer *self, rc_pool_entry entry, const rowcast_type *type)
{
    rc_buffer_append(&self->body->pools, &entry, sizeof entry);
    rc_buffer_append(&self->types, &type, sizeof(rowcast_type *));
}

/** Visits element `first` and all after it, or else those that `next` leads to. */
static void gather(writer *self, size_t parent, const rc_site *site, size_t member, size_t first,
                   const size_t *next)
{
    rc_pool_entry from = *pool_at(self, parent);
    rc_pad(self->bytes, RC_SNAPSHOT_ALIGNMENT);
    size_t start = self->bytes->size;
    for (size_t i = first; i < from.count && !self->bytes->failed; i = next ? next[i] : i + 1) {
        size_t offset = (size_t)(from.offset + i * from.stride) + site->offset;
        const char *at = self->bytes->data + offset;
        if (site->kind == RC_SITE_UNION)
            offset += offsetof(rowcast_union, value);
        uintptr_t placed = place(self, site, member, at, start);
        memcpy(self->bytes->data + offset, &placed, sizeof placed);
    }
    const rowcast_type *type = rc_site_target(site, member);
    if (self->bytes->size > start)
        add_pool(self,
                 (rc_pool_entry){(uint32_t)parent, (uint32_t)(site->number + member), start,
                                 (self->bytes->size - start) / type->size, type->size},
                 type);
}

/** Links the elements that hold the same member, so that each is visited for its own alone. */
static void gather_unions(writer *self, size_t parent, const rc_site *site)
{
    rc_pool_entry from = *pool_at(self, parent);
    size_t members = site->type->member_count;
    self->links.size = 0;
    size_t *first = rc_buffer_extend(&self->links, (members + (size_t)from.count) * sizeof *first);
    if (!first)
        return;
    size_t *next = first + members;
    memset(first, 0xFF, members * sizeof *first);
    for (size_t i = (size_t)from.count; i--;) {
        const rowcast_union *choice = (const rowcast_union *)(self->bytes->data + from.offset +
                                                              i * from.stride + site->offset);
        if (choice->value) {
            next[i] = first[choice->kind];
            first[choice->kind] = i;
        }
    }
    for (size_t member = 0; member < members; member++)
        gather(self, parent, site, member, first[member], next);
}

static bool has_failed(const writer *self)
{
    return self->bytes->failed || self->body->pools.failed || self->types.failed ||
           self->links.failed;
}

static bool write_pools(writer *self)
{
    const rowcast_schema *schema = self->db->schema;
    for (size_t i = 0; i < schema->table_count; i++) {
        const rc_table *table = rc_db_table(self->db, i);
        const rowcast_type *type = schema->tables[i].type;
        rc_pad(self->bytes, RC_INDEX_ALIGNMENT);
        add_pool(self,
                 (rc_pool_entry){RC_NO_PARENT, (uint32_t)i, self->bytes->size, table->view.count,
                                 table->info ? type->size : 0},
                 type);
        append_values(self, type, table->view.rows, table->view.count);
    }
    for (size_t i = 0; !has_failed(self) && i * sizeof(rowcast_type *) < self->types.size; i++) {
        const rc_sites *sites =
            rc_sites_of(&self->finder, ((const rowcast_type **)self->types.data)[i]);
        if (!sites)
            return false;
        for (const rc_site *site = sites->items; site < sites->items + sites->count; site++) {
            if (site->kind == RC_SITE_UNION)
                gather_unions(self, i, site);
            else if (site->kind <= RC_SITE_REF)
                gather(self, i, site, 0, 0, NULL);
        }
    }
    return !has_failed(self);
}

static void write_indexes(rc_body *body, const rc_db *db)
{
    for (size_t i = 0; i < db->schema->table_count; i++) {
        for (size_t index = RC_KEY_INDEX; index != db->schema->tables[i].index_count; index++) {
            rc_pad(&body->bytes, RC_INDEX_ALIGNMENT);
            size_t offset = body->bytes.size;
            rc_index_write(&body->bytes, rc_db_table(db, i), index);
            rc_index_entry entry = {offset, body->bytes.size - offset};
            rc_buffer_append(&body->indexes, &entry, sizeof entry);
        }
    }
}

bool rc_body_write(rc_body *body, const rc_db *db)
{
    rc_heap *heap = body->bytes.heap;
    writer self = {.db = db,
                   .body = body,
                   .bytes = &body->bytes,
                   .types.heap = heap,
                   .links.heap = heap,
                   .finder = {RC_NATIVE_MODEL, {.heap = heap}, {0}}};
    self.strings = RC_NEW(&self.finder.arena, remembered, REMEMBERED);
    rc_buffer_append(self.bytes, &(rc_snapshot_header){0}, sizeof(rc_snapshot_header));
    bool written = self.strings && write_pools(&self);
    if (written)
        write_indexes(body, db);
    rc_pad(self.bytes, RC_SNAPSHOT_ALIGNMENT);
    rc_buffer_free(&self.types);
    rc_buffer_free(&self.links);
    rc_arena_free(&self.finder.arena);
    return written && !body->bytes.failed && !body->indexes.failed;
}
