/* What all table writers share: refusing a value, and knowing which schemas are plain. */
#include "write/writer.h"

#include "record/value.h"

/** Types that nest deeper than this are taken to hold themselves. */
enum { PLAIN_DEPTH = 8 };

const char *rc_writer_format_name(const rc_writer *writer)
{
    switch (writer->format) {
    case ROWCAST_FORMAT_TSV: return "TSV";
    case ROWCAST_FORMAT_CSV: return "CSV";
    case ROWCAST_FORMAT_XML: return "XML";
    default: return "a workbook";
    }
}

void rc_writer_refuse(rc_writer *writer, size_t row, const char *field, const char *format, ...)
{
    const rowcast_table_info *table = writer->table;
    rc_buffer key = {.heap = writer->arena->heap};
    if (table->key.field_count)
        rc_record_key_write(&key, table->type, &table->key, rc_writer_record(writer, row));
    else
        rc_buffer_printf(&key, "#%zu", row + 1);
    rc_fault fault = {.severity = ROWCAST_ERROR,
                      .code = ROWCAST_CODE_VALUE,
                      .place = {.rank = row},
                      .table = table->type->name,
                      .key = table->flags & ROWCAST_TABLE_SINGLETON ? NULL : rc_buffer_text(&key),
                      .field = field};
    va_list arguments;
    va_start(arguments, format);
    rc_report_vadd(writer->report, &fault, format, arguments);
    va_end(arguments);
    rc_buffer_free(&key);
}

static bool is_plain_type(const rowcast_type *type, int depth);

static bool is_plain_field(const rowcast_field *field, int depth)
{
    const unsigned reshaping = ROWCAST_FIELD_VALUE | ROWCAST_FIELD_MULTIROW;
    return !(field->flags & reshaping) && !field->none && !field->separators &&
           !field->entries[0] && !field->format && field->from == ROWCAST_FROM_NONE &&
           is_plain_type(field->type, depth);
}

static bool is_plain_type(const rowcast_type *type, int depth)
{
    if (depth > PLAIN_DEPTH || type->kind == ROWCAST_JSON)
        return false;
    for (size_t i = 0; i < type->field_count; i++)
        if (!is_plain_field(&type->fields[i], depth + 1))
            return false;
    switch (type->kind) {
    case ROWCAST_UNION:
        for (size_t i = 0; i < type->member_count; i++)
            if (!is_plain_type(type->members[i].type, depth + 1))
                return false;
        return true;
    case ROWCAST_LIST:
    case ROWCAST_ARRAY:
        return type->element->kind != ROWCAST_OPTIONAL && is_plain_type(type->element, depth + 1);
    case ROWCAST_MAP:
    case ROWCAST_OPTIONAL: return is_plain_type(type->element, depth);
    case ROWCAST_STRUCT: return type->field_count > 0;
    default: return true;
    }
}

static bool is_plain_source(const rowcast_source *source)
{
    return !source->path && !source->separator && !source->decimal && !source->quotes &&
           !source->header && !source->skip && !source->transposed && !source->patch;
}

void rc_writer_judge_schema(rc_writer *writer)
{
    const rowcast_table_info *table = writer->table;
    if (table->flags & ROWCAST_TABLE_SINGLETON || !is_plain_source(writer->source) ||
        !is_plain_type(table->type, 0))
        writer->doubtful = true;
}
