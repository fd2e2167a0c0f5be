/* Arranging named columns: merged and repeated ones, and the order in which cells are put. */
#include "read/columns.h"

#include <stdlib.h>

static bool is_multirow(const rc_slot *slot)
{
    return rc_slot_is_sequence(slot) && slot->field->flags & ROWCAST_FIELD_MULTIROW && !slot->level;
}

static bool is_found(const rc_column *column)
{
    return column->meaning && column->meaning->verdict == RC_FOUND;
}

rc_column_uses *rc_column_uses_of(rc_binder *binder, rc_dict *all, const rc_meaning *meaning)
{
    /* These bytes are equal for two meanings that lead to one place. */
    rc_buffer bytes = {.heap = binder->scratch.heap};
    const char kind[] = {(char)meaning->plane, (char)meaning->is_variant};
    rc_buffer_append(&bytes, kind, sizeof kind);
    for (const rc_route *route = meaning->route; route; route = route->next) {
        rc_text key = route->step == RC_STEP_ENTRY ? route->text : rc_text_of("");
        const uint64_t step[] = {(uintptr_t)route->slot, route->step,
                                 route->numbered ? route->number + 1 : 0, key.length};
        rc_buffer_append(&bytes, step, sizeof step);
        rc_buffer_append(&bytes, key.data, key.length);
    }
    rc_dict_entry *entry =
        bytes.failed ? NULL : rc_dict_put(all, &binder->scratch, (rc_text){bytes.data, bytes.size});
    rc_buffer_free(&bytes);
    if (!entry) {
        rc_out_of_memory(binder);
        return NULL;
    }
    if (!entry->value)
        entry->value = rc_scratch(binder, sizeof(rc_column_uses));
    return entry->value;
}

/** Makes a meaning that ends at a slot go on, by `step`, to `inner`. */
static void go_on(rc_binder *binder, rc_meaning *meaning, rc_step step, const rc_slot *inner)
{
    rc_path_search search = RC_PATH_SEARCH(&binder->arena);
    rc_route *end = rc_meaning_end(meaning);
    end->next = rc_route_new(&search, inner, RC_STEP_END, NULL);
    if (end->next)
        end->step = step;
    else
        rc_out_of_memory(binder);
    meaning->plain = NULL;
}

/* Merged headers --------------------------------------------------------------------------- */

/** Sends the column in this place under a struct's header to the field in that place. */
static void spread_over_struct(rc_binder *binder, rc_column *column, size_t place)
{
    rc_meaning *meaning = column->meaning;
    rc_route *end = rc_meaning_end(meaning);
    const rc_slot *whole = end->slot;
    if (place >= rc_place_count(whole->type)) {
        *column = (rc_column){.index = column->index};
        return;
    }
    int field = rc_field_in_place(whole->type, place);
    if (field < 0) {
        meaning->verdict = RC_OMITTED;
    } else if (whole->boxed) {
        go_on(binder, meaning, RC_STEP_BOX, &rc_slot_fields(whole)->children[field]);
    } else {
        end->slot = &whole->children[field];
        meaning->plain = meaning->plain ? end->slot : NULL;
    }
}

/** A list's merged columns are simply repeated ones. */
static void spread_merged(rc_columns *columns)
{
    rc_column *items = columns->all.items;
    for (size_t i = 0, place = 0; i < columns->all.count; i++) {
        place = items[i].is_merged ? place + 1 : 0;
        bool is_wide = place || (i + 1 < columns->all.count && items[i + 1].is_merged);
        if (!is_wide || !is_found(&items[i]))
            continue;
        const rc_route *end = rc_meaning_end(items[i].meaning);
        if (end->slot->kind == ROWCAST_STRUCT)
            spread_over_struct(columns->binder, &items[i], place);
        else if (place && !rc_slot_is_sequence(end->slot))
            items[i] = (rc_column){.index = items[i].index};
    }
}

/* Repeated columns ------------------------------------------------------------------------- */

/** The step into the list that repeats of a column fill, or NULL if they are a fault. */
static rc_route *repeating_step(rc_binder *binder, rc_meaning *meaning)
{
    rc_route *by_rows = NULL;
    for (rc_route *route = meaning->route; route && route->step != RC_STEP_CASE;
         route = route->next) {
        if (route->step == RC_STEP_END && rc_slot_is_sequence(route->slot)) {
            go_on(binder, meaning, RC_STEP_ELEMENT, route->slot->inner->slots);
            return route;
        }
        if (route->step != RC_STEP_ELEMENT || route->numbered)
            continue;
        if (!is_multirow(route->slot))
            return route;
        by_rows = route;
    }
    return by_rows;
}

