/* Parsing a command line by its command's descriptor. */
#include <limits.h>

#include "base/loose.h"
#include "base/number.h"
#include "cli/command.h"
#include "read/server.h"

const rc_option rc_shared_options[] = {
    {.name = "data",
     .value = "PATH",
     .help = "where the data is; by default, in the schema's folder"},
    {.name = "package",
     .value = "DIR",
     .repeats = true,
     .help = "lay this folder over the data; may repeat, and a later one wins"},
    {.name = "group",
     .value = "NAME",
     .repeats = true,
     .help = "keep only what @only gives to this group; may repeat"},
    {.name = "variant", .value = "NAME", .help = "let name@NAME in the data replace name"},
    {.name = "variable",
     .value = "NAME=VALUE",
     .repeats = true,
     .help = "let $(NAME) stand for VALUE in the index tree; may repeat"},
    {.name = "threads",
     .value = "N",
     .repeats = true,
     .help = "use at most this many threads; 0, the default, is one for each core"},
    {.name = "cache",
     .value = "DIR",
     .help = "keep a snapshot here, and use it while nothing changes"},
    {0},
};

static const rc_option help_options[] = {
    {.name = "help", .letter = 'h', .help = "show this help"},
    {0},
};

rc_phrase rc_quote_argument(const char *argument)
{
    const char *rest = strstr(argument, "://");
    rc_phrase shown = {""};
    if (rest)
        (void)snprintf(shown.text, sizeof shown.text, "%.*s://...", (int)(rest - argument),
                       argument);
    return rc_quote(rc_text_of(rest ? shown.text : argument));
}

