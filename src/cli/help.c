/* The help texts, made from the commands' descriptors. */
#include "cli/command.h"

enum { PAGE_WIDTH = 80, COMMAND_COLUMN = 14, OPTION_COLUMN = 24 };

static size_t current_column(const rc_buffer *into)
{
    size_t start = into->size;
    while (start && into->data[start - 1] != '\n')
        start--;
    return into->size - start;
}

/** Appends `text` from the column `indent` on, broken into lines. */
static void put_wrapped(rc_buffer *into, size_t indent, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, " \n");
        size_t column = current_column(into);
        if (column > indent && column + 1 + length > PAGE_WIDTH) {
            rc_buffer_puts(into, "\n");
            column = 0;
        }
        int gap = column < indent ? (int)(indent - column) : column > 0;
        rc_buffer_printf(into, "%*s%.*s", gap, "", (int)length, text);
        text += length;
        if (*text && *text++ == '\n')
            rc_buffer_puts(into, "\n\n");
    }
    rc_buffer_puts(into, "\n");
}

static void put_overview(rc_buffer *into)
{
    rc_buffer_puts(into, "rowcast: " RC_HELP_PURPOSE "\n\n"
                         "Usage: rowcast COMMAND [ARGUMENT...]\n"
                         "       rowcast COMMAND --help\n"
                         "       rowcast --version\n\n"
                         "Commands:\n");
    for (const rc_command *const *command = rc_commands; *command; command++) {
        if (!(*command)->summary)
            continue;
        rc_buffer_printf(into, "  %s", (*command)->name);
        put_wrapped(into, COMMAND_COLUMN, (*command)->summary);
    }
    rc_buffer_puts(into, "\n");
    put_wrapped(into, 0, RC_HELP_SCHEMA "\n" RC_HELP_STATUS);
}

const char *rc_call_choices(rc_call *call, const rc_option *option, const char *last)
{
    const char *all = option->choices[0];
    for (const char *const *choice = option->choices + 1; *choice; choice++)
        all = rc_call_format(call, "%s%s%s", all, choice[1] ? ", " : last, *choice);
    return all;
}

const char *rc_call_describe(rc_call *call, const rc_option *option)
{
    return option->choices
               ? rc_call_format(call, "%s (%s)", option->help, rc_call_choices(call, option, ", "))
               : option->help;
}

void rc_call_help(rc_call *call)
{
    const rc_command *command = call->command;
    rc_buffer *into = &call->text;
    if (!command) {
        put_overview(into);
        return;
    }
    if (command->summary)
        rc_buffer_printf(into, "rowcast %s: %s\n\n", command->name, command->summary);
    rc_buffer_printf(into, "Usage: rowcast %s %s%s[OPTION...]\n\n", command->name,
                     command->operands, *command->operands ? " " : "");
    if (command->details) {
        put_wrapped(into, 0, command->details);
        rc_buffer_puts(into, "\n");
    }
    rc_buffer_puts(into, "Options:\n");
    const rc_option *option;
    for (size_t i = 0; (option = rc_option_at(command, i)); i++) {
        const char *letter = option->letter ? rc_call_format(call, "-%c,", option->letter) : "";
        rc_buffer_printf(into, "%5s --%s", letter, option->name);
        if (option->value)
            rc_buffer_printf(into, " %s", option->value);
        put_wrapped(into, OPTION_COLUMN, rc_call_describe(call, option));
    }
}
