/* An edit leaves most rows in order, and to compare their keys costs far less than to hash them. */
#include "table/index_reuse.h"

/** If more than one row in so many is new or has moved, it is quicker to build the map. */
#define ROWS_A_STRAY 16

typedef struct versions {
    const rc_table *earlier;
    const rc_index *index; /**< Of `earlier`. */
    rc_keys old;
    rc_keys new;
} versions;

RC_ALWAYS_INLINE bool same_part(const rc_key_part *part, const void *old, const void *new)
{
    rowcast_key a = {0};
    rowcast_key b = {0};
    if (rc_key_part_load(part, old, &a) != rc_key_part_load(part, new, &b))
        return false;
    /* Text that was not read again is at the same address. */
    return a.integer == b.integer || (part->kind == ROWCAST_STRING && strcmp(a.text, b.text) == 0);
}

/** How many rows on end, from these two on, have the same keys in both versions. */
static size_t count_alike(const versions *both, size_t old_row, size_t new_row)
{
    size_t stride = both->new.stride;
    const char *old = both->old.rows + old_row * stride;
    const char *new = both->new.rows + new_row *stride;
    size_t most = RC_MIN(both->old.count - old_row, both->new.count - new_row);
    for (size_t row = 0; row < most; row++)
        for (size_t i = 0; i < both->new.part_count; i++)
            if (!same_part(&both->new.parts[i], old + row * stride, new + row *stride))
                return row;
    return most;
}

/**
 * Sets in `places` where each old row is now, and lists in `added` the rows that are none of those.
 * The first `alike` have stayed. False if two rows have one old key, or too many have strayed.
 */
static bool trace_rows(const versions *both, size_t alike, uint32_t *places, rc_buffer *added)
{
    size_t strays = 0;
    size_t old_row = 0;
    for (uint32_t row = 0; row < both->new.count; alike = count_alike(both, old_row, row)) {
        if (!alike) {
            size_t found = rc_hashed_find_like(&both->earlier->view, &both->index->hashed,
                                               rc_keys_record(&both->new, row));
            if (++strays > both->new.count / ROWS_A_STRAY)
                return false;
            if (found == RC_NO_NUMBER) {
                rc_buffer_append(added, &row, sizeof row);
                row++;
                continue;
            }
            old_row = found;
            alike = 1;
        }
        for (; alike; alike--) {
            if (places[old_row] != RC_NO_NUMBER)
                return false;
            places[old_row++] = row++;
        }
    }
    return !added->failed;
}

static rc_blob *amend(const rc_map_job *job, const versions *both, size_t alike)
{
    rc_buffer scratch = {.heap = job->heap};
    rc_buffer added = {.heap = job->heap};
    uint32_t *places = rc_buffer_extend(&scratch, both->old.count * sizeof *places);
    rc_blob *blob = NULL;
    if (places && trace_rows(both, alike, memset(places, 0xFF, scratch.size), &added))
        blob = rc_key_hash_renumber(job, &both->index->sections, places);
    const uint32_t *rows = (const uint32_t *)added.data;
    for (size_t i = 0; blob && i < added.size / sizeof *rows; i++) {
        if (!rc_key_hash_add(&blob->sections, &both->new, rows[i])) {
            rc_blob_drop(blob);
            blob = NULL;
        }
    }
    rc_buffer_free(&scratch);
    rc_buffer_free(&added);
    return blob;
}

rc_blob *rc_index_reuse(const rc_map_job *job, const rc_table *earlier, size_t index)
{
    if (!earlier || !earlier->indexes || !earlier->view.count || !job->keys.count)
        return NULL;
    const rc_index *old = rc_index_at(earlier, index);
    /* A snapshot's bytes go away with it. A key map by position is built as fast as compared. */
    if (!old->blob || (!old->ordered && old->sections.header->kind != RC_MAP_HASHED))
        return NULL;
    versions both = {earlier, old, rc_index_keys(earlier, old), job->keys};
    size_t alike = count_alike(&both, 0, 0);
    if (alike == both.old.count && alike == both.new.count)
        return rc_blob_retain(old->blob);
    bool amends = !old->ordered && rc_key_hash_suits(&old->sections, both.new.count);
    return amends ? amend(job, &both, alike) : NULL;
}
