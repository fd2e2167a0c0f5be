/* rowcast manual: the manual page, in roff, from the commands' descriptors. */
#include "cli/command.h"

/** Appends a request, and then text that stays text. A line break in that starts a paragraph. */
static void put_roff(rc_buffer *into, const char *request, const char *text)
{
    rc_buffer_printf(into, "%s%s", request, *text == '.' ? "\\&" : "");
    for (; *text; text++) {
        switch (*text) {
        case '-': rc_buffer_puts(into, "\\-"); break;
        case '\\': rc_buffer_puts(into, "\\e"); break;
        case '\'': rc_buffer_puts(into, "\\(aq"); break;
        case '\n': rc_buffer_puts(into, "\n.PP\n\\&"); break;
        default: rc_buffer_append(into, text, 1); break;
        }
    }
}

static void put_options(rc_call *call, const rc_option *options)
{
    rc_buffer *into = &call->text;
    for (const rc_option *option = options; option && option->name; option++) {
        rc_buffer_puts(into, "\n.TP\n");
        if (option->letter)
            rc_buffer_printf(into, "\\fB\\-%c\\fR, ", option->letter);
        put_roff(into, "\\fB\\-\\-", option->name);
        if (option->value)
            put_roff(into, "\\fR \\fI", option->value);
        put_roff(into, "\\fR\n", rc_call_describe(call, option));
    }
}

static void put_command(rc_call *call, const rc_command *command)
{
    rc_buffer *into = &call->text;
    rc_buffer_printf(into, "\n.SS \"rowcast %s %s\"\n%c", command->name, command->operands,
                     command->summary[0] - 'a' + 'A');
    put_roff(into, "", command->summary + 1);
    rc_buffer_puts(into, command->loads ? ".\nIt takes the shared options." : ".");
    if (command->details)
        put_roff(into, "\n.PP\n", command->details);
    put_options(call, command->options);
}

static bool run(rc_call *call)
{
    rc_buffer *page = &call->text;
    rc_buffer_puts(page, ".TH ROWCAST 1 \"\" \"rowcast " ROWCAST_VERSION "\" \"User Commands\"\n"
                         ".nh\n.ad l\n"
                         ".SH NAME\nrowcast \\- " RC_HELP_PURPOSE "\n"
                         ".SH SYNOPSIS\n"
                         "\\fBrowcast\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n.br\n"
                         "\\fBrowcast\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n.br\n"
                         "\\fBrowcast \\-\\-version\\fR\n"
                         ".SH DESCRIPTION\n"
                         "Results go to standard output, and diagnostics to standard error.\n");
    put_roff(page, ".PP\n", RC_HELP_SCHEMA);
    rc_buffer_puts(page, "\n.SH COMMANDS");
    for (const rc_command *const *command = rc_commands; *command; command++)
        if ((*command)->summary)
            put_command(call, *command);
    rc_buffer_puts(page, "\n.SH \"SHARED OPTIONS\"");
    put_options(call, rc_shared_options);
    rc_buffer_puts(page, "\n.SH \"EXIT STATUS\"\n" RC_HELP_STATUS "\n"
                         ".SH ENVIRONMENT\n"
                         ".TP\n.B NO_COLOR\nIf set and not empty, a terminal gets no colour.\n"
                         ".TP\n.B TMPDIR\nWhere a workbook is put together.\n");
    return rc_call_deliver(call);
}

const rc_command rc_command_manual = {.name = "manual", .operands = "", .run = run};
