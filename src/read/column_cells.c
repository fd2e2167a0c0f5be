/* Putting the cells of a row into the record that is being read. */
#include "read/columns.h"
#include "record/cell_quick.h"
#include "record/container.h"

/** Lists the plain columns with something to put, since a branch on each is hard to predict. */
RC_ALWAYS_INLINE size_t choose_plain(const rc_columns *columns, rc_row row)
{
    const rc_column_list plain = columns->plain;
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
    const rc_column_list plain = columns->plain;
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
    const rc_route *end = rc_follow(binder, &frame, meaning, true);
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
        if (!rc_cell_is_empty(rc_row_cell(row, list.items[i].index))) {
            put_named(columns, row, &list.items[i]);
            filled++;
        }
    }
    for (size_t i = 0; filled < list.count && i < list.count; i++)
        if (rc_cell_is_empty(rc_row_cell(row, list.items[i].index)))
            put_named(columns, row, &list.items[i]);
}

void rc_columns_put(const rc_columns *columns, const rc_row *row)
{
    const rc_binder *binder = columns->binder;
    if (columns->tags.count)
        put_routed(columns, row, columns->tags);
    if (!binder->part && binder->quick && columns->is_padded)
        put_plain_text(columns, row);
    else if (!binder->part)
        put_plain(columns, row);
    for (size_t i = 0; !binder->part && i < columns->run_count; i++)
        if (!rc_put_run_quickly(columns, &columns->runs[i], row))
            put_routed(columns, row, columns->runs[i].columns);
    if (columns->routed.count)
        put_routed(columns, row, columns->routed);
    if (columns->variants.count)
        put_routed(columns, row, columns->variants);
}
