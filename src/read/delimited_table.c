/* Reading a TSV or CSV file for a table: its separator, and its rows into a grid. */
#include "read/delimited.h"
#include "read/grid_body.h"
#include "read/read.h"
#include "read/split.h"

static void open_reader(rc_delimited *reader, const rc_job *job, rc_input *input, char separator)
{
    rc_delimited_open(reader, input, separator, job->source->quotes != ROWCAST_NO);
}

/** How well the header fits under one separator, if it names more than `fields`. */
static rc_grid_fit try_separator(rc_job *job, rc_input *input, char separator, size_t fields)
{
    uint64_t begin = input->offset;
    rc_grid *probe = rc_grid_probe(job, fields);
    if (!probe)
        return (rc_grid_fit){.perfect = true};
    rc_delimited reader;
    open_reader(&reader, job, input, separator);
    reader.quiet = true;
    for (rc_row row; rc_delimited_next(&reader, &row) && rc_grid_row(probe, &row);)
        ;
    rc_delimited_close(&reader);
    if (input->offset != begin)
        rc_input_seek(input, begin, input->limit);
    return rc_grid_close(probe, !reader.failed);
}

static char choose_separator(rc_job *job, rc_input *input)
{
    if (job->source->separator)
        return job->source->separator;
    const char *candidates = job->format == ROWCAST_FORMAT_CSV ? ",;\t" : "\t,;";
    char chosen = candidates[0];
    rc_grid_fit best = {0};
    for (const char *separator = candidates; *separator && !best.perfect; separator++) {
        rc_grid_fit fit = try_separator(job, input, *separator, best.fields);
        if (fit.fields > best.fields || fit.perfect) {
            best = fit;
            chosen = *separator;
        }
    }
    return chosen;
}

/* Records ---------------------------------------------------------------------------------- */

typedef struct table_reader {
    rc_delimited rows;
    rc_grid *grid;
} table_reader;

static bool read_until(void *context, rc_cursor *cursor, uint64_t until, bool moved)
{
    table_reader *self = context;
    rc_grid_body *body = rc_grid_body_of(self->grid);
    if (moved)
        rc_delimited_move(&self->rows, cursor->offset, cursor->position.line);
    for (rc_row row;;) {
        *cursor = (rc_cursor){rc_delimited_offset(&self->rows), {self->rows.line, 1}};
        if (cursor->offset >= until && !body->columns.has_multirow)
            return true;
        if (!rc_delimited_next(&self->rows, &row))
            return false;
        if (cursor->offset >= until && rc_grid_body_starts_record(body, &row)) {
            rc_delimited_move(&self->rows, cursor->offset, row.line);
            return rc_grid_body_end(body);
        }
        if (!rc_grid_row(self->grid, &row))
            return false;
    }
}

static rc_binder *open_helper(void *helper, const void *context, rc_job *job, rc_input *input)
{
    const table_reader *lead = context;
    table_reader *self = helper;
    open_reader(&self->rows, job, input, lead->rows.separator);
    self->grid = rc_grid_fork(lead->grid, job);
    return self->grid ? rc_grid_body_of(self->grid)->columns.binder : NULL;
}

static void close_reader(void *context)
{
    table_reader *self = context;
    rc_delimited_close(&self->rows);
    rc_grid_close(self->grid, !self->rows.failed);
}

/** How much a line is like a record's first, from 0 to 2. It may be the end of a quoted cell. */
static int likeness(const table_reader *lead, const char *line)
{
    const rc_columns *columns = &rc_grid_body_of(lead->grid)->columns;
    /* Only the first row of a `@multirow` record fills this column. */
    size_t leader = columns->keys.count ? columns->keys.items[0].index : columns->first_read;
    size_t column = 0;
    bool is_quoted = false;
    bool is_led = !columns->has_multirow;
    for (const char *at = line; *at && *at != '\n' && *at != '\r'; at++) {
        if (*at == lead->rows.separator && !is_quoted)
            column++;
        else if (*at == '"')
            is_quoted = lead->rows.quotes && !is_quoted;
        else
            is_led |= column == leader;
    }
    return is_led ? 1 + (!is_quoted && column + 1 == columns->all.count) : 0;
}

static const char *guess_record(const void *lead, rc_text text)
{
    const char *best = NULL;
    for (const char *at = text.data + 1; at < text.data + text.length; at++) {
        bool starts_line = at[-1] == '\n' || (at[-1] == '\r' && *at != '\n');
        int score = starts_line ? likeness(lead, at) : 0;
        if (score > 1)
            return at;
        if (score && !best)
            best = at;
    }
    return best;
}

void rc_read_delimited(rc_job *job, rc_input *input)
{
    static const rc_splitter splitter = {sizeof(table_reader), open_helper, close_reader,
                                         guess_record, read_until};
    char separator = choose_separator(job, input);
    table_reader self = {.grid = rc_grid_open(job, rc_grid_kind_for(separator), NULL)};
    if (!self.grid)
        return;
    open_reader(&self.rows, job, input, separator);
    bool goes_on = true;
    for (rc_row row; goes_on && !rc_grid_body_of(self.grid)->is_past_top;)
        goes_on = rc_delimited_next(&self.rows, &row) && rc_grid_row(self.grid, &row);
    if (goes_on)
        rc_split(&splitter, &self, rc_grid_body_of(self.grid)->columns.binder, input,
                 (rc_cursor){rc_delimited_offset(&self.rows), {self.rows.line, 1}});
    close_reader(&self);
}
