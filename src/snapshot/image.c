/* A snapshot's body in memory: read or mapped, and verified. */
#include "snapshot/image.h"

#include "base/json_tree.h"
#include "base/platform.h"
#include "base/utf8.h"
#include "table/index.h"

typedef struct loading {
    const rc_snapshot *snapshot;
    const rc_image *image;
    rc_progress *progress;
    const uint64_t *checksums;
    atomic_bool mismatched;
} loading;

/** Reads a block, unless it is mapped, and compares it with its checksum. */
static rowcast_status fetch_block(void *context, size_t block)
{
    loading *self = context;
    const rc_image *image = self->image;
    size_t start = block * RC_SNAPSHOT_BLOCK;
    size_t size = RC_MIN(image->size - start, RC_SNAPSHOT_BLOCK);
    rowcast_status status = rc_progress_step(self->progress, size) ? ROWCAST_OK : ROWCAST_CANCELLED;
    if (status == ROWCAST_OK && image->memory.data)
        status = rc_file_read(&self->snapshot->file, start, image->bytes + start, size);
    if (status != ROWCAST_OK ||
        rc_block_checksum(image->bytes, image->size, block) == self->checksums[block])
        return status;
    atomic_store(&self->mismatched, true);
    return ROWCAST_ERROR_DATA;
}

static bool load_body(const rc_image *image, const rc_snapshot *snapshot,
                      const rc_image_request *request)
{
    uint64_t shift = request->keeps_pointers ? 0 : (uintptr_t)image->bytes - image->address;
    bool unlocks = shift && !image->memory.data;
    if (unlocks && !rc_os_map_protect(image->bytes, image->size, true))
        return rc_report_fail(snapshot->report, ROWCAST_ERROR_MEMORY);
    loading self = {.snapshot = snapshot, .image = image, .progress = request->progress};
    self.checksums = (const uint64_t *)rc_snapshot_section(snapshot, RC_SECTION_CHECKSUMS).data;
    if (self.progress)
        atomic_fetch_add(&self.progress->total, image->size);
    rowcast_status status =
        rc_pools_verify(&(rc_verification){&image->pools, image->bytes, image->size, image->address,
                                           shift, request->threads, fetch_block, &self});
    if (unlocks)
        rc_os_map_protect(image->bytes, image->size, false);
    if (atomic_load(&self.mismatched))
        return rc_snapshot_damaged(snapshot, "a checksum does not match");
    if (status == ROWCAST_ERROR_DATA)
        return rc_snapshot_damaged(snapshot, "a value or a pointer is out of bounds");
    return status == ROWCAST_OK || rc_snapshot_unread(snapshot, status);
}

/** A file that cannot be mapped is read. */
static bool find_room(rc_image *image, const rc_snapshot *snapshot, bool map)
{
    if (map && rc_files_are_native(snapshot->file.files))
        image->bytes = rc_os_map(snapshot->file.handle, image->size, image->address);
    if (image->bytes)
        return true;
    char *room = rc_buffer_extend(&image->memory, image->size + RC_INDEX_ALIGNMENT);
    image->bytes = room ? room + (0 - (uintptr_t)room) % RC_INDEX_ALIGNMENT : NULL;
    return room || rc_report_fail(snapshot->report, ROWCAST_ERROR_MEMORY);
}

static bool find_pools(rc_image *image, const rc_snapshot *snapshot,
                       const rc_image_request *request)
{
    const rowcast_schema *schema = request->schema;
    rowcast_status status = rc_pools_read(
        &image->pools, schema, rc_snapshot_section(snapshot, RC_SECTION_POOLS), image->size);
    if (status == ROWCAST_ERROR_DATA)
        return rc_snapshot_damaged(snapshot, "its layout does not suit its schema");
    if (status != ROWCAST_OK)
        return rc_report_fail(snapshot->report, status);
    for (size_t i = 0; i < schema->table_count; i++)
        if (!image->pools.items[i].stride && (!request->wanted || request->wanted[i]))
            return rc_report_error(snapshot->report, ROWCAST_CODE_MISSING, &snapshot->place,
                                   "the snapshot has no table %s", schema->tables[i].type->name);
    return true;
}

