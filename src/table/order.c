/* Builds an `@index`: of close integers by counting, of others by sorting, and else by hashing. */
#include "table/order.h"

/** Each row goes to the next position of its class, if it has one. */
static void place_rows(const uint32_t *classes, size_t rows, uint32_t *next, uint32_t *positions)
{
    for (uint32_t row = 0; row < rows; row++)
        if (classes[row] != RC_NO_NUMBER)
            positions[next[classes[row]]++] = row;
}

/** Gives each value that has rows a group, and turns its size into the group's start. */
static void write_counted(rowcast_kind kind, uint32_t *sizes, const rc_sections *index)
{
    const rc_blob_header header = *index->header;
    const uint64_t lowest = rc_key_word(kind, (rowcast_key){.integer = (int64_t)header.first});
    uint32_t start = 0;
    for (uint32_t offset = 0, group = 0; group < header.count; offset++) {
        uint32_t size = sizes[offset];
        if (header.slot_count)
            index->slots[offset] = size ? group : RC_NO_NUMBER;
        /* The next value overwrites those of one with no rows, which saves a branch. */
        index->words[group] = lowest + offset;
        index->starts[group] = sizes[offset] = start;
        start += size;
        group += size != 0;
    }
}

static rc_blob *by_counting(rc_map_job job, rc_key_range range, rc_buffer *scratch)
{
    size_t values = (size_t)range.last_offset + 1;
    uint32_t *offsets = rc_buffer_extend(scratch, (job.keys.count + values) * sizeof *offsets);
    if (!offsets)
        return NULL;
    memset(offsets, 0xFF, job.keys.count * sizeof *offsets);
    uint32_t *sizes = memset(offsets + job.keys.count, 0, values * sizeof *sizes);
    rc_integer_batch batch;
    for (size_t begin = 0; rc_keys_read_integers(&job.keys, &begin, &batch);) {
        for (size_t i = 0; i < batch.count; i++) {
            uint32_t offset = (uint32_t)((uint64_t)batch.values[i] - range.first);
            offsets[batch.numbers[i]] = offset;
            sizes[offset]++;
        }
        job.header.position_count += (uint32_t)batch.count;
    }
    for (size_t i = 0; i < values; i++)
        job.header.count += sizes[i] != 0;
    range.ascending = true;
    rc_blob *blob = rc_direct_map_new(job.heap, job.header, range);
    if (blob) {
        write_counted(job.keys.parts->kind, sizes, &blob->sections);
        place_rows(offsets, job.keys.count, sizes, blob->sections.positions);
    }
    return blob;
}

static void write_sorted(const rc_sort_item *items, uint32_t count, const rc_sections *index)
{
    for (uint32_t i = 0, group = 0; i < count; i++) {
        index->positions[i] = items[i].row;
        if (i && items[i].word == items[i - 1].word)
            continue;
        index->words[group] = items[i].word;
        index->starts[group] = i;
        if (index->heads)
            index->heads[group] = items[i].row;
        group++;
    }
}

static rc_blob *by_sorting(rc_map_job job, rc_buffer *scratch)
{
    rc_sort_item *items = rc_buffer_extend(scratch, 2 * job.keys.count * sizeof *items);
    if (!items)
        return NULL;
    const uint64_t zero = rc_key_word(job.keys.parts->kind, (rowcast_key){.integer = 0});
    uint32_t count = 0;
    rc_integer_batch batch;
    for (size_t begin = 0; rc_keys_read_integers(&job.keys, &begin, &batch);)
        for (size_t i = 0; i < batch.count; i++)
            items[count++] = (rc_sort_item){(uint64_t)batch.values[i] ^ zero, batch.numbers[i]};
    rc_sort_words(items, count);

    /* The map is made from a list of the values, which is quicker to read than the rows. */
    rc_sort_item *values = items + count;
    for (size_t i = 0; i < count; i++) {
        values[job.header.count].word = items[i].word ^ zero;
        job.header.count += i + 1 == count || items[i].word != items[i + 1].word;
    }
    const rc_key_part value = {.kind = ROWCAST_I64, .plain = true};
    job.keys = (rc_keys){&value, 1, (const char *)values, sizeof *values, job.header.count, NULL};
    job.header.position_count = count;
    rc_blob *blob = rc_key_map_build(&job);
    if (blob)
        write_sorted(items, count, &blob->sections);
    return blob;
}

