/* rowcast infer: a schema for data that has none yet. */
#include "cli/command.h"
#include "infer/infer.h"

static const rc_option options[] = {
    {"namespace", .value = "NAME", .help = "what leads the C names; the default is game"},
    {"encoding", .value = "NAME", .help = "the encoding of the text files, if it is not UTF-8"},
    {0},
};

static rc_exit infer(rc_call *call, rc_store *store, rc_files *files, const char *name)
{
    rc_texts paths = {0};
    for (size_t i = 0; i < call->operand_count; i++)
        *RC_PUSH(store, paths) = rc_text_of(call->operands[i]);
    rc_findings findings =
        rc_infer_read(store, files, paths, rc_call_option(call, "encoding"), &call->faults);
    rc_sketchs tables = rc_infer_tables(store, files, findings, &call->faults);
    rc_naming naming = {0};
    rc_name_tables(store, tables, &naming);
    rc_find_refs(store, tables);
    rc_name_types(tables, &naming);

    rc_buffer text = {0};
    if (tables.count)
        rc_print_schema(store, &text, name, tables);
    bool has_faults = call->faults.status != ROWCAST_OK;
    rc_exit outcome = rc_call_print(call, &text);
    return has_faults ? RC_EXIT_FAULT : outcome;
}

static rc_exit run(rc_call *call)
{
    const char *name = rc_call_option(call, "namespace");
    if (name && !rc_is_identifier(rc_text_of(name)))
        return rc_call_wrong(call, "a namespace is ASCII letters, digits and _, led by a letter");
    if (name && rc_text_is_caseless(rc_first_word(rc_text_of(name)), "rowcast"))
        return rc_call_wrong(call, "%s cannot lead C names, which would clash with the library's",
                             name);
    rc_store store = {0};
    rc_files *files = rc_needed(rc_files_new(NULL, NULL));
    rc_exit outcome = infer(call, &store, files, name ? name : "game");
    rc_files_free(files);
    rc_store_free(&store);
    return outcome;
}

const rc_command rc_command_infer = {
    .name = "infer",
    .summary = "print a schema that loads these files",
    .operands = "FILE...",
    .details = "A FILE may be a folder, which stands for all the data files in and below it. Save "
               "the schema in the folder that you run this from, since its sources are named "
               "from there.\n"
               "A file that cannot be read is an error, and the schema for the rest is still "
               "printed.",
    .options = options,
    .run = run,
};
