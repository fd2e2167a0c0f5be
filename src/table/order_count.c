/* Builds an `@index` of integers that lie close together, by counting the rows of each value. */
#include "table/order.h"

/** Returns how many rows have a value. */
static uint32_t count_rows(const rc_keys *keys, uint64_t first, uint32_t *sizes)
{
    uint32_t present = 0;
    rc_integer_batch batch;
    for (size_t begin = 0; begin < keys->count; begin += RC_KEY_BATCH) {
        rc_keys_read_integers(keys, begin, &batch);
        for (size_t i = 0; i < batch.count; i++)
            sizes[(uint64_t)batch.values[i] - first]++;
        present += (uint32_t)batch.count;
    }
    return present;
}

/** Gives each value that has rows a group, and turns its size into the group's start. */
static void write_groups(rowcast_kind kind, uint32_t *sizes, const rc_sections *sections)
{
    const rc_blob_header header = *sections->header;
    const uint64_t lowest = rc_key_word(kind, (rowcast_key){.integer = (int64_t)header.first});
    uint32_t start = 0;
    for (uint32_t offset = 0, group = 0; group < header.count; offset++) {
        uint32_t size = sizes[offset];
        if (header.slot_count)
            sections->slots[offset] = size ? group : RC_NO_NUMBER;
        /* The next value overwrites those of one with no rows, which saves a branch. */
        sections->words[group] = lowest + offset;
        sections->starts[group] = sizes[offset] = start;
        start += size;
        group += size != 0;
    }
    sections->starts[header.count] = start;
}

static void place_rows(const rc_keys *keys, uint64_t first, uint32_t *next, uint32_t *positions)
{
    rc_integer_batch batch;
    for (size_t begin = 0; begin < keys->count; begin += RC_KEY_BATCH) {
        rc_keys_read_integers(keys, begin, &batch);
        for (size_t i = 0; i < batch.count; i++)
            positions[next[(uint64_t)batch.values[i] - first]++] = batch.numbers[i];
    }
}

rc_blob *rc_order_by_counting(rc_heap *heap, const rc_keys *keys, rc_key_range range)
{
    size_t values = (size_t)range.last_offset + 1;
    uint32_t *sizes = rc_allocate_zeroed(heap, values, sizeof *sizes);
    if (!sizes)
        return NULL;
    rc_blob_header header = {.word_count = 1,
                             .position_count = count_rows(keys, range.first, sizes)};
    for (size_t i = 0; i < values; i++)
        header.count += sizes[i] != 0;
    range.ascending = true;
    rc_blob *blob = rc_direct_map_new(heap, header, range);
    if (blob) {
        write_groups(keys->parts->kind, sizes, &blob->sections);
        place_rows(keys, range.first, sizes, blob->sections.positions);
    }
    rc_release(heap, sizes);
    return blob;
}
