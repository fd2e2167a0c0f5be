/* Finding a grid's header, and passing its rows to where they belong. */
#include "read/grid.h"

#include "read/delimited.h"
#include "read/grid_body.h"

#define HEADER_ROWS 32

/** Up to here a transposed column keeps its place, since with no header that names its field. */
#define FIXED_COLUMNS 4096

/** A cell of a transposed grid, of which only those that hold something are kept. */
typedef struct turned_cell {
    rc_cell cell;
    size_t column;
    const struct turned_cell *left;
} turned_cell;

typedef enum grid_stage { SEEKING, READING, DONE } grid_stage;

struct rc_grid {
    rc_binder binder;
    rc_grid_body body;
    rowcast_source options; /**< Those that apply to this kind of grid. */
    grid_stage stage;
    rc_grid_fit fit;
    size_t demand;
    bool is_cut;         /**< Its reader stopped at a fault. */
    uint32_t header_row; /**< The number of the header's first row. */
    /** The rows that came while the header was not settled, from the first that it could be. */
    rc_row top[HEADER_ROWS + 1];
    const rc_row *header;  /**< For a fork. */
    rc_buffer turned;      /**< If the grid is transposed: each row's last turned_cell, or NULL. */
    rc_buffer lines;       /**< And the line (uint32_t) that each column came from. */
    size_t widest;         /**< Of the rows of a transposed grid. */
    uint64_t first_record; /**< The number of the first row that can be a record. */
    rc_job *probed;        /**< For a probe: the real job, of which `stand_in` is a copy. */
    rc_job stand_in;
};

static rc_grid *open_grid(rc_job *job, rc_grid_kind kind, const char *sheet, bool is_probe)
{
    rc_heap *heap = job->reading->heap;
    rc_grid *grid = rc_allocate(heap, sizeof *grid);
    if (!grid) {
        rc_report_fail(&job->report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    *grid = (rc_grid){.body = {.columns.binder = &grid->binder, .kind = kind},
                      .fit.empty = true,
                      .turned.heap = heap,
                      .lines.heap = heap};
    if (kind != RC_GRID_SQL)
        grid->options = *job->source;
    if (is_probe) {
        grid->probed = job;
        grid->stand_in = *job;
        grid->stand_in.segments = NULL;
        grid->stand_in.report = (rowcast_report){.heap = heap};
    }
    if (!rc_binder_open(&grid->binder, is_probe ? &grid->stand_in : job, sheet)) {
        rc_report_fail(&job->report, ROWCAST_ERROR_MEMORY);
        rc_job_clear(&grid->stand_in);
        rc_release(heap, grid);
        return NULL;
    }
    grid->body.columns.is_padded = rc_grid_is_text(kind);
    grid->binder.semicolons = kind == RC_GRID_SEMICOLONS;
    grid->binder.quick_reals &= kind != RC_GRID_SEMICOLONS || job->source->decimal == '.';
    return grid;
}

rc_grid *rc_grid_open(rc_job *job, rc_grid_kind kind, const char *sheet)
{
    return open_grid(job, kind, sheet, false);
}

rc_grid *rc_grid_probe(rc_job *job, size_t demand)
{
    rc_grid *probe = open_grid(job, RC_GRID_TEXT, NULL, true);
    if (probe)
        probe->demand = demand;
    return probe;
}

static bool stop(rc_grid *grid)
{
    grid->stage = DONE;
    return false;
}

static bool out_of_memory(rc_grid *grid)
{
    rc_out_of_memory(&grid->binder);
    return stop(grid);
}

/** Gives a cell its own padded copy of its text. */
static bool keep_text(rc_grid *grid, rc_cell *cell)
{
    if (!cell->length) {
        cell->text = "";
        return true;
    }
    char *copy = rc_arena_take(&grid->binder.arena, cell->length + RC_CELL_PADDING, 1);
    if (!copy)
        return out_of_memory(grid);
    memset(copy + cell->length, 0, RC_CELL_PADDING);
    cell->text = memcpy(copy, cell->text, cell->length);
    return true;
}

/* The header ------------------------------------------------------------------------------- */

static bool keep_row(rc_grid *grid, const rc_row *row, rc_row *into)
{
    rc_cell *cells = RC_NEW(&grid->binder.arena, rc_cell, row->count);
    if (!cells)
        return out_of_memory(grid);
    memcpy(cells, row->cells, row->count * sizeof *cells);
    *into = (rc_row){cells, row->count, row->number, row->line};
    for (size_t i = 0; i < row->count; i++)
        if (!keep_text(grid, &cells[i]))
            return false;
    return true;
}

static bool report_no_header(rc_grid *grid)
{
    if (grid->is_cut)
        return stop(grid);
    rc_binder *binder = &grid->binder;
    const char *line = grid->options.transposed ? "column" : "row";
    binder->at = (rc_position){0, 0};
    if (grid->body.kind == RC_GRID_SQL)
        rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT, "no column names a field");
    else if (grid->fit.empty)
        rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
                      "the %s is empty: it needs at least a header",
                      grid->body.kind == RC_GRID_SHEET ? "sheet" : "file");
    else if (grid->options.header)
        rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
                      "%s %ld, which header: gives, names no field", line,
                      (long)grid->options.header);
    else
        rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
                      "there is no header: none of the first %d %ss names a field; give the "
                      "source its %s with header:, or header: false if the fields are in order%s",
                      HEADER_ROWS, line, line,
                      rc_grid_is_text(grid->body.kind)
                          ? ", or separator: if that is not a tab, comma or semicolon"
                          : "");
    return stop(grid);
}

