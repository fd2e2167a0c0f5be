/* From a command's operands to its schema, table and db. */
#include <rowcast/reflect.h>

#include "base/loose.h"
#include "base/path.h"
#include "cli/command.h"
#include "snapshot/frame.h"

/** Appends the schema that a snapshot holds. Unless --data says otherwise, it is the data too. */
static rowcast_status read_baked_schema(rc_call *call, rc_buffer *into)
{
    rc_snapshot snapshot;
    if (rc_snapshot_open(&snapshot, call->files, call->operands[0], &call->faults)) {
        rc_text text = rc_snapshot_section(&snapshot, RC_SECTION_SCHEMA);
        rc_buffer_append(into, text.data, text.length);
    }
    rc_snapshot_close(&snapshot);
    if (!call->request.path)
        call->request.path = call->operands[0];
    return call->faults.status;
}

static bool is_compiled(rc_text text)
{
    rc_text_skip(&text, "\xEF\xBB\xBF");
    text = rc_text_trim(text);
    return rc_text_skip(&text, "{");
}

/** Gets the compiled form of the schema, from its file or else from the generator. */
static bool compile(rc_call *call, const rc_place *place, rc_buffer *text)
{
    rc_file file;
    if (!rc_file_open_or_report(call->files, place->file, &file, &call->faults, place))
        return false;
    bool is_baked = rc_is_snapshot(&file) ||
                    rc_text_is_caseless(rc_path_extension(rc_text_of(place->file)), "rcs");
    rowcast_status status = ROWCAST_ERROR_IO;
    if (is_baked)
        status = read_baked_schema(call, text);
    else if (file.size > RC_MAX_SOURCE)
        rc_report_error(&call->faults, ROWCAST_CODE_LIMIT, place, RC_TOO_LARGE);
    else
        status = rc_file_read_all(&file, text);
    rc_file_close(&file);
    if (!rc_call_outcome(call, status, NULL))
        return false;
    if (is_baked || is_compiled(rc_text_of(rc_buffer_text(text))))
        return !rc_call_option(call, "group") ||
               rc_call_wrong(call, "%s is already compiled: give --group to rowcast %s instead",
                             place->file, is_baked ? "bake" : "gen");
    text->size = 0;
    /* Only the generator knows the files that the schema imports, which the result must spare. */
    const char *arguments[] = {"--compiled", "-", call->output ? "--spare" : NULL, call->output,
                               NULL};
    return rc_call_generator(call, arguments, text);
}

bool rc_call_load_schema(rc_call *call)
{
    if (call->schema)
        return true;
    rc_place place = {.file = call->operands[0]};
    rc_buffer text = {0};
    bool is_read = compile(call, &place, &text);
    rowcast_status status = ROWCAST_ERROR_MEMORY;
    if (is_read && !text.failed)
        status = rc_schema_load(NULL, (rc_text){rc_buffer_text(&text), text.size}, &place,
                                &call->schema, &call->faults);
    rc_buffer_free(&text);
    call->request.schema = call->schema;
    rc_text folder = rc_path_folder(rc_text_of(place.file));
    if (!call->request.path)
        call->request.path =
            folder.length ? rc_call_format(call, "%.*s", RC_TEXT_ARGS(folder)) : ".";
    return is_read && rc_call_outcome(call, status, NULL) && !call->text.failed;
}

bool rc_call_choose_table(rc_call *call, const char *name)
{
    if (!rc_call_load_schema(call))
        return false;
    call->request.only = rowcast_schema_table(call->schema, name);
    if (call->request.only)
        return true;
    rc_suggestion suggestion = {.wrong = rc_text_of(name)};
    for (size_t i = 0; i < call->schema->table_count; i++)
        rc_suggestion_offer(&suggestion, call->schema->tables[i].type->name);
    return rc_call_wrong(call, "%s has no table %s%s%s", call->operands[0],
                         rc_quote(suggestion.wrong).text,
                         rc_call_option(call, "group") ? " under this --group" : "",
                         rc_suggestion_phrase(&suggestion).text);
}

bool rc_call_open(rc_call *call)
{
    if (!rc_call_load_schema(call))
        return false;
    rowcast_report *report = NULL;
    rc_call_start_bar(call);
    rowcast_status status = rc_open(&call->request, &call->db, &report);
    rc_call_stop_bar(call);
    return rc_call_outcome(call, status, report);
}

const rowcast_table *rc_call_rows(const rc_call *call, const rowcast_db *db)
{
    return rowcast_table_of(db, call->schema, (size_t)(call->request.only - call->schema->tables));
}

void rc_call_totals(rc_call *call, const char *label, const rowcast_db *db)
{
    size_t tables = call->schema->table_count;
    size_t records = 0;
    for (size_t i = 0; i < tables; i++)
        records += rowcast_table_of(db, call->schema, i)->count;
    rc_buffer_printf(&call->text, "%s: %zu record%s in %zu table%s\n", label, records,
                     rc_plural(records), tables, rc_plural(tables));
}
