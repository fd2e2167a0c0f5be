/* An edit leaves most rows in order, and to compare their keys costs far less than to hash them. */
#include "table/index_state.h"

/**
 * A map is built anew once more than one key in so many has come or gone since it was built. That
 * keeps its cells about as full, and its searches about as short, as a new map's.
 */
#define KEYS_A_STRAY 16

/** What has become of the rows, or the groups, of an earlier version. */
typedef struct trace {
    uint32_t *places; /**< For each old one: its number now, which only rises; or RC_NO_NUMBER. */
    uint32_t *added;  /**< The new ones that are none of those. */
    size_t added_count;
} trace;

typedef struct versions {
    const rc_table *earlier;
    const rc_index *index; /**< Of `earlier`. */
    rc_keys old;
    rc_keys new;
    trace rows;
    trace groups;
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
    const char *after = both->new.rows + (new_row * stride);
    size_t most = RC_MIN(both->old.count - old_row, both->new.count - new_row);
    for (size_t row = 0; row < most; row++)
        for (size_t i = 0; i < both->new.part_count; i++)
            if (!same_part(&both->new.parts[i], before + row * stride, after + row * stride))
                return row;
    return most;
}

/** The old row with a new one's `@key`; or else the one that is as far from the end, or 0. */
static size_t twin_of(const versions *both, size_t row)
{
    const char *twin = rc_index_find_like(both->earlier, rc_keys_record(&both->new, row));
    if (twin)
        return (size_t)(twin - both->old.rows) / both->old.stride;
    return both->old.count - RC_MIN(both->new.count - row, both->old.count);
}

/** The first `alike` rows have stayed. A row that has moved is added. False if too many are. */
static bool trace_rows(versions *both, size_t alike)
{
    trace *rows = &both->rows;
    memset(rows->places, 0xFF, both->old.count * sizeof *rows->places);
    size_t old_row = 0;
    for (uint32_t row = 0; row < both->new.count; alike = count_alike(both, old_row, row)) {
        size_t from = alike ? old_row : twin_of(both, row);
        if (from > old_row)
            alike = count_alike(both, from, row);
        /* To keep these rows is to give up those before them. */
        if (alike && alike >= from - old_row) {
            for (old_row = from; alike; alike--)
                rows->places[old_row++] = row++;
            continue;
        }
        for (size_t left = RC_MAX(alike, 1); left; left--) {
            if (rows->added_count == both->new.count / KEYS_A_STRAY)
                return false;
            rows->added[rows->added_count++] = row++;
        }
    }
    return true;
}

/** Gives `blob` the old cells, and hashes only what was added. False if it must be built. */
static bool amend_map(const rc_keys *keys, const rc_blob *old, trace numbers, rc_blob *blob)
{
    size_t removed = old->sections.header->count + numbers.added_count - keys->count;
    blob->is_amended = true;
    blob->strays = old->strays + numbers.added_count + removed;
    if (blob->strays > keys->count / KEYS_A_STRAY)
        return false;
    rc_key_hash_renumber(&blob->sections, &old->sections, numbers.places);
    return rc_key_hash_add(keys, &blob->sections, numbers.added, numbers.added_count);
}

/**
 * Appends to `into` what is left of one old group, merged with `count` of the added rows. Gives
 * the new group's number, or RC_NO_NUMBER if it has no rows.
 */
RC_ALWAYS_INLINE uint32_t join(const trace *rows, const uint32_t *old, const uint32_t *old_end,
                               const uint32_t *added, const uint32_t *added_end,
                               const uint64_t *words, const rc_sections *into)
{
    uint32_t group = into->header->count;
    uint32_t end = into->starts[group];
    for (; old != old_end; old++) {
        uint32_t row = rows->places[*old];
        if (row == RC_NO_NUMBER)
            continue;
        while (added != added_end && rows->added[*added] < row)
            into->positions[end++] = rows->added[*added++];
        into->positions[end++] = row;
    }
    while (added != added_end)
        into->positions[end++] = rows->added[*added++];
    if (end == into->starts[group])
        return RC_NO_NUMBER;
    for (size_t i = 0, count = into->header->word_count; i < count; i++)
        into->words[group * count + i] = words[i];
    into->heads[group] = into->positions[into->starts[group]];
    into->starts[group + 1] = end;
    return into->header->count++;
}

