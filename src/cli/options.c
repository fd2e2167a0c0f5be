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
    const char *mark = strstr(argument, "://")          ? "://"
                       : rc_may_hold_password(argument) ? ":"
                                                        : NULL;
    rc_phrase shown = {""};
    if (mark)
        (void)snprintf(shown.text, sizeof shown.text, "%.*s%s...", (int)strcspn(argument, ":"),
                       argument, mark);
    return rc_quote(rc_text_of(mark ? shown.text : argument));
}

const rc_command *rc_command_named(const char *name)
{
    const rc_command *const *command = rc_commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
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
    const char *value = NULL;
    for (const rc_given *given = call->given; given->option; given++)
        if (strcmp(given->option->name, name) == 0)
            value = given->value;
    return value;
}

bool rc_is_option(const char *argument)
{
    return argument[0] == '-' && argument[1] && !rc_is_digit(argument[1]);
}

rc_given rc_option_in(const rc_command *command, const char *argument)
{
    rc_text name = {argument + 2, strcspn(argument + 2, "=")};
    const char *rest = argument[1] == '-' ? name.data + name.length : name.data;
    const rc_option *option;
    for (size_t i = 0; (option = rc_option_at(command, i)); i++) {
        /* "-data" is a long option short of a dash, and not -d with a value. */
        bool is_short = option->letter == argument[1] && strcmp(option->name, argument + 1) != 0 &&
                        (option->value || !*rest);
        if (is_short || (argument[1] == '-' && rc_text_is(name, option->name)))
            break;
    }
    return (rc_given){option, *rest ? rest + (*rest == '=') : NULL};
}

rc_text rc_operand_at(const rc_command *command, size_t index)
{
    rc_text rest = rc_text_of(command->operands);
    rc_text name = rc_text_take_until(&rest, ' ');
    for (; index && !memchr(name.data, '.', name.length); index--)
        name = rc_text_take_until(&rest, ' ');
    return name;
}

static bool refuse_option(rc_call *call, const char *argument)
{
    rc_text spelled = {argument, strcspn(argument, "=")};
    rc_suggestion suggestion = {.wrong = spelled};
    const rc_option *option;
    for (size_t i = 0; (option = rc_option_at(call->command, i)); i++) {
        const char *name = rc_call_format(call, "--%s", option->name);
        if (spelled.length > 3 && strncmp(name, spelled.data, spelled.length) == 0)
            suggestion = (rc_suggestion){.wrong = spelled, .best = name};
        else
            rc_suggestion_offer(&suggestion, name);
    }
    bool has_address = strstr(argument, "://") || memchr(spelled.data, ':', spelled.length);
    return rc_call_wrong(call, "%s has no option %s%s", call->command->name,
                         (has_address ? rc_quote_argument(argument) : rc_quote(spelled)).text,
                         rc_suggestion_phrase(&suggestion).text);
}

/** Elsewhere than for data, a message about a missing file would show an address's password. */
static bool refuse_address(rc_call *call, const char *address)
{
    return rc_call_wrong(call, "the address %s must follow --data",
                         rc_quote_argument(address).text);
}

static bool is_mistyped_address(const char *path)
{
    char real[RC_OS_PATH_SIZE];
    return !rc_is_address(path) && rc_may_hold_password(path) && !rc_os_real_path(path, real);
}

static bool check_choice(rc_call *call, rc_given given)
{
    rc_suggestion suggestion = {.wrong = rc_text_of(given.value)};
    for (const char *const *choice = given.option->choices; *choice; choice++) {
        if (strcmp(*choice, given.value) == 0)
            return true;
        rc_suggestion_offer(&suggestion, *choice);
    }
    return rc_call_wrong(call, "--%s takes %s, not %s%s", given.option->name,
                         rc_call_choices(call, given.option, " or "),
                         rc_quote_argument(given.value).text,
                         rc_suggestion_phrase(&suggestion).text);
}

