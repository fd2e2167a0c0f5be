/* All that a load gives, as text. */
#include "support/outcome.h"

#include <rowcast/reflect.h>

#include "support/support.h"

static void write_table(rc_buffer *into, const rowcast_db *db, const char *table)
{
    size_t count = rowcast_db_table(db, table)->count;
    for (size_t row = 0; row < count; row++) {
        rowcast_value record = rowcast_db_record(db, table, row);
        size_t length = rowcast_value_json(record, (char[1]){0}, 1);
        char *text = rc_buffer_extend(into, length + 1);
        if (!text || rowcast_value_json(record, text, length + 1) != length)
            ck_abort_msg("a record of %s cannot be written", table);
        text[length] = '\n';
    }
}

static void write_report(rc_buffer *into, const rowcast_report *report)
{
    rc_buffer_printf(into, "%zu errors, %zu warnings\n",
                     rowcast_report_total(report, ROWCAST_ERROR),
                     rowcast_report_total(report, ROWCAST_WARNING));
    for (size_t i = 0; i < rowcast_report_count(report); i++) {
        const rowcast_diagnostic *shown = rowcast_report_at(report, i);
        rc_buffer_printf(into, "%s:%u:%u: [%s].%s: %s\n", shown->file ? shown->file : "",
                         shown->line, shown->column, shown->key ? shown->key : "",
                         shown->field ? shown->field : "", shown->message);
    }
}

char *test_outcome(const rc_request *request)
{
    rowcast_db *db;
    rowcast_report *report;
    rc_buffer text = {0};
    rc_buffer_printf(&text, "%s\n", rowcast_status_text(rc_open(request, &db, &report)));
    write_report(&text, report);
    for (size_t i = 0; db && i < request->schema->table_count; i++) {
        const rowcast_table_info *table = &request->schema->tables[i];
        if (!request->only || request->only == table)
            write_table(&text, db, table->type->name);
    }
    rowcast_report_free(report);
    rowcast_close(db);
    char *copy = strdup(rc_buffer_text(&text));
    ck_assert(copy && !text.failed);
    rc_buffer_free(&text);
    return copy;
}
