/* How a table writer refuses a value. */
#include "write/writer.h"

#include "record/fault.h"

const char *rc_writer_format_name(const rc_writer *writer)
{
    switch (writer->format) {
    case ROWCAST_FORMAT_JSON: return "JSON";
    case ROWCAST_FORMAT_TSV: return "TSV";
    case ROWCAST_FORMAT_CSV: return "CSV";
    case ROWCAST_FORMAT_XML: return "XML";
    default: return "a workbook";
    }
}

void rc_writer_refuse(rc_writer *writer, size_t row, const char *field, const char *format, ...)
{
    const rowcast_table_info *table = writer->table;
    char position[RC_NUMBER_SIZE + 1] = "#";
    rc_write_unsigned(row + 1, position + 1);
    rc_fault fault = {.severity = ROWCAST_ERROR,
                      .code = ROWCAST_CODE_VALUE,
                      .place = {.rank = row},
                      .key = table->flags & ROWCAST_TABLE_SINGLETON ? NULL : position,
                      .field = field};
    /* A header can be refused in a table that has no record. */
    const void *record = row < writer->rows->count ? rc_writer_record(writer, row) : NULL;
    va_list arguments;
    va_start(arguments, format);
    rc_report_vin(writer->report, (rc_subject){table, .record = record}, fault, format, arguments);
    va_end(arguments);
}
