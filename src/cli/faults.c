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

const char *rc_call_format(rc_call *call, const char *format, ...)
{
    rc_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    bool is_whole = rc_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *kept =
        is_whole ? rc_arena_text(&call->arena, rc_buffer_text(&text), text.size) : NULL;
    rc_buffer_free(&text);
    call->text.failed |= !kept;
    return kept ? kept : "";
}

bool rc_call_wrong(rc_call *call, const char *format, ...)
{
    (void)fputs(rc_wants_colour(stderr) ? "rowcast: \033[1;31merror:\033[0m " : "rowcast: error: ",
                stderr);
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "\nTry 'rowcast %s%s--help'.\n", call->command ? call->command->name : "",
                  call->command ? " " : "");
    call->is_wrong = true;
    return false;
}

bool rc_call_outcome(rc_call *call, rowcast_status status, rowcast_report *report)
{
    if (report)
        rc_report_merge(&call->faults, report);
    rowcast_report_free(report);
    if (status != ROWCAST_OK && !rowcast_report_total(&call->faults, ROWCAST_ERROR) &&
        call->faults.status < ROWCAST_ERROR_MEMORY)
        rc_report_error(&call->faults, ROWCAST_CODE_SOURCE, NULL, "%s",
                        rowcast_status_text(status));
    if (!call->keeps_faults) {
        rc_report_print(&call->faults, stderr, rc_wants_colour(stderr));
        rc_report_clear(&call->faults);
    }
    call->is_wrong |= status == ROWCAST_ERROR_ARGUMENT;
    return status == ROWCAST_OK;
}
