/* The SQLite driver: steps through each select, and judges each value by what is stored. */
#include "read/sql_session.h"

#if ROWCAST_WITH_SQLITE
#include "read/sqlite_pages.h"

static const char *text_at(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

static bool list_tables(rc_sqlite_file *file)
{
    static const char query[] = "SELECT name, type = 'view', rootpage FROM sqlite_master "
                                "WHERE type IN ('table', 'view') "
                                "AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY name DESC";
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(file->db, query, -1, &statement, NULL);
    while (statement && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        const char *name = text_at(statement, 0);
        bool is_view = sqlite3_column_int(statement, 1);
        rc_sql_table *table = name ? rc_sql_add_table(file->session, name, is_view) : NULL;
        if (!table)
            break;
        table->root_page = (uint32_t)sqlite3_column_int64(statement, 2);
    }
    bool listed = code == SQLITE_DONE ||
                  (code == SQLITE_ROW ? rc_sql_got(file->session, NULL) : rc_sqlite_fail(file));
    sqlite3_finalize(statement);
    return listed;
}

/** Orders a WITHOUT ROWID table by its key. For any other, the pragma gives no row. */
static bool write_order(rc_sqlite_file *file, const char *table, rc_buffer *into)
{
    enum { NAME = 2, DESCENDING, COLLATION, IS_KEY };
    char *pragma = sqlite3_mprintf("PRAGMA index_xinfo(%Q)", table);
    if (!rc_sql_got(file->session, pragma))
        return false;
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(file->db, pragma, -1, &statement, NULL);
    sqlite3_free(pragma);
    const char *lead = " ORDER BY ";
    while (statement && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        const char *name = text_at(statement, NAME);
        const char *collation = text_at(statement, COLLATION);
        if (!name || !collation || !sqlite3_column_int(statement, IS_KEY))
            continue;
        rc_buffer_puts(into, lead);
        rc_sql_quote(into, name, '"');
        rc_buffer_puts(into, " COLLATE ");
        rc_sql_quote(into, collation, '"');
        rc_buffer_puts(into, sqlite3_column_int(statement, DESCENDING) ? " DESC" : "");
        lead = ", ";
    }
    bool written = code == SQLITE_DONE || rc_sqlite_fail(file);
    sqlite3_finalize(statement);
    return written;
}

/** Reports SQLite's last error, for the task alone if its SQL is to blame. */
static void report_error(rc_sqlite_file *file, rc_sql_task *task)
{
    int code = sqlite3_errcode(file->db);
    const char *message = sqlite3_errmsg(file->db);
    if (code != SQLITE_ERROR && code != SQLITE_TOOBIG && code != SQLITE_MISMATCH)
        rc_sqlite_fail(file);
    else if (!task->select->optional || task->table || !strstr(message, "no such table"))
        rc_sql_statement_failed(file->session, task, message);
}

static sqlite3_stmt *prepare_table(rc_sqlite_file *file, rc_sql_task *task)
{
    rc_buffer query = {.heap = file->session->reading->heap};
    /* An index that covers the columns would give the rows in its own order. */
    rc_buffer_puts(&query, "SELECT * FROM ");
    rc_sql_quote(&query, task->table->name, '"');
    rc_buffer_puts(&query, " NOT INDEXED");
    sqlite3_stmt *statement = NULL;
    if (task->table->is_view || write_order(file, task->table->name, &query)) {
        const char *text = rc_buffer_text(&query);
        if (rc_sql_got(file->session, query.failed ? NULL : text) &&
            sqlite3_prepare_v2(file->db, text, -1, &statement, NULL) != SQLITE_OK)
            report_error(file, task);
    }
    rc_buffer_free(&query);
    return statement;
}

static sqlite3_stmt *prepare_query(rc_sqlite_file *file, rc_sql_task *task)
{
    sqlite3_stmt *statement = NULL;
    const char *rest = NULL;
    if (sqlite3_prepare_v2(file->db, task->select->query, -1, &statement, &rest) != SQLITE_OK) {
        report_error(file, task);
        return NULL;
    }
    bool alone = !*rc_sql_skip_filler(rest, ";");
    if (alone && sqlite3_stmt_readonly(statement) && !sqlite3_bind_parameter_count(statement))
        return statement;
    rc_sql_fault(file->session, task, ROWCAST_ERROR, ROWCAST_CODE_SOURCE,
                 sqlite3_bind_parameter_count(statement) ? RC_SQL_NO_PARAMETERS
                                                         : RC_SQL_ONLY_SELECT);
    sqlite3_finalize(statement);
    return NULL;
}

/** The connection has no mutex, so a column's value may be used as it stands. */
RC_ALWAYS_INLINE rc_cell cell_of(rc_sql_session *session, sqlite3_value *value)
{
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER)
        return (rc_cell){.integer = sqlite3_value_int64(value), .form = RC_FORM_SIGNED};
    if (type == SQLITE_FLOAT)
        return (rc_cell){.real = sqlite3_value_double(value), .form = RC_FORM_REAL};
    if (type == SQLITE_NULL)
        return (rc_cell){.form = RC_FORM_NULL};
    const void *data = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    size_t length = (size_t)sqlite3_value_bytes(value);
    if (RC_UNLIKELY(!data)) {
        if (length || type == SQLITE_TEXT)
            rc_sql_got(session, NULL);
        return rc_cell_of(rc_text_of(""), RC_FORM_QUOTED);
    }
    return rc_sql_text(session, data, length);
}

