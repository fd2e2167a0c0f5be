/* rowcast dump: a table's records, in any format. */
#include "cli/command.h"
#include "cli/convert.h"
#include "cli/dump_save.h"
#include "cli/system.h"
#include "read/read.h"
#include "write/json.h"

static const char *const format_names[] = {"json", "tsv", "csv", "xml", "xlsx", NULL};
static const rowcast_format formats[] = {ROWCAST_FORMAT_JSON, ROWCAST_FORMAT_TSV,
                                         ROWCAST_FORMAT_CSV, ROWCAST_FORMAT_XML,
                                         ROWCAST_FORMAT_XLSX};

static rc_exit choose_format(const rc_call *call, rowcast_format *format)
{
    const char *named = rc_call_option(call, "as");
    const char *file = rc_call_option(call, "output");
    rc_text name = named ? rc_text_of(named) : rc_path_extension(rc_text_of(file ? file : ""));
    for (size_t i = 0; i < RC_COUNT(formats); i++) {
        *format = formats[i];
        if (rc_text_is_caseless(name, format_names[i]))
            return RC_EXIT_OK;
    }
    /* JSON under a name such as items.db would be read as something that it is not. */
    if (file && rc_format_of(file, format) && *format != ROWCAST_FORMAT_AUTO)
        return rc_call_wrong(call, "dump does not write .%.*s files; choose a format with --as",
                             RC_TEXT_ARGS(name));
    *format = ROWCAST_FORMAT_JSON;
    return RC_EXIT_OK;
}

/** JSON holds every value, so it can stream. */
static rc_exit stream_json(rc_call *call, const rowcast_table *rows)
{
    rc_result result;
    rc_exit outcome = rc_result_open(call, rc_call_option(call, "output"), &result);
    if (outcome)
        return outcome;
    rc_output output = {.stream = result.stream};
    rc_write_json_table(&output, call->request.only, rows, call->request.options.threads);
    if (!rc_output_finish(&output))
        outcome = rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    return rc_result_close(call, &result, outcome);
}

/** Nothing is written until the last value is known to fit. */
static rc_exit convert(rc_call *call, const rowcast_table *rows, rowcast_format format)
{
    rc_buffer bytes = {0};
    bool fits = rc_convert(call->schema, call->request.only, rows, format,
                           call->request.options.threads, &bytes, &call->faults);
    return rc_call_deliver(call, rc_call_option(call, "output"), fits ? RC_EXIT_OK : RC_EXIT_FAULT,
                           &bytes);
}

static rc_exit dump_save(rc_call *call, const rowcast_type *save, rowcast_format format)
{
    const char *file = rc_call_option(call, "from");
    if (!file)
        return rc_call_wrong(call, "%s is a save: name its file with --from", save->name);
    if (format != ROWCAST_FORMAT_JSON)
        return rc_call_wrong(call, "%s is a save, which dump writes only as JSON", save->name);
    rc_buffer text = {0};
    return rc_call_deliver(call, rc_call_option(call, "output"),
                           rc_dump_save(call, save, file, &text), &text);
}

static rc_exit run(rc_call *call)
{
    rowcast_format format;
    rc_exit outcome = choose_format(call, &format);
    if (outcome)
        return outcome;
    if (format == ROWCAST_FORMAT_XLSX && !rc_call_option(call, "output") &&
        rc_system_is_terminal(stdout))
        return rc_call_wrong(call, "a workbook is not for a terminal: add -o FILE");
    outcome = rc_call_load_schema(call);
    if (outcome)
        return outcome;
    const rowcast_type *save = rc_call_save(call, call->operands[1]);
    if (save)
        return dump_save(call, save, format);
    call->request.from = rc_call_option(call, "from");
    outcome = rc_call_table(call, call->operands[1], &call->request.only);
    if (!outcome)
        outcome = rc_call_open(call);
    if (outcome)
        return outcome;
    const rowcast_table *rows = rc_call_rows(call, call->db, call->request.only);
    return format == ROWCAST_FORMAT_JSON ? stream_json(call, rows) : convert(call, rows, format);
}

static const rc_option options[] = {
    {.name = "from",
     .value = "FILE",
     .help = "read this file in place of the table's own, with its first source's options"},
    {.name = "as",
     .value = "FORMAT",
     .choices = format_names,
     .help = "what to write; by default the extension of -o, or else JSON"},
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "write to this file, which appears whole or not at all"},
    {0},
};

const rc_command rc_command_dump = {
    .name = "dump",
    .summary = "print a table's records, or convert them to another format",
    .operands = "SCHEMA TABLE",
    .details = "Only TABLE and the tables that it refers to are loaded. TSV, CSV, XML and xlsx are "
               "laid out as the table's first source asks, and read back as the same records. A "
               "value that the format cannot hold is an error, and then nothing is written.\n"
               "TABLE may also name a save, whose file is given by --from. It is printed as JSON, "
               "and the file does not change.",
    .options = options,
    .loads = true,
    .run = run,
};
