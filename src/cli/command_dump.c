/* rowcast dump: a table's records in any format, or a save as JSON. */
#include <rowcast/save.h>

#include "base/dict.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/convert.h"
#include "cli/system.h"
#include "read/read.h"
#include "schema/names.h"
#include "write/json.h"

/** The formats that can be written. */
static const char *const choices[] = {"json", "tsv", "csv", "xml", "xlsx", NULL};

static bool choose_format(rc_call *call, rowcast_format *format)
{
    const char *named = rc_call_option(call, "as");
    const char *file = call->output ? call->output : "";
    rc_text name = named ? rc_text_of(named) : rc_path_extension(rc_text_of(file));
    for (*format = ROWCAST_FORMAT_JSON; *format <= ROWCAST_FORMAT_XLSX; ++*format)
        if (*format != ROWCAST_FORMAT_JSONL && rc_text_is_caseless(name, rc_format_names[*format]))
            return true;
    /* JSON under a name such as items.db would be read as something that it is not. */
    if (rc_format_of(file, format) && *format != ROWCAST_FORMAT_AUTO)
        return rc_call_wrong(call, "dump does not write .%.*s files; choose a format with --as",
                             RC_TEXT_ARGS(name));
    *format = ROWCAST_FORMAT_JSON;
    return true;
}

/** Nothing is written until the last value is known to fit. */
static bool dump_table(rc_call *call, rowcast_format format)
{
    const rowcast_table_info *table = call->request.only;
    bool is_json = format == ROWCAST_FORMAT_JSON;
    rowcast_source source =
        table->source_count && !is_json ? table->sources[0] : (rowcast_source){0};
    source.format = format;
    source.patch = false;
    rc_writer writer = {.table = table,
                        .rows = rc_call_rows(call, call->db),
                        .format = format,
                        .source = &source,
                        .arena = &call->arena,
                        .report = &call->faults,
                        .threads = call->request.options.threads};
    /* JSON that is printed shows the records, as `get` does, so it has nothing to prove. */
    bool is_shown = is_json && !call->output;
    /* --from will decode the file as the source says, and JSON may have no byte-order mark. */
    writer.is_ascii = !is_shown && table->source_count && table->sources[0].encoding;
    if (format == ROWCAST_FORMAT_XLSX)
        return rc_write_held(call->schema, writer, &call->text);
    if (!is_shown && !rc_can_stream(call->schema, writer))
        return rc_write_proved(call->schema, writer, &call->text);
    writer.is_printed = !call->output;
    writer.stream = rc_call_stream(call);
    if (writer.stream)
        rc_write_table(&writer, &call->text);
    return call->faults.status == ROWCAST_OK;
}

static bool load_table(rc_call *call, const char *name)
{
    call->request.options.lazy = true;
    if (!call->db && !rc_call_open(call))
        return false;
    rowcast_report *report = NULL;
    rowcast_status status = rowcast_load(call->db, name, &report);
    return rc_call_outcome(call, status, report);
}

/** Loads each table that a value of `type` can refer to. `seen` holds the types that are done. */
static bool load_targets(rc_call *call, const rowcast_type *type, rc_dict *seen)
{
    const rowcast_type *subject = type->kind == ROWCAST_REF ? type->element : type;
    rc_dict_entry *entry = rc_dict_put(seen, &call->arena, RC_BYTES_OF(subject));
    if (!entry || entry->value)
        return entry || rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    entry->value = seen;
    if (type->kind == ROWCAST_REF)
        return load_table(call, subject->name);
    bool is_sound = !type->element || load_targets(call, type->element, seen);
    for (size_t i = 0; is_sound && i < type->field_count; i++)
        is_sound = load_targets(call, type->fields[i].type, seen);
    for (size_t i = 0; is_sound && type->kind == ROWCAST_UNION && i < type->member_count; i++)
        is_sound = load_targets(call, type->members[i].type, seen);
    return is_sound;
}

static bool dump_save(rc_call *call, const rowcast_type *type, rowcast_format format)
{
    const char *file = rc_call_option(call, "from");
    if (!file)
        return rc_call_wrong(call, "%s is a save: name its file with --from", type->name);
    if (format != ROWCAST_FORMAT_JSON)
        return rc_call_wrong(call, "%s is a save, which dump writes only as JSON", type->name);
    if (!load_targets(call, type, &(rc_dict){0}))
        return false;
    rc_files_note_database(call->files, file);
    const rowcast_save_options options = {.read_only = true};
    rowcast_save *save = NULL;
    rowcast_report *report = NULL;
    rowcast_status status =
        rowcast_save_open(call->schema, type, file, call->db, &options, &save, &report);
    if (save) {
        rc_write_json(&call->text, type, rowcast_save_view(save, type));
        rc_append_byte(&call->text, '\n');
        rowcast_save_close(save, NULL);
    }
    return rc_call_outcome(call, status, report);
}

static bool run(rc_call *call)
{
    rowcast_format format;
    if (!choose_format(call, &format))
        return false;
    if (format == ROWCAST_FORMAT_XLSX && !call->output && rc_system_is_terminal(stdout))
        return rc_call_wrong(call, "a workbook is not for a terminal: add -o FILE");
    if (!rc_call_load_schema(call))
        return false;
    for (size_t i = 0; i < call->schema->save_count; i++)
        if (strcmp(call->schema->saves[i]->name, call->operands[1]) == 0)
            return dump_save(call, call->schema->saves[i], format) && rc_call_deliver(call);
    call->request.from = rc_call_option(call, "from");
    return rc_call_choose_table(call, call->operands[1]) && rc_call_open(call) &&
           dump_table(call, format) && rc_call_deliver(call);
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