const rc_option *rc_option_at(const rc_command *command, size_t index)
{
    const rc_option *lists[] = {command->options, command->loads ? rc_shared_options : NULL,
                                help_options};
    for (size_t i = 0; i < RC_COUNT(lists); i++)
        for (const rc_option *option = lists[i]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

const char *rc_call_option(const rc_call *call, const char *name)
{
    for (size_t i = call->given_count; i-- > 0;)
        if (strcmp(call->given[i].option->name, name) == 0)
            return call->given[i].value;
    return NULL;
}

/** A negative number is an operand, so that it can be a key. */
static bool is_option(const char *argument)
{
    return argument[0] == '-' && argument[1] && !rc_is_digit(argument[1]);
}

static rc_exit unknown_option(rc_call *call, const char *argument)
{
    rc_text spelled = {argument, strcspn(argument, "=")};
    rc_suggestion suggestion = {.wrong = spelled};
    const rc_option *option;
    for (size_t i = 0; (option = rc_option_at(call->command, i)); i++) {
        const char *name = rc_arena_printf(&call->arena, "--%s", option->name);
        if (!name)
            break;
        if (spelled.length > 3 && strncmp(name, spelled.data, spelled.length) == 0)
            suggestion = (rc_suggestion){.wrong = spelled, .best = name};
        else
            rc_suggestion_offer(&suggestion, name);
    }
    return rc_call_wrong(
        call, "%s has no option %s%s", call->command->name,
        (strstr(argument, "://") ? rc_quote_argument(argument) : rc_quote(spelled)).text,
        rc_suggestion_phrase(&suggestion).text);
}

/** The option that `argument` names, with the value that is joined to it, if any. */
static rc_given find_option(const rc_command *command, const char *argument)
{
    const rc_option *option;
    if (argument[1] == '-') {
        rc_text name = {argument + 2, strcspn(argument + 2, "=")};
        const char *end = name.data + name.length;
        for (size_t i = 0; (option = rc_option_at(command, i)); i++)
            if (rc_text_is(name, option->name))
                return (rc_given){option, *end ? end + 1 : NULL};
        return (rc_given){0};
    }
    /* "-data" is a long option short of a dash, and not -d with a value. */
    const char *rest = argument + 2;
    for (size_t i = 0; (option = rc_option_at(command, i)); i++)
        if (option->letter == argument[1] && strcmp(option->name, argument + 1) != 0 &&
            (option->value || !*rest))
            return (rc_given){option, *rest ? rest + (*rest == '=') : NULL};
    return (rc_given){0};
}

static rc_exit check_choice(const rc_call *call, const rc_given *given)
{
    rc_suggestion suggestion = {.wrong = rc_text_of(given->value)};
    rc_buffer all = {0};
    for (const char *const *choice = given->option->choices; *choice; choice++) {
        if (strcmp(*choice, given->value) == 0) {
            rc_buffer_free(&all);
            return RC_EXIT_OK;
        }
        rc_suggestion_offer(&suggestion, *choice);
        rc_buffer_printf(&all, "%s%s", *choice, !choice[1] ? "" : choice[2] ? ", " : " or ");
    }
    rc_call_wrong(call, "--%s takes %s, not %s%s", given->option->name, rc_buffer_text(&all),
                  rc_quote_argument(given->value).text, rc_suggestion_phrase(&suggestion).text);
    rc_buffer_free(&all);
    return RC_EXIT_WRONG_CALL;
}

/** Takes the option at `*at`, and steps over its value if that stands apart. */
static rc_exit take_option(rc_call *call, int count, char **arguments, int *at)
{
    rc_given given = find_option(call->command, arguments[*at]);
    const rc_option *option = given.option;
    if (!option)
        return unknown_option(call, arguments[*at]);
    if (!option->value) {
        if (given.value)
            return rc_call_wrong(call, "--%s takes no value", option->name);
        call->given[call->given_count++] = (rc_given){option, ""};
        return RC_EXIT_OK;
    }
    if (!given.value && *at + 1 < count && !is_option(arguments[*at + 1]))
        given.value = arguments[++*at];
    if (!given.value || !*given.value)
        return rc_call_wrong(call, "--%s needs a value: %s", option->name, option->value);
    if (!option->repeats && rc_call_option(call, option->name))
        return rc_call_wrong(call, "--%s is given twice", option->name);
    call->given[call->given_count++] = given;
    return option->choices ? check_choice(call, &given) : RC_EXIT_OK;
}

static rc_exit count_operands(const rc_call *call)
{
    const rc_command *command = call->command;
    size_t taken = 0;
    for (const char *word = command->operands; *word; word += *word == ' ') {
        int length = (int)strcspn(word, " .");
        if (taken++ >= call->operand_count && *word != '[')
            return rc_call_wrong(call, "%.*s is missing: rowcast %s %s", length, word,
                                 command->name, command->operands);
        word += length;
        if (*word == '.')
            return RC_EXIT_OK;
    }
    if (taken >= call->operand_count)
        return RC_EXIT_OK;
    return rc_call_wrong(call, "%s is one argument too many: rowcast %s %s",
                         rc_quote_argument(call->operands[taken]).text, command->name,
                         command->operands);
}

/** Elsewhere than for data, a message about a missing file would show an address's password. */
static rc_exit refuse_stray_address(const rc_call *call)
{
    const char *stray = NULL;
    rc_text names = rc_text_of(call->command->operands);
    rc_text name = names;
    for (size_t i = 0; i < call->operand_count; i++) {
        name = names.length ? rc_text_take_until(&names, ' ') : name;
        const char *operand = call->operands[i];
        bool is_data = rc_text_is(name, "OLD") || rc_text_is(name, "NEW") ||
                       rc_text_find(name, rc_text_of("FILE"));
        /* A key may be any address that has no password. */
        if (!is_data && rc_is_address(operand) && strchr(operand, '@'))
            stray = operand;
    }
    for (const rc_given *given = call->given; given < call->given + call->given_count; given++)
        if (strcmp(given->option->name, "data") != 0 && rc_is_address(given->value))
            stray = given->value;
    return stray ? rc_call_wrong(call, "the address %s must follow --data",
                                 rc_quote_argument(stray).text)
                 : RC_EXIT_OK;
}

static bool read_count(const char *text, unsigned *count)
{
    const char *end = text + strlen(text);
    int64_t value = 0;
    if (rc_scan_integer(text, end, &value) != end || value < 0 || value > UINT_MAX)
        return false;
    *count = (unsigned)value;
    return true;
}

static rc_exit read_variable(rc_call *call, const char *text, rowcast_variable *variable)
{
    size_t length = strcspn(text, "=");
    if (!length || !text[length])
        return rc_call_wrong(call, "--variable takes NAME=VALUE, not %s",
                             rc_quote_argument(text).text);
    *variable = (rowcast_variable){rc_arena_text(&call->arena, text, length), text + length + 1};
    return variable->name ? RC_EXIT_OK : rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
}

static rc_exit fill_request(rc_call *call)
{
    rowcast_options *options = &call->request.options;
    const char **packages = RC_NEW(&call->arena, const char *, call->given_count + 1);
    rowcast_variable *variables = RC_NEW(&call->arena, rowcast_variable, call->given_count + 1);
    if (!packages || !variables)
        return rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    for (size_t i = 0; i < call->given_count; i++) {
        const rc_given *given = &call->given[i];
        if (strcmp(given->option->name, "package") == 0)
            packages[options->package_count++] = given->value;
        rc_exit outcome =
            strcmp(given->option->name, "variable") == 0
                ? read_variable(call, given->value, &variables[options->variable_count++])
                : RC_EXIT_OK;
        if (outcome)
            return outcome;
        if (strcmp(given->option->name, "threads") == 0 &&
            !read_count(given->value, &options->threads))
            return rc_call_wrong(call, "--threads takes a whole number from 0, not %s",
                                 rc_quote_argument(given->value).text);
    }
    options->packages = packages;
    options->variables = variables;
    options->strict = rc_call_option(call, "strict") != NULL;
    options->variant = rc_call_option(call, "variant");
    options->cache_dir = rc_call_option(call, "cache");
    call->request.path = rc_call_option(call, "data");
    return RC_EXIT_OK;
}

rc_exit rc_call_parse(rc_call *call, int count, char **arguments)
{
    call->operands = RC_NEW(&call->arena, const char *, (size_t)count + 1);
    call->given = RC_NEW(&call->arena, rc_given, (size_t)count + 1);
    if (!call->operands || !call->given)
        return rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    bool only_operands = false;
    for (int at = 0; at < count; at++) {
        if (only_operands || !is_option(arguments[at])) {
            call->operands[call->operand_count++] = arguments[at];
        } else if (strcmp(arguments[at], "--") == 0) {
            only_operands = true;
        } else {
            rc_exit outcome = take_option(call, count, arguments, &at);
            if (outcome || rc_call_option(call, "help"))
                return outcome;
        }
    }
    rc_exit outcome = count_operands(call);
    if (!outcome)
        outcome = refuse_stray_address(call);
    return outcome ? outcome : fill_request(call);
}
