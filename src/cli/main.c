/* The rowcast command: finds the command that is asked for, and runs it. */
#include <rowcast/reflect.h>

#include "base/loose.h"
#include "cli/help.h"
#include "cli/system.h"

static rc_exit find_command(rc_call *call, const char *name)
{
    rc_suggestion suggestion = {.wrong = rc_text_of(name)};
    for (const rc_command *const *command = rc_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            call->command = *command;
            return RC_EXIT_OK;
        }
        rc_suggestion_offer(&suggestion, (*command)->name);
    }
    rc_suggestion_offer(&suggestion, "--help");
    rc_suggestion_offer(&suggestion, "--version");
    return rc_call_wrong(call, "%s is not a command%s", rc_quote_argument(name).text,
                         rc_suggestion_phrase(&suggestion).text);
}

static rc_exit show_help(rc_call *call)
{
    rc_buffer text = {0};
    if (call->command)
        rc_help_command(&text, call->command);
    else
        rc_help_overview(&text);
    return rc_call_print(call, &text);
}

static rc_exit dispatch(rc_call *call, int count, char **arguments)
{
    if (count < 1) {
        rc_buffer text = {0};
        rc_help_overview(&text);
        (void)fputs(rc_buffer_text(&text), stderr);
        rc_buffer_free(&text);
        return RC_EXIT_WRONG_CALL;
    }
    rc_text first = rc_text_of(arguments[0]);
    if (rc_text_is(first, "--version")) {
        puts("rowcast " ROWCAST_VERSION);
        return RC_EXIT_OK;
    }
    if (rc_text_is(first, "--help") || rc_text_is(first, "-h") || rc_text_is(first, "help")) {
        rc_exit outcome = count > 1 ? find_command(call, arguments[1]) : RC_EXIT_OK;
        return outcome ? outcome : show_help(call);
    }
    rc_exit outcome = find_command(call, arguments[0]);
    if (outcome || !call->command)
        return outcome;
    outcome = rc_call_parse(call, count - 1, arguments + 1);
    if (outcome)
        return outcome;
    return rc_call_option(call, "help") ? show_help(call) : call->command->run(call);
}

int main(int count, char **arguments)
{
    rc_system_start();
    rc_call call = {.program = count ? arguments[0] : "rowcast"};
    rc_exit outcome = dispatch(&call, count - 1, arguments + 1);
    rc_exit flushed = rc_call_flush(&call);
    call.keeps_faults = false;
    rc_call_show_faults(&call);
    rowcast_close(call.db);
    rowcast_schema_free(call.schema);
    rc_arena_free(&call.arena);
    return (int)(outcome ? outcome : flushed);
}