/** Takes the option at `*at`, and steps over its value if that stands apart. */
static bool take_option(rc_call *call, int count, char **arguments, int *at)
{
    rc_given given = rc_option_in(call->command, arguments[*at]);
    const rc_option *option = given.option;
    if (!option)
        return refuse_option(call, arguments[*at]);
    if (!option->value) {
        call->given[call->given_count++] = (rc_given){option, ""};
        return !given.value || rc_call_wrong(call, "--%s takes no value", option->name);
    }
    if (!given.value && *at + 1 < count && !rc_is_option(arguments[*at + 1]))
        given.value = arguments[++*at];
    if (!given.value || !*given.value)
        return rc_call_wrong(call, "--%s needs a value: %s", option->name, option->value);
    if (!option->repeats && rc_call_option(call, option->name))
        return rc_call_wrong(call, "--%s is given twice", option->name);
    bool is_input = strcmp(option->name, "from") == 0 || strcmp(option->name, "package") == 0;
    if ((strcmp(option->name, "data") != 0 && rc_is_address(given.value)) ||
        (is_input && is_mistyped_address(given.value)))
        return refuse_address(call, given.value);
    call->given[call->given_count++] = given;
    return !option->choices || check_choice(call, given);
}

static bool check_operands(rc_call *call)
{
    const rc_command *command = call->command;
    rc_text name = {0};
    for (size_t i = 0; i < call->operand_count; i++) {
        const char *operand = call->operands[i];
        name = rc_operand_at(command, i);
        if (!name.length)
            return rc_call_wrong(call, "%s is one argument too many: rowcast %s %s",
                                 rc_quote_argument(operand).text, command->name, command->operands);
        /* A key may be any address that has no password. */
        if (rc_is_address(operand) && strchr(operand, '@') &&
            !rc_text_find(rc_text_of("OLD NEW FILE... [WORD...]"), name))
            return refuse_address(call, operand);
        if (rc_text_find(rc_text_of("SCHEMA TABLE FILE..."), name) && is_mistyped_address(operand))
            return refuse_address(call, operand);
    }
    rc_text next = rc_operand_at(command, call->operand_count);
    return !next.length || *next.data == '[' || next.data == name.data ||
           rc_call_wrong(call, "%.*s is missing: rowcast %s %s", (int)strcspn(next.data, " ."),
                         next.data, command->name, command->operands);
}

static bool read_threads(rc_call *call, const char *text)
{
    const char *end = text + strlen(text);
    int64_t value = 0;
    if (rc_scan_integer(text, end, &value) != end || value < 0 || value > UINT_MAX)
        return rc_call_wrong(call, "--threads takes a whole number from 0, not %s",
                             rc_quote_argument(text).text);
    call->request.options.threads = (unsigned)value;
    return true;
}

static bool read_variable(rc_call *call, const char *text, rowcast_variable *variable)
{
    int length = (int)strcspn(text, "=");
    if (!length || !text[length])
        return rc_call_wrong(call, "--variable takes NAME=VALUE, not %s",
                             rc_quote_argument(text).text);
    *variable = (rowcast_variable){rc_call_format(call, "%.*s", length, text), text + length + 1};
    return true;
}

static bool fill_request(rc_call *call)
{
    rowcast_options *options = &call->request.options;
    const char **packages = RC_NEW(&call->arena, const char *, call->given_count + 1);
    rowcast_variable *variables = RC_NEW(&call->arena, rowcast_variable, call->given_count + 1);
    if (!packages || !variables)
        return rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    bool is_sound = true;
    for (const rc_given *given = call->given; is_sound && given->option; given++) {
        rc_text name = rc_text_of(given->option->name);
        if (rc_text_is(name, "package"))
            packages[options->package_count++] = given->value;
        else if (rc_text_is(name, "variable"))
            is_sound = read_variable(call, given->value, &variables[options->variable_count++]);
        else if (rc_text_is(name, "threads"))
            is_sound = read_threads(call, given->value);
        else if (rc_text_is(name, "output") && strcmp(given->value, "-") != 0)
            call->output = given->value;
    }
    options->packages = packages;
    options->variables = variables;
    options->strict = rc_call_option(call, "strict") != NULL;
    options->variant = rc_call_option(call, "variant");
    options->cache_dir = rc_call_option(call, "cache");
    call->request.path = rc_call_option(call, "data");
    call->request.files = call->files;
    return is_sound;
}

bool rc_call_parse(rc_call *call, int count, char **arguments)
{
    call->operands = RC_NEW(&call->arena, const char *, (size_t)count + 1);
    call->given = RC_NEW(&call->arena, rc_given, (size_t)count + 1);
    if (!call->operands || !call->given)
        return rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    bool only_operands = false;
    for (int at = 0; at < count; at++) {
        if (only_operands || !rc_is_option(arguments[at]))
            call->operands[call->operand_count++] = arguments[at];
        else if (strcmp(arguments[at], "--") == 0)
            only_operands = true;
        else if (!take_option(call, count, arguments, &at))
            return false;
        else if (rc_call_option(call, "help"))
            return true;
    }
    return check_operands(call) && fill_request(call);
}
