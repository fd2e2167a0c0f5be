/* Telling the user of a wrong call, and of faults in the schema and the data. */
#include <stdlib.h>

#include "cli/command.h"
#include "cli/system.h"

bool rc_takes_escapes(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return (!terminal || strcmp(terminal, "dumb") != 0) && rc_system_is_terminal(stream);
}

bool rc_wants_colour(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return (!refusal || !*refusal) && rc_takes_escapes(stream);
}

rc_exit rc_call_wrong(const rc_call *call, const char *format, ...)
{
    (void)fputs(rc_wants_colour(stderr) ? "rowcast: \033[1;31merror:\033[0m " : "rowcast: error: ",
                stderr);
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "\nTry 'rowcast %s%s--help'.\n", call->command ? call->command->name : "",
                  call->command ? " " : "");
    return RC_EXIT_WRONG_CALL;
}

rc_exit rc_call_fail(rc_call *call, rowcast_code code, const char *file, const char *format, ...)
{
    rc_fault fault = {.severity = ROWCAST_ERROR, .code = code, .place = {.file = file}};
    va_list arguments;
    va_start(arguments, format);
    rc_report_vadd(&call->faults, &fault, format, arguments);
    va_end(arguments);
    return RC_EXIT_FAULT;
}

rc_exit rc_call_outcome(rc_call *call, rowcast_status status, rowcast_report *report)
{
    if (report)
        rc_report_merge(&call->faults, report);
    rowcast_report_free(report);
    if (status != ROWCAST_OK && !rowcast_report_total(&call->faults, ROWCAST_ERROR) &&
        call->faults.status < ROWCAST_ERROR_MEMORY)
        rc_call_fail(call, ROWCAST_CODE_SOURCE, NULL, "%s", rowcast_status_text(status));
    rc_call_show_faults(call);
    if (status == ROWCAST_ERROR_ARGUMENT)
        return RC_EXIT_WRONG_CALL;
    return status == ROWCAST_OK ? RC_EXIT_OK : RC_EXIT_FAULT;
}

void rc_call_show_faults(rc_call *call)
{
    if (call->keeps_faults)
        return;
    rc_report_print(&call->faults, stderr, rc_wants_colour(stderr));
    rc_report_clear(&call->faults);
}
