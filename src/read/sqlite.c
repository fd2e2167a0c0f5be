/* The SQLite driver: runs each select, and judges each value by what is stored. */
#include "read/sql_session.h"

#if ROWCAST_WITH_SQLITE
#include "read/sqlite_file.h"

/** The SQL function that is given a table's rows. */
#define TAKE_ROW "rowcast_take_row"

typedef struct driver {
    rc_sqlite_file file;
    rc_sql_session *session;
    bool scanning; /**< TAKE_ROW may be called, and more rows are wanted. */
} driver;

static const char *text_at(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

static bool list_tables(driver *self)
{
    static const char query[] = "SELECT name, type = 'view' FROM sqlite_master "
                                "WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'";
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(self->file.db, query, -1, &statement, NULL);
    while (statement && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        const char *name = text_at(statement, 0);
        rc_sql_kind kind = sqlite3_column_int(statement, 1) ? RC_SQL_VIEW : RC_SQL_TABLE;
        if (!rc_sql_got(self->session, name) || !rc_sql_add_table(self->session, name, kind))
            break;
    }
    if (code != SQLITE_DONE && code != SQLITE_ROW)
        rc_sqlite_fail(&self->file);
    sqlite3_finalize(statement);
    return code == SQLITE_DONE;
}

/* Statements ------------------------------------------------------------------------------- */

/** Reports SQLite's last error, for the current task alone if its SQL is to blame. */
static void report_error(driver *self)
{
    rc_sql_task *task = self->session->current;
    int code = sqlite3_errcode(self->file.db);
    const char *message = sqlite3_errmsg(self->file.db);
    if (code != SQLITE_ERROR && code != SQLITE_TOOBIG && code != SQLITE_MISMATCH)
        rc_sqlite_fail(&self->file);
    else if (!task->select->optional || task->table || !strstr(message, "no such table"))
        rc_sql_statement_failed(self->session, task, message);
}

/** Frees `sql`. NULL after a fault. */
static sqlite3_stmt *prepare(driver *self, rc_buffer *sql)
{
    sqlite3_stmt *statement = NULL;
    const char *text = rc_buffer_text(sql);
    if (rc_sql_got(self->session, !sql->failed) &&
        sqlite3_prepare_v2(self->file.db, text, -1, &statement, NULL) != SQLITE_OK)
        report_error(self);
    rc_buffer_free(sql);
    return statement;
}

static rc_buffer about_table(const driver *self, const char *before, const char *after)
{
    rc_buffer sql = {.heap = self->session->reading->heap};
    rc_sql_name(&sql, before, self->session->current->table->name, after);
    return sql;
}

/** Orders a WITHOUT ROWID table by its key. For any other, the pragma gives no row. */
static bool write_order(driver *self, rc_buffer *into)
{
    enum { NAME = 2, DESCENDING, COLLATION, IS_KEY };
    rc_buffer pragma = about_table(self, "PRAGMA index_xinfo(", ")");
    sqlite3_stmt *statement = prepare(self, &pragma);
    if (!statement)
        return false;
    int code = SQLITE_OK;
    for (const char *lead = " ORDER BY "; (code = sqlite3_step(statement)) == SQLITE_ROW;) {
        const char *name = text_at(statement, NAME);
        const char *collation = text_at(statement, COLLATION);
        if (!sqlite3_column_int(statement, IS_KEY) || !rc_sql_got(self->session, name && collation))
            continue;
        rc_sql_name(into, lead, name, " COLLATE ");
        rc_sql_name(into, "", collation, sqlite3_column_int(statement, DESCENDING) ? " DESC" : "");
        lead = ", ";
    }
    if (code != SQLITE_DONE)
        report_error(self);
    sqlite3_finalize(statement);
    return code == SQLITE_DONE;
}

/* Rows ------------------------------------------------------------------------------------- */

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
            rc_sql_out_of_memory(session);
        return rc_cell_of(rc_text_of(""), RC_FORM_QUOTED);
    }
    return rc_sql_text(session, data, length);
}

