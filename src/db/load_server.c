/* Deciding which of a load's tables come from the server. */
#include "base/loose.h"
#include "db/load.h"

/** A manifest may also list a table by the SQL table or the file that it comes from. */
static bool comes_from(const rowcast_table_info *table, rc_text name)
{
    const rowcast_source *source = table->source_count ? table->sources : NULL;
    return source && ((source->table && rc_names_match(name, rc_table_name_in(source->table))) ||
                      rc_names_match(name, rc_table_name_in(source->glob)));
}

static bool mark(rc_load *load, const char *entry, rowcast_report *report)
{
    const rowcast_schema *schema = load->request.schema;
    rc_text name = rc_table_name_in(entry);
    for (size_t i = 0; i < schema->table_count; i++)
        if (rc_names_match(name, rc_text_of(schema->tables[i].type->name)))
            return load->on_server[i] = true;
    bool any = false;
    for (size_t i = 0; i < schema->table_count; i++)
        if (comes_from(&schema->tables[i], name))
            any = load->on_server[i] = true;
    rc_suggestion suggestion = {.wrong = name};
    for (size_t i = 0; !any && i < schema->table_count; i++)
        rc_suggestion_offer(&suggestion, schema->tables[i].type->name);
    return any || rc_report_error(report, ROWCAST_CODE_NAME, &load->origin.server_tables_place,
                                  "\"mysql_tables\" lists %s, which is no table of the schema%s",
                                  rc_quote(rc_text_of(entry)).text,
                                  rc_suggestion_phrase(&suggestion).text);
}

bool rc_load_mark_served(rc_load *load, rowcast_report *report)
{
    for (size_t i = 0; i < load->request.schema->table_count; i++)
        load->on_server[i] = load->origin.kind == RC_ORIGIN_NONE;
    bool sound = true;
    for (size_t i = 0; i < load->origin.server_table_count; i++)
        sound &= mark(load, load->origin.server_tables[i], report);
    return sound;
}
