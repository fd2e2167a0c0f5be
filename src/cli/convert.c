/* Writes a table, reads back what is in doubt, and tries other styles for what changed. */
#include "cli/convert.h"

#include "cli/compare.h"
#include "cli/read_back.h"
#include "cli/workbook.h"
#include "record/value.h"
#include "write/cell.h"
#include "write/json.h"

typedef struct attempt {
    rc_writer writer;
    size_t row; /**< The record that is being compared. */
} attempt;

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

static void refuse_change(void *context, const char *path, const rowcast_type *type,
                          const void *written, const void *read)
{
    attempt *trial = context;
    rc_writer_refuse(&trial->writer, trial->row, path,
                     "%s cannot hold %s, which would read back as %s; use --as json",
                     rc_writer_format_name(&trial->writer), shown(type, written).text,
                     shown(type, read).text);
}

static void compare(void *context, const rowcast_table *read)
{
    attempt *trial = context;
    rc_writer *writer = &trial->writer;
    const rowcast_type *type = writer->table->type;
    for (trial->row = 0; trial->row < writer->rows->count; trial->row++) {
        const void *record = rc_writer_record(writer, trial->row);
        const void *other =
            trial->row < read->count ? rc_field_at(read->rows, trial->row * read->stride) : NULL;
        if (rc_value_equal(type, record, other))
            continue;
        if (read->count != writer->rows->count)
            break;
        if (!rc_compare_records(type, record, other, refuse_change, trial))
            rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY);
    }
    if (read->count != writer->rows->count)
        rc_writer_refuse(writer, RC_MIN(trial->row, writer->rows->count - 1), NULL,
                         "%s cannot hold this record, which would not be read back as one; "
                         "use --as json",
                         rc_writer_format_name(writer));
}

static void read_back(attempt *trial, const rowcast_schema *schema, rc_text bytes)
{
    rc_writer *writer = &trial->writer;
    rowcast_report faults = {0};
    rc_read_back(schema, writer->table, writer->source, bytes, &faults, compare, trial);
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

static void try_styles(attempt *trial, const rowcast_schema *schema, rc_buffer *into)
{
    rc_writer *writer = &trial->writer;
    into->size = 0;
    rc_report_clear(writer->report);
    rc_writer_judge_schema(writer);
    if (writer->format == ROWCAST_FORMAT_XLSX)
        rc_write_workbook(writer, into);
    else if (writer->format == ROWCAST_FORMAT_XML)
        rc_write_xml(writer, into);
    else
        rc_write_delimited(writer, into);
    if (into->failed)
        rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY);
    if (writer->report->status == ROWCAST_OK && writer->doubtful)
        read_back(trial, schema, (rc_text){rc_buffer_text(into), into->size});
}

bool rc_convert(const rowcast_schema *schema, const rowcast_table_info *table,
                const rowcast_table *rows, rowcast_format format, unsigned threads, rc_buffer *into,
                rowcast_report *report)
{
    rc_arena arena = {0};
    rc_style *styles = RC_NEW(&arena, rc_style, table->type->field_count + 1);
    if (!styles)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rowcast_source source = table->source_count ? table->sources[0] : (rowcast_source){0};
    source.format = format;
    source.patch = false;
    attempt trial = {{table, rows, format, &source, styles, &arena, report, false, threads}, 0};
    try_styles(&trial, schema, into);
    while (restyle(table->type, report, styles)) {
        trial.writer.doubtful = true;
        try_styles(&trial, schema, into);
    }
    rc_arena_free(&arena);
    return report->status == ROWCAST_OK;
}