static bool emit_names(rc_sql_session *session, sqlite3_stmt *statement, int count)
{
    if (!rc_sql_begin(session, (size_t)count))
        return false;
    for (int i = 0; i < count; i++) {
        const char *name = sqlite3_column_name(statement, i);
        if (!rc_sql_got(session, name))
            return false;
        session->cells[i] = rc_sql_checked_text(rc_text_of(name));
    }
    return rc_sql_emit(session);
}

static void read_rows(rc_sqlite_file *file, rc_sql_task *task, sqlite3_stmt *statement)
{
    rc_sql_session *session = file->session;
    int count = sqlite3_column_count(statement);
    int code = SQLITE_ROW;
    bool more = emit_names(session, statement, count);
    rc_cell *cells = session->cells;
    while (more && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0; i < count; i++)
            cells[i] = cell_of(session, sqlite3_column_value(statement, i));
        more = !rc_sql_failed(session) && rc_sql_emit(session);
    }
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        report_error(file, task);
    rc_sql_end(session, code == SQLITE_DONE);
}

/** By SQLite's rules for a column's affinity. */
static bool has_real_affinity(const char *declared)
{
    static const char *const patterns[] = {"%INT%",  "%CHAR%", "%CLOB%", "%TEXT%",
                                           "%BLOB%", "%REAL%", "%FLOA%", "%DOUB%"};
    enum { FIRST_REAL = 5 };
    for (size_t i = 0; declared && i < RC_COUNT(patterns); i++)
        if (sqlite3_strlike(patterns[i], declared, 0) == 0)
            return i >= FIRST_REAL;
    return false;
}

/** The statement's last column is the rowid, under the name of any column that stands for it. */
static bool describe(rc_sql_session *session, sqlite3_stmt *statement, int count,
                     rc_sqlite_columns *columns)
{
    bool *is_real = RC_NEW(&session->arena, bool, (size_t)count);
    const char *rowid = sqlite3_column_name(statement, count);
    *columns = (rc_sqlite_columns){SIZE_MAX, is_real};
    for (int i = 0; i < count; i++) {
        const char *name = sqlite3_column_name(statement, i);
        if (!is_real || !rowid || !name || sqlite3_stricmp(name, "rowid") == 0 ||
            sqlite3_stricmp(name, "_rowid_") == 0)
            return false;
        is_real[i] = has_real_affinity(sqlite3_column_decltype(statement, i));
        if (strcmp(name, rowid) == 0)
            columns->rowid = (size_t)i;
    }
    return true;
}

/** False if the table must be read through a statement. */
static bool read_from_pages(rc_sqlite_file *file, const rc_sql_table *table)
{
    rc_sql_session *session = file->session;
    if (!file->page_size || !table->root_page)
        return false;
    /* This fails for a table WITHOUT ROWID. */
    char *query = sqlite3_mprintf("SELECT *, _rowid_ FROM \"%w\"", table->name);
    sqlite3_stmt *statement = NULL;
    if (query)
        sqlite3_prepare_v2(file->db, query, -1, &statement, NULL);
    sqlite3_free(query);
    int count = sqlite3_column_count(statement) - 1;
    rc_sqlite_columns columns;
    rc_sqlite_walk walk = RC_SQLITE_UNUSUAL;
    if (statement && describe(session, statement, count, &columns)) {
        walk = emit_names(session, statement, count) ? rc_sqlite_walk_pages(file, columns)
                                                     : RC_SQLITE_STOPPED;
        rc_sql_end(session, walk == RC_SQLITE_WALKED);
    }
    sqlite3_finalize(statement);
    return walk != RC_SQLITE_UNUSUAL;
}

void rc_sqlite_run(rc_sql_session *session)
{
    rc_sqlite_file file = {.session = session};
    if (rc_sqlite_open(&file) && list_tables(&file))
        rc_sql_resolve(session);
    for (size_t i = 0; i < session->task_count && !rc_sql_failed(session); i++) {
        rc_sql_task *task = &session->tasks[i];
        if (!task->runnable)
            continue;
        session->current = task;
        if (task->table && read_from_pages(&file, task->table))
            continue;
        sqlite3_stmt *statement =
            task->table ? prepare_table(&file, task) : prepare_query(&file, task);
        if (statement)
            read_rows(&file, task, statement);
        sqlite3_finalize(statement);
    }
    rc_sqlite_close(&file);
}
#else
void rc_sqlite_run(rc_sql_session *session)
{
    rc_sql_fail(session, ROWCAST_CODE_UNSUPPORTED,
                "this build of rowcast reads no SQLite files; build it with ROWCAST_WITH_SQLITE");
}
#endif
