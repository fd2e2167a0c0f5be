/* Finding a grid's header, and passing its rows to where they belong. */
#include "read/grid.h"

#include "read/delimited.h"
#include "read/grid_body.h"
#include "read/grid_store.h"

#define HEADER_ROWS 32

typedef enum grid_stage { SEEKING, READING, DONE } grid_stage;

struct rc_grid {
    rc_binder binder;
    rc_grid_body body;
    rowcast_source options; /**< Those that apply to this kind of grid. */
    grid_stage stage;
    rc_grid_fit fit;
    size_t demand;
    rc_row header[2];
    rc_grid_store top;     /**< The rows that came while the header was not settled. */
    rc_grid_store turned;  /**< All of a transposed grid. */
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
                      .top = rc_grid_store_new(heap),
                      .turned = rc_grid_store_new(heap)};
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

/* The header ------------------------------------------------------------------------------- */

static uint32_t last_header_row(const rc_grid *grid)
{
    return grid->fit.header + grid->options.two_headers;
}

static bool copy_header_row(void *context, const rc_row *row)
{
    rc_grid *grid = context;
    if (row->number < grid->fit.header || row->number > last_header_row(grid))
        return row->number < grid->fit.header;
    rc_cell *cells = RC_NEW(&grid->binder.arena, rc_cell, row->count);
    if (!cells)
        return out_of_memory(grid);
    rc_row *copy = &grid->header[row->number - grid->fit.header];
    *copy = *row;
    copy->cells = memcpy(cells, row->cells, row->count * sizeof *cells);
    return true;
}

static size_t name_columns(rc_grid *grid, const rc_row *header)
{
    if (grid->options.header != ROWCAST_NO_HEADER)
        return rc_columns_name(&grid->body.columns, &header[0],
                               grid->options.two_headers ? &header[1] : NULL);
    rc_columns_name_in_order(&grid->body.columns);
    return 0;
}

static void report_no_header(rc_grid *grid)
{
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
}

static bool take_body_row(void *context, const rc_row *row)
{
    rc_grid *grid = context;
    if (RC_LIKELY(row->number >= grid->first_record))
        return rc_grid_body_row(&grid->body, row) || stop(grid);
    if (row->number < grid->fit.header && !grid->options.header)
        rc_grid_body_title(&grid->body, row);
    return true;
}

static bool start_body(rc_grid *grid, uint32_t header_line)
{
    if (grid->probed || !rc_columns_arrange(&grid->body.columns, header_line))
        return stop(grid);
    grid->stage = READING;
    grid->first_record = (uint64_t)last_header_row(grid) + grid->options.skip + 1;
    return true;
}

/** Takes the best row so far as the header, and reads the rows that were kept. */
static bool settle_header(rc_grid *grid, bool whole)
{
    bool is_given = grid->options.header > 0;
    if (is_given)
        grid->fit.header = (uint32_t)grid->options.header;
    if (is_given || (grid->fit.fields && !grid->probed)) {
        if (!rc_grid_store_replay(&grid->top, copy_header_row, grid) || grid->stage == DONE)
            return out_of_memory(grid);
        grid->fit.fields = name_columns(grid, grid->header);
    }
    if (!grid->fit.fields) {
        grid->fit.header = 0;
        if (whole)
            report_no_header(grid);
        return stop(grid);
    }
    if (!start_body(grid, grid->header[0].line ? grid->header[0].line : grid->header[1].line))
        return false;
    if (!rc_grid_store_replay(&grid->top, take_body_row, grid))
        return out_of_memory(grid);
    return grid->stage == READING;
}

static bool is_perfect(const rc_grid *grid)
{
    return grid->fit.fields >= grid->binder.table->info->type->field_count;
}

static bool take_row(void *context, const rc_row *row);

static bool seek_header(rc_grid *grid, const rc_row *row)
{
    rc_columns *columns = &grid->body.columns;
    if (grid->body.kind == RC_GRID_SQL) {
        grid->fit.fields = rc_columns_name(columns, row, NULL);
        if (!grid->fit.fields)
            report_no_header(grid);
        return grid->fit.fields ? start_body(grid, row->line) : stop(grid);
    }
    if (grid->options.header == ROWCAST_NO_HEADER) {
        rc_columns_name_in_order(columns);
        return start_body(grid, row->line) && take_row(grid, row);
    }
    uint32_t given = (uint32_t)grid->options.header;
    if (row->number > (given ? given + grid->options.two_headers : HEADER_ROWS))
        return settle_header(grid, true) && take_row(grid, row);
    if (row->number >= given && (given || !grid->probed) && !rc_grid_store_add(&grid->top, row))
        return out_of_memory(grid);
    if (given)
        return true;
    size_t best = RC_MAX(grid->fit.fields, grid->demand);
    size_t fields = rc_header_score(&grid->binder, row, best);
    if (fields <= best)
        return true;
    grid->fit.fields = fields;
    grid->fit.header = row->number;
    return !is_perfect(grid) || settle_header(grid, true);
}