static void report_repeat(rc_columns *columns, const rc_column *first, rc_column *again,
                          uint32_t line)
{
    rc_binder *binder = columns->binder;
    rc_position earlier = rc_cell_position(columns, line, first->index);
    binder->at = rc_cell_position(columns, line, again->index);
    rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_DUPLICATE,
                  "%s is given twice: %s %lu names the same field, as %s",
                  rc_quote(again->meaning->name).text, columns->lines ? "line" : "column",
                  (unsigned long)(columns->lines ? earlier.line : earlier.column),
                  rc_quote(first->meaning->name).text);
    again->meaning->verdict = RC_IGNORED;
}

static void number_repeats(rc_columns *columns, uint32_t line)
{
    rc_binder *binder = columns->binder;
    rc_dict met = {0};
    for (size_t i = 0; i < columns->all.count; i++) {
        rc_column *column = &columns->all.items[i];
        if (!is_found(column))
            continue;
        const rc_route *end = rc_meaning_end(column->meaning);
        if (end->step == RC_STEP_END && is_multirow(end->slot))
            go_on(binder, column->meaning, RC_STEP_ELEMENT, end->slot->inner->slots);
        rc_column_uses *same = rc_column_uses_of(binder, &met, column->meaning);
        if (!same)
            break;
        if (!same->first) {
            same->first = column;
            continue;
        }
        rc_route *step = repeating_step(binder, column->meaning);
        if (!step) {
            report_repeat(columns, same->first, column, line);
            continue;
        }
        if (!same->count)
            repeating_step(binder, same->first->meaning);
        step->number = ++same->count;
    }
    rc_arena_reset(&binder->scratch);
}

/* The columns that are read ---------------------------------------------------------------- */

static void start_reading(rc_columns *columns, rc_column *column, uint32_t line)
{
    rc_binder *binder = columns->binder;
    const rc_meaning *meaning = column->meaning;
    const rc_slot *slot = meaning->plain;
    if (slot || meaning->is_variant)
        column->role = slot ? RC_COLUMN_PLAIN : RC_COLUMN_VARIANT;
    else
        column->role =
            rc_meaning_end(meaning)->step == RC_STEP_TAG ? RC_COLUMN_TAG : RC_COLUMN_ROUTED;
    column->plain = slot;
    rc_packing packing;
    if (slot && binder->quick && rc_packing_plan(&packing, slot, binder->sparse))
        column->packing = rc_arena_take(&binder->arena, sizeof packing, _Alignof(rc_packing));
    if (column->packing)
        *column->packing = packing;
    column->minds_empty = !slot || slot->field->none || slot->value ||
                          (slot->kind == ROWCAST_STRING && !slot->optional && !binder->sparse);
    for (const rc_route *route = meaning->route; route->next; route = route->next)
        column->is_multirow |= route->step == RC_STEP_ELEMENT && is_multirow(route->slot);
    columns->has_multirow |= column->is_multirow;
    columns->first_read = RC_MIN(columns->first_read, column->index);

    rc_meaning_note(binder, meaning);
    rc_position position = rc_cell_position(columns, line, column->index);
    uint32_t *places = binder->segment->columns;
    if (meaning->plane == RC_PLANE_CONTROL)
        return;
    for (slot = meaning->route->slot; slot->parent && !places[slot->index]; slot = slot->parent)
        places[slot->index] = columns->lines ? position.line : position.column;
}

static bool can_be_in_a_run(const rc_column *column)
{
    const rc_route *route = column->meaning->route;
    bool is_entry =
        route->step == RC_STEP_ENTRY && route->next->slot == &route->slot->inner->slots[2];
    if ((route->step != RC_STEP_ELEMENT && !is_entry) || column->is_multirow ||
        column->meaning->is_variant || column->meaning->plane != RC_PLANE_RECORD)
        return false;
    const rc_shape *shape = route->slot->inner;
    const rc_slot *leaf = route->next->slot;
    return route->next->step == RC_STEP_END && leaf->quick && !leaf->field->none &&
           !route->slot->field->none && shape->words == 1 && !shape->visits[RC_FROM].count;
}

/**
 * A union's tag comes before those of the unions inside it. Plain columns of one type come
 * together, so that the next cell's type can be predicted however many are empty.
 */
