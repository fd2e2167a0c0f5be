/* Sends the rows of each job's SQL table through a grid. */
#include "read/sql.h"

#include "base/loose.h"
#include "base/path.h"
#include "read/grid.h"

typedef struct sink {
    rc_job *job;
    rc_grid *grid;
} sink;

static bool take_row(void *context, const rc_row *row)
{
    sink *self = context;
    if (RC_UNLIKELY(row->number == 0)) {
        rc_job_clear(self->job);
        self->grid = rc_grid_open(self->job, RC_GRID_SQL, NULL);
        if (!self->grid)
            return rc_report_fail(&self->job->report, ROWCAST_ERROR_MEMORY);
    }
    return rc_grid_row(self->grid, row);
}

static void end_rows(void *context, bool whole)
{
    sink *self = context;
    if (self->grid)
        rc_grid_close(self->grid, whole);
    self->grid = NULL;
}

static rc_select select_for(sink *self)
{
    rc_job *job = self->job;
    const char *label = job->table->type->name;
    const char *name = job->source->table ? job->source->table : label;
    /* A package's copy of a shared database holds only the tables that it patches. */
    rc_text stem = rc_path_stem(rc_text_of(job->place.file));
    bool optional = job->package && !rc_names_match(stem, rc_text_of(label)) &&
                    !rc_names_match(stem, rc_text_of(name));
    return (rc_select){.name = name,
                       .query = job->source->query,
                       .label = label,
                       .optional = optional,
                       .row = take_row,
                       .end = end_rows,
                       .context = self,
                       .report = &job->report,
                       .is_in_package = job->package != NULL};
}

void rc_read_sql(rc_job *job)
{
    rc_arena arena = {.heap = job->reading->heap};
    size_t count = 0;
    for (const rc_job *each = job; each; each = each->sibling)
        count++;
    sink *sinks = RC_NEW(&arena, sink, count);
    rc_select *selects = RC_NEW(&arena, rc_select, count);
    rc_job *each = job;
    for (size_t i = 0; i < count; i++, each = each->sibling) {
        if (each->server)
            each->place.file = each->server->name;
        if (sinks && selects) {
            sinks[i].job = each;
            selects[i] = select_for(&sinks[i]);
        } else {
            rc_report_fail(&each->report, ROWCAST_ERROR_MEMORY);
        }
    }
    /* What came from a damaged database may be wrong, and so may the faults found in it. */
    if (sinks && selects && !rc_sql_read(job->reading, job->server, &job->place, selects, count))
        for (each = job; each; each = each->sibling)
            while (each->segments)
                rc_job_discard_last(each);
    rc_arena_free(&arena);
}