/** Merges the old groups with those of `extra`, which is an index of the added rows alone. */
static void merge_groups(versions *both, const rc_sections *extra, rowcast_key *key,
                         const rc_sections *into)
{
    const rc_sections *old = &both->index->sections;
    const size_t parts = both->new.part_count;
    into->header->count = into->starts[0] = 0;
    for (size_t group = 0, next = 0;; next++) {
        rc_groups same = {old->header->count, old->header->count};
        const uint32_t *added = NULL;
        const uint32_t *added_end = NULL;
        if (next < extra->header->count) {
            added = extra->positions + extra->starts[next];
            added_end = extra->positions + extra->starts[next + 1];
            for (size_t i = 0; i < parts; i++)
                rc_key_part_load(&both->new.parts[i],
                                 rc_keys_record(&both->new, both->rows.added[*added]), &key[i]);
            same = rc_groups_between(&both->earlier->view, both->index, key, key);
        }
        for (; group < same.end; group++)
            both->groups.places[group] = join(&both->rows, old->positions + old->starts[group],
                                              old->positions + old->starts[group + 1],
                                              group < same.begin ? added_end : added, added_end,
                                              old->words + group * parts, into);
        if (!added)
            return;
        if (same.begin == same.end)
            both->groups.added[both->groups.added_count++] =
                join(&both->rows, NULL, NULL, added, added_end, extra->words + next * parts, into);
    }
}

/** An `@index` of copies of the added rows, or NULL. */
static rc_blob *index_added(rc_heap *heap, const versions *both)
{
    rc_buffer copies = {.heap = heap};
    for (size_t i = 0; i < both->rows.added_count; i++)
        rc_buffer_append(&copies, rc_keys_record(&both->new, both->rows.added[i]),
                         both->new.stride);
    rc_keys keys = both->new;
    keys.rows = copies.data;
    keys.count = both->rows.added_count;
    rc_blob *blob = copies.failed ? NULL : rc_order_build(heap, &keys);
    rc_buffer_free(&copies);
    return blob;
}

static rc_blob *amend(rc_map_job job, versions *both, rowcast_key *key)
{
    const rc_blob *old = both->index->blob;
    rc_blob *extra = NULL;
    if (both->index->ordered) {
        extra = index_added(job.heap, both);
        if (!extra)
            return NULL;
        /* Room for the most that there can be. */
        job.header.count = old->sections.header->count + extra->sections.header->count;
        job.header.word_count = old->sections.header->word_count;
        job.header.position_count = (uint32_t)job.keys.count;
    }
    rc_blob *blob = rc_key_hash_new(&job, old->sections.header);
    if (blob && extra) {
        merge_groups(both, &extra->sections, key, &blob->sections);
        job.keys.count = blob->sections.header->count;
        job.keys.picks = blob->sections.heads;
    }
    if (blob && !amend_map(&job.keys, old, extra ? both->groups : both->rows, blob)) {
        rc_blob_drop(blob);
        blob = NULL;
    }
    rc_blob_drop(extra);
    return blob;
}

rc_blob *rc_index_reuse(const rc_map_job *job, const rc_table *earlier, size_t index)
{
    if (!earlier || !earlier->indexes || !earlier->view.count || !job->keys.count)
        return NULL;
    const rc_index *old = rc_index_at(earlier, index);
    /* A snapshot's bytes go away with it. A key map by position is built as fast as compared. */
    bool is_hashed = old->blob && old->sections.header->kind == RC_MAP_HASHED;
    if (!old->blob || !(old->ordered || is_hashed))
        return NULL;
    versions both = {earlier, old, rc_index_keys(earlier, old), .new = job->keys};
    size_t alike = count_alike(&both, 0, 0);
    if (alike == both.old.count && alike == both.new.count)
        return rc_blob_retain(old->blob);
    if (!is_hashed || !old->sections.header->count)
        return NULL;

    size_t most = both.old.count + both.new.count / KEYS_A_STRAY;
    rc_buffer scratch = {.heap = job->heap};
    rowcast_key *key = rc_buffer_extend(&scratch, old->part_count * sizeof *key +
                                                      (1 + old->ordered) * most * sizeof(uint32_t));
    if (!key)
        return NULL;
    uint32_t *numbers = (uint32_t *)(key + old->part_count);
    both.rows = (trace){numbers, numbers + both.old.count, 0};
    if (old->ordered)
        both.groups = (trace){numbers + most, numbers + most + both.old.count, 0};
    rc_blob *blob = trace_rows(&both, alike) ? amend(*job, &both, key) : NULL;
    rc_buffer_free(&scratch);
    return blob;
}
