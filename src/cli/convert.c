/* Writes a table, reads it back, and tries other styles for what changed. */
#include "cli/convert.h"

#include "cli/compare.h"
#include "cli/workbook.h"
#include "read/read.h"
#include "record/fault.h"
#include "record/segment.h"
#include "record/value.h"
#include "write/blocks.h"
#include "write/cell.h"
#include "write/json.h"
#include "write/plain.h"

/* Comparing -------------------------------------------------------------------------------- */

typedef struct compared {
    rc_writer *writer;
    size_t row;
} compared;

/** A value as JSON, cut short between characters. */
static rc_phrase shown(const rowcast_type *type, const void *value)
{
    enum { LONGEST = 60 };
    rc_buffer text = {0};
    rc_write_json(&text, type, value);
    const char *json = value ? rc_buffer_text(&text) : "nothing";
    size_t length = strlen(json);
    for (size_t cut = LONGEST; length > LONGEST; cut--)
        if (((unsigned char)json[cut] & 0xC0) != 0x80)
            length = cut;
    rc_phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text, "%.*s%s", (int)length, json,
                   json[length] ? "..." : "");
    rc_buffer_free(&text);
    return phrase;
}

static const char *advice(const rc_writer *writer)
{
    return writer->format == ROWCAST_FORMAT_JSON ? "use another format, or leave out -o to print it"
                                                 : "use --as json";
}

static void refuse_change(void *context, const char *path, const rowcast_type *type,
                          const void *written, const void *read)
{
    const compared *record = context;
    rc_writer_refuse(record->writer, record->row, path,
                     "%s cannot hold %s, which would read back as %s; %s",
                     rc_writer_format_name(record->writer), shown(type, written).text,
                     shown(type, read).text, advice(record->writer));
}

static bool reads_back(const rc_writer *writer, const rowcast_table *read, size_t row)
{
    return row < read->count && rc_value_equal(writer->table->type, rc_writer_record(writer, row),
                                               rowcast_table_at(read, row));
}

static void compare_block(const void *read, rc_block block)
{
    rc_writer *writer = block.writer;
    for (size_t row = block.first; row < block.end; row++)
        if (!reads_back(writer, read, row) &&
            !rc_compare_records(writer->table->type, rc_writer_record(writer, row),
                                rowcast_table_at(read, row), refuse_change,
                                &(compared){writer, row}))
            rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY);
}

static void compare(rc_writer *writer, const rowcast_table *read)
{
    if (read->count == writer->rows->count) {
        rc_buffer unused = {0};
        rc_write_blocks(writer, read->count, compare_block, read, &unused);
        rc_buffer_free(&unused);
        return;
    }
    size_t row = 0;
    while (row + 1 < writer->rows->count && reads_back(writer, read, row))
        row++;
    rc_writer_refuse(writer, row, NULL,
                     "%s cannot hold this record, which would not be read back as one; %s",
                     rc_writer_format_name(writer), advice(writer));
}

/* Reading back ----------------------------------------------------------------------------- */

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

/** Reads `bytes` as the table's one file, with no other table, package or check. */
static void read_and_compare(const rowcast_schema *schema, rc_writer *writer, rc_text bytes,
                             rowcast_report *report)
{
    const rowcast_buffer file = {"result", bytes.data, bytes.length};
    rc_reading reading = {.files = rc_files_of_buffers(NULL, &file, 1), .threads = writer->threads};
    rc_plan *plan = reading.files ? rc_plan_new(schema, report) : NULL;
    if (plan) {
        rc_job job = {.reading = &reading,
                      .plan = &plan->tables[writer->table - schema->tables],
                      .table = writer->table,
                      .source = writer->source,
                      .format = writer->format,
                      .place = {.file = file.name}};
        rc_read(&job);
        rowcast_table rows = take_rows(&job, report);
        if (report->status == ROWCAST_OK && !report->count)
            compare(writer, &rows);
        rc_job_clear(&job);
        rc_plan_free(plan);
    } else if (!reading.files) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    }
    rc_files_free(reading.files);
}

