/* Finding where a value stands, by reading its file again with a trace. */
#include "read/locate.h"

#include "read/read.h"
#include "record/segment.h"

typedef struct search {
    rc_sought *values;
    size_t count;
} search;

static bool lies_in(const char *path, const char *field)
{
    size_t length = strlen(field);
    return strncmp(path, field, length) == 0 && strchr(".[", path[length]);
}

static bool is_sought(void *context, rc_position record)
{
    const search *self = context;
    for (const rc_sought *each = self->values; each < self->values + self->count; each++)
        if (each->record.line == record.line && each->record.column == record.column)
            return true;
    return false;
}

static void on_value(void *context, const rc_place *record, const char *path, const rc_place *value)
{
    const search *self = context;
    for (rc_sought *each = self->values; each < self->values + self->count; each++) {
        if (each->record.line != record->line || each->record.column != record->column ||
            each->is_found || !lies_in(path, each->field) ||
            (each->sheet && record->sheet && strcmp(each->sheet, record->sheet) != 0))
            continue;
        each->found = (rc_position){value->line, value->column};
        each->is_found = true;
    }
}

rowcast_status rc_locate(const rc_job *job, rc_sought *values, size_t count)
{
    if (!count || job->format == ROWCAST_FORMAT_SQLITE)
        return ROWCAST_OK;
    search self = {values, count};
    rc_reading reading = {.heap = job->reading->heap,
                          .files = job->reading->files,
                          .variant = job->reading->variant,
                          .threads = 1,
                          .trace = on_value,
                          .is_traced = is_sought,
                          .trace_user = &self};
    rc_job again = *job;
    again.reading = &reading;
    again.sibling = NULL;
    again.segments = NULL;
    again.report = (rowcast_report){.heap = reading.heap};
    rc_read(&again);
    rowcast_status status = again.report.status;
    for (const rc_segment *segment = again.segments; segment; segment = segment->next)
        status = RC_MAX(status, segment->report.status);
    rc_job_clear(&again);
    return status == ROWCAST_ERROR_DATA ? ROWCAST_OK : status;
}

/** Whether the diagnostic is of this job, and could have a better place. */
static bool is_vague(const rc_job *job, const rc_diagnostic *diagnostic)
{
    const rowcast_diagnostic *shown = &diagnostic->shown;
    const rc_segment *segment = job->segments;
    while (segment && segment->place.rank != diagnostic->rank)
        segment = segment->next;
    /* A grid knows the column of each field, but not of each element. */
    return segment && shown->severity == ROWCAST_ERROR && shown->code != ROWCAST_CODE_MISSING &&
           diagnostic->record.line && shown->field &&
           (!segment->columns || strchr(shown->field, '['));
}

void rc_locate_errors(const rc_job *job, rowcast_report *report)
{
    rc_sought values[RC_REPORT_LIMIT];
    rowcast_diagnostic *errors[RC_REPORT_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < report->count; i++) {
        rc_diagnostic *each = report->items[i];
        if (!is_vague(job, each))
            continue;
        errors[count] = &each->shown;
        values[count++] = (rc_sought){each->shown.sheet,
                                      each->record,
                                      each->shown.field,
                                      {each->shown.line, each->shown.column},
                                      false};
    }
    rc_locate(job, values, count);
    for (size_t i = 0; i < count; i++) {
        errors[i]->line = values[i].found.line;
        errors[i]->column = values[i].found.column;
    }
    if (count)
        rc_report_sort(report);
}