static bool take_body_row(rc_grid *grid, const rc_row *row)
{
    if (RC_LIKELY(row->number >= grid->first_record))
        return rc_grid_body_row(&grid->body, row) || stop(grid);
    if (row->number < grid->header_row && !grid->options.header &&
        !rc_grid_body_title(&grid->body, row))
        grid->fit.titles = 0;
    return true;
}

/** `header` is its one or two rows, or NULL if the fields are in order. */
static bool start_body(rc_grid *grid, const rc_row *header, uint32_t header_line)
{
    grid->header = header;
    if (header)
        grid->fit.fields = rc_columns_name(&grid->body.columns, header,
                                           grid->options.two_headers ? header + 1 : NULL);
    else
        rc_columns_name_in_order(&grid->body.columns);
    if (header && !grid->fit.fields)
        return report_no_header(grid);
    if (grid->probed || !rc_columns_arrange(&grid->body.columns, header_line))
        return stop(grid);
    grid->stage = READING;
    grid->first_record =
        (uint64_t)grid->header_row + grid->options.two_headers + grid->options.skip + 1;
    return true;
}

/** Takes the best row so far as the header, and reads the rows that were kept. */
static bool settle_header(rc_grid *grid)
{
    const rc_row *header = grid->top;
    if (grid->options.header)
        grid->header_row = (uint32_t)grid->options.header;
    else if (!grid->fit.fields || grid->probed)
        return grid->fit.fields ? stop(grid) : report_no_header(grid);
    else
        header += grid->header_row - 1;
    grid->fit.titles = grid->options.transposed ? 0 : grid->header_row - 1;
    start_body(grid, header, header[0].line ? header[0].line : header[1].line);
    for (size_t i = 0; i < RC_COUNT(grid->top) && grid->stage == READING; i++)
        if (grid->top[i].count)
            take_body_row(grid, &grid->top[i]);
    return grid->stage == READING;
}

static bool is_perfect(const rc_grid *grid)
{
    return grid->fit.fields >= grid->binder.table->info->type->field_count;
}

static bool seek_header(rc_grid *grid, const rc_row *row)
{
    if (grid->body.kind == RC_GRID_SQL)
        return start_body(grid, row, row->line);
    if (grid->options.header == ROWCAST_NO_HEADER)
        return start_body(grid, NULL, row->line) && take_body_row(grid, row);
    uint32_t given = (uint32_t)grid->options.header;
    if (row->number > (given ? given + grid->options.two_headers : HEADER_ROWS))
        return settle_header(grid) && take_body_row(grid, row);
    if (row->number >= given && (given || !grid->probed) &&
        !keep_row(grid, row, &grid->top[row->number - RC_MAX(given, 1)]))
        return false;
    if (given)
        return true;
    size_t best = RC_MAX(grid->fit.fields, grid->demand);
    size_t fields = rc_header_score(&grid->binder, row, best);
    if (fields <= best)
        return true;
    grid->fit.fields = fields;
    grid->header_row = row->number;
    return !is_perfect(grid) || settle_header(grid);
}

/* Transposing ------------------------------------------------------------------------------ */

static bool keep_turned(rc_grid *grid, rc_cell cell, size_t row, size_t column)
{
    while (grid->turned.size <= row * sizeof(turned_cell *))
        if (!rc_buffer_append(&grid->turned, &(turned_cell *){NULL}, sizeof(turned_cell *)))
            return out_of_memory(grid);
    turned_cell **last = (turned_cell **)grid->turned.data + row;
    turned_cell *kept = RC_NEW(&grid->binder.arena, turned_cell, 1);
    if (!kept)
        return out_of_memory(grid);
    cell.merged = (uint8_t)((cell.merged & RC_MERGED_FROM_LEFT ? RC_MERGED_FROM_ABOVE : 0) |
                            (cell.merged & RC_MERGED_FROM_ABOVE ? RC_MERGED_FROM_LEFT : 0));
    *kept = (turned_cell){cell, column, *last};
    *last = kept;
    return keep_text(grid, &kept->cell);
}

