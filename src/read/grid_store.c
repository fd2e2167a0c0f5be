/* Keeping rows sparsely. */
#include "read/grid_store.h"

/** Up to here a column keeps its place, since with no header that names its field. */
#define FIXED_COLUMNS 4096

typedef struct kept_cell {
    rc_cell cell;
    uint32_t number;
    uint32_t line;
    size_t column;
} kept_cell;

rc_grid_store rc_grid_store_new(rc_heap *heap)
{
    return (rc_grid_store){.cells.heap = heap, .text.heap = heap, .lines.heap = heap};
}

void rc_grid_store_free(rc_grid_store *store)
{
    rc_buffer_free(&store->cells);
    rc_arena_free(&store->text);
    rc_buffer_free(&store->lines);
}

static bool keep(rc_grid_store *store, kept_cell kept)
{
    size_t length = kept.cell.length;
    if (length) {
        char *copy = rc_arena_take(&store->text, length + RC_CELL_PADDING, 1);
        if (!copy)
            return false;
        memset(copy + length, 0, RC_CELL_PADDING);
        kept.cell.text = memcpy(copy, kept.cell.text, length);
    } else if (kept.cell.form < RC_FORM_NULL) {
        kept.cell.text = "";
    }
    return rc_buffer_append(&store->cells, &kept, sizeof kept);
}

static bool matters(const rc_cell *cell)
{
    return !rc_cell_is_empty(cell) || cell->merged;
}

bool rc_grid_store_add(rc_grid_store *store, const rc_row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        /* The last cell tells how long the row is. */
        if ((matters(&row->cells[i]) || i + 1 == row->count) &&
            !keep(store, (kept_cell){row->cells[i], row->number, row->line, i}))
            return false;
    }
    return true;
}

bool rc_grid_store_add_column(rc_grid_store *store, const rc_row *row)
{
    size_t count = store->lines.size / sizeof(uint32_t);
    size_t column = RC_MIN(row->number - 1, RC_MAX(count + 1, FIXED_COLUMNS));
    for (; count <= column; count++) {
        uint32_t line = row->line - (uint32_t)(column - count);
        if (!rc_buffer_append(&store->lines, &line, sizeof line))
            return false;
    }
    for (uint32_t i = 0; i < row->count; i++) {
        rc_cell cell = row->cells[i];
        cell.merged = (uint8_t)((cell.merged & RC_MERGED_FROM_LEFT ? RC_MERGED_FROM_ABOVE : 0) |
                                (cell.merged & RC_MERGED_FROM_ABOVE ? RC_MERGED_FROM_LEFT : 0));
        if (matters(&cell) && !keep(store, (kept_cell){cell, i + 1, i + 1, column}))
            return false;
    }
    return true;
}

/** Puts cells that were kept column by column in the order of their rows. */
static bool sort_by_row(rc_grid_store *store)
{
    const kept_cell *kept = (const kept_cell *)store->cells.data;
    size_t count = store->cells.size / sizeof *kept;
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows = RC_MAX(rows, kept[i].number);
    rc_buffer sorted = {.heap = store->cells.heap};
    size_t *starts = rc_allocate_zeroed(sorted.heap, rows + 1, sizeof *starts);
    kept_cell *into = starts ? rc_buffer_extend(&sorted, store->cells.size) : NULL;
    if (into) {
        for (size_t i = 0; i < count; i++)
            starts[kept[i].number]++;
        for (size_t row = 1; row <= rows; row++)
            starts[row] += starts[row - 1];
        for (size_t i = 0; i < count; i++)
            into[starts[kept[i].number - 1]++] = kept[i];
        rc_buffer_free(&store->cells);
        store->cells = sorted;
    }
    rc_release(sorted.heap, starts);
    return into != NULL;
}

bool rc_grid_store_replay(rc_grid_store *store, rc_row_fn *take, void *context)
{
    size_t count = store->cells.size / sizeof(kept_cell);
    if (!count || (store->lines.size && !sort_by_row(store)))
        return !count;
    const kept_cell *kept = (const kept_cell *)store->cells.data;
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        width = RC_MAX(width, kept[i].column + 1);
    rc_cell *cells = rc_allocate_zeroed(store->cells.heap, width, sizeof *cells);
    if (!cells)
        return false;
    for (size_t i = 0; i < width; i++)
        cells[i] = RC_EMPTY_CELL;

    bool wanted = true;
    for (size_t first = 0, end = 0; wanted && first < count;) {
        for (; end < count && kept[end].number == kept[first].number; end++)
            cells[kept[end].column] = kept[end].cell;
        rc_row row = {cells, kept[end - 1].column + 1, kept[first].number, kept[first].line};
        wanted = take(context, &row);
        for (; first < end; first++)
            cells[kept[first].column] = RC_EMPTY_CELL;
    }
    rc_release(store->cells.heap, cells);
    return true;
}
