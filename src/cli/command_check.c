/* rowcast check: loads everything, and shows the faults to a person, a program or GitHub. */
#include "cli/command.h"

/** Escapes what would end a part of a workflow command, so that data cannot start another. */
static void put_escaped(rc_buffer *into, const char *text, bool is_property)
{
    for (; *text; text++) {
        if (strchr(is_property ? "%\r\n:," : "%\r\n", *text))
            rc_buffer_printf(into, "%%%02X", (unsigned)*text);
        else
            rc_buffer_append(into, text, 1);
    }
}

static void put_annotation(rc_buffer *into, const rowcast_diagnostic *fault)
{
    rc_buffer_printf(into, "::%s ", rc_severity_name(fault->severity));
    if (fault->file) {
        rc_buffer_puts(into, "file=");
        put_escaped(into, fault->file + (strncmp(fault->file, "./", 2) == 0 ? 2 : 0), true);
        if (fault->line && !fault->sheet)
            rc_buffer_printf(into, ",line=%lu", (unsigned long)fault->line);
        if (fault->column && !fault->sheet)
            rc_buffer_printf(into, ",col=%lu", (unsigned long)fault->column);
        rc_buffer_puts(into, ",");
    }
    rc_buffer_printf(into, "title=rowcast (%s)::", rowcast_code_name(fault->code));
    rc_buffer message = {0};
    if (fault->sheet) { /* A workbook has no lines to show, so the message names the cell. */
        rc_place_write(&message,
                       &(rc_place){fault->file, fault->sheet, fault->line, fault->column, 0});
        rc_buffer_puts(&message, ": ");
    }
    if (fault->table)
        rc_buffer_puts(&message, fault->table);
    if (fault->table && fault->key)
        rc_buffer_printf(&message, "[%s]", fault->key);
    if (fault->table && fault->field)
        rc_buffer_printf(&message, ".%s", fault->field);
    rc_buffer_printf(&message, "%s%s", fault->table ? ": " : "", fault->message);
    put_escaped(into, rc_buffer_text(&message), false);
    into->failed |= message.failed;
    rc_buffer_free(&message);
    rc_buffer_puts(into, "\n");
}

static void put_annotations(rc_buffer *into, const rowcast_report *report)
{
    size_t count = rowcast_report_count(report);
    for (size_t i = 0; i < count; i++)
        put_annotation(into, rowcast_report_at(report, i));
    size_t total =
        rowcast_report_total(report, ROWCAST_ERROR) + rowcast_report_total(report, ROWCAST_WARNING);
    if (total > count)
        rc_buffer_printf(into, "::notice title=rowcast::%zu more not shown\n", total - count);
}

static bool run(rc_call *call)
{
    bool as_json = rc_call_option(call, "json") != NULL;
    bool for_github = rc_call_option(call, "github") != NULL;
    if (as_json && for_github)
        return rc_call_wrong(call, "choose either --json or --github");
    call->keeps_faults = as_json || for_github;
    bool passed = rc_call_open(call);
    if (as_json)
        rc_write_faults(&call->text, &call->faults, passed);
    if (for_github)
        put_annotations(&call->text, &call->faults);
    if (passed && !as_json)
        rc_call_totals(call, "ok", call->db);
    if (call->keeps_faults)
        rc_report_clear(&call->faults);
    return rc_call_deliver(call) && passed;
}

static const rc_option options[] = {
    {.name = "strict", .help = "make warnings errors"},
    {.name = "json", .help = "print the faults on standard output, as one JSON object"},
    {.name = "github", .help = "print the faults as annotations for GitHub Actions"},
    {0},
};

const rc_command rc_command_check = {
    .name = "check",
    .summary = "load every table, and list the faults",
    .operands = "SCHEMA",
    .options = options,
    .loads = true,
    .run = run,
};
