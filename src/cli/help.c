/* The help texts, made from the commands' descriptors. */
#include "cli/help.h"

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

void rc_help_overview(rc_buffer *into)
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

void rc_help_option(rc_buffer *into, const rc_option *option)
{
    rc_buffer_puts(into, option->help);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        rc_buffer_printf(into, "%s%s%s", choice == option->choices ? " (" : "", *choice,
                         choice[1] ? ", " : ")");
}

static void put_option(rc_buffer *into, const rc_option *option)
{
    if (option->letter)
        rc_buffer_printf(into, "  -%c, --%s", option->letter, option->name);
    else
        rc_buffer_printf(into, "      --%s", option->name);
    if (option->value)
        rc_buffer_printf(into, " %s", option->value);
    rc_buffer help = {0};
    rc_help_option(&help, option);
    put_wrapped(into, OPTION_COLUMN, rc_buffer_text(&help));
    rc_buffer_free(&help);
}

void rc_help_command(rc_buffer *into, const rc_command *command)
{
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
    for (size_t i = 0; (option = rc_option_at(command, i)); i++)
        put_option(into, option);
}
