/* rowcast cat: any source as JSON, with no schema. */
#include "base/number.h"
#include "cli/command.h"
#include "schema/names.h"
#include "untyped/print.h"
#include "untyped/read.h"

static const char *const truths[] = {"true", "false", NULL};

static const rc_option options[] = {
    {"data", .value = "PATH",
     .help = "the folder, manifest, SQLite file or server to find FILE in"},
    {"format", .value = "FORMAT", .choices = rc_format_names + ROWCAST_FORMAT_JSON,
     .help = "the format, if not the extension's"},
    {"encoding", .value = "NAME", .help = "the encoding of text, if it is not UTF-8"},
    {"sheet", .value = "NAME", .help = "one sheet of a workbook"},
    {"table", .value = "NAME", .help = "one table of a SQLite file"},
    {"root", .help = "take the root of XML as the one record"},
    {"separator", .value = "CHARACTER", .help = "what parts the cells of a row"},
    {"header", .value = "ROW", .help = "the header's row, from 1, or false for none"},
    {"skip", .value = "COUNT", .help = "how many rows to pass over below the header"},
    {"quotes", .value = "BOOL", .choices = truths, .help = "whether cells can be quoted"},
    {"comments", .value = "BOOL", .choices = truths, .help = "whether # and // start comments"},
    {"output", 'o', .value = "FILE", .help = "write to FILE, whole or not at all"},
    {0},
};

static rowcast_choice choice_of(const rc_call *call, const char *name)
{
    const char *value = rc_call_option(call, name);
    return !value ? ROWCAST_UNSET : strcmp(value, "true") == 0 ? ROWCAST_YES : ROWCAST_NO;
}

/** The count in `text`, 0 if that is NULL, or -1 if it is none. */
static int32_t count_in(const char *text)
{
    rc_integer count = {0};
    if (text && rc_read_integer(rc_text_of(text), (rc_number_style){0}, &count) != RC_NUMBER_OK)
        return -1;
    return count.negative || count.magnitude >= INT32_MAX ? -1 : (int32_t)count.magnitude;
}

static bool read_options(rc_call *call, rowcast_source *source)
{
    const char *format = rc_call_option(call, "format");
    const char *separator = rc_call_option(call, "separator");
    const char *header = rc_call_option(call, "header");
    bool is_headless = header && strcmp(header, "false") == 0;
    int32_t skip = count_in(rc_call_option(call, "skip"));
    if (separator && (strlen(separator) != 1 || *separator & 0x80 || strchr("\"\r\n", *separator)))
        return rc_call_wrong(call,
                             "a separator is one ASCII character, but no quote or line break");
    if (header && !is_headless && count_in(header) < 1)
        return rc_call_wrong(call, "--header takes a row from 1, or false");
    if (skip < 0)
        return rc_call_wrong(call, "--skip takes a count of rows");
    *source = (rowcast_source){.glob = call->operands[0],
                               .encoding = rc_call_option(call, "encoding"),
                               .path = rc_call_option(call, "root") ? "." : NULL,
                               .sheet = rc_call_option(call, "sheet"),
                               .table = rc_call_option(call, "table"),
                               .separator = (char)(separator ? *separator : '\0'),
                               .quotes = choice_of(call, "quotes"),
                               .comments = choice_of(call, "comments"),
                               .header = is_headless ? ROWCAST_NO_HEADER : count_in(header),
                               .skip = (uint32_t)skip};
    for (int i = ROWCAST_FORMAT_JSON; format && rc_format_names[i]; i++)
        if (strcmp(format, rc_format_names[i]) == 0)
            source->format = (rowcast_format)i;
    return true;
}

/*
 * An arena halves the time for a large tree. It is global because cJSON's hooks take no context.
 * While they are set, only this thread uses cJSON, and only for that tree, which nobody deletes.
 */
static rc_arena *nodes;

static void *take_node(size_t size)
{
    return rc_arena_take(nodes, size, _Alignof(cJSON));
}

static void leave_node(void *node)
{
    (void)node;
}

static bool run(rc_call *call)
{
    rowcast_source source;
    if (!read_options(call, &source))
        return false;
    nodes = &call->arena;
    cJSON_InitHooks(&(cJSON_Hooks){take_node, leave_node});
    const cJSON *tree = rc_untyped_read(call->request.path, &source, call->files, &call->faults);
    cJSON_InitHooks(NULL);
    return rc_call_outcome(call, call->faults.status, NULL) &&
           rc_untyped_print(&call->text, tree, NULL, &call->faults) && rc_call_deliver(call);
}

const rc_command rc_command_cat = {
    .name = "cat",
    .summary = "print any source as JSON, with no schema",
    .operands = "FILE",
    .details = "A grid becomes an array of objects, and XML an array of the root's children. A "
               "workbook or SQLite file with several sheets or tables becomes an object of them. "
               "With --data, FILE may also be the name of a SQL table.",
    .options = options,
    .run = run,
};