static bool emit_names(rc_sql_session *session, sqlite3_stmt *statement)
{
    int count = sqlite3_column_count(statement);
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

static void step_rows(driver *self, sqlite3_stmt *statement)
{
    /* A join comes back to its pages, so it gets SQLite's usual cache. */
    sqlite3_exec(self->file.db, "PRAGMA cache_size = -2000", NULL, NULL, NULL);
    rc_sql_session *session = self->session;
    int count = sqlite3_column_count(statement);
    int code = SQLITE_ROW;
    bool more = emit_names(session, statement);
    rc_cell *cells = session->cells;
    while (more && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        /* The connection has no mutex, so a column's value may be used as it stands. */
        for (int i = 0; i < count; i++)
            cells[i] = cell_of(session, sqlite3_column_value(statement, i));
        more = !rc_sql_failed(session) && rc_sql_emit(session);
    }
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        report_error(self);
    rc_sql_end(session, code == SQLITE_DONE);
}

/** TAKE_ROW. It is NULL while more rows are wanted, and then true, which ends the step. */
static void take_row(sqlite3_context *context, int count, sqlite3_value **values)
{
    driver *self = sqlite3_user_data(context);
    rc_sql_session *session = self->session;
    if (!self->scanning) {
        sqlite3_result_error(context, "no such function: " TAKE_ROW, -1);
        return;
    }
    rc_cell *cells = session->cells;
    for (int i = 0; i < count; i++)
        cells[i] = cell_of(session, values[i]);
    if (rc_sql_failed(session) || !rc_sql_emit(session))
        sqlite3_result_int(context, 1);
}

/**
 * Reads the columns of `all` in one step, as the arguments of a function. That spares a return from
 * SQLite for each row, and a call into it for each value.
 */
static void scan_rows(driver *self, sqlite3_stmt *all)
{
    rc_buffer sql = about_table(self, "SELECT 1 FROM ", " NOT INDEXED WHERE " TAKE_ROW "(");
    for (int i = 0; i < sqlite3_column_count(all); i++) {
        const char *name = sqlite3_column_name(all, i);
        sql.failed |= !name;
        rc_sql_name(&sql, i ? "," : "", name ? name : "", "");
    }
    rc_buffer_puts(&sql, ")");
    sqlite3_stmt *statement = prepare(self, &sql);
    self->scanning = statement && emit_names(self->session, all);
    int code = self->scanning ? sqlite3_step(statement) : SQLITE_ROW;
    self->scanning = false;
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        report_error(self);
    rc_sql_end(self->session, code == SQLITE_DONE);
    sqlite3_finalize(statement);
}

/* Tasks ------------------------------------------------------------------------------------ */

static void read_table(driver *self, bool is_view)
{
    /* An index that covers the columns would give the rows in its own order. */
    rc_buffer sql = about_table(self, "SELECT * FROM ", " NOT INDEXED");
    size_t unordered = sql.size;
    if (!is_view && !write_order(self, &sql)) {
        rc_buffer_free(&sql);
        return;
    }
    bool in_stored_order = !is_view && sql.size == unordered;
    sqlite3_stmt *statement = prepare(self, &sql);
    int most = sqlite3_limit(self->file.db, SQLITE_LIMIT_FUNCTION_ARG, -1);
    if (statement && in_stored_order && sqlite3_column_count(statement) <= most)
        scan_rows(self, statement);
    else if (statement)
        step_rows(self, statement);
    sqlite3_finalize(statement);
}

static void read_query(driver *self, rc_sql_task *task)
{
    sqlite3_stmt *statement = NULL;
    const char *rest = NULL;
    if (sqlite3_prepare_v2(self->file.db, task->select->query, -1, &statement, &rest) != SQLITE_OK)
        report_error(self);
    else if (*rc_sql_skip_filler(rest, ";") || !sqlite3_stmt_readonly(statement))
        rc_sql_fault(self->session, task, ROWCAST_ERROR, ROWCAST_CODE_SOURCE, RC_SQL_ONLY_SELECT);
    else if (sqlite3_bind_parameter_count(statement))
        rc_sql_fault(self->session, task, ROWCAST_ERROR, ROWCAST_CODE_SOURCE, RC_SQL_NO_PARAMETERS);
    else
        step_rows(self, statement);
    sqlite3_finalize(statement);
}

static bool declare_function(driver *self)
{
    return sqlite3_create_function(self->file.db, TAKE_ROW, -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                   self, take_row, NULL, NULL) == SQLITE_OK ||
           rc_sqlite_fail(&self->file);
}

void rc_sqlite_run(rc_sql_session *session)
{
    driver self = {.file = {.session = session}, .session = session};
    if (rc_sqlite_open(&self.file) && declare_function(&self) && list_tables(&self))
        rc_sql_resolve(session);
    for (size_t i = 0; i < session->task_count && !rc_sql_failed(session); i++) {
        rc_sql_task *task = session->current = &session->tasks[i];
        if (task->runnable && task->table)
            read_table(&self, task->table->kind == RC_SQL_VIEW);
        else if (task->runnable)
            read_query(&self, task);
    }
    session->current = NULL;
    rc_sqlite_close(&self.file);
}
#else
void rc_sqlite_run(rc_sql_session *session)
{
    rc_sql_fail(session, ROWCAST_CODE_UNSUPPORTED,
                "this build of rowcast reads no SQLite files; build it with ROWCAST_WITH_SQLITE");
}
#endif
