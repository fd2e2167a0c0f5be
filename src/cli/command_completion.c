/* rowcast completion: scripts for bash and zsh, from the commands' descriptors. */
#include "cli/command.h"

/* Lists the tables that the schema file "$1" declares. */
#define LIST_TABLES                                                                                \
    "_rowcast_tables() {\n"                                                                        \
    "    sed -nE 's/^[[:space:]]*(table|singleton)[[:space:]]+([[:alnum:]_]+).*/\\2/p' \\\n"       \
    "        2>/dev/null <\"$1\"\n"                                                                \
    "}\n\n"

typedef enum completion { NOTHING, FILES, FOLDERS, TABLES, SHELLS } completion;

/** What completes a placeholder such as FILE or `[KEY...]`. */
static completion completion_of(const char *placeholder)
{
    static const struct {
        const char *name;
        completion kind;
    } known[] = {{"SCHEMA", FILES}, {"FILE", FILES},  {"PATH", FILES},   {"OLD", FILES},
                 {"NEW", FILES},    {"DIR", FOLDERS}, {"TABLE", TABLES}, {"SHELL", SHELLS}};
    placeholder += *placeholder == '[';
    rc_text name = {placeholder, strcspn(placeholder, " .]")};
    for (size_t i = 0; i < RC_COUNT(known); i++)
        if (rc_text_is(name, known[i].name))
            return known[i].kind;
    return NOTHING;
}

static const char *next_operand(const char *operand)
{
    operand += strcspn(operand, " ");
    return operand + (*operand == ' ');
}

static bool operand_repeats(const char *operand)
{
    return operand[strcspn(operand, " .")] == '.';
}

static void put_choices(rc_buffer *into, const char *const *choices)
{
    for (; *choices; choices++)
        rc_buffer_printf(into, "%s%s", *choices, choices[1] ? " " : "");
}

/* bash ------------------------------------------------------------------------------------- */

static const char *const bash_kinds[] = {
    [NOTHING] = "", [FILES] = "-f", [FOLDERS] = "-d", [TABLES] = "-t", [SHELLS] = "bash zsh"};

static const char bash_ending[] =
    "    *) return ;;\n"
    "    esac\n"
    "    local word schema option='' position=0\n"
    "    for word in \"${COMP_WORDS[@]:2:COMP_CWORD-2}\"; do\n"
    "        if [[ $word == = ]]; then continue\n"
    "        elif [[ $option ]]; then option=''\n"
    "        elif [[ $word == -[^0-9]* ]]; then [[ ${takes[$word]+set} ]] && option=$word\n"
    "        else ((position++)) || schema=${word/#\\~/$HOME}\n"
    "        fi\n"
    "    done\n"
    "    [[ $current == = ]] && current=''\n"
    "    if [[ $option ]]; then _rowcast_offer \"${takes[$option]}\"\n"
    "    elif [[ $current == -* ]]; then _rowcast_offer \" $options\"\n"
    "    else _rowcast_offer \"${operands[position]-$rest}\"\n"
    "    fi\n"
    "}\n\n"
    "complete -F _rowcast rowcast\n";

static const char bash_beginning[] =
    "# Completion for rowcast in bash.\n\n" LIST_TABLES "_rowcast_offer() {\n"
    "    local how=(-W \"$1\")\n"
    "    case $1 in\n"
    "    -f | -d) how=(\"$1\") && compopt -o filenames 2>/dev/null ;;\n"
    "    -t) how=(-W \"$(_rowcast_tables \"$schema\")\") ;;\n"
    "    esac\n"
    "    mapfile -t COMPREPLY < <(compgen \"${how[@]}\" -- \"$current\")\n"
    "}\n\n"
    "_rowcast() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} options operands rest=''\n"
    "    local -A takes\n"
    "    if ((COMP_CWORD == 1)); then\n"
    "        _rowcast_offer '";

static void put_bash_value(rc_buffer *into, const char *spelling, const rc_option *option)
{
    rc_buffer_printf(into, " [%s%s]='", spelling[1] ? "--" : "-", spelling);
    if (option->choices)
        put_choices(into, option->choices);
    else
        rc_buffer_puts(into, bash_kinds[completion_of(option->value)]);
    rc_buffer_puts(into, "'");
}

static void put_bash_command(rc_buffer *into, const rc_command *command)
{
    const rc_option *option;
    rc_buffer_printf(into, "    %s)\n        options='", command->name);
    for (size_t i = 0; (option = rc_option_at(command, i)); i++)
        rc_buffer_printf(into, "%s--%s", i ? " " : "", option->name);
    rc_buffer_puts(into, "'\n        takes=(");
    for (size_t i = 0; (option = rc_option_at(command, i)); i++) {
        if (option->value)
            put_bash_value(into, option->name, option);
        if (option->value && option->letter)
            put_bash_value(into, (const char[]){option->letter, '\0'}, option);
    }
    rc_buffer_puts(into, " )\n        operands=(");
    const char *rest = "";
    for (const char *operand = command->operands; *operand; operand = next_operand(operand)) {
        const char *kind = bash_kinds[completion_of(operand)];
        rc_buffer_printf(into, " '%s'", kind);
        rest = operand_repeats(operand) ? kind : "";
    }
    rc_buffer_printf(into, " ) rest='%s' ;;\n", rest);
}

