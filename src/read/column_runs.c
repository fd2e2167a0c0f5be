/* The short way through the columns of a list or map, such as `Drop1Item, Drop1Odds, Drop2Item`. */
#include "read/columns.h"
#include "record/cell_quick.h"
#include "record/container.h"

static const rc_route *route_of(const rc_column *column)
{
    return column->meaning->route;
}

static bool can_be_in_a_run(const rc_column *column)
{
    const rc_route *route = route_of(column);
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

bool rc_columns_find_runs(rc_columns *columns)
{
    rc_binder *binder = columns->binder;
    rc_column_list *routed = &columns->routed;
    if (!routed->count || !binder->quick)
        return true;
    const rc_shape *shape = binder->table->shape;
    bool *is_mixed = RC_NEW(&binder->arena, bool, shape->count);
    rc_column *taken = RC_NEW(&binder->arena, rc_column, routed->count);
    columns->runs = RC_NEW(&binder->arena, rc_column_run, RC_MIN(routed->count, shape->count));
    if (!is_mixed || !taken || !columns->runs)
        return rc_out_of_memory(binder);
    for (size_t i = 0; i < columns->all.count; i++) {
        const rc_column *column = &columns->all.items[i];
        if (column->role == RC_COLUMN_READ && column->meaning->plane != RC_PLANE_CONTROL)
            is_mixed[route_of(column)->slot->index] |= !can_be_in_a_run(column);
    }

    size_t count = 0;
    for (size_t i = 0; i < routed->count; i++) {
        rc_column column = routed->items[i];
        if (can_be_in_a_run(&column) && !is_mixed[route_of(&column)->slot->index])
            taken[count++] = column;
        else
            routed->items[i - count] = column;
    }
    routed->count -= count;
    for (size_t i = 0; i < count; i++) {
        const rc_slot *list = route_of(&taken[i])->slot;
        if (!i || list != route_of(&taken[i - 1])->slot)
            columns->runs[columns->run_count++] = (rc_column_run){list, {&taken[i], 0}};
        columns->runs[columns->run_count - 1].columns.count++;
    }
    return true;
}

static RC_NEVER_INLINE bool put_unpadded(rc_binder *binder, const rc_frame *frame,
                                         const rc_slot *slot, const rc_cell *cell)
{
    return rc_put_quickly(binder, frame, slot, cell);
}

/** Builds the elements on the binder's stack, and counts them. False if a cell is not clean. */
static bool stack_elements(rc_binder *binder, const rc_column_run *run, const rc_row *row,
                           bool is_padded, size_t *count)
{
    const rc_shape *shape = run->list->inner;
    const rc_column *end = run->columns.items + run->columns.count;
    for (const rc_column *column = run->columns.items; column < end;) {
        uint32_t given = 0;
        rc_frame element = {.data = rc_buffer_extend(&binder->stack, shape->size), .given = &given};
        if (!element.data)
            return rc_out_of_memory(binder);
        memcpy(element.data, shape->blank, shape->size);
        const rc_route *route = route_of(column);
        const rc_column *next = column + 1;
        while (route->step == RC_STEP_ELEMENT && next < end &&
               route_of(next)->number == route->number)
            next++;
        for (; column < next; column++) {
            const rc_cell *cell = rc_row_cell(row, column->index);
            const rc_slot *leaf = route_of(column)->next->slot;
            if (rc_cell_is_empty(cell))
                continue;
            if (cell->merged || rc_is_given(&element, leaf) ||
                !(is_padded ? rc_quick_padded(binder, &element, leaf, rc_cell_text(cell))
                            : put_unpadded(binder, &element, leaf, cell)))
                return false;
        }
        rc_cell key = rc_cell_of(route->text, RC_FORM_TEXT);
        if (given && route->step == RC_STEP_ENTRY &&
            !put_unpadded(binder, &element, &shape->slots[1], &key))
            return false;
        /* An array's empty cells keep their places, by the long way. */
        if (given ? shape->required[binder->sparse][0] & ~given : run->list->kind == ROWCAST_ARRAY)
            return false;
        *count += given != 0;
        binder->stack.size = *count * shape->size;
    }
    return true;
}

bool rc_put_run_quickly(const rc_columns *columns, const rc_column_run *run, const rc_row *row)
{
    rc_binder *binder = columns->binder;
    size_t count = 0;
    if (rc_is_given(&binder->record, run->list) ||
        !stack_elements(binder, run, row, columns->is_padded, &count)) {
        binder->stack.size = 0;
        return false;
    }
    if (count) {
        rc_binder_at_cell(columns, row, run->columns.items[0].index);
        rc_slot_give(&binder->record, run->list);
        rc_store_elements(binder, &binder->record, run->list, 0, count);
    }
    return true;
}
