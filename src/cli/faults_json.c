/* A report as JSON. */
#include "base/json.h"
#include "base/utf8.h"
#include "cli/command.h"

/** Appends a member whose value is a string or null. A file's name need not be UTF-8. */
static void put_text_member(rc_buffer *into, const char *name, const char *value)
{
    rc_buffer_printf(into, ",\"%s\":%s", name, value ? "" : "null");
    if (!value)
        return;
    rc_buffer valid = {0};
    for (rc_text rest = rc_text_of(value); rest.length;) {
        char bytes[4];
        uint32_t code = rc_utf8_take(&rest);
        rc_buffer_append(&valid, bytes,
                         rc_utf8_encode(code < RC_UTF8_STRAY ? code : 0xFFFD, bytes));
    }
    rc_json_quote(into, rc_text_of(rc_buffer_text(&valid)));
    into->failed |= valid.failed;
    rc_buffer_free(&valid);
}

static void put_number_member(rc_buffer *into, const char *name, uint32_t value)
{
    if (value)
        rc_buffer_printf(into, ",\"%s\":%lu", name, (unsigned long)value);
    else
        rc_buffer_printf(into, ",\"%s\":null", name);
}

const char *rc_severity_name(rowcast_severity severity)
{
    return severity == ROWCAST_ERROR ? "error" : "warning";
}

void rc_write_faults(rc_buffer *into, const rowcast_report *report, bool passed)
{
    rc_buffer_printf(into, "{\"ok\":%s,\"errors\":%zu,\"warnings\":%zu,\"diagnostics\":[",
                     passed ? "true" : "false", rowcast_report_total(report, ROWCAST_ERROR),
                     rowcast_report_total(report, ROWCAST_WARNING));
    const rowcast_diagnostic *fault;
    for (size_t i = 0; (fault = rowcast_report_at(report, i)); i++) {
        rc_buffer_printf(into, "%s\n{\"severity\":\"%s\"", i ? "," : "",
                         rc_severity_name(fault->severity));
        put_text_member(into, "code", rowcast_code_name(fault->code));
        put_text_member(into, "file", fault->file);
        put_text_member(into, "sheet", fault->sheet);
        put_number_member(into, "line", fault->line);
        put_number_member(into, "column", fault->column);
        put_text_member(into, "table", fault->table);
        put_text_member(into, "key", fault->key);
        put_text_member(into, "field", fault->field);
        put_text_member(into, "message", fault->message);
        rc_buffer_puts(into, "}");
    }
    rc_buffer_puts(into, rowcast_report_count(report) ? "\n]}\n" : "]}\n");
}
