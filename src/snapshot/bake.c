/*
 * Making a snapshot of a db. The bytes depend on the records' values alone.
 *
 * A pool is first copied with its pointers still leading into the db. When its turn comes, each
 * site gathers what it points to into a new pool at the end.
 */
#include "snapshot/bake.h"

#include <rowcast/snapshot.h>

#include "base/checksum.h"
#include "base/platform.h"
#include "snapshot/frame.h"
#include "snapshot/pools.h"
#include "table/index.h"
#include "untyped/print.h"

/** How many earlier strings a new one may turn out to repeat. */
#define REMEMBERED 4096

typedef struct remembered {
    size_t offset;
    uint32_t checksum;
} remembered;

typedef struct writer {
    const rc_db *db;
    rc_buffer *bytes;  /**< Until the body is whole, its pointers are offsets from the start. */
    rc_buffer pools;   /**< Of rc_pool_entry. */
    rc_buffer types;   /**< Of each pool. */
    rc_buffer indexes; /**< Of rc_index_entry. */
    rc_buffer spare;   /**< For one union site or one section at a time. */
    rc_pools tree;     /**< The pools as a reader finds them. */
    remembered *strings;
} writer;

/* The body --------------------------------------------------------------------------------- */

static const rc_pool_entry *pool_at(const writer *self, size_t position)
{
    return (const rc_pool_entry *)self->pools.data + position;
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
    rc_buffer_append(&self->pools, &entry, sizeof entry);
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
    self->spare.size = 0;
    size_t *first = rc_buffer_extend(&self->spare, (members + (size_t)from.count) * sizeof *first);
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
    return self->bytes->failed || self->pools.failed || self->types.failed || self->spare.failed;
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
            rc_sites_of(&self->tree.finder, ((const rowcast_type **)self->types.data)[i]);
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

/** False if memory runs out. */
static bool write_body(writer *self)
{
    const rowcast_schema *schema = self->db->schema;
    self->strings = RC_NEW(&self->tree.finder.arena, remembered, REMEMBERED);
    rc_buffer_append(self->bytes, &(rc_snapshot_header){0}, sizeof(rc_snapshot_header));
    if (!self->strings || !write_pools(self))
        return false;
    for (size_t i = 0; i < schema->table_count; i++) {
        for (size_t index = RC_KEY_INDEX; index != schema->tables[i].index_count; index++) {
            rc_pad(self->bytes, RC_INDEX_ALIGNMENT);
            size_t offset = self->bytes->size;
            rc_index_write(self->bytes, rc_db_table(self->db, i), index);
            rc_index_entry entry = {offset, self->bytes->size - offset};
            rc_buffer_append(&self->indexes, &entry, sizeof entry);
        }
    }
    rc_pad(self->bytes, RC_SNAPSHOT_ALIGNMENT);
    return !self->bytes->failed && !self->indexes.failed;
}

/* The whole file --------------------------------------------------------------------------- */

/**
 * It follows from the content, so that a process can map several snapshots where they ask to be.
 * The ranges are free on the usual systems, those with 39 bits of address included.
 */
static uint64_t preferred_address(rc_text body)
{
    uint64_t checksum = rc_checksum(body.data, body.length, 0);
    if (sizeof(void *) == 4)
        return 0x30000000 + (checksum % 16 << 24);
    return UINT64_C(0x7000000000) + (checksum % 512 << 26);
}

static bool add_sections(writer *self, const rc_place *place, rowcast_report *report)
{
    const rc_db *db = self->db;
    rc_buffer *file = self->bytes;
    rc_buffer *content = &self->spare;
    content->size = 0;
    for (size_t block = 0; block < rc_block_count(file->size); block++) {
        uint64_t checksum = rc_block_checksum(file->data, file->size, block);
        rc_buffer_append(content, &checksum, sizeof checksum);
    }
    rc_section_move(file, RC_SECTION_CHECKSUMS, content);
    rc_schema_text(content, db->schema);
    rc_section_move(file, RC_SECTION_SCHEMA, content);
    rc_section_move(file, RC_SECTION_POOLS, &self->pools);
    rc_section_move(file, RC_SECTION_INDEXES, &self->indexes);
    if (db->variant)
        rc_section_add(file, RC_SECTION_VARIANT, rc_text_of(db->variant));
    bool printed = !db->index || rc_untyped_print(content, db->index, place, report);
    if (db->index)
        rc_section_move(file, RC_SECTION_TREE, content);
    return printed;
}

static bool assemble(writer *self, rc_text extra, const rc_place *place, rowcast_report *report)
{
    if (!write_body(self))
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_buffer *file = self->bytes;
    rc_snapshot_header header = {.version = RC_SNAPSHOT_VERSION,
                                 .pointer_size = RC_NATIVE_MODEL.pointer_size,
                                 .wide_alignment = RC_NATIVE_MODEL.wide_alignment,
                                 .body_end = file->size,
                                 .address = preferred_address(rc_text_in(file))};
    memcpy(header.magic, RC_SNAPSHOT_MAGIC, sizeof header.magic);
    /* The verifier moves the pointers, so that nothing is written that could not be opened. */
    rowcast_status status =
        rc_pools_read(&self->tree, self->db->schema, rc_text_in(&self->pools), file->size);
    if (status == ROWCAST_OK)
        status = rc_pools_verify(&(rc_verification){&self->tree, file->data, file->size,
                                                    .shift = header.address, .threads = 1});
    if (status == ROWCAST_ERROR_DATA)
        return rc_report_error(report, ROWCAST_CODE_VALUE, place,
                               "the db holds a value that a snapshot cannot");
    if (status != ROWCAST_OK)
        return rc_report_fail(report, status);
    if (!add_sections(self, place, report))
        return false;
    if (!rc_buffer_append(file, extra.data, extra.length) || file->failed)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    header.file_size = file->size;
    header.checksum =
        rc_frame_checksum(&header, rc_text_after(rc_text_in(file), (size_t)header.body_end));
    memcpy(file->data, &header, sizeof header);
    return true;
}

bool rc_bake(const rc_db *db, rc_text extra, rc_buffer *into, const rc_place *place,
             rowcast_report *report)
{
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return rc_report_error(report, ROWCAST_CODE_UNSUPPORTED, place,
                               "snapshots need a little-endian machine");
    if (!db->schema->compiled)
        return rc_report_error(report, ROWCAST_CODE_SCHEMA, place,
                               "the schema lacks its compiled form, which a snapshot must hold");
    writer self = {db, into, .tree.finder = {RC_NATIVE_MODEL, {.heap = into->heap}, {0}}};
    self.pools = self.types = self.indexes = self.spare = (rc_buffer){.heap = into->heap};
    bool baked = assemble(&self, extra, place, report);
    rc_buffer_free(&self.pools);
    rc_buffer_free(&self.types);
    rc_buffer_free(&self.indexes);
    rc_buffer_free(&self.spare);
    rc_arena_free(&self.tree.finder.arena);
    return baked;
}

/** Loads what a lazy db has not. Only its errors are passed on. */
static bool complete(const rc_db *db, const rc_place *place, rowcast_report *report)
{
    for (size_t i = 0; i < db->schema->table_count; i++) {
        rowcast_report faults = {.heap = db->heap};
        if (db->lazy)
            db->lazy->load(db->lazy, i, &faults);
        if (faults.status != ROWCAST_OK)
            rc_report_merge(report, &faults);
        rc_report_clear(&faults);
        if (report->status != ROWCAST_OK)
            return false;
        if (!rc_db_table(db, i)->info)
            return rc_report_error(report, ROWCAST_CODE_CALL, place, "the db has not loaded %s",
                                   db->schema->tables[i].type->name);
    }
    return true;
}

static void store(const rc_buffer *bytes, const rc_place *place, rowcast_report *report)
{
    rc_os_output output;
    rc_os_output_open(&output, place->file);
    rc_os_output_write(&output, bytes->data, bytes->size);
    if (!rc_os_output_commit(&output))
        rc_report_error(report, ROWCAST_CODE_SOURCE, place, "cannot write the snapshot: %s",
                        rc_os_error_text(output.error).text);
}

rowcast_status rowcast_bake(const rowcast_db *db, const char *path, rowcast_report **report)
{
    const rc_db *self = rc_db_of(db);
    rowcast_report faults = {.heap = self ? self->heap : NULL};
    rc_place place = {.file = path};
    rc_buffer bytes = {.heap = faults.heap};
    if (!self || !path || !*path)
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "rowcast_bake needs a db and a path");
    else if (complete(self, &place, &faults) &&
             rc_bake(self, (rc_text){NULL, 0}, &bytes, &place, &faults))
        store(&bytes, &place, &faults);
    rc_buffer_free(&bytes);
    return rc_report_deliver(&faults, report);
}
