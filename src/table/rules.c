/* The game's own rules. */
#include "table/rules.h"

#include "record/route.h"

void rc_rules_run(const rowcast_options *options, const rc_db *db, rowcast_report *report)
{
    if (options->rules && report->status == ROWCAST_OK)
        options->rules(&db->view, &(rowcast_rules){db, report}, options->rules_user);
}

/** The position of the table that `record` lies in, or the count of tables. */
static size_t table_of(const rc_db *db, const void *record, size_t *row)
{
    size_t table = 0;
    for (; table < db->schema->table_count; table++) {
        const rowcast_table *view = db->view.tables[table];
        uintptr_t offset = (uintptr_t)record - (uintptr_t)view->rows;
        if (offset < view->count * view->stride) {
            *row = offset / view->stride;
            break;
        }
    }
    return table;
}

rc_spot rc_rules_spot(const rowcast_rules *rules, const void *record)
{
    rc_spot spot = {0};
    size_t table = table_of(rules->db, record, &spot.row);
    if (table < rules->db->schema->table_count)
        spot.draft = rc_db_table(rules->db, table)->draft;
    return spot;
}

/** A record that was not read from a source here has a table and a key, but no place. */
RC_PRINTF(4, 0)
static void report_unplaced(rowcast_rules *rules, rc_fault fault, const void *record,
                            const char *format, va_list arguments)
{
    rc_buffer key = {.heap = rules->report->heap};
    size_t row = 0;
    size_t table = table_of(rules->db, record, &row);
    if (table < rules->db->schema->table_count) {
        const rc_table *rows = rc_db_table(rules->db, table);
        rc_record_key_write(&key, rows->info->type, &rows->info->key, rc_table_row(rows, row));
        fault.table = rows->info->type->name;
        fault.key = key.size ? rc_buffer_text(&key) : NULL;
    }
    rc_report_vadd(rules->report, &fault, format, arguments);
    if (key.failed)
        rc_report_fail(rules->report, ROWCAST_ERROR_MEMORY);
    rc_buffer_free(&key);
}

void rowcast_rules_report(rowcast_rules *rules, rowcast_severity severity, const void *record,
                          const char *field, const char *format, ...)
{
    rc_fault fault = {.severity = severity == ROWCAST_WARNING ? severity : ROWCAST_ERROR,
                      .code = ROWCAST_CODE_CHECK,
                      .field = field};
    rc_spot spot = rc_rules_spot(rules, record);
    va_list arguments;
    va_start(arguments, format);
    if (spot.draft) {
        rc_arena scratch = {.heap = rules->report->heap};
        rc_path_search search = RC_PATH_SEARCH(&scratch);
        rc_frame frame = rc_draft_frame(spot.draft, spot.row);
        const rc_route *route =
            field ? rc_path_find(&search, frame.shape->slots, rc_text_of(field)) : NULL;
        spot.frame = &frame;
        spot.slot = route ? route->slot : NULL;
        rc_spot_vreport(&spot, field, rules->report, fault.severity, fault.code, format, arguments);
        rc_arena_free(&scratch);
    } else {
        report_unplaced(rules, fault, record, format, arguments);
    }
    va_end(arguments);
}
