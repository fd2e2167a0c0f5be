/* Queries by order: ranges and nearest records of an `@index`, and the entries of a map. */
#include <math.h>

#include "table/index_state.h"

static bool can_be_ordered(const rc_index *index, const rowcast_key *key)
{
    for (size_t i = 0; i < index->part_count; i++) {
        rowcast_kind kind = index->parts[i].kind;
        if ((kind == ROWCAST_STRING && !key[i].text) || (kind == ROWCAST_F64 && isnan(key[i].real)))
            return false;
    }
    return true;
}

/** The `@index` at this position, or NULL if there is nothing in it to set `key` against. */
static const rc_index *index_for(const rowcast_table *table, size_t position,
                                 const rowcast_key *key)
{
    if (position >= table->index_count || !table->indexes[position].group_count)
        return NULL;
    const rc_index *index = rc_index_at((const rc_table *)table, position);
    return can_be_ordered(index, key) ? index : NULL;
}

/** A group's first row. Only for keys that are no single integer. */
static const char *head_row(const rowcast_table *table, const rc_index *index, size_t group)
{
    return (const char *)table->rows + index->sections.heads[group] * table->stride;
}

/** Orders a group against `key` in one part, whose word is the same in both. */
RC_ALWAYS_INLINE int compare_rest(const rowcast_table *table, const rc_index *index, size_t group,
                                  const rowcast_key *key, size_t part)
{
    const rc_key_part *field = &index->parts[part];
    const void *head = head_row(table, index, group);
    rowcast_key own;
    return rc_key_part_load(field, head, &own) ? strcmp(own.text, key[part].text) : -1;
}

/** Orders a group against `key`, by the parts from `begin` to before `end`. */
static int compare(const rowcast_table *table, const rc_index *index, size_t group,
                   const rowcast_key *key, size_t begin, size_t end)
{
    const uint64_t *words = index->sections.words + group * index->part_count;
    int order = 0;
    for (size_t i = begin; i < end && !order; i++) {
        uint64_t word = rc_key_word(index->parts[i].kind, key[i]);
        if (words[i] != word)
            return words[i] < word ? -1 : 1;
        if (rc_key_word_goes_on(index->parts[i].kind, word))
            order = compare_rest(table, index, group, key, i);
    }
    return order;
}

/** The groups whose first word is from `low` to `high`: two searches side by side, unbranched. */
static rc_groups words_between(const rc_index *index, uint64_t low, uint64_t high)
{
    const uint64_t *words = index->sections.words;
    size_t step = index->part_count;
    size_t begin = 0;
    size_t end = 0;
    for (size_t left = index->sections.header->count; left > 1; left -= left / 2) {
        size_t half = left / 2;
        begin = words[(begin + half) * step] < low ? begin + half : begin;
        end = words[(end + half) * step] <= high ? end + half : end;
    }
    return (rc_groups){begin + (words[begin * step] < low), end + (words[end * step] <= high)};
}

/** A search for the first group whose order against `key` is `least` or more. */
typedef struct bound {
    const rowcast_key *key;
    int least;
    bool goes_on;
    rc_groups left; /**< The groups that it has yet to tell from `key`; all have its first word. */
} bound;

static bound start_bound(const rc_index *index, const rowcast_key *key, int least)
{
    rowcast_kind kind = index->parts->kind;
    uint64_t word = rc_key_word(kind, *key);
    return (bound){key, least, rc_key_word_goes_on(kind, word), words_between(index, word, word)};
}

/** Halves what is left. False if the search is over. */
RC_ALWAYS_INLINE bool narrow(const rowcast_table *table, const rc_index *index, bound *search)
{
    rc_groups left = search->left;
    if (left.begin >= left.end)
        return false;
    size_t middle = left.begin + (left.end - left.begin) / 2;
    int order = 0;
    if (search->goes_on) {
        /* Starts to fetch the strings of the groups that it may come to next. */
        const char *lower = head_row(table, index, left.begin + (middle - left.begin) / 2);
        const char *upper = head_row(table, index, middle + (left.end - middle) / 2);
        __builtin_prefetch(rc_pointer_load(lower + index->parts->offset));
        __builtin_prefetch(rc_pointer_load(upper + index->parts->offset));
        order = compare_rest(table, index, middle, search->key, 0);
    }
    if (!order)
        order = compare(table, index, middle, search->key, 1, index->part_count);
    /* A mask, since a branch here would be mispredicted every other time. */
    size_t below = 0 - (size_t)(order < search->least);
    search->left.begin += (middle + 1 - left.begin) & below;
    search->left.end -= (left.end - middle) & ~below;
    return true;
}

