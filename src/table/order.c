/* Builds an `@index`: of close integers by counting, of others by sorting, and else by hashing. */
#include "table/index_state.h"

#define INSERTION_LIMIT 16
#define MAX_DIGIT_BITS 11

/** A row, and an rc_key_word of it. */
typedef struct item {
    uint64_t word;
    uint32_t row;
} item;

/** Items whose keys are equal before the byte `depth` of the part `part`. */
typedef struct tie {
    size_t begin;
    size_t count;
    size_t part;
    size_t depth;
} tie;

/* Sorting by radix, on one word of the keys at a time. Rows that tie go on to the next. ----- */

static void insertion_sort(item *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        item moved = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].word > moved.word; at--)
            items[at] = items[at - 1];
        items[at] = moved;
    }
}

/** The highest bits in which some words differ. */
typedef struct digit {
    uint64_t low;
    unsigned shift;
    size_t values;
} digit;

static size_t digit_of(digit top, item each)
{
    return (size_t)((each.word - top.low) >> top.shift);
}

/** It has about as many values as there are items, so that few share one. */
static digit top_digit(const item *items, size_t count)
{
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low = RC_MIN(low, items[i].word);
        high = RC_MAX(high, items[i].word);
    }
    int bits = RC_MIN(64 - __builtin_clzll(count), MAX_DIGIT_BITS);
    unsigned shift = (unsigned)RC_MAX(64 - __builtin_clzll((high - low) | 1) - bits, 0);
    return (digit){low, shift, (size_t)((high - low) >> shift) + 1};
}

/** Not inlined, so that the recursion below does not stack up its tables. */
static RC_NEVER_INLINE void sort_by_digit(item *items, item *spare, size_t count, digit top)
{
    uint32_t places[1 << MAX_DIGIT_BITS];
    memset(places, 0, top.values * sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[digit_of(top, items[i])]++;
    for (uint32_t value = 0, place = 0; value < top.values; value++) {
        uint32_t size = places[value];
        places[value] = place;
        place += size;
    }
    for (size_t i = 0; i < count; i++)
        spare[places[digit_of(top, items[i])]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
}

/** Brings each item within INSERTION_LIMIT places of where its word belongs. */
static void sort_roughly(item *items, item *spare, size_t count)
{
    if (count <= INSERTION_LIMIT)
        return;
    digit top = top_digit(items, count);
    if (top.values > 1)
        sort_by_digit(items, spare, count, top);
    for (size_t begin = 0, end; top.shift && begin + INSERTION_LIMIT < count; begin = end) {
        size_t value = digit_of(top, items[begin]);
        end = begin + 1;
        if (digit_of(top, items[begin + INSERTION_LIMIT]) != value)
            continue;
        while (end < count && digit_of(top, items[end]) == value)
            end++;
        sort_roughly(items + begin, spare, end - begin);
    }
}

/** Equal words keep their order. `items` has room for twice `count`. */
static void sort_words(item *items, size_t count)
{
    sort_roughly(items, items + count, count);
    insertion_sort(items, count);
}

static void load_words(const rc_keys *keys, tie run, const uint32_t *rows, item *items)
{
    const rc_key_part part = keys->parts[run.part];
    const char *values = keys->rows + part.offset;
    for (size_t i = 0; i < run.count; i++) {
        /* The rows are in no order: start to fetch a later one, and a nearer one's string. */
        if (i + 16 < run.count) {
            __builtin_prefetch(values + rows[i + 16] * keys->stride);
            if (part.kind == ROWCAST_STRING && part.plain)
                __builtin_prefetch(rc_pointer_load(values + rows[i + 8] * keys->stride));
        }
        rowcast_key key;
        items[i] = (item){0, rows[i]};
        if (!rc_key_part_load(&part, keys->rows + rows[i] * keys->stride, &key))
            continue;
        if (part.kind == ROWCAST_STRING)
            key.text += run.depth;
        items[i].word = rc_key_word(part.kind, key);
    }
}

/** Adds to `pending` each stretch of the sorted `items` that still ties. */
static void push_ties(const rc_keys *keys, tie run, const item *items, rc_buffer *pending)
{
    for (size_t begin = 0, end = 1; begin < run.count; begin = end++) {
        while (end < run.count && items[end].word == items[begin].word)
            end++;
        if (end - begin == 1)
            continue;
        tie next = {run.begin + begin, end - begin, run.part + 1, 0};
        if (rc_key_word_goes_on(keys->parts[run.part].kind, items[begin].word)) {
            next.part = run.part;
            next.depth = run.depth + sizeof(uint64_t);
        }
        if (next.part < keys->part_count)
            rc_buffer_append(pending, &next, sizeof next);
    }
}

/** Sorts an index's heads, whose keys all differ, and sets their words. False if out of memory. */
static bool sort_heads(rc_heap *heap, const rc_keys *keys, const rc_sections *index)
{
    const size_t parts = keys->part_count;
    if (!keys->count)
        return true;
    rc_buffer scratch = {.heap = heap};
    rc_buffer pending = {.heap = heap};
    item *items = rc_buffer_extend(&scratch, 2 * keys->count * sizeof(item));
    for (tie run = {0, keys->count, 0, 0}; items && !pending.failed;) {
        load_words(keys, run, index->heads + run.begin, items);
        sort_words(items, run.count);
        for (size_t i = 0; i < run.count; i++)
            index->heads[run.begin + i] = items[i].row;
        for (size_t i = 0; !run.part && !run.depth && i < run.count; i++)
            index->words[i * parts] = items[i].word;
        push_ties(keys, run, items, &pending);
        if (!pending.size)
            break;
        pending.size -= sizeof run;
        memcpy(&run, pending.data + pending.size, sizeof run);
    }
    bool done = items && !pending.failed;
    for (size_t part = 1; done && part < parts; part++) {
        load_words(keys, (tie){0, keys->count, part, 0}, index->heads, items);
        for (size_t i = 0; i < keys->count; i++)
            index->words[i * parts + part] = items[i].word;
    }
    rc_buffer_free(&scratch);
    rc_buffer_free(&pending);
    return done;
}

/* Grouping --------------------------------------------------------------------------------- */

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

static void write_sorted(const item *items, uint32_t count, const rc_sections *index)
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
    item *items = rc_buffer_extend(scratch, 2 * job.keys.count * sizeof *items);
    if (!items)
        return NULL;
    const uint64_t zero = rc_key_word(job.keys.parts->kind, (rowcast_key){.integer = 0});
    uint32_t count = 0;
    rc_integer_batch batch;
    for (size_t begin = 0; rc_keys_read_integers(&job.keys, &begin, &batch);)
        for (size_t i = 0; i < batch.count; i++)
            items[count++] = (item){(uint64_t)batch.values[i] ^ zero, batch.numbers[i]};
    sort_words(items, count);

    /* The map is made from a list of the values, which is quicker to read than the rows. */
    item *values = items + count;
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
    /* That map has room for every row: too much for few groups. A small one is quick to fill. */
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
    if (!sort_heads(job.heap, &job.keys, index)) {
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
