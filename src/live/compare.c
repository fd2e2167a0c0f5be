/* Pairing the records of two tables: by key, or with none by their content and order. */
#include "live/compare.h"

#include "base/workers.h"
#include "live/builder.h"
#include "table/index.h"
#include "write/blocks.h"
#include "write/json.h"

/** A thread takes a share of the rows, and goes through it a block at a time. */
enum { SHARE_ROWS = 8192, BLOCK_ROWS = 256 };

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

static bool same_value(const rowcast_type *type, const void *old, const void *new)
{
    switch (type->size) {
    case 1: return *(const char *)old == *(const char *)new;
    case 2: return memcmp(old, new, 2) == 0 || rc_value_equal(type, old, new);
    case 4: return memcmp(old, new, 4) == 0 || rc_value_equal(type, old, new);
    case 8: return memcmp(old, new, 8) == 0 || rc_value_equal(type, old, new);
    default: return memcmp(old, new, type->size) == 0 || rc_value_equal(type, old, new);
    }
}

/** Versions share the text and lists that did not change, so equal bytes settle most fields. */
static bool same(const comparison *both, size_t old_row, size_t new_row)
{
    const char *old = row_of(both->old, old_row);
    const char *new = row_of(both->new, new_row);
    if (memcmp(old, new, both->type->size) == 0)
        return true;
    const rowcast_field *end = both->type->fields + both->type->field_count;
    for (const rowcast_field *field = both->type->fields; field < end; field++)
        if (!same_value(field->type, old + field->offset, new + field->offset))
            return false;
    return true;
}

/* By key ----------------------------------------------------------------------------------- */

typedef struct pairing {
    const comparison *both;
    bool *kept;        /**< For each old row: whether a new one has its key. */
    uint32_t *differs; /**< A bit for each new row. No two shares have a word in common. */
} pairing;

/** The old row with the key of a new one, or RC_NO_ROW. */
static size_t partner_of(const comparison *both, size_t row)
{
    const char *found = rc_index_find_like((const rc_table *)both->old, row_of(both->new, row));
    return found ? (size_t)(found - (const char *)both->old->rows) / both->old->stride : RC_NO_ROW;
}

/**
 * Records mostly stay in order and unchanged, so the old row `next` is tried before the index.
 * Returns the one to try after these.
 */
static size_t pair_block(const pairing *self, span rows, size_t next)
{
    const comparison *both = self->both;
    size_t count = rows.end - rows.begin;
    if (next + count <= both->old->count) {
        rowcast_list old = {row_of(both->old, next), count};
        rowcast_list new = {row_of(both->new, rows.begin), count};
        if (memcmp(old.items, new.items, count * both->type->size) == 0) {
            memset(self->kept + next, true, count);
            return next + count;
        }
        rc_prefetch_refs(both->type, old);
        rc_prefetch_refs(both->type, new);
    }
    for (size_t row = rows.begin; row < rows.end; row++) {
        if (next < both->old->count && same(both, next, row)) {
            self->kept[next++] = true;
            continue;
        }
        size_t partner = partner_of(both, row);
        if (partner == RC_NO_ROW || partner == next || !same(both, partner, row))
            rc_bit_set(self->differs, row);
        if (partner != RC_NO_ROW) {
            self->kept[partner] = true;
            next = partner + 1;
        }
    }
    return next;
}

static void pair_share(void *context, size_t share)
{
    const pairing *self = context;
    size_t end = RC_MIN((share + 1) * SHARE_ROWS, self->both->new->count);
    for (size_t row = share * SHARE_ROWS, next = row; row < end; row += BLOCK_ROWS)
        next = pair_block(self, (span){row, RC_MIN(row + BLOCK_ROWS, end)}, next);
}

static bool compare_by_key(comparison *both, unsigned threads)
{
    bool *kept = RC_NEW(&both->arena, bool, both->old->count + 1);
    uint32_t *differs = RC_NEW(&both->arena, uint32_t, both->new->count / 32 + 1);
    if (!kept || !differs)
        return false;
    rc_parallel(threads, (both->new->count + SHARE_ROWS - 1) / SHARE_ROWS, pair_share,
                &(pairing){both, kept, differs});
    const bool *end = kept + both->old->count;
    for (const bool *at = kept; (at = memchr(at, false, (size_t)(end - at))); at++)
        both->changed(both->context, (size_t)(at - kept), RC_NO_ROW);
    for (size_t row = 0; row < both->new->count; row += differs[row / 32] ? 1 : 32)
        if (rc_bit_is_set(differs, row))
            both->changed(both->context, partner_of(both, row), row);
    return true;
}

/* With no key ------------------------------------------------------------------------------ */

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
static bool find_twins(comparison *both, span olds, span news, size_t *partners)
{
    twin *twins = RC_NEW(&both->arena, twin, olds.end - olds.begin + 1);
    rc_dict by_content = {0};
    rc_buffer text = {.heap = both->arena.heap};
    bool fine = twins != NULL;
    for (size_t row = olds.end; fine && row-- > olds.begin;) {
        rc_dict_entry *entry = entry_for(both, &by_content, &text, row_of(both->old, row));
        fine = entry != NULL;
        if (fine) {
            twins[row - olds.begin].next = entry->value;
            entry->value = &twins[row - olds.begin];
        }
    }
    for (size_t row = news.begin; fine && row < news.end; row++) {
        rc_dict_entry *entry = entry_for(both, &by_content, &text, row_of(both->new, row));
        fine = entry != NULL;
        twin *found = entry ? entry->value : NULL;
        partners[row - news.begin] = found ? olds.begin + (size_t)(found - twins) : RC_NO_ROW;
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

bool rc_compare_rows(rc_heap *heap, unsigned threads, const rowcast_table_info *table,
                     const rowcast_table *old_rows, const rowcast_table *new_rows,
                     rc_record_change_fn *changed, void *context)
{
    const rc_recipe *a = rc_recipe_of((const rc_table *)old_rows);
    const rc_recipe *b = rc_recipe_of((const rc_table *)new_rows);
    if (old_rows == new_rows ||
        (rc_recipes_match(a, b) && !rc_recipe_lacks_refs(a) && !rc_recipe_lacks_refs(b)))
        return true;
    comparison both = {table->type, old_rows, new_rows, changed, context, {.heap = heap}};
    bool complete =
        table->key.field_count ? compare_by_key(&both, threads) : compare_in_order(&both);
    rc_arena_free(&both.arena);
    return complete;
}

/* Index nodes ------------------------------------------------------------------------------ */

static bool texts_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* cJSON_Compare takes quadratic time, and lets numbers differ by a little. */
bool rc_nodes_equal(const cJSON *a, const cJSON *b)
{
    if (!a || !b)
        return a == b;
    if ((a->type & 0xFF) != (b->type & 0xFF) || a->valuedouble != b->valuedouble ||
        !texts_equal(a->valuestring, b->valuestring))
        return false;
    bool is_object = cJSON_IsObject(a);
    for (a = a->child, b = b->child; a && b; a = a->next, b = b->next)
        if ((is_object && !texts_equal(a->string, b->string)) || !rc_nodes_equal(a, b))
            return false;
    return a == b;
}