rc_image *rc_image_load(const rc_snapshot *snapshot, const rc_image_request *request)
{
    rc_heap *heap = snapshot->sections.heap;
    rc_image *image = rc_allocate_zeroed(heap, 1, sizeof *image);
    if (!image) {
        rc_report_fail(snapshot->report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    atomic_init(&image->holders, 1);
    image->size = (size_t)snapshot->header.body_end;
    image->schema = request->schema;
    image->address = snapshot->header.address;
    image->memory.heap = rc_heap_retain(heap);
    image->pools.finder = (rc_site_finder){rc_snapshot_model(snapshot), {.heap = heap}, {0}};
    if (find_pools(image, snapshot, request) && find_room(image, snapshot, request->map) &&
        load_body(image, snapshot, request))
        return image;
    rc_image_drop(image);
    return NULL;
}

void rc_image_drop(rc_image *image)
{
    if (!image || atomic_fetch_sub_explicit(&image->holders, 1, memory_order_acq_rel) != 1)
        return;
    rc_heap *heap = image->memory.heap;
    if (image->bytes && !image->memory.data)
        rc_os_unmap(image->bytes, image->size);
    rc_buffer_free(&image->memory);
    rc_arena_free(&image->pools.finder.arena);
    rc_release(heap, image);
    rc_heap_drop(heap);
}

/* The db ----------------------------------------------------------------------------------- */

bool rc_snapshot_tree(const rc_snapshot *snapshot, cJSON **tree)
{
    rc_text text = rc_snapshot_section(snapshot, RC_SECTION_TREE);
    *tree = NULL;
    if (!text.data)
        return true;
    rc_arena scratch = {.heap = snapshot->sections.heap};
    rowcast_report faults = {.heap = scratch.heap};
    if (rc_utf8_valid_prefix(text) == text.length) {
        rc_json json;
        rc_json_open_text(&json, text, &scratch);
        *tree = rc_json_tree(&json, &snapshot->place, &faults);
    }
    if (faults.status == ROWCAST_ERROR_MEMORY)
        rc_report_fail(snapshot->report, faults.status);
    else if (!*tree)
        rc_snapshot_damaged(snapshot, "its index tree is not valid");
    rc_report_clear(&faults);
    rc_arena_free(&scratch);
    return *tree != NULL;
}

static void give_back(void *image)
{
    rc_image_drop(image);
}

/** Takes the next of the `entries`. A table that is left out has its entries too. */
static bool adopt_index(rc_table *table, size_t index, const rc_image *image, rc_text *entries)
{
    rc_index_entry entry;
    if (entries->length < sizeof entry)
        return false;
    memcpy(&entry, entries->data, sizeof entry);
    *entries = rc_text_after(*entries, sizeof entry);
    if (entry.offset > image->size || entry.size > image->size - entry.offset)
        return false;
    return !table ||
           rc_index_adopt(table, index, (rc_text){image->bytes + entry.offset, (size_t)entry.size});
}

static bool set_tables(rc_db *db, rc_image *image, const rc_snapshot *snapshot)
{
    rc_text entries = rc_snapshot_section(snapshot, RC_SECTION_INDEXES);
    for (size_t i = 0; i < db->schema->table_count; i++) {
        const rowcast_table_info *info = &db->schema->tables[i];
        const rc_pool *rows = &image->pools.items[i];
        rc_table *table = rows->stride ? rc_table_new(db->heap, info) : NULL;
        if (table) {
            atomic_fetch_add_explicit(&image->holders, 1, memory_order_relaxed);
            table->borrowed = image;
            table->give_back = give_back;
            table->view.rows = rows->count ? image->bytes + rows->offset : NULL;
            table->view.count = rows->count;
            rc_db_set_table(db, i, table);
        }
        if (rows->stride && (!table || !rc_indexes_prepare(table)))
            return rc_report_fail(snapshot->report, ROWCAST_ERROR_MEMORY);
        /* Format 1 differs only in its indexes, which are built again. */
        bool adopts = snapshot->header.version > 1;
        for (size_t index = RC_KEY_INDEX; index != info->index_count; index++) {
            if (adopts && !adopt_index(table, index, image, &entries))
                return rc_snapshot_damaged(snapshot, "an index is not valid");
            if (!adopts && table && !rc_index_build(table, index, NULL, NULL))
                return rc_report_fail(snapshot->report, ROWCAST_ERROR_MEMORY);
        }
    }
    return true;
}

rc_db *rc_image_open(const rc_snapshot *snapshot, const rc_image_request *request)
{
    rc_image *image = rc_image_load(snapshot, request);
    if (!image)
        return NULL;
    rc_db *db = rc_db_new(image->memory.heap, request->schema);
    if (!db) {
        rc_report_fail(snapshot->report, ROWCAST_ERROR_MEMORY);
    } else if (!set_tables(db, image, snapshot) || !rc_snapshot_tree(snapshot, &db->index) ||
               !rc_db_set_variant(db, rc_snapshot_section(snapshot, RC_SECTION_VARIANT),
                                  snapshot->report)) {
        rowcast_close(&db->view);
        db = NULL;
    }
    rc_arena_free(&image->pools.finder.arena);
    rc_image_drop(image);
    return db;
}
