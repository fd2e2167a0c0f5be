/* The rowcast command: finds the command that is asked for, and runs it. */
#include <rowcast/reflect.h>

#include "base/loose.h"
#include "cli/command.h"
#include "cli/system.h"

static bool find_command(rc_call *call, const char *name)
{
    call->command = rc_command_named(name);
    if (call->command)
        return true;
    rc_suggestion suggestion = {.wrong = rc_text_of(name)};
    for (const rc_command *const *command = rc_commands; *command; command++)
        rc_suggestion_offer(&suggestion, (*command)->name);
    rc_suggestion_offer(&suggestion, "--help");
    rc_suggestion_offer(&suggestion, "--version");
    return rc_call_wrong(call, "%s is not a command%s", rc_quote_argument(name).text,
                         rc_suggestion_phrase(&suggestion).text);
}

static bool show_help(rc_call *call)
{
    rc_call_help(call);
    return rc_call_deliver(call);
}

static bool dispatch(rc_call *call, int count, char **arguments)
{
    if (count < 1) {
        call->stream = stderr;
        call->is_wrong = true;
        show_help(call);
        return false;
    }
    rc_text first = rc_text_of(arguments[0]);
    if (rc_text_is(first, "--version")) {
        rc_buffer_puts(&call->text, "rowcast " ROWCAST_VERSION "\n");
        return rc_call_deliver(call);
    }
    if (rc_text_is(first, "--help") || rc_text_is(first, "-h") || rc_text_is(first, "help"))
        return (count == 1 || find_command(call, arguments[1])) && show_help(call);
    if (!find_command(call, arguments[0]) || !rc_call_parse(call, count - 1, arguments + 1))
        return false;
    rc_call_notice_inputs(call);
    return rc_call_option(call, "help") ? show_help(call) : call->command->run(call);
}

int main(int count, char **arguments)
{
    rc_system_start();
    rc_call call = {.program = count ? arguments[0] : "rowcast", .files = rc_files_new(NULL, NULL)};
    bool succeeded = call.files && dispatch(&call, count - 1, arguments + 1);
    rc_call_discard(&call);
    call.keeps_faults = false;
    bool had_memory = call.files && !call.text.failed;
    succeeded &= rc_call_outcome(&call, had_memory ? ROWCAST_OK : ROWCAST_ERROR_MEMORY, NULL);
    rowcast_close(call.db);
    rowcast_schema_free(call.schema);
    rc_files_free(call.files);
    rc_buffer_free(&call.text);
    rc_arena_free(&call.arena);
    return succeeded ? 0 : call.is_wrong ? 2 : 1;
}
