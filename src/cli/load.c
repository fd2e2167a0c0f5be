/* From a command's operands to its schema, table and db. */
#include <rowcast/reflect.h>

#include "base/loose.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "snapshot/frame.h"

/** Appends the schema that a snapshot holds. Unless --data says otherwise, it is the data too. */
static rowcast_status read_baked_schema(rc_call *call, rc_files *files, rc_buffer *into)
{
    rc_snapshot snapshot;
    if (rc_snapshot_open(&snapshot, files, call->operands[0], &call->faults)) {
        rc_text text = rc_snapshot_section(&snapshot, RC_SECTION_SCHEMA);
        rc_buffer_append(into, text.data, text.length);
    }
    rc_snapshot_close(&snapshot);
    if (!call->request.path)
        call->request.path = call->operands[0];
    return call->faults.status;
}

/** Appends the schema file's bytes. */
static rc_exit read_schema(rc_call *call, rc_buffer *into, bool *is_baked)
{
    rc_place place = {.file = call->operands[0]};
    rc_files *files = rc_files_new(NULL, NULL);
    if (!files)
        return rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    rowcast_status status = ROWCAST_ERROR_IO;
    rc_file file;
    if (rc_file_open_or_report(files, place.file, &file, &call->faults, &place)) {
        *is_baked = rc_is_snapshot(&file) ||
                    rc_text_is_caseless(rc_path_extension(rc_text_of(place.file)), "rcs");
        if (*is_baked)
            status = read_baked_schema(call, files, into);
        else if (file.size > RC_MAX_SOURCE)
            rc_report_error(&call->faults, ROWCAST_CODE_LIMIT, &place, RC_TOO_LARGE);
        else
            status = rc_file_read_all(&file, into);
        rc_file_close(&file);
    }
    rc_files_free(files);
    return rc_call_outcome(call, status, NULL);
}

static bool is_compiled(rc_text text)
{
    rc_text_skip(&text, "\xEF\xBB\xBF");
    text = rc_text_trim(text);
    return rc_text_skip(&text, "{");
}

/** Gets the compiled form of the schema, from its file or else from the generator. */
static rc_exit compile(rc_call *call, rc_buffer *text)
{
    bool is_baked = false;
    rc_exit outcome = read_schema(call, text, &is_baked);
    if (outcome)
        return outcome;
    if (!is_baked && !is_compiled(rc_text_of(rc_buffer_text(text)))) {
        text->size = 0;
        return rc_call_generator(call, (const char *const[]){"--compiled", "-", NULL}, text);
    }
    if (rc_call_option(call, "group"))
        return rc_call_wrong(call, "%s is already compiled: give --group to rowcast %s instead",
                             call->operands[0], is_baked ? "bake" : "gen");
    return RC_EXIT_OK;
}

rc_exit rc_call_load_schema(rc_call *call)
{
    if (call->schema)
        return RC_EXIT_OK;
    const char *path = call->operands[0];
    rc_buffer text = {0};
    rc_exit outcome = compile(call, &text);
    rowcast_status status = ROWCAST_ERROR_MEMORY;
    if (!outcome && !text.failed)
        status = rc_schema_load(NULL, (rc_text){rc_buffer_text(&text), text.size},
                                &(rc_place){.file = path}, &call->schema, &call->faults);
    rc_buffer_free(&text);
    if (outcome || status != ROWCAST_OK)
        return outcome ? outcome : rc_call_outcome(call, status, NULL);
    call->request.schema = call->schema;
    if (!call->request.path) {
        rc_text folder = rc_path_folder(rc_text_of(path));
        call->request.path = folder.length ? rc_arena_text(&call->arena, folder.data, folder.length)
                             : *path == '/' ? "/"
                                            : ".";
    }
    return rc_call_outcome(call, call->request.path ? ROWCAST_OK : ROWCAST_ERROR_MEMORY, NULL);
}

rc_exit rc_call_table(rc_call *call, const char *name, const rowcast_table_info **table)
{
    rc_exit outcome = rc_call_load_schema(call);
    if (outcome)
        return outcome;
    *table = rowcast_schema_table(call->schema, name);
    if (*table)
        return RC_EXIT_OK;
    rc_suggestion suggestion = {.wrong = rc_text_of(name)};
    for (size_t i = 0; i < call->schema->table_count; i++)
        rc_suggestion_offer(&suggestion, call->schema->tables[i].type->name);

    return rc_call_wrong(call, "%s has no table %s%s%s", call->operands[0],
                         rc_quote(suggestion.wrong).text,
                         rc_call_option(call, "group") ? " under this --group" : "",
                         rc_suggestion_phrase(&suggestion).text);
}

rc_exit rc_call_open(rc_call *call)
{
    rc_exit outcome = rc_call_load_schema(call);
    if (outcome)
        return outcome;
    rowcast_report *report = NULL;
    rowcast_status status = rc_open_with_bar(&call->request, &call->db, &report);
    return rc_call_outcome(call, status, report);
}

const rowcast_table *rc_call_rows(const rc_call *call, const rowcast_db *db,
                                  const rowcast_table_info *table)
{
    return rowcast_table_of(db, call->schema, (size_t)(table - call->schema->tables));
}

void rc_write_totals(rc_buffer *into, const rc_call *call, const rowcast_db *db)
{
    size_t tables = call->schema->table_count;
    size_t records = 0;
    for (size_t i = 0; i < tables; i++)
        records += rowcast_table_of(db, call->schema, i)->count;
    rc_buffer_printf(into, "%zu record%s in %zu table%s\n", records, rc_plural(records), tables,
                     rc_plural(tables));
}
