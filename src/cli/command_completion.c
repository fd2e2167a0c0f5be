/*
 * rowcast completion: scripts for bash and zsh, and the answers that they ask this command for.
 * An answer is "-f" for files, "-d" for folders, or lines of the form "WORD" or "WORD:HELP".
 */
#include "cli/command.h"

static const char bash_script[] =
    "# Completion for rowcast in bash.\n\n"
    "_rowcast() {\n"
    "    local current=$2 line=${COMP_LINE:0:COMP_POINT} typed program offer\n"
    "    line=${line%\"$current\"}\n"
    "    # xargs takes the quotes off the words, and expands nothing.\n"
    "    mapfile -t typed < <(xargs printf '%s\\n' <<<\"${line%[\\'\\\"]}\" 2>/dev/null)\n"
    "    typed=(\"${typed[@]/#\\~/$HOME}\") COMPREPLY=()\n"
    "    program=$(type -P -- \"${typed[0]}\") || program=rowcast\n"
    "    while IFS=: read -r offer _; do\n"
    "        case $offer in\n"
    "        -f | -d)\n"
    "            compopt -o filenames 2>/dev/null\n"
    "            mapfile -t COMPREPLY < <(compgen \"$offer\" -- \"$current\") ;;\n"
    "        \"$current\"*) COMPREPLY+=(\"$offer\") ;;\n"
    "        esac\n"
    "    done < <(command \"$program\" completion bash -- \"${typed[@]:1}\" \"$current\" "
    "2>/dev/null)\n"
    "}\n\n"
    "complete -F _rowcast rowcast\n";

static const char zsh_script[] =
    "#compdef rowcast\n\n"
    "_rowcast() {\n"
    "    local -a offers typed=(\"${(@)${(@Q)words[1,CURRENT-1]}/#\\~/$HOME}\")\n"
    "    local program=\"$(whence -p -- $typed[1] || echo rowcast)\"\n"
    "    compset -P 1 '(--*=|-o)' && typed+=($IPREFIX)\n"
    "    typed+=(\"$PREFIX\")\n"
    "    offers=(${(f)\"$(command $program completion zsh -- \"${(@)typed[2,-1]}\" "
    "2>/dev/null)\"})\n"
    "    case $offers in\n"
    "    -f) _files ;;\n"
    "    -d) _files -/ ;;\n"
    "    *) _describe rowcast offers ;;\n"
    "    esac\n"
    "}\n\n"
    "# This file is either loaded from fpath as the function, or sourced.\n"
    "if [[ $funcstack[1] == _rowcast ]]; then _rowcast \"$@\"\n"
    "else compdef _rowcast rowcast\n"
    "fi\n";

/** Offers what may stand for a placeholder such as FILE or `[KEY...]`. */
static void offer_values(rc_call *call, rc_text placeholder)
{
    static const char *const answers[][2] = {{"SCHEMA", "-f"},      {"FILE", "-f"}, {"PATH", "-f"},
                                             {"OLD", "-f"},         {"NEW", "-f"},  {"DIR", "-d"},
                                             {"SHELL", "bash\nzsh"}};
    rc_text_skip(&placeholder, "[");
    for (size_t i = 0; i < RC_COUNT(answers); i++)
        if (rc_text_skip(&placeholder, answers[i][0]))
            rc_buffer_printf(&call->text, "%s\n", answers[i][1]);
    if (rc_text_is(placeholder, "TABLE") && call->operand_count && rc_call_load_schema(call))
        for (size_t i = 0; i < call->schema->table_count; i++)
            rc_buffer_printf(&call->text, "%s\n", call->schema->tables[i].type->name);
}

/** Offers what may complete the last of `words`. The operands among them become the call's own. */
static void offer_arguments(rc_call *call, const rc_command *command, const char **words)
{
    const rc_option *option = NULL; /* The one whose value comes next. */
    bool only_operands = false;
    for (call->operand_count = 0; words[1]; words++) {
        if (only_operands || !rc_is_option(*words)) {
            if (!option)
                call->operands[call->operand_count++] = *words;
            option = NULL;
            continue;
        }
        only_operands = strcmp(*words, "--") == 0;
        rc_given given = rc_option_in(command, *words);
        bool has_value = given.value && *given.value; /* The scripts part "--as=" from its value. */
        option = given.option && given.option->value && !has_value ? given.option : NULL;
    }
    if (option && option->choices)
        for (const char *const *choice = option->choices; *choice; choice++)
            rc_buffer_printf(&call->text, "%s\n", *choice);
    else if (option || only_operands || **words != '-')
        offer_values(call, option ? rc_text_of(option->value)
                                  : rc_operand_at(command, call->operand_count));
    else
        for (size_t i = 0; (option = rc_option_at(command, i)); i++)
            rc_buffer_printf(&call->text, "--%s:%s\n", option->name, option->help);
}

static bool run(rc_call *call)
{
    rc_text shell = rc_text_of(call->operands[0]);
    const char **words = call->operands + 1;
    if (!rc_text_is(shell, "bash") && !rc_text_is(shell, "zsh"))
        return rc_call_wrong(call, "SHELL is bash or zsh, not %s", rc_quote(shell).text);
    if (!words[0]) {
        rc_buffer_puts(&call->text, rc_text_is(shell, "bash") ? bash_script : zsh_script);
    } else if (!words[1]) {
        for (const rc_command *const *command = rc_commands; *command; command++)
            if ((*command)->summary)
                rc_buffer_printf(&call->text, "%s:%s\n", (*command)->name, (*command)->summary);
        rc_buffer_puts(&call->text, "--help\n--version\n");
    } else if (rc_command_named(words[0])) {
        offer_arguments(call, rc_command_named(words[0]), words + 1);
    }
    return rc_call_deliver(call);
}

const rc_command rc_command_completion = {
    .name = "completion",
    .summary = "print a completion script for bash or zsh",
    .operands = "SHELL [WORD...]",
    .details =
        "Installing rowcast puts both scripts where the shells look for them. Elsewhere, "
        "run: source <(rowcast completion bash)\n"
        "The scripts pass the WORDs that have been typed, to ask what may complete the last.",
    .run = run,
};
