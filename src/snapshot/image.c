/* A snapshot's body in memory: read or mapped, and verified. */
#include "snapshot/image.h"

#include "base/json_tree.h"
#include "base/platform.h"
#include "base/utf8.h"
#include "base/workers.h"
#include "snapshot/verify.h"
#include "table/index.h"

/** A task is one huge page, so that no two threads wait to have the same one cleared. */
#define BLOCKS_PER_TASK (RC_OS_PAGES / RC_SNAPSHOT_BLOCK)

#define BAD_VALUE "a value or a pointer is out of bounds"

/** Each block is read, summed and verified in one go, while it is in the cache. */
typedef struct loading {
    const rc_snapshot *snapshot;
    const rc_image *image;
    rc_progress *progress;
    const uint64_t *checksums;
    rc_verifier verifier;
    atomic_int status; /**< Of reading. */
    atomic_bool mismatched;
    atomic_bool invalid;
} loading;

static rowcast_status fetch_block(const loading *self, size_t block)
{
    const rc_image *image = self->image;
    size_t start = block * RC_SNAPSHOT_BLOCK;
    size_t size = RC_MIN(image->size - start, RC_SNAPSHOT_BLOCK);
    if (!rc_progress_step(self->progress, size))
        return ROWCAST_CANCELLED;
    return image->memory.data
               ? rc_file_read(&self->snapshot->file, start, image->bytes + start, size)
               : ROWCAST_OK;
}

static void load_blocks(void *context, size_t task)
{
    loading *self = context;
    const rc_image *image = self->image;
    size_t end = RC_MIN(rc_block_count(image->size), (task + 1) * BLOCKS_PER_TASK);
    for (size_t block = task * BLOCKS_PER_TASK; block < end; block++) {
        if (atomic_load(&self->status) != ROWCAST_OK || atomic_load(&self->mismatched))
            return;
        rowcast_status status = fetch_block(self, block);
        if (status != ROWCAST_OK)
            atomic_store(&self->status, (int)status);
        else if (rc_block_checksum(image->bytes, image->size, block) != self->checksums[block])
            atomic_store(&self->mismatched, true);
        else if (!rc_verify_block(&self->verifier, block))
            atomic_store(&self->invalid, true);
    }
}

static bool load_body(const rc_image *image, const rc_snapshot *snapshot,
                      const rc_image_request *request, uint64_t shift)
{
    loading self = {.snapshot = snapshot, .image = image, .progress = request->progress};
    self.checksums = (const uint64_t *)rc_snapshot_section(snapshot, RC_SECTION_CHECKSUMS).data;
    if (self.progress)
        atomic_fetch_add(&self.progress->total, image->size);
    rc_verifier_start(&self.verifier, &image->pools, image->bytes, snapshot->header.address, shift);
    size_t tasks = (image->size - 1) / RC_OS_PAGES + 1;
    rc_parallel(tasks > 2 ? request->threads : 1, tasks, load_blocks, &self);

    rowcast_status status = (rowcast_status)atomic_load(&self.status);
    bool mismatched = atomic_load(&self.mismatched);
    bool invalid = atomic_load(&self.invalid);
    if (status == ROWCAST_OK && !mismatched && !invalid) {
        status = rc_verify_rest(&self.verifier);
        invalid = status == ROWCAST_ERROR_DATA;
    }
    rc_verifier_stop(&self.verifier);
    if (mismatched || invalid)
        return rc_snapshot_damaged(snapshot, mismatched ? "a checksum does not match" : BAD_VALUE);
    return status == ROWCAST_OK || rc_snapshot_unread(snapshot, status);
}

/** A file that cannot be mapped is read. */
static bool find_room(rc_image *image, const rc_snapshot *snapshot, bool map)
{
    if (map && rc_files_are_native(snapshot->file.files))
        image->bytes = rc_os_map(snapshot->file.handle, image->size, snapshot->header.address);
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

static bool fill(rc_image *image, const rc_snapshot *snapshot, const rc_image_request *request)
{
    if (!find_pools(image, snapshot, request) || !find_room(image, snapshot, request->map))
        return false;
    uint64_t shift =
        request->keeps_pointers ? 0 : (uintptr_t)image->bytes - snapshot->header.address;
    bool unlocks = shift && !image->memory.data;
    if (unlocks && !rc_os_map_protect(image->bytes, image->size, true))
        return rc_report_fail(snapshot->report, ROWCAST_ERROR_MEMORY);
    bool loaded = load_body(image, snapshot, request, shift);
    if (unlocks)
        rc_os_map_protect(image->bytes, image->size, false);
    return loaded;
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
    image->memory.heap = rc_heap_retain(heap);
    image->pools.finder = (rc_site_finder){rc_snapshot_model(snapshot), {.heap = heap}, {0}};
    if (fill(image, snapshot, request))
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
        for (size_t index = RC_KEY_INDEX; index != info->index_count; index++)
            if (!adopt_index(table, index, image, &entries))
                return rc_snapshot_damaged(snapshot, "an index is not valid");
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
