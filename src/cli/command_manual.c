/* rowcast manual: the manual page, in roff, from the commands' descriptors. */
#include "cli/help.h"

/** Appends text that stays text. A line break in it starts a paragraph. */
static void put_roff(rc_buffer *into, const char *text)
{
    rc_buffer_puts(into, *text == '.' ? "\\&" : "");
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

static void put_paragraph(rc_buffer *into, const char *text)
{
    rc_buffer_puts(into, ".PP\n");
    put_roff(into, text);
    rc_buffer_puts(into, "\n");
}

static void put_options(rc_buffer *into, const rc_option *options)
{
    for (const rc_option *option = options; option && option->name; option++) {
        rc_buffer_puts(into, ".TP\n");
        if (option->letter)
            rc_buffer_printf(into, "\\fB\\-%c\\fR, ", option->letter);
        rc_buffer_puts(into, "\\fB\\-\\-");
        put_roff(into, option->name);
        rc_buffer_printf(into, "\\fR%s%s\\fR\n", option->value ? " \\fI" : "",
                         option->value ? option->value : "");
        rc_buffer help = {0};
        rc_help_option(&help, option);
        put_roff(into, rc_buffer_text(&help));
        rc_buffer_free(&help);
        rc_buffer_puts(into, "\n");
    }
}

static void put_command(rc_buffer *into, const rc_command *command)
{
    rc_buffer_printf(into, ".SS \"rowcast %s%s%s\"\n", command->name, *command->operands ? " " : "",
                     command->operands);
    rc_buffer_printf(into, "%c", command->summary[0] - 'a' + 'A');
    put_roff(into, command->summary + 1);
    rc_buffer_puts(into, command->loads ? ".\nIt takes the shared options.\n" : ".\n");
    if (command->details)
        put_paragraph(into, command->details);
    put_options(into, command->options);
}

static rc_exit run(rc_call *call)
{
    rc_buffer page = {0};
    rc_buffer_puts(&page, ".TH ROWCAST 1 \"\" \"rowcast " ROWCAST_VERSION "\" \"User Commands\"\n"
                          ".nh\n.ad l\n"
                          ".SH NAME\nrowcast \\- " RC_HELP_PURPOSE "\n"
                          ".SH SYNOPSIS\n"
                          "\\fBrowcast\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n.br\n"
                          "\\fBrowcast\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n.br\n"
                          "\\fBrowcast \\-\\-version\\fR\n"
                          ".SH DESCRIPTION\n"
                          "Results go to standard output, and diagnostics to standard error.\n");
    put_paragraph(&page, RC_HELP_SCHEMA);
    rc_buffer_puts(&page, ".SH COMMANDS\n");
    for (const rc_command *const *command = rc_commands; *command; command++)
        if ((*command)->summary)
            put_command(&page, *command);
    rc_buffer_puts(&page, ".SH \"SHARED OPTIONS\"\n");
    put_options(&page, rc_shared_options);
    rc_buffer_puts(&page, ".SH \"EXIT STATUS\"\n" RC_HELP_STATUS "\n"
                          ".SH ENVIRONMENT\n"
                          ".TP\n.B NO_COLOR\nIf set and not empty, a terminal gets no colour.\n"
                          ".TP\n.B TMPDIR\nWhere a workbook is put together.\n");
    return rc_call_print(call, &page);
}

const rc_command rc_command_manual = {.name = "manual", .operands = "", .run = run};
