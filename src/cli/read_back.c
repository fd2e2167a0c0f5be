/* Reading one file of one table from memory, with no other table, package or check. */
#include "cli/read_back.h"

#include "read/read.h"
#include "record/fault.h"
#include "record/segment.h"

#define FILE_NAME "result"

typedef struct checked_record {
    const rowcast_table_info *table;
    const void *data;
    rowcast_report *report;
} checked_record;

static void report_missing(void *context, const rc_frame *frame, const rc_slot *slot)
{
    const checked_record *record = context;
    rc_report_in(record->report, (rc_subject){record->table, record->data, frame, slot},
                 (rc_fault){ROWCAST_ERROR, .code = ROWCAST_CODE_MISSING}, "the value is missing");
}

/** Reports what is wrong with the job's one segment. Returns its records. */
static rowcast_table take_rows(const rc_job *job, rowcast_report *report)
{
    const rc_segment *segment = job->segments;
    rc_report_merge(report, &job->report);
    if (!segment)
        return (rowcast_table){0};
    rc_report_merge(report, &segment->report);
    bool is_sparse = job->table->flags & ROWCAST_TABLE_SPARSE;
    for (size_t row = 0; row < segment->count; row++) {
        rc_frame frame = rc_record_frame(job->plan, &segment->rows, &segment->notes, row);
        checked_record record = {job->table, frame.data, report};
        rc_walk_missing(&frame, is_sparse, report_missing, &record);
    }
    return (rowcast_table){
        .rows = segment->rows.data, .count = segment->count, .stride = job->table->type->size};
}

void rc_read_back(const rowcast_schema *schema, const rc_writer *writer, rc_text bytes,
                  rowcast_report *report, rc_rows_fn *inspect, void *context)
{
    const rowcast_buffer file = {FILE_NAME, bytes.data, bytes.length};
    rc_reading reading = {.files = rc_files_of_buffers(NULL, &file, 1), .threads = writer->threads};
    rc_plan *plan = reading.files ? rc_plan_new(schema, report) : NULL;
    if (plan) {
        rc_job job = {.reading = &reading,
                      .plan = &plan->tables[writer->table - schema->tables],
                      .table = writer->table,
                      .source = writer->source,
                      .format = writer->format,
                      .place = {.file = FILE_NAME}};
        rc_read(&job);
        rowcast_table rows = take_rows(&job, report);
        if (report->status == ROWCAST_OK && !report->count)
            inspect(context, &rows);
        rc_job_clear(&job);
        rc_plan_free(plan);
    } else if (!reading.files) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    }
    rc_files_free(reading.files);
}
