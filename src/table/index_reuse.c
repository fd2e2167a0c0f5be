/* An edit leaves most rows in order, and to compare their keys costs far less than to hash them. */
#include "table/index_reuse.h"

/**
 * A map is built anew once more than one row in so many has come, gone or moved since it was built.
 * That keeps its buckets about as full, and its searches about as short, as a new map's.
 */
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
    const char *before = both->old.rows + old_row * stride;
    const char *after = both->new.rows + new_row *stride;
    size_t most = RC_MIN(both->old.count - old_row, both->new.count - new_row);
    for (size_t row = 0; row < most; row++)
        for (size_t i = 0; i < both->new.part_count; i++)
            if (!same_part(&both->new.parts[i], before + row * stride, after + row * stride))
                return row;
    return most;
}

/** What has become of the old rows. */
typedef struct trace {
    uint32_t *places; /**< For each old row: where it is now, or RC_NO_NUMBER. */
    uint32_t *added;  /**< The rows that are none of those. It has room for `most_strays`. */
    size_t added_count;
    size_t strays;
    size_t most_strays;
} trace;

/** The first `alike` rows have stayed. False if two rows have one old key, or too many strayed. */
static bool trace_rows(const versions *both, size_t alike, trace *found)
{
    memset(found->places, 0xFF, both->old.count * sizeof *found->places);
    size_t old_row = 0;
    for (uint32_t row = 0; row < both->new.count; alike = count_alike(both, old_row, row)) {
        if (!alike) {
            if (++found->strays > found->most_strays)
                return false;
            size_t twin = rc_hashed_find_like(&both->earlier->view, &both->index->hashed,
                                              rc_keys_record(&both->new, row));
            if (twin == RC_NO_NUMBER) {
                found->added[found->added_count++] = row++;
                continue;
            }
            old_row = twin;
            alike = 1;
        }
        for (; alike; alike--) {
            if (found->places[old_row] != RC_NO_NUMBER)
                return false;
            found->places[old_row++] = row++;
        }
    }
    size_t removed = both->old.count + found->added_count - both->new.count;
    found->strays += removed;
    return found->strays <= found->most_strays;
}

static rc_blob *amend(const rc_map_job *job, const versions *both, size_t alike)
{
    const rc_blob *old = both->index->blob;
    trace found = {.strays = old->strays, .most_strays = both->new.count / ROWS_A_STRAY};
    rc_buffer scratch = {.heap = job->heap};
    found.places =
        rc_buffer_extend(&scratch, (both->old.count + found.most_strays) * sizeof(uint32_t));
    if (!found.places)
        return NULL;
    found.added = found.places + both->old.count;
    rc_blob *blob = NULL;
    if (trace_rows(both, alike, &found))
        blob = rc_key_hash_amend(job, &old->sections, found.places, found.added, found.added_count);
    if (blob)
        blob->strays = found.strays;
    rc_buffer_free(&scratch);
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
    return old->ordered ? NULL : amend(job, &both, alike);
}
