/* Pairing the records of two tables: by key, or with none by their content and order. */
#include "live/compare.h"
#include "base/dict.h"
#include "record/value.h"
#include "table/index.h"
#include "write/json.h"

typedef struct comparison {
    const rowcast_type *type;
    const rowcast_table *old;
    const rowcast_table *new;
    rc_record_change_fn *changed;
    void *context;
    rc_arena arena;
} comparison;

/** Rows from `begin` up to `end`. */
typedef struct span {
    size_t begin;
    size_t end;
} span;

static const void *row_of(const rowcast_table *rows, size_t row)
{
    return rc_field_at(rows->rows, row * rows->stride);
}

/** Versions share the text and lists that did not change, so equal bytes settle most fields. */
static bool same(const comparison *both, size_t old_row, size_t new_row)
{
    const char *old = row_of(both->old, old_row);
    const char *new = row_of(both->new, new_row);
    if (memcmp(old, new, both->type->size) == 0)
        return true;
    for (size_t i = 0; i < both->type->field_count; i++) {
        const rowcast_field *field = &both->type->fields[i];
        if (memcmp(old + field->offset, new + field->offset, field->type->size) != 0 &&
            !rc_value_equal(field->type, old + field->offset, new + field->offset))
            return false;
    }
    return true;
}

static bool compare_by_key(comparison *both)
{
    bool *kept = RC_NEW(&both->arena, bool, both->old->count + 1);
    if (!kept)
        return false;
    rc_buffer changes = {.heap = both->arena.heap};
    /* Records mostly stay in order and unchanged, so try the next one before the index. */
    size_t next = 0;
    for (size_t row = 0; row < both->new->count; row++) {
        if (next < both->old->count && same(both, next, row)) {
            kept[next++] = true;
            continue;
        }
        const char *found = rc_index_find_like((const rc_table *)both->old, row_of(both->new, row));
        size_t pair[2] = {RC_NO_ROW, row};
        if (found) {
            pair[0] = (size_t)(found - (const char *)both->old->rows) / both->old->stride;
            kept[pair[0]] = true;
        }
        if (!found || pair[0] == next || !same(both, pair[0], row))
            rc_buffer_append(&changes, pair, sizeof pair);
        next = found ? pair[0] + 1 : next;
    }
    for (size_t row = 0; row < both->old->count; row++)
        if (!kept[row])
            both->changed(both->context, row, RC_NO_ROW);
    const size_t *pairs = (const size_t *)changes.data;
    for (size_t i = 0; i < changes.size / sizeof *pairs; i += 2)
        both->changed(both->context, pairs[i], pairs[i + 1]);
    bool complete = !changes.failed;
    rc_buffer_free(&changes);
    return complete;
}

/** Takes the equal records off both ends of the spans. */
static void trim(const comparison *both, span *old, span *new)
{
    while (old->begin < old->end && new->begin < new->end && same(both, old->begin, new->begin)) {
        old->begin++;
        new->begin++;
    }
    while (old->begin < old->end && new->begin < new->end &&
           same(both, old->end - 1, new->end - 1)) {
        old->end--;
        new->end--;
    }
}

/** Pairs what lies between two anchors by position. */
static void compare_gap(const comparison *both, span old, span new)
{
    trim(both, &old, &new);
    for (; old.begin < old.end && new.begin < new.end; old.begin++, new.begin++)
        if (!same(both, old.begin, new.begin))
            both->changed(both->context, old.begin, new.begin);
    for (; old.begin < old.end; old.begin++)
        both->changed(both->context, old.begin, RC_NO_ROW);
    for (; new.begin < new.end; new.begin++)
        both->changed(both->context, RC_NO_ROW, new.begin);
}

/** An old row, in a chain of those with equal content. */
typedef struct twin {
    struct twin *next;
} twin;

/** The entry for all that a record holds, or NULL without memory. `text` is room to spell it. */
static rc_dict_entry *entry_for(comparison *both, rc_dict *by_content, rc_buffer *text,
                                const void *record)
{
    text->size = 0;
    rc_write_json(text, both->type, record);
    return text->failed ? NULL
                        : rc_dict_put(by_content, &both->arena, (rc_text){text->data, text->size});
}

/** For each new row, finds the first equal old one that is still free, or RC_NO_ROW. */
static bool find_twins(comparison *both, span old, span new, size_t *partners)
{
    twin *twins = RC_NEW(&both->arena, twin, old.end - old.begin + 1);
    rc_dict by_content = {0};
    rc_buffer text = {.heap = both->arena.heap};
    bool fine = twins != NULL;
    for (size_t row = old.end; fine && row-- > old.begin;) {
        rc_dict_entry *entry = entry_for(both, &by_content, &text, row_of(both->old, row));
        fine = entry != NULL;
        if (fine) {
            twins[row - old.begin].next = entry->value;
            entry->value = &twins[row - old.begin];
        }
    }
    for (size_t row = new.begin; row < new.end &&fine; row++) {
        rc_dict_entry *entry = entry_for(both, &by_content, &text, row_of(both->new, row));
        fine = entry != NULL;
        twin *found = entry ? entry->value : NULL;
        partners[row - new.begin] = found ? old.begin + (size_t)(found - twins) : RC_NO_ROW;
        if (found)
            entry->value = found->next;
    }
    rc_buffer_free(&text);
    return fine;
}

/** Keeps the longest ascending run of `partners`, and sets the others to RC_NO_ROW. */
static bool keep_those_in_order(rc_arena *arena, size_t *partners, size_t count)
{
    size_t *ends = RC_NEW(arena, size_t, count + 1); /* Of the best run of each length. */
    size_t *before = RC_NEW(arena, size_t, count + 1);
    if (!ends || !before)
        return false;
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        if (partners[i] == RC_NO_ROW)
            continue;
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (partners[ends[middle]] < partners[i])
                low = middle + 1;
            else
                high = middle;
        }
        before[i] = low ? ends[low - 1] : RC_NO_ROW;
        ends[low] = i;
        longest = RC_MAX(longest, low + 1);
    }
    size_t wanted = longest ? ends[longest - 1] : RC_NO_ROW;
    for (size_t i = count; i-- > 0;) {
        if (i == wanted)
            wanted = before[i];
        else
            partners[i] = RC_NO_ROW;
    }
    return true;
}

static bool compare_in_order(comparison *both)
{
    span old = {0, both->old->count};
    span new = {0, both->new->count};
    trim(both, &old, &new);
    size_t first = new.begin;
    size_t *partners = RC_NEW(&both->arena, size_t, new.end - first + 1);
    if (!partners || !find_twins(both, old, new, partners) ||
        !keep_those_in_order(&both->arena, partners, new.end - first))
        return false;
    for (size_t row = first; row < new.end; row++) {
        size_t partner = partners[row - first];
        if (partner == RC_NO_ROW)
            continue;
        compare_gap(both, (span){old.begin, partner}, (span){new.begin, row});
        old.begin = partner + 1;
        new.begin = row + 1;
    }
    compare_gap(both, old, new);
    return true;
}

bool rc_compare_tables(rc_heap *heap, const rowcast_table_info *table,
                       const rowcast_table *old_rows, const rowcast_table *new_rows,
                       rc_record_change_fn *changed, void *context)
{
    comparison both = {table->type, old_rows, new_rows, changed, context, {.heap = heap}};
    bool complete = table->key.field_count ? compare_by_key(&both) : compare_in_order(&both);
    rc_arena_free(&both.arena);
    return complete;
}
