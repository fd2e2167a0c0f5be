/* Decides which of a schema's tables come from the server. */
#include "db/origin.h"

/** A manifest may also list a table by the SQL table or the file that it comes from. */
static bool is_also_called(const rowcast_table_info *table, const char *entry)
{
    const rowcast_source *source = table->source_count ? table->sources : NULL;
    return source && ((source->table && rc_manifest_names(entry, source->table)) ||
                      rc_manifest_names(entry, source->glob));
}

static bool mark(const rowcast_schema *schema, const char *entry, bool *on_server,
                 const rc_place *place, rowcast_report *report)
{
    rc_suggestion suggestion = {.wrong = rc_text_of(entry)};
    for (size_t i = 0; i < schema->table_count; i++)
        if (rc_manifest_names(entry, schema->tables[i].type->name))
            return on_server[i] = true;
    bool any = false;
    for (size_t i = 0; i < schema->table_count; i++) {
        rc_suggestion_offer(&suggestion, schema->tables[i].type->name);
        if (is_also_called(&schema->tables[i], entry))
            any = on_server[i] = true;
    }
    return any ||
           rc_report_error(report, ROWCAST_CODE_NAME, place,
                           "\"mysql_tables\" lists %s, which is no table of the schema%s",
                           rc_quote(suggestion.wrong).text, rc_suggestion_phrase(&suggestion).text);
}

bool rc_origin_find(rc_origin *origin, const char *path, const rowcast_schema *schema,
                    rowcast_options *options, rc_files *files, rc_arena *arena,
                    rowcast_report *report)
{
    rc_manifest manifest;
    if (!rc_manifest_find(&manifest, path, options, files, arena, report))
        return false;
    *origin = (rc_origin){manifest.kind, manifest.path, manifest.folder, manifest.server, NULL};
    if (!manifest.server)
        return true;
    bool *on_server = RC_NEW(arena, bool, schema->table_count + 1);
    if (!on_server)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    origin->on_server = on_server;
    for (size_t i = 0; i < schema->table_count; i++)
        on_server[i] = manifest.kind == RC_ORIGIN_NONE;
    bool sound = true;
    for (size_t i = 0; i < manifest.server_table_count; i++)
        sound &= mark(schema, manifest.server_tables[i], on_server, &manifest.server_tables_place,
                      report);
    return sound;
}
