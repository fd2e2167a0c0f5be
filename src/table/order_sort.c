/* Sorts rows by radix, on one word of their keys at a time. Rows that tie go on to the next. */
#include "table/order.h"

#define INSERTION_LIMIT 16
#define MAX_DIGIT_BITS 11

typedef rc_sort_item item;

/** Items whose keys are equal before the byte `depth` of the part `part`. */
typedef struct tie {
    size_t begin;
    size_t count;
    size_t part;
    size_t depth;
} tie;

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

void rc_sort_words(item *items, size_t count)
{
    sort_roughly(items, items + count, count);
    insertion_sort(items, count);
}

static void load_words(const rc_keys *keys, tie run, const uint32_t *rows, item *items)
{
    const rc_key_part part = keys->parts[run.part];
    rc_keys picked = *keys;
    picked.picks = rows;
    picked.count = run.count;
    for (size_t i = 0; i < run.count; i++) {
        rc_keys_look_ahead(&picked, &part, i);
        rowcast_key key;
        items[i] = (item){0, rows[i]};
        if (!rc_key_part_load(&part, rc_keys_record(&picked, i), &key))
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

bool rc_sort_heads(rc_heap *heap, const rc_keys *keys, const rc_sections *index)
{
    const size_t parts = keys->part_count;
    if (!keys->count)
        return true;
    rc_buffer scratch = {.heap = heap};
    rc_buffer pending = {.heap = heap};
    item *items = rc_buffer_extend(&scratch, 2 * keys->count * sizeof(item));
    for (tie run = {0, keys->count, 0, 0}; items && !pending.failed;) {
        load_words(keys, run, index->heads + run.begin, items);
        rc_sort_words(items, run.count);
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
