/* The game's own rules. */
#include "table/rules.h"

#include "record/fault.h"
#include "record/route.h"

void rc_rules_run(const rowcast_options *options, const rc_db *db, rowcast_report *report)
{
    if (options->rules && report->status == ROWCAST_OK)
        options->rules(&db->view, &(rowcast_rules){db, report}, options->rules_user);
}

/** The table that `record` lies in, and its row there. Or else the empty table. */
static const rc_table *table_of(const rc_db *db, const void *record, size_t *row)
{
    for (size_t i = 0; i < db->schema->table_count; i++) {
        const rowcast_table *view = db->view.tables[i];
        uintptr_t offset = (uintptr_t)record - (uintptr_t)view->rows;
        if (offset < view->count * view->stride) {
            *row = offset / view->stride;
            return rc_db_table(db, i);
        }
    }
    return &rc_empty_table;
}

rc_spot rc_rules_spot(const rowcast_rules *rules, const void *record)
{
    size_t row = 0;
    const rc_draft *draft = table_of(rules->db, record, &row)->draft;
    return (rc_spot){.draft = draft, .row = row};
}

void rowcast_rules_report(rowcast_rules *rules, rowcast_severity severity, const void *record,
                          const char *field, const char *format, ...)
{
    rc_fault fault = {.severity = severity == ROWCAST_WARNING ? severity : ROWCAST_ERROR,
                      .code = ROWCAST_CODE_CHECK,
                      .field = field};
    size_t row = 0;
    const rc_table *table = table_of(rules->db, record, &row);
    va_list arguments;
    va_start(arguments, format);
    if (table->draft) {
        rc_arena scratch = {.heap = rules->report->heap};
        rc_path_search search = RC_PATH_SEARCH(&scratch);
        rc_frame frame = rc_draft_frame(table->draft, row);
        const rc_route *route =
            field ? rc_path_find(&search, frame.shape->slots, rc_text_of(field)) : NULL;
        rc_spot spot = {table->draft, row, &frame, route ? route->slot : NULL, NULL};
        rc_spot_vreport(&spot, fault, rules->report, format, arguments);
        rc_arena_free(&scratch);
    } else {
        /* A record that was not read from a source here has a table and a key, but no place. */
        rc_subject subject = {.table = table->info,
                              .record = table->info ? rc_table_row(table, row) : NULL};
        rc_report_vin(rules->report, subject, fault, format, arguments);
    }
    va_end(arguments);
}
