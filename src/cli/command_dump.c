/* rowcast dump: a table's records, in any format. */
#include "base/path.h"
#include "cli/command.h"
#include "cli/convert.h"
#include "cli/dump_save.h"
#include "cli/system.h"
#include "read/read.h"
#include "schema/formats.h"

/** The formats that can be written. */
static const char *const choices[] = {"json", "tsv", "csv", "xml", "xlsx", NULL};

static rc_exit choose_format(const rc_call *call, rowcast_format *format)
{
    const char *named = rc_call_option(call, "as");
    const char *file = rc_call_option(call, "output");
    rc_text name = named ? rc_text_of(named) : rc_path_extension(rc_text_of(file ? file : ""));
    for (*format = ROWCAST_FORMAT_JSON; *format <= ROWCAST_FORMAT_XLSX; ++*format)
        if (*format != ROWCAST_FORMAT_JSONL && rc_text_is_caseless(name, rc_format_names[*format]))
            return RC_EXIT_OK;
    /* JSON under a name such as items.db would be read as something that it is not. */
    if (file && rc_format_of(file, format) && *format != ROWCAST_FORMAT_AUTO)
        return rc_call_wrong(call, "dump does not write .%.*s files; choose a format with --as",
                             RC_TEXT_ARGS(name));
    *format = ROWCAST_FORMAT_JSON;
    return RC_EXIT_OK;
}

static rc_exit stream(rc_call *call, rc_writer *writer)
{
    rc_result result;
    rc_exit outcome = rc_result_open(call, rc_call_option(call, "output"), &result);
    if (outcome)
        return outcome;
    writer->stream = result.stream;
    rc_write_table(writer, &result.text);
    return rc_result_close(call, &result, call->faults.status ? RC_EXIT_FAULT : RC_EXIT_OK);
}

/** Nothing is written until the last value is known to fit. */
static rc_exit dump_table(rc_call *call, rowcast_format format)
{
    const rowcast_table_info *table = call->request.only;
    const char *file = rc_call_option(call, "output");
    bool is_json = format == ROWCAST_FORMAT_JSON;
    rowcast_source source =
        table->source_count && !is_json ? table->sources[0] : (rowcast_source){0};
    source.format = format;
    source.patch = false;
    rc_writer writer = {.table = table,
                        .rows = rc_call_rows(call, call->db, table),
                        .format = format,
                        .source = &source,
                        .arena = &call->arena,
                        .report = &call->faults,
                        .threads = call->request.options.threads};
    /* JSON that is printed shows the records, as `get` does, so it has nothing to prove. */
    bool is_shown = is_json && (!file || strcmp(file, "-") == 0);
    /* --from will decode the file as the source says, and JSON may have no byte-order mark. */
    writer.is_ascii = !is_shown && table->source_count && table->sources[0].encoding;
    if (is_shown || rc_can_stream(call->schema, writer))
        return stream(call, &writer);
    rc_buffer bytes = {0};
    bool fits = rc_write_proved(call->schema, writer, &bytes);
    return rc_call_deliver(call, file, fits ? RC_EXIT_OK : RC_EXIT_FAULT, &bytes);
}

static rc_exit dump_save(rc_call *call, const rowcast_type *save, rowcast_format format)
{
    const char *file = rc_call_option(call, "from");
    if (!file)
        return rc_call_wrong(call, "%s is a save: name its file with --from", save->name);
    if (format != ROWCAST_FORMAT_JSON)
        return rc_call_wrong(call, "%s is a save, which dump writes only as JSON", save->name);
    rc_buffer text = {0};
    rc_exit outcome = rc_call_spare_inputs(call);
    if (!outcome)
        outcome = rc_dump_save(call, save, file, &text);
    return rc_call_deliver(call, rc_call_option(call, "output"), outcome, &text);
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
        outcome = rc_call_spare_inputs(call);
    if (!outcome)
        outcome = rc_call_open(call);
    return outcome ? outcome : dump_table(call, format);
}

static const rc_option options[] = {
    {.name = "from",
     .value = "FILE",
     .help = "read this file in place of the table's own, with its first source's options"},
    {.name = "as",
     .value = "FORMAT",
     .choices = choices,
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
               "laid out as the table's first source asks. They, and JSON with -o, read back as "
               "the same records. A "
               "value that the format cannot hold is an error, and then nothing is written.\n"
               "TABLE may also name a save, whose file is given by --from. It is printed as JSON, "
               "and the file does not change.",
    .options = options,
    .loads = true,
    .run = run,
};