static void put_bash(rc_buffer *into)
{
    rc_buffer_puts(into, bash_beginning);
    for (const rc_command *const *command = rc_commands; *command; command++)
        if ((*command)->summary)
            rc_buffer_printf(into, "%s ", (*command)->name);
    rc_buffer_puts(into, "--help --version'\n"
                         "        return\n"
                         "    fi\n"
                         "    case ${COMP_WORDS[1]} in\n");
    for (const rc_command *const *command = rc_commands; *command; command++)
        put_bash_command(into, *command);
    rc_buffer_puts(into, bash_ending);
}

/* zsh -------------------------------------------------------------------------------------- */

static const char *const zsh_actions[] = {
    [NOTHING] = " ",
    [FILES] = "_files",
    [FOLDERS] = "_files -/",
    [TABLES] = "{compadd -- $(_rowcast_tables ${(Q)line[1]/#\\~/$HOME})}",
    [SHELLS] = "(bash zsh)"};

/** Appends a description, inside single quotes and the brackets of an option. */
static void put_zsh_text(rc_buffer *into, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            rc_buffer_puts(into, "'\\''");
        else
            rc_buffer_printf(into, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

static void put_zsh_option(rc_buffer *into, const char *spelling, const rc_option *option)
{
    bool is_long = spelling[1] != '\0';
    const char *joint = is_long ? "=" : "+";
    rc_buffer_printf(into, " \\\n        '%s%s%s%s[", option->repeats ? "*" : "",
                     is_long ? "--" : "-", spelling, option->value ? joint : "");
    put_zsh_text(into, option->help);
    rc_buffer_puts(into, "]");
    if (option->choices) {
        rc_buffer_printf(into, ":%s:(", option->value);
        put_choices(into, option->choices);
        rc_buffer_puts(into, ")");
    } else if (option->value) {
        rc_buffer_printf(into, ":%s:%s", option->value, zsh_actions[completion_of(option->value)]);
    }
    rc_buffer_puts(into, "'");
}

static void put_zsh_command(rc_buffer *into, const rc_command *command)
{
    rc_buffer_printf(into, "    %s) _arguments -S", command->name);
    const rc_option *option;
    for (size_t i = 0; (option = rc_option_at(command, i)); i++) {
        put_zsh_option(into, option->name, option);
        if (option->letter)
            put_zsh_option(into, (const char[]){option->letter, '\0'}, option);
    }
    for (const char *operand = command->operands; *operand; operand = next_operand(operand)) {
        const char *name = operand + (*operand == '[');
        rc_buffer_printf(into, " \\\n        '%s:%.*s:%s'", operand_repeats(operand) ? "*" : "",
                         (int)strcspn(name, " .]"), name, zsh_actions[completion_of(operand)]);
    }
    rc_buffer_puts(into, " ;;\n");
}

static void put_zsh(rc_buffer *into)
{
    rc_buffer_puts(into, "#compdef rowcast\n\n" LIST_TABLES "_rowcast() {\n"
                         "    local -a commands=(\n");
    for (const rc_command *const *command = rc_commands; *command; command++) {
        if (!(*command)->summary)
            continue;
        rc_buffer_printf(into, "        '%s:", (*command)->name);
        put_zsh_text(into, (*command)->summary);
        rc_buffer_puts(into, "'\n");
    }
    rc_buffer_puts(into, "    )\n"
                         "    if ((CURRENT == 2)); then\n"
                         "        _describe command commands\n"
                         "        return\n"
                         "    fi\n"
                         "    shift words\n"
                         "    ((CURRENT--))\n"
                         "    case $words[1] in\n");
    for (const rc_command *const *command = rc_commands; *command; command++)
        put_zsh_command(into, *command);
    rc_buffer_puts(into, "    esac\n"
                         "}\n\n"
                         "# This file is either loaded from fpath as the function, or sourced.\n"
                         "if [[ $funcstack[1] == _rowcast ]]; then _rowcast \"$@\"\n"
                         "else compdef _rowcast rowcast\n"
                         "fi\n");
}

static rc_exit run(rc_call *call)
{
    rc_text shell = rc_text_of(call->operands[0]);
    if (!rc_text_is(shell, "bash") && !rc_text_is(shell, "zsh"))
        return rc_call_wrong(call, "SHELL is bash or zsh, not %s", rc_quote(shell).text);
    rc_buffer script = {0};
    (rc_text_is(shell, "bash") ? put_bash : put_zsh)(&script);
    return rc_call_print(call, &script);
}

const rc_command rc_command_completion = {
    .name = "completion",
    .summary = "print a completion script for bash or zsh",
    .operands = "SHELL",
    .details = "Installing rowcast puts both scripts where the shells look for them. Elsewhere, "
               "run: source <(rowcast completion bash)",
    .run = run,
};
