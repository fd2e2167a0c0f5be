/* Reading a TSV or CSV file for a table: its separator, and its rows into a grid. */
#include "read/delimited.h"
#include "read/grid.h"
#include "read/read.h"

/** How much of a file shows how many records the rest will have. */
#define SAMPLE ((uint64_t)48 << 10)

static void open_reader(rc_delimited *reader, const rc_job *job, rc_input *input, char separator)
{
    rc_delimited_open(reader, input, separator, job->source->quotes != ROWCAST_NO);
}

/** How well the header fits under one separator, if it names more than `fields`. */
static rc_grid_fit try_separator(rc_job *job, rc_input *input, char separator, size_t fields)
{
    uint64_t begin = input->offset;
    rc_grid *probe = rc_grid_probe(job);
    if (!probe)
        return (rc_grid_fit){.perfect = true};
    rc_grid_demand(probe, fields);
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

static rc_grid_kind kind_for(char separator)
{
    if (separator == '\t')
        return RC_GRID_TABS;
    return separator == ';' ? RC_GRID_SEMICOLONS : RC_GRID_TEXT;
}

void rc_read_delimited(rc_job *job, rc_input *input)
{
    char separator = choose_separator(job, input);
    rc_grid *grid = rc_grid_open(job, kind_for(separator), NULL);
    if (!grid)
        return;
    rc_delimited reader;
    open_reader(&reader, job, input, separator);
    bool is_sized = false;
    for (rc_row row; rc_delimited_next(&reader, &row) && rc_grid_row(grid, &row);) {
        if (!is_sized && rc_delimited_offset(&reader) >= SAMPLE) {
            rc_grid_expect(grid, rc_delimited_offset(&reader), input->limit);
            is_sized = true;
        }
    }
    rc_delimited_close(&reader);
    rc_grid_close(grid, !reader.failed);
}