static void read_back(const rowcast_schema *schema, rc_writer *writer, rc_text bytes)
{
    rowcast_report faults = {0};
    read_and_compare(schema, writer, bytes, &faults);
    for (size_t i = 0; i < faults.count; i++) {
        const rowcast_diagnostic *fault = rowcast_report_at(&faults, i);
        rc_fault refusal = {.severity = ROWCAST_ERROR,
                            .code = fault->code,
                            .place = {.rank = i},
                            .table = writer->table->type->name,
                            .key = fault->key,
                            .field = fault->field};
        if (fault->code == ROWCAST_CODE_UNSUPPORTED || fault->code == ROWCAST_CODE_SOURCE)
            rc_report_add(writer->report, &refusal, "cannot read the result back: %s",
                          fault->message);
        else
            rc_report_add(writer->report, &refusal,
                          "%s cannot hold this, as reading it back fails: %s",
                          rc_writer_format_name(writer), fault->message);
    }
    rc_report_fail(writer->report, faults.status);
    rc_report_clear(&faults);
}

/* Writing ---------------------------------------------------------------------------------- */

/** A fault that names no field could be any field's. */
static bool is_blamed(const rowcast_field *field, const rowcast_report *report)
{
    for (size_t i = 0; i < report->count; i++) {
        const char *path = rowcast_report_at(report, i)->field;
        if (!path || rc_text_is((rc_text){path, strcspn(path, ".[")}, field->name))
            return true;
    }
    return false;
}

/** Moves the fields that `report` blames on to their next style. False if none has one left. */
static bool restyle(const rowcast_type *type, const rowcast_report *report, rc_style *styles)
{
    bool moved = false;
    for (size_t i = 0; i < type->field_count && report->status == ROWCAST_ERROR_DATA; i++) {
        const rowcast_field *field = &type->fields[i];
        if (rc_is_nested(field->type) && styles[i] != RC_STYLE_COLUMNS &&
            is_blamed(field, report)) {
            styles[i]++;
            moved = true;
        }
    }
    return moved;
}

void rc_write_table(rc_writer *writer, rc_buffer *into)
{
    switch (writer->format) {
    case ROWCAST_FORMAT_JSON: rc_write_json_table(writer, into); break;
    case ROWCAST_FORMAT_XML: rc_write_xml(writer, into); break;
    case ROWCAST_FORMAT_XLSX: rc_write_workbook(writer, into); break;
    default: rc_write_delimited(writer, into); break;
    }
}

static void write_and_read(const rowcast_schema *schema, rc_writer *writer, rc_buffer *into)
{
    into->size = 0;
    rc_report_clear(writer->report);
    rc_write_table(writer, into);
    if (into->failed)
        rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY);
    if (writer->report->status == ROWCAST_OK)
        read_back(schema, writer, (rc_text){rc_buffer_text(into), into->size});
}

bool rc_can_stream(const rowcast_schema *schema, rc_writer writer)
{
    rowcast_table doubted = rc_rows_in_doubt(&writer);
    if (doubted.count == writer.rows->count)
        return false;
    rowcast_report faults = {0};
    rc_buffer text = {0};
    writer.rows = &doubted;
    writer.report = &faults;
    write_and_read(schema, &writer, &text);
    bool is_clean = faults.status == ROWCAST_OK && !faults.count;
    rc_buffer_free(&text);
    rc_report_clear(&faults);
    return is_clean;
}

bool rc_write_proved(const rowcast_schema *schema, rc_writer writer, rc_buffer *into)
{
    const rowcast_type *type = writer.table->type;
    rc_style *styles = RC_NEW(writer.arena, rc_style, type->field_count + 1);
    if (!styles)
        return rc_report_fail(writer.report, ROWCAST_ERROR_MEMORY);
    writer.styles = styles;
    do
        write_and_read(schema, &writer, into);
    while (writer.format != ROWCAST_FORMAT_JSON && restyle(type, writer.report, styles));
    return writer.report->status == ROWCAST_OK;
}

bool rc_write_held(const rowcast_schema *schema, rc_writer writer, rc_buffer *into)
{
    if (rc_can_stream(schema, writer)) {
        rc_write_table(&writer, into);
        /* A usual value can be too long for a cell, and fit in another style. */
        const rowcast_report *report = writer.report;
        if (!report->count || rowcast_report_at(report, 0)->code != ROWCAST_CODE_VALUE)
            return report->status == ROWCAST_OK;
    }
    return rc_write_proved(schema, writer, into);
}
