/* Putting the cells of a row into the record that is being read. */
#include "read/columns.h"
#include "record/cell_quick.h"
#include "record/container.h"

/** Lists the plain columns with something to put, since a branch on each is hard to predict. */
RC_ALWAYS_INLINE size_t choose_plain(const rc_columns *columns, rc_row row)
{
    const rc_column_list plain = columns->by_role[RC_COLUMN_PLAIN];
    const rc_column **next = columns->chosen;
    for (const rc_column *column = plain.items; column < plain.items + plain.count; column++) {
        *next = column;
        next += (rc_row_cell(&row, column->index)->length | column->minds_empty) != 0;
    }
    return (size_t)(next - columns->chosen);
}

static void put_plain_text(const rc_columns *columns, const rc_row *row)
{
    rc_binder *binder = columns->binder;
    const rc_frame record = {.data = binder->record.data, .given = binder->record.given};
    const rc_column **chosen = columns->chosen;
    /* The two calls compile to different loops: in the first, no cell can be missing. */
    size_t count = RC_LIKELY(row->count >= columns->all.count)
                       ? choose_plain(columns, (rc_row){.cells = row->cells, .count = SIZE_MAX})
                       : choose_plain(columns, *row);
    for (size_t i = 0; i < count; i++) {
        const rc_slot *slot = chosen[i]->plain;
        const rc_cell *cell = rc_row_cell(row, chosen[i]->index);
        rc_text text = {cell->text, cell->length};
        const rc_packing *packing = chosen[i]->packing;
        if (!packing && RC_LIKELY(text.length && !rc_is_given(&record, slot) &&
                                  rc_quick_padded(binder, &record, slot, text)))
            continue;
        rc_binder_at_cell(columns, row, chosen[i]->index);
        if (!packing || !text.length ||
            !rc_put_packed_quickly(binder, &binder->record, packing, text))
            rc_put_cell(binder, &binder->record, slot, cell);
    }
}

static void put_plain(const rc_columns *columns, const rc_row *row)
{
    rc_binder *binder = columns->binder;
    const rc_column_list plain = columns->by_role[RC_COLUMN_PLAIN];
    for (const rc_column *column = plain.items; column < plain.items + plain.count; column++) {
        const rc_cell *cell = rc_row_cell(row, column->index);
        if (rc_cell_is_empty(cell) ? column->minds_empty
                                   : !rc_put_quickly(binder, &binder->record, column->plain, cell))
            rc_put_cell(rc_binder_at_cell(columns, row, column->index), &binder->record,
                        column->plain, cell);
    }
}

/** rc_put_named, by the short way for padded text if it can. */
static void put_at_end(const rc_columns *columns, const rc_meaning *meaning, const rc_cell *cell)
{
    rc_binder *binder = columns->binder;
    rc_frame *frame = &binder->record;
    if (!cell->length || (signed char)cell->text[0] <= ' ' || meaning->is_variant ||
        !binder->quick || !columns->is_padded) {
        rc_put_named(binder, frame, meaning, cell);
        return;
    }
    const rc_route *end = rc_follow(binder, &frame, meaning, true, NULL);
    if (end && end->step == RC_STEP_TAG)
        rc_choose(binder, frame, end->slot, cell);
    else if (end && (rc_is_given(frame, end->slot) ||
                     !rc_quick_padded(binder, frame, end->slot, rc_cell_text(cell))))
        rc_put_cell(binder, frame, end->slot, cell);
}

static void put_named(const rc_columns *columns, const rc_row *row, const rc_column *column)
{
    rc_binder *binder = rc_binder_at_cell(columns, row, column->index);
    const rc_cell *cell = rc_row_cell(row, column->index);
    /* A cell that is merged just as its list's header is, is one element. */
    if (column->is_merged && cell->merged & RC_MERGED_FROM_LEFT &&
        column->meaning->route->slot->kind == ROWCAST_LIST)
        return;
    if (column->is_multirow || !binder->part)
        put_at_end(columns, column->meaning, cell);
}

/** An empty cell makes no element or box, so it waits for the cells that do. */
static void put_routed(const rc_columns *columns, const rc_row *row, rc_column_list list)
{
    size_t filled = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (!rc_gives_nothing(list.items[i].meaning->route,
                              rc_row_cell(row, list.items[i].index))) {
            put_named(columns, row, &list.items[i]);
            filled++;
        }
    }
    for (size_t i = 0; filled < list.count && i < list.count; i++)
        if (rc_gives_nothing(list.items[i].meaning->route, rc_row_cell(row, list.items[i].index)))
            put_named(columns, row, &list.items[i]);
}

/* The short way through a run, such as `Drop1Item, Drop1Odds, Drop2Item`. ------------------ */

static const rc_route *route_of(const rc_column *column)
{
    return column->meaning->route;
}

static RC_NEVER_INLINE bool put_unpadded(rc_binder *binder, const rc_frame *frame,
                                         const rc_slot *slot, const rc_cell *cell)
{
    return rc_put_quickly(binder, frame, slot, cell);
}

/** Builds the elements on the binder's stack, and counts them. False if a cell is not clean. */
static bool stack_elements(rc_binder *binder, rc_column_list run, const rc_row *row, bool is_padded,
                           size_t *count)
{
    const rc_slot *list = route_of(run.items)->slot;
    const rc_shape *shape = list->inner;
    const rc_column *end = run.items + run.count;
    for (const rc_column *column = run.items; column < end;) {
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
        if (given ? shape->required[binder->sparse][0] & ~given : list->kind == ROWCAST_ARRAY)
            return false;
        *count += given != 0;
        binder->stack.size = *count * shape->size;
    }
    return true;
}

static void put_run(const rc_columns *columns, const rc_row *row, rc_column_list run)
{
    rc_binder *binder = columns->binder;
    const rc_slot *list = route_of(run.items)->slot;
    size_t count = 0;
    if (rc_is_given(&binder->record, list) ||
        !stack_elements(binder, run, row, columns->is_padded, &count)) {
        binder->stack.size = 0;
        put_routed(columns, row, run);
    } else if (count) {
        rc_binder_at_cell(columns, row, run.items[0].index);
        rc_slot_give(&binder->record, list);
        rc_store_elements(binder, &binder->record, list, 0, count);
    }
}

void rc_columns_put(const rc_columns *columns, const rc_row *row)
{
    const rc_binder *binder = columns->binder;
    const rc_column_list *by_role = columns->by_role;
    if (by_role[RC_COLUMN_TAG].count)
        put_routed(columns, row, by_role[RC_COLUMN_TAG]);
    if (!binder->part && binder->quick && columns->is_padded)
        put_plain_text(columns, row);
    else if (!binder->part)
        put_plain(columns, row);
    rc_column *runs = by_role[RC_COLUMN_IN_RUN].items;
    for (size_t i = 0; i < by_role[RC_COLUMN_IN_RUN].count && !binder->part;
         i += runs[i].run_length)
        put_run(columns, row, (rc_column_list){&runs[i], runs[i].run_length});
    if (by_role[RC_COLUMN_ROUTED].count)
        put_routed(columns, row, by_role[RC_COLUMN_ROUTED]);
    if (by_role[RC_COLUMN_VARIANT].count)
        put_routed(columns, row, by_role[RC_COLUMN_VARIANT]);
}