/** `from` leads from each key to its first row, as `firsts` does from each row. */
static rc_blob *write_hashed(rc_map_job job, const rc_sections *from, uint32_t *firsts)
{
    const uint32_t rows = (uint32_t)job.keys.count;
    /* By first row: the size of its group, then its next position, and last its group. */
    uint32_t *notes = memset(firsts + rows, 0, rows * sizeof *notes);
    for (uint32_t row = 0; row < rows; row++) {
        if (firsts[row] != RC_NO_NUMBER) {
            notes[firsts[row]]++;
            job.header.count += firsts[row] == row;
            job.header.position_count++;
        }
    }
    /* That map has room for every row, too much for few groups; and a small one is quick to fill.
     */
    bool keeps_cells = job.header.count > RC_MAX(rows / 2, RC_SMALL_MAP);
    rc_blob *blob = rc_key_hash_new(&job, keeps_cells ? from->header : NULL);
    if (!blob)
        return NULL;
    const rc_sections *index = &blob->sections;
    for (uint32_t row = 0, group = 0; group < job.header.count; row++) {
        index->heads[group] = row;
        group += firsts[row] == row;
    }
    job.keys.count = job.header.count;
    job.keys.picks = index->heads;
    if (!rc_sort_heads(job.heap, &job.keys, index)) {
        rc_blob_drop(blob);
        return NULL;
    }
    for (uint32_t group = 0, start = 0; group < job.header.count; group++) {
        index->starts[group] = start;
        start += notes[index->heads[group]];
        notes[index->heads[group]] = index->starts[group];
    }
    place_rows(firsts, rows, notes, index->positions);
    for (uint32_t group = 0; group < job.header.count; group++)
        notes[index->heads[group]] = group;
    if (keeps_cells)
        rc_key_hash_renumber(index, from, notes);
    else
        rc_key_hash_fill(&job, index);
    return blob;
}

/** A map finds the equal rows, so that only one of each is sorted. */
static rc_blob *by_hashing(rc_map_job job, rc_buffer *scratch)
{
    uint32_t *firsts = rc_buffer_extend(scratch, 2 * job.keys.count * sizeof *firsts);
    if (!firsts)
        return NULL;
    memset(firsts, 0xFF, job.keys.count * sizeof *firsts);
    rc_blob *map = rc_key_map_build(&(rc_map_job){
        job.heap, job.keys, .header.count = (uint32_t)job.keys.count, .firsts = firsts});
    rc_blob *blob = map ? write_hashed(job, &map->sections, firsts) : NULL;
    rc_blob_drop(map);
    return blob;
}

rc_blob *rc_order_build(rc_heap *heap, const rc_keys *keys)
{
    rc_map_job job = {heap, *keys, .header.word_count = (uint32_t)keys->part_count};
    rc_buffer scratch = {.heap = heap};
    rc_blob *blob;
    if (rc_keys_are_integers(keys)) {
        rc_key_range range = rc_key_range_of(keys);
        bool counts = keys->parts->kind != ROWCAST_U64 && rc_key_range_is_dense(range, keys->count);
        blob = counts ? by_counting(job, range, &scratch) : by_sorting(job, &scratch);
    } else {
        blob = by_hashing(job, &scratch);
    }
    if (blob)
        blob->sections.starts[blob->sections.header->count] = blob->sections.header->position_count;
    rc_buffer_free(&scratch);
    return blob;
}