/* Rows ------------------------------------------------------------------------------------- */

static bool take_row(void *context, const rc_row *row)
{
    rc_grid *grid = context;
    if (RC_LIKELY(grid->stage == READING))
        return take_body_row(grid, row);
    return grid->stage == SEEKING && seek_header(grid, row);
}

static bool keep_as_column(rc_grid *grid, const rc_row *row)
{
    rc_row kept = *row;
    if (grid->probed)
        kept.count = RC_MIN(row->count, (size_t)RC_MAX(grid->options.header, HEADER_ROWS) + 1);
    size_t swallower = rc_delimited_swallower(row, grid->widest);
    grid->widest = RC_MAX(grid->widest, row->count);
    if (grid->body.kind == RC_GRID_TABS && swallower < row->count) {
        grid->binder.at = (rc_position){row->line, (uint32_t)swallower + 1};
        rc_bad_source(&grid->binder, ROWCAST_ERROR, ROWCAST_CODE_SYNTAX, RC_SWALLOWED_CELLS);
    }
    return rc_grid_store_add_column(&grid->turned, &kept) || out_of_memory(grid);
}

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

/** With no header, a file that is empty is an empty table. */
static void end_rows(rc_grid *grid, bool whole)
{
    rc_columns *columns = &grid->body.columns;
    if (grid->turned.lines.size && grid->stage == SEEKING) {
        columns->lines = (const uint32_t *)grid->turned.lines.data;
        columns->line_count = grid->turned.lines.size / sizeof(uint32_t);
        /* Each record of a grid that was cut short would lack its end. */
        if (!whole && !grid->probed)
            stop(grid);
        else if (!rc_grid_store_replay(&grid->turned, take_row, grid))
            out_of_memory(grid);
    }
    if (grid->stage == SEEKING && grid->options.header == ROWCAST_NO_HEADER) {
        rc_columns_name_in_order(columns);
        start_body(grid, 1);
    } else if (grid->stage == SEEKING) {
        settle_header(grid, whole);
    }
    rc_grid_body_end(&grid->body);
}

rc_grid_fit rc_grid_close(rc_grid *grid, bool whole)
{
    end_rows(grid, whole);
    rc_grid_fit fit = grid->fit;
    fit.perfect = is_perfect(grid) || grid->options.header == ROWCAST_NO_HEADER;
    if (grid->options.transposed)
        fit.header = 0;
    rc_segment *segment = grid->binder.segment;
    rc_heap *heap = segment->report.heap;
    segment->lossy |= !whole;
    rc_binder_close(&grid->binder);
    if (grid->probed && segment->report.status == ROWCAST_ERROR_MEMORY)
        rc_report_fail(&grid->probed->report, ROWCAST_ERROR_MEMORY);
    rc_job_clear(&grid->stand_in);
    rc_grid_store_free(&grid->top);
    rc_grid_store_free(&grid->turned);
    rc_release(heap, grid);
    return fit;
}

/* Threads ---------------------------------------------------------------------------------- */

bool rc_grid_is_steady(const rc_grid *grid)
{
    return grid->stage == READING && grid->body.is_past_top;
}

rc_grid *rc_grid_fork(const rc_grid *grid, rc_job *job)
{
    rc_grid *fork = rc_grid_open(job, grid->body.kind, NULL);
    if (!fork)
        return NULL;
    name_columns(fork, grid->header);
    if (!start_body(fork, 0)) {
        rc_grid_close(fork, false);
        return NULL;
    }
    /* The faults of the header have been told. */
    rc_report_clear(&fork->binder.segment->report);
    fork->first_record = 0;
    fork->body.is_past_top = true;
    return fork;
}

const rc_columns *rc_grid_columns(const rc_grid *grid)
{
    return &grid->body.columns;
}

bool rc_grid_break_before(rc_grid *grid, const rc_row *next)
{
    if (!rc_grid_body_starts_record(&grid->body, next))
        return false;
    if (!rc_grid_body_end(&grid->body))
        stop(grid);
    return true;
}