static size_t rank_of(const rc_column *column)
{
    size_t rank = column->plain ? 256U * column->plain->quick + column->plain->width : 0;
    for (const rc_route *route = column->meaning->route; route; route = route->next)
        rank++;
    return rank;
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/** Elements are made in the order of their numbers, which is how messages count them. */
static int compare_routes(const rc_route *one, const rc_route *other)
{
    if (!one || !other)
        return compare(one != NULL, other != NULL);
    if (one->slot->index != other->slot->index)
        return compare(one->slot->index, other->slot->index);
    return one->number != other->number ? compare(one->number, other->number)
                                        : compare_routes(one->next, other->next);
}

static int compare_columns(const void *a, const void *b)
{
    const rc_column *first = a;
    const rc_column *second = b;
    int order = compare(first->role, second->role);
    if (!order && (first->role == RC_COLUMN_TAG || first->role == RC_COLUMN_PLAIN))
        order = compare(rank_of(first), rank_of(second));
    if (!order && first->role > RC_COLUMN_UNREAD && first->role != RC_COLUMN_VARIANT)
        order = compare_routes(first->meaning->route, second->meaning->route);
    return order ? order : compare(first->index, second->index);
}

/** An array's empty cells keep their places, so its columns fix each element's index. */
static void place_elements(rc_column_list sorted)
{
    for (size_t i = 1; i < sorted.count; i++) {
        const rc_route *before = sorted.items[i - 1].meaning->route;
        for (rc_route *route = sorted.items[i].meaning->route;
             route && before && route->slot == before->slot;
             route = route->next, before = before->next) {
            if (route->slot->kind == ROWCAST_ARRAY)
                route->place = before->place + (route->number != before->number);
            if (route->number != before->number || route->step == RC_STEP_ENTRY)
                break;
        }
    }
}

static void measure_runs(rc_column_list runs)
{
    for (size_t i = 0, first = 0; i < runs.count; i++) {
        if (runs.items[i].meaning->route->slot != runs.items[first].meaning->route->slot)
            first = i;
        runs.items[first].run_length++;
    }
}

static bool sort_by_role(rc_columns *columns)
{
    rc_binder *binder = columns->binder;
    const rc_column_list all = columns->all;
    rc_column *sorted = RC_NEW(&binder->arena, rc_column, all.count + 1);
    /* A bit for each slot with a column that cannot be in a run. */
    uint32_t *mixed = RC_NEW(&binder->arena, uint32_t, binder->table->shape->words);
    columns->chosen = RC_NEW(&binder->arena, const rc_column *, all.count + 1);
    if (!sorted || !mixed || !columns->chosen)
        return rc_out_of_memory(binder);
    for (const rc_column *column = all.items; column < all.items + all.count; column++)
        if (column->role > RC_COLUMN_UNREAD && column->meaning->plane != RC_PLANE_CONTROL &&
            !(binder->quick && can_be_in_a_run(column)))
            rc_bit_set(mixed, column->meaning->route->slot->index);
    for (size_t i = 0; i < all.count; i++) {
        sorted[i] = all.items[i];
        if (sorted[i].role == RC_COLUMN_ROUTED && can_be_in_a_run(&sorted[i]) &&
            !rc_bit_is_set(mixed, sorted[i].meaning->route->slot->index))
            sorted[i].role = RC_COLUMN_IN_RUN;
        columns->by_role[sorted[i].role].count++;
    }
    qsort(sorted, all.count, sizeof *sorted, compare_columns);
    for (size_t i = 0; i < RC_COLUMN_ROLES; sorted += columns->by_role[i++].count)
        columns->by_role[i].items = sorted;
    measure_runs(columns->by_role[RC_COLUMN_IN_RUN]);
    place_elements(columns->by_role[RC_COLUMN_IN_RUN]);
    place_elements(columns->by_role[RC_COLUMN_ROUTED]);
    return true;
}

static bool find_keys(rc_columns *columns, uint32_t line)
{
    rc_binder *binder = columns->binder;
    size_t parts = binder->table->info->key.field_count;
    columns->keys.items = RC_NEW(&binder->arena, rc_column, parts + 1);
    if (!columns->keys.items)
        return rc_out_of_memory(binder);
    const rc_column_list plain = columns->by_role[RC_COLUMN_PLAIN];
    bool is_whole = true;
    for (size_t part = 0; part < parts; part++) {
        const rc_slot *key = rc_key_slot(binder->table, part);
        for (size_t i = 0; i < plain.count; i++)
            if (plain.items[i].plain == key)
                columns->keys.items[columns->keys.count++] = plain.items[i];
        if (rc_bit_is_set(binder->segment->named, key->index) || key->field->from ||
            key->field->default_text)
            continue;
        binder->at = rc_cell_position(columns, line, 0);
        is_whole = rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
                                 "the header has no column for the key \"%s\"", key->name);
    }
    return is_whole;
}

bool rc_columns_arrange(rc_columns *columns, uint32_t header_line)
{
    rc_binder *binder = columns->binder;
    rc_segment *segment = binder->segment;
    segment->columns = RC_NEW(&segment->drafts, uint32_t, binder->table->shape->count);
    if (!segment->columns)
        return rc_out_of_memory(binder);
    segment->transposed = columns->lines != NULL;
    segment->header_line = rc_cell_position(columns, header_line, 0).line;

    spread_merged(columns);
    number_repeats(columns, header_line);
    columns->first_read = columns->all.count;
    for (size_t i = 0; i < columns->all.count; i++) {
        rc_column *column = &columns->all.items[i];
        binder->at = rc_cell_position(columns, header_line, i);
        if (rc_meaning_use(binder, binder->table->shape->slots, column->meaning))
            start_reading(columns, column, header_line);
    }
    return sort_by_role(columns) && find_keys(columns, header_line) &&
           segment->report.status < ROWCAST_ERROR_MEMORY;
}