rc_groups rc_groups_between(const rowcast_table *table, const rc_index *index,
                            const rowcast_key *low, const rowcast_key *high)
{
    rowcast_kind kind = index->parts->kind;
    if (index->part_count == 1 && kind != ROWCAST_STRING)
        return words_between(index, rc_key_word(kind, *low), rc_key_word(kind, *high));
    bound begin = start_bound(index, low, 0);
    bound end = start_bound(index, high, 1);
    for (bool going = true; going;) {
        going = narrow(table, index, &begin);
        going |= narrow(table, index, &end);
    }
    return (rc_groups){begin.left.begin, end.left.begin};
}

rowcast_matches rowcast_table_range(const rowcast_table *table, size_t index,
                                    const rowcast_key *low, const rowcast_key *high)
{
    rowcast_matches matches = {table->rows, NULL, 0};
    const rc_index *ordered = index_for(table, index, low);
    if (!ordered || !can_be_ordered(ordered, high))
        return matches;
    rc_groups found = rc_groups_between(table, ordered, low, high);
    if (found.begin < found.end) {
        const rc_sections *sections = &ordered->sections;
        matches.positions = sections->positions + sections->starts[found.begin];
        matches.count = sections->starts[found.end] - sections->starts[found.begin];
    }
    return matches;
}

static double real_of_word(uint64_t word)
{
    uint64_t bits = word & RC_TOP_BIT ? word ^ RC_TOP_BIT : 0 - word;
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/** What rounding lost of `a - b`. */
static double difference_error(double a, double b)
{
    double difference = a - b;
    double moved = difference - a;
    return (a - (difference - moved)) - (b + moved);
}

/** Whether the last part of `key` is as near to the group before `above` as to that one. */
static bool lower_is_nearest(const rc_index *index, size_t above, const rowcast_key *key)
{
    size_t last = index->part_count - 1;
    rowcast_kind kind = index->parts[last].kind;
    uint64_t low = index->sections.words[(above - 1) * index->part_count + last];
    uint64_t high = index->sections.words[above * index->part_count + last];
    if (kind == ROWCAST_STRING)
        return false;
    if (kind != ROWCAST_F64) {
        uint64_t word = rc_key_word(kind, key[last]);
        return word - low <= high - word;
    }
    double real = key[last].real;
    double down = real - real_of_word(low);
    double up = real_of_word(high) - real;
    if (down < up || down > up)
        return down < up;
    return difference_error(real, real_of_word(low)) <= difference_error(real_of_word(high), real);
}

const void *rowcast_table_nearest(const rowcast_table *table, size_t index, const rowcast_key *key)
{
    const rc_index *ordered = index_for(table, index, key);
    if (!ordered)
        return NULL;
    size_t above = rc_groups_between(table, ordered, key, key).begin;
    size_t leading = ordered->part_count - 1;
    bool has_above = above < ordered->sections.header->count &&
                     compare(table, ordered, above, key, 0, leading) == 0;
    bool has_below = above > 0 && compare(table, ordered, above - 1, key, 0, leading) == 0;
    if (!has_below && !has_above)
        return NULL;
    size_t group = above - (has_below && (!has_above || lower_is_nearest(ordered, above, key)));
    return rowcast_table_at(table, ordered->sections.positions[ordered->sections.starts[group]]);
}

const void *rowcast_map_find(const rowcast_type *map, const void *entries, size_t count,
                             rowcast_key key)
{
    const rowcast_type *entry = map->element;
    const rc_key_part part = rc_key_part_of(&entry->fields[0]);
    if (part.kind == ROWCAST_STRING && !key.text)
        return NULL;
    const rowcast_type *type = rc_key_type(part.type);
    for (size_t begin = 0, end = count; begin < end;) {
        size_t middle = begin + (end - begin) / 2;
        const char *candidate = (const char *)entries + middle * entry->size;
        rowcast_key own;
        int order = rc_key_part_load(&part, candidate, &own) ? rc_key_compare(type, own, key) : -1;
        if (order == 0)
            return candidate;
        if (order < 0)
            begin = middle + 1;
        else
            end = middle;
    }
    return NULL;
}
