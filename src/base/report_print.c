/* Diagnostics and statuses as text. */
#include "base/report.h"

const char *rowcast_status_text(rowcast_status status)
{
    static const char *const texts[] = {
        [ROWCAST_OK] = "success",
        [ROWCAST_ERROR_DATA] = "the data has faults",
        [ROWCAST_ERROR_NOT_FOUND] = "not found",
        [ROWCAST_ERROR_IO] = "a file or server could not be read or written",
        [ROWCAST_ERROR_SCHEMA] = "the schema has faults",
        [ROWCAST_ERROR_UNSUPPORTED] = "not in this build of rowcast",
        [ROWCAST_ERROR_ARGUMENT] = "a wrong argument",
        [ROWCAST_ERROR_MEMORY] = "out of memory",
        [ROWCAST_CANCELLED] = "cancelled",
    };
    return (size_t)status < RC_COUNT(texts) ? texts[status] : "unknown status";
}

const char *rowcast_code_name(rowcast_code code)
{
    static const char *const names[] = {
        [ROWCAST_CODE_SOURCE] = "source",
        [ROWCAST_CODE_ENCODING] = "encoding",
        [ROWCAST_CODE_SYNTAX] = "syntax",
        [ROWCAST_CODE_LAYOUT] = "layout",
        [ROWCAST_CODE_LIMIT] = "limit",
        [ROWCAST_CODE_NAME] = "name",
        [ROWCAST_CODE_VALUE] = "value",
        [ROWCAST_CODE_AMBIGUOUS] = "ambiguous",
        [ROWCAST_CODE_MISSING] = "missing",
        [ROWCAST_CODE_DUPLICATE] = "duplicate",
        [ROWCAST_CODE_REF] = "ref",
        [ROWCAST_CODE_CHECK] = "check",
        [ROWCAST_CODE_PATCH] = "patch",
        [ROWCAST_CODE_SCHEMA] = "schema",
        [ROWCAST_CODE_UNSUPPORTED] = "unsupported",
        [ROWCAST_CODE_CALL] = "call",
    };
    return (size_t)code < RC_COUNT(names) ? names[code] : "unknown";
}

static void write_column_letters(rc_buffer *into, uint32_t column)
{
    if (column > 26)
        write_column_letters(into, (column - 1) / 26);
    rc_buffer_printf(into, "%c", 'A' + (int)((column - 1) % 26));
}

void rc_place_write(rc_buffer *into, const rc_place *place)
{
    rc_buffer_puts(into, place->file ? place->file : "rowcast");
    if (place->sheet)
        rc_buffer_printf(into, ":%s", place->sheet);
    if (!place->line)
        return;
    if (place->sheet) {
        rc_buffer_puts(into, "!");
        write_column_letters(into, RC_MAX(place->column, 1));
        rc_buffer_printf(into, "%u", (unsigned)place->line);
        return;
    }
    rc_buffer_printf(into, ":%u", (unsigned)place->line);
    if (place->column)
        rc_buffer_printf(into, ":%u", (unsigned)place->column);
}

/** Data must not steer the terminal, or forge a line of its own. */
static void print_plainly(rc_buffer *text, FILE *stream)
{
    for (const char *at = rc_buffer_text(text); *at; at++)
        fputc((unsigned char)*at < ' ' || *at == '\x7F' ? '?' : *at, stream);
    text->size = 0;
}

static void print_diagnostic(const rc_diagnostic *diagnostic, rc_buffer *text, FILE *stream,
                             bool colour)
{
    rc_fault fault = rc_diagnostic_fault(diagnostic);
    bool is_error = fault.severity == ROWCAST_ERROR;
    const char *tint = is_error ? "\033[31m" : "\033[35m";
    fputs(colour ? "\033[1m" : "", stream);
    rc_place_write(text, &fault.place);
    print_plainly(text, stream);
    fprintf(stream, ": %s%s:%s ", colour ? tint : "", is_error ? "error" : "warning",
            colour ? "\033[0m" : "");
    if (fault.table)
        rc_buffer_puts(text, fault.table);
    if (fault.key)
        rc_buffer_printf(text, "[%s]", fault.key);
    if (fault.field)
        rc_buffer_printf(text, "%s%s", text->size ? "." : "", fault.field);
    rc_buffer_printf(text, "%s%s", text->size ? ": " : "", diagnostic->shown.message);
    print_plainly(text, stream);
    fputc('\n', stream);
}

void rc_report_print(const rowcast_report *report, FILE *stream, bool colour)
{
    if (!report)
        return;
    rc_buffer text = {.heap = report->heap};
    for (size_t i = 0; i < report->count; i++)
        print_diagnostic(report->items[i], &text, stream, colour);
    size_t errors = report->totals[ROWCAST_ERROR] - report->kept[ROWCAST_ERROR];
    size_t warnings = report->totals[ROWCAST_WARNING] - report->kept[ROWCAST_WARNING];
    if (errors)
        fprintf(stream, "rowcast: and %zu more error%s\n", errors, errors == 1 ? "" : "s");
    if (warnings)
        fprintf(stream, "rowcast: and %zu more warning%s\n", warnings, warnings == 1 ? "" : "s");
    rowcast_status status = text.failed ? ROWCAST_ERROR_MEMORY : report->status;
    if (status >= ROWCAST_ERROR_MEMORY || (status != ROWCAST_OK && !report->kept[ROWCAST_ERROR]))
        fprintf(stream, "rowcast: error: %s\n", rowcast_status_text(status));
    rc_buffer_free(&text);
}

void rowcast_report_print(const rowcast_report *report, FILE *stream)
{
    rc_report_print(report, stream, false);
}
