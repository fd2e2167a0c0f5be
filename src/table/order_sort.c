/* Sorts rows by radix, on one word of their keys at a time. Rows that tie go on to the next. */
#include "table/order.h"

#define INSERTION_LIMIT 32
#define MAX_DIGIT_BITS 11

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

static void sort_by_digit(const item *from, item *into, size_t count, uint64_t low, unsigned shift,
                          uint32_t mask)
{
    uint32_t places[1 << MAX_DIGIT_BITS];
    memset(places, 0, ((size_t)mask + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[(from[i].word - low) >> shift & mask]++;
    for (uint32_t digit = 0, place = 0; digit <= mask; digit++) {
        uint32_t size = places[digit];
        places[digit] = place;
        place += size;
    }
    for (size_t i = 0; i < count; i++)
        into[places[(from[i].word - low) >> shift & mask]++] = from[i];
}

/** Sorts by word, on only the bits that vary. Gives `items` or `spare`, whichever has the result.
 */
static const item *sort_words(item *items, item *spare, size_t count)
{
    if (count <= INSERTION_LIMIT) {
        insertion_sort(items, count);
        return items;
    }
    uint64_t low = items[0].word;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        low = RC_MIN(low, items[i].word);
        sorted &= items[i - 1].word <= items[i].word;
    }
    uint64_t varying = 0;
    for (size_t i = 0; i < count && !sorted; i++)
        varying |= items[i].word - low;
    uint32_t mask = count < 1024 ? 0xFF : (1U << MAX_DIGIT_BITS) - 1;
    while (varying) {
        unsigned shift = (unsigned)__builtin_ctzll(varying);
        sort_by_digit(items, spare, count, low, shift, mask);
        varying &= ~((uint64_t)mask << shift);
        item *result = spare;
        spare = items;
        items = result;
    }
    return items;
}

static void load_words(const rc_keys *keys, tie run, const uint32_t *rows, item *items)
{
    const rc_key_part part = keys->parts[run.part];
    for (size_t i = 0; i < run.count; i++) {
        rowcast_key key;
        items[i] = (item){0, rows[i]};
        if (!rc_key_part_load(&part, rc_keys_record(keys, rows[i]), &key))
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

bool rc_order_sort(rc_heap *heap, const rc_keys *keys, uint32_t *rows, size_t count)
{
    if (count < 2)
        return true;
    rc_buffer scratch = {.heap = heap};
    rc_buffer pending = {.heap = heap};
    item *items = rc_buffer_extend(&scratch, 2 * count * sizeof(item));
    for (tie run = {0, count, 0, 0}; items && !pending.failed;) {
        load_words(keys, run, rows + run.begin, items);
        const item *sorted = sort_words(items, items + run.count, run.count);
        for (size_t i = 0; i < run.count; i++)
            rows[run.begin + i] = sorted[i].row;
        push_ties(keys, run, sorted, &pending);
        if (!pending.size)
            break;
        pending.size -= sizeof run;
        memcpy(&run, pending.data + pending.size, sizeof run);
    }
    bool done = items && !pending.failed;
    rc_buffer_free(&scratch);
    rc_buffer_free(&pending);
    return done;
}
