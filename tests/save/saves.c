/* What the tests of saves share. */
#include "saves.h"

#include <rowcast/reflect.h>
#include <sqlite3.h>
#include <stdlib.h>

const char *save_path(void)
{
    return test_format("%s/slot.db", test_folder());
}

rowcast_db *save_items(const rowcast_schema *schema, const char *items)
{
    rowcast_buffer file = test_buffer("items.tsv", items);
    rowcast_db *db;
    OK(rowcast_open_memory(schema, &file, 1, NULL, &db, NULL));
    return db;
}

const char *save_said(rowcast_report *report)
{
    const char *text = test_report_text(report);
    rowcast_report_free(report);
    return text;
}

rowcast_save *save_open(const char *path, const rowcast_db *db, const rowcast_save_options *options)
{
    rowcast_save *save;
    rowcast_report *report;
    rowcast_status status = t_player_open(path, db, options, &save, &report);
    if (status != ROWCAST_OK || report)
        ck_abort_msg("status %d: %s", status, save_said(report));
    return save;
}

const char *save_json(const rowcast_save *save, const rowcast_type *type, const char *path)
{
    rowcast_value value = {type, rowcast_save_view(save, type)};
    if (*path)
        value = rowcast_value_at(value, path);
    char first;
    size_t size = rowcast_value_json(value, &first, 1) + 1;
    char *text = test_keep(malloc(size));
    rowcast_value_json(value, text, size);
    return text;
}

static int take_text(void *text, int count, char **values, char **names)
{
    (void)count, (void)names;
    *(const char **)text = test_format("%s%s", *(const char **)text, values[0]);
    return 0;
}

static const char *query(const char *path, const char *sql)
{
    sqlite3 *file;
    const char *text = "";
    ck_assert_int_eq(sqlite3_open(path, &file), SQLITE_OK);
    if (sqlite3_exec(file, sql, take_text, (void *)&text, NULL) != SQLITE_OK)
        ck_abort_msg("%s: %s", sql, sqlite3_errmsg(file));
    sqlite3_close(file);
    return text;
}

const char *save_rows(const char *path, const char *glob)
{
    return query(path, test_format("SELECT path || '=' || quote(value) || ' ' FROM leaves"
                                   " WHERE path GLOB '%s' ORDER BY path",
                                   glob));
}

void save_edit(const char *path, const char *sql)
{
    query(path, sql);
}