/** Long runs of empty rows close up. */
static bool keep_as_column(rc_grid *grid, const rc_row *row)
{
    size_t swallower = rc_delimited_swallower(row, grid->widest);
    grid->widest = RC_MAX(grid->widest, row->count);
    if (grid->body.kind == RC_GRID_TABS && swallower < row->count) {
        grid->binder.at = (rc_position){row->line, (uint32_t)swallower + 1};
        rc_bad_source(&grid->binder, ROWCAST_ERROR, ROWCAST_CODE_SYNTAX, RC_SWALLOWED_CELLS);
    }
    size_t width = grid->lines.size / sizeof(uint32_t);
    size_t column = RC_MIN(row->number - 1, RC_MAX(width + 1, FIXED_COLUMNS));
    for (uint32_t line = row->line - (uint32_t)(column - width); width <= column; width++, line++)
        if (!rc_buffer_append(&grid->lines, &line, sizeof line))
            return out_of_memory(grid);
    size_t wanted = grid->probed ? (size_t)RC_MAX(grid->options.header, HEADER_ROWS) + 1 : SIZE_MAX;
    for (size_t i = 0; i < RC_MIN(row->count, wanted); i++)
        if ((row->cells[i].length || row->cells[i].merged) &&
            !keep_turned(grid, row->cells[i], i, column))
            return false;
    return true;
}

static void read_turned_rows(rc_grid *grid)
{
    rc_columns *columns = &grid->body.columns;
    columns->lines = (const uint32_t *)grid->lines.data;
    columns->line_count = grid->lines.size / sizeof(uint32_t);
    rc_cell *cells = RC_NEW(&grid->binder.arena, rc_cell, columns->line_count);
    if (!cells)
        out_of_memory(grid);
    for (size_t i = 0; cells && i < columns->line_count; i++)
        cells[i] = RC_EMPTY_CELL;
    const turned_cell *const *rows = (const turned_cell *const *)grid->turned.data;
    size_t count = grid->turned.size / sizeof(turned_cell *);
    for (uint32_t i = 0; cells && i < count && grid->stage != DONE; i++) {
        if (!rows[i])
            continue;
        for (const turned_cell *each = rows[i]; each; each = each->left)
            cells[each->column] = each->cell;
        rc_row row = {cells, rows[i]->column + 1, i + 1, i + 1};
        (grid->stage == READING ? take_body_row : seek_header)(grid, &row);
        for (const turned_cell *each = rows[i]; each; each = each->left)
            cells[each->column] = RC_EMPTY_CELL;
    }
}

/* Rows ------------------------------------------------------------------------------------- */

bool rc_grid_row(void *context, const rc_row *row)
{
    rc_grid *grid = context;
    if (RC_LIKELY(grid->stage == READING))
        return take_body_row(grid, row);
    if (grid->stage == DONE)
        return false;
    if (grid->body.kind != RC_GRID_SQL && rc_row_first_value(row) == row->count)
        return true;
    grid->fit.empty = false;
    return grid->options.transposed ? keep_as_column(grid, row) : seek_header(grid, row);
}

rc_grid_fit rc_grid_close(rc_grid *grid, bool whole)
{
    grid->is_cut = !whole;
    /* Each record of a transposed grid that was cut short would lack its end. */
    if (grid->lines.size && !whole && !grid->probed)
        stop(grid);
    else if (grid->lines.size)
        read_turned_rows(grid);
    /* With no header, a file that is empty is an empty table. */
    if (grid->stage == SEEKING && grid->options.header == ROWCAST_NO_HEADER)
        start_body(grid, NULL, 1);
    else if (grid->stage == SEEKING)
        settle_header(grid);
    rc_grid_body_end(&grid->body);

    rc_grid_fit fit = grid->fit;
    fit.perfect = is_perfect(grid) || grid->options.header == ROWCAST_NO_HEADER;
    rc_segment *segment = grid->binder.segment;
    rc_heap *heap = segment->report.heap;
    segment->lossy |= !whole;
    rc_binder_close(&grid->binder);
    if (grid->probed && segment->report.status == ROWCAST_ERROR_MEMORY)
        rc_report_fail(&grid->probed->report, ROWCAST_ERROR_MEMORY);
    rc_job_clear(&grid->stand_in);
    rc_buffer_free(&grid->lines);
    rc_buffer_free(&grid->turned);
    rc_release(heap, grid);
    return fit;
}

/* Threads ---------------------------------------------------------------------------------- */

rc_grid *rc_grid_fork(const rc_grid *grid, rc_job *job)
{
    rc_grid *fork = rc_grid_open(job, grid->body.kind, NULL);
    if (!fork)
        return NULL;
    if (!start_body(fork, grid->header, 0)) {
        rc_grid_close(fork, false);
        return NULL;
    }
    /* The faults of the header have been told. */
    rc_report_clear(&fork->binder.segment->report);
    fork->first_record = 0;
    fork->body.is_past_top = true;
    return fork;
}

rc_grid_body *rc_grid_body_of(rc_grid *grid)
{
    return &grid->body;
}
