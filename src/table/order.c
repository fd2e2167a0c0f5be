/* Builds an `@index` of any keys. A map finds the equal rows, so that one of each is sorted. */
#include "table/order.h"

#include "table/key_hash.h"

/** Each array has room for all rows. */
typedef struct grouping {
    uint32_t *firsts;  /**< By row: the first row with its key, or RC_NO_NUMBER. */
    uint32_t *sizes;   /**< By first row: the size of its group, and later its next position. */
    uint32_t *heads;   /**< The first rows. */
    uint32_t *numbers; /**< By first row: its group. */
    uint32_t count;
    uint32_t position_count;
    rc_blob *map; /**< From a key to its first row. */
} grouping;

static bool find_groups(rc_heap *heap, const rc_keys *keys, const rc_key_range *range,
                        grouping *groups)
{
    uint32_t rows = (uint32_t)keys->count;
    uint32_t *firsts = groups->firsts;
    memset(firsts, 0xFF, rows * sizeof *firsts);
    rc_map_job job = {
        .heap = heap, .keys = *keys, .range = range, .header.count = rows, .firsts = firsts};
    groups->map = rc_key_map_build(&job);
    if (!groups->map)
        return false;
    uint32_t *sizes = memset(groups->sizes, 0, rows * sizeof *sizes);
    uint32_t *heads = groups->heads;
    uint32_t count = 0;
    uint32_t present = 0;
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t first = firsts[row];
        if (first == RC_NO_NUMBER)
            continue;
        sizes[first]++;
        heads[count] = row;
        count += first == row;
        present++;
    }
    groups->count = count;
    groups->position_count = present;
    return true;
}

static void write_positions(const grouping *groups, size_t rows, const rc_sections *sections)
{
    uint32_t start = 0;
    for (size_t group = 0; group < groups->count; group++) {
        uint32_t *size = &groups->sizes[groups->heads[group]];
        sections->starts[group] = start;
        start += *size;
        *size = sections->starts[group];
    }
    sections->starts[groups->count] = start;
    for (size_t row = 0; row < rows; row++) {
        if (groups->firsts[row] != RC_NO_NUMBER)
            sections->positions[groups->sizes[groups->firsts[row]]++] = (uint32_t)row;
    }
}

static void write_words(rc_keys heads, uint64_t *words)
{
    for (size_t i = 0; i < heads.part_count; i++) {
        const rc_key_part part = heads.parts[i];
        for (size_t group = 0; group < heads.count; group++) {
            rc_keys_look_ahead(&heads, &part, group);
            rowcast_key key;
            bool present = rc_key_part_load(&part, rc_keys_record(&heads, group), &key);
            words[group * heads.part_count + i] = present ? rc_key_word(part.kind, key) : 0;
        }
    }
}

static rc_blob *renumber(const rc_map_job *job, const grouping *groups)
{
    for (uint32_t group = 0; group < groups->count; group++)
        groups->numbers[groups->heads[group]] = group;
    return rc_key_hash_amend(job, &groups->map->sections, groups->numbers, NULL, 0);
}

static rc_blob *write_index(rc_heap *heap, const rc_keys *keys, const grouping *groups)
{
    rc_map_job job = {.heap = heap,
                      .keys = *keys,
                      .header = {.count = groups->count,
                                 .word_count = (uint32_t)keys->part_count,
                                 .head_count = rc_keys_are_integers(keys) ? 0 : groups->count,
                                 .position_count = groups->position_count}};
    job.keys.count = groups->count;
    job.keys.picks = groups->heads;
    /* That map has room for every row, which is too much if there are few groups. */
    bool reuse =
        groups->map->sections.header->kind == RC_MAP_HASHED && groups->count > keys->count / 2;
    rc_blob *blob = reuse ? renumber(&job, groups) : rc_key_map_build(&job);
    if (blob) {
        memcpy(blob->sections.heads, groups->heads, job.header.head_count * sizeof(uint32_t));
        write_words(job.keys, blob->sections.words);
        write_positions(groups, keys->count, &blob->sections);
    }
    return blob;
}

rc_blob *rc_order_build(rc_heap *heap, const rc_keys *keys)
{
    bool are_integers = rc_keys_are_integers(keys);
    rc_key_range range = are_integers ? rc_key_range_of(keys) : (rc_key_range){0};
    if (are_integers && keys->parts->kind != ROWCAST_U64 &&
        rc_key_range_is_dense(range, keys->count))
        return rc_order_by_counting(heap, keys, range);
    rc_buffer scratch = {.heap = heap};
    uint32_t *arrays = rc_buffer_extend(&scratch, 4 * keys->count * sizeof *arrays);
    if (!arrays)
        return NULL;
    grouping groups = {.firsts = arrays,
                       .sizes = arrays + keys->count,
                       .heads = arrays + 2 * keys->count,
                       .numbers = arrays + 3 * keys->count};
    rc_blob *blob = NULL;
    if (find_groups(heap, keys, &range, &groups) &&
        rc_order_sort(heap, keys, groups.heads, groups.count))
        blob = write_index(heap, keys, &groups);
    rc_blob_drop(groups.map);
    rc_buffer_free(&scratch);
    return blob;
}
