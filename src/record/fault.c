/* Spelling out which record and field a fault is in. */
#include "record/fault.h"

rc_diagnostic *rc_report_vin(rowcast_report *report, rc_subject subject, rc_fault fault,
                             const char *format, va_list arguments)
{
    rc_buffer key = {.heap = report->heap};
    rc_buffer path = {.heap = report->heap};
    if (subject.table)
        fault.table = subject.table->type->name;
    if (subject.table && subject.record)
        rc_record_key_write(&key, subject.table->type, &subject.table->key, subject.record);
    if (subject.slot)
        rc_path_write(&path, subject.frame, subject.slot);
    fault.key = key.size ? rc_buffer_text(&key) : fault.key;
    fault.field = path.size ? rc_buffer_text(&path) : fault.field;
    rc_diagnostic *diagnostic = rc_report_vadd(report, &fault, format, arguments);
    if (key.failed || path.failed)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_buffer_free(&key);
    rc_buffer_free(&path);
    return diagnostic;
}

rc_diagnostic *rc_report_in(rowcast_report *report, rc_subject subject, rc_fault fault,
                            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rc_diagnostic *diagnostic = rc_report_vin(report, subject, fault, format, arguments);
    va_end(arguments);
    return diagnostic;
}

rc_phrase rc_quote_key(const rowcast_type *type, const rowcast_index_info *index,
                       const void *record)
{
    /* More than rc_quote shows. */
    char text[2 * sizeof(rc_phrase)] = "";
    for (size_t i = 0; i < index->field_count; i++) {
        const rowcast_field *field = &type->fields[index->fields[i]];
        char number[RC_NUMBER_SIZE];
        size_t length = strlen(text);
        rowcast_key key;
        if (rc_key_load(field->type, rc_field_at(record, field->offset), &key))
            (void)snprintf(text + length, sizeof text - length, "%s%s", i ? ", " : "",
                           rc_key_text(rc_key_type(field->type), key, number));
    }
    return rc_quote(rc_text_of(text));
}
