/* The SQLite driver: runs each select, and judges each value by what is stored. */
#include "read/sql_session.h"

#if ROWCAST_WITH_SQLITE
#include "read/sqlite_file.h"

/** The SQL function that is given a table's rows. */
#define TAKE_ROW "rowcast_take_row"

/** Reports SQLite's last error, for the current task alone if its SQL is to blame. */
static void report_error(rc_sqlite_file *file)
{
    const rc_sql_task *task = file->session->current;
    int code = sqlite3_errcode(file->db);
    const char *message = sqlite3_errmsg(file->db);
    if (!task || (code != SQLITE_ERROR && code != SQLITE_TOOBIG && code != SQLITE_MISMATCH))
        rc_sqlite_fail(file);
    else if (code == SQLITE_TOOBIG)
        rc_sql_fault(file->session, ROWCAST_ERROR, ROWCAST_CODE_LIMIT,
                     "a value in the SQL is longer than the limit of %d MiB",
                     sqlite3_limit(file->db, SQLITE_LIMIT_LENGTH, -1) >> 20);
    else if (!task->select->optional || task->table || !strstr(message, "no such table"))
        rc_sql_statement_failed(file->session, message);
}

/** Gives `take` the session and each row, as text. */
static bool execute(rc_sqlite_file *file, const char *sql, sqlite3_callback take)
{
    bool done = sqlite3_exec(file->db, sql, take, file->session, NULL) == SQLITE_OK;
    if (!done)
        report_error(file);
    return done;
}

/** NULL after a fault. */
static sqlite3_stmt *prepare(rc_sqlite_file *file, const char *sql, const char **rest)
{
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(file->db, sql, -1, &statement, rest) != SQLITE_OK)
        report_error(file);
    return statement;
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
        rc_sql_got(session, !length && type == SQLITE_BLOB);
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

/** `code` is that of the last step. */
static void end_rows(rc_sqlite_file *file, int code)
{
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        report_error(file);
    rc_sql_end(file->session, code == SQLITE_DONE);
}

static void step_rows(rc_sqlite_file *file, sqlite3_stmt *statement)
{
    /* A join comes back to its pages, so it gets SQLite's usual cache. */
    sqlite3_exec(file->db, "PRAGMA cache_size = -2000", NULL, NULL, NULL);
    rc_sql_session *session = file->session;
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
    end_rows(file, code);
}

/** TAKE_ROW. It is NULL while more rows are wanted, and then true, which ends the step. */
static void take_row(sqlite3_context *context, int count, sqlite3_value **values)
{
    rc_sqlite_file *file = sqlite3_user_data(context);
    rc_sql_session *session = file->session;
    if (!file->scanning || (size_t)count != session->row.count) {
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
static void scan_rows(rc_sqlite_file *file, sqlite3_stmt *all)
{
    rc_sql_session *session = file->session;
    rc_buffer_printf(&session->sql, "SELECT 1 FROM %s NOT INDEXED WHERE " TAKE_ROW "(",
                     session->current->table);
    for (int i = 0, count = sqlite3_column_count(all); i < count; i++) {
        const char *name = sqlite3_column_name(all, i);
        if (rc_sql_got(session, name))
            rc_buffer_puts(&session->sql, rc_sql_quote(session, name));
        rc_buffer_puts(&session->sql, i + 1 < count ? "," : ")");
    }
    sqlite3_stmt *statement = prepare(file, rc_sql_take(session), NULL);
    file->scanning = statement && emit_names(session, all);
    end_rows(file, file->scanning ? sqlite3_step(statement) : SQLITE_ROW);
    file->scanning = false;
    sqlite3_finalize(statement);
}

/* Tasks ------------------------------------------------------------------------------------ */

/** Takes a row of `index_xinfo`, which has rows only for a WITHOUT ROWID table. */
static int add_to_order(void *context, int count, char **row, char **names)
{
    (void)count, (void)names;
    enum { NAME = 2, DESCENDING, COLLATION, IS_KEY };
    rc_sql_session *session = context;
    if (*row[IS_KEY] == '1' && row[NAME])
        rc_buffer_printf(&session->sql, "%s %s COLLATE %s %s", session->sql.size ? "," : "ORDER BY",
                         rc_sql_quote(session, row[NAME]), rc_sql_quote(session, row[COLLATION]),
                         *row[DESCENDING] == '1' ? "DESC" : "");
    return 0;
}

static void read_table(rc_sqlite_file *file, const rc_sql_task *task)
{
    rc_sql_session *session = file->session;
    bool is_view = task->kind == RC_SQL_VIEW;
    const char *pragma = rc_sql_format(session, "PRAGMA index_xinfo(%s)", task->table);
    bool is_sound = is_view || execute(file, pragma, add_to_order);
    const char *order = rc_sql_take(session);
    /* An index that covers the columns would give the rows in its own order. */
    const char *sql = rc_sql_format(session, "SELECT * FROM %s NOT INDEXED %s", task->table, order);
    sqlite3_stmt *statement = is_sound ? prepare(file, sql, NULL) : NULL;
    int most = sqlite3_limit(file->db, SQLITE_LIMIT_FUNCTION_ARG, -1);
    if (statement && !is_view && !*order && sqlite3_column_count(statement) <= most)
        scan_rows(file, statement);
    else if (statement)
        step_rows(file, statement);
    sqlite3_finalize(statement);
}

static void read_query(rc_sqlite_file *file, const char *query)
{
    const char *rest = NULL;
    sqlite3_stmt *statement = prepare(file, query, &rest);
    if (!statement)
        return;
    if (*rc_sql_skip_filler(rest, ";") || !sqlite3_stmt_readonly(statement))
        rc_sql_fault(file->session, ROWCAST_ERROR, ROWCAST_CODE_SOURCE, RC_SQL_ONLY_SELECT);
    else if (sqlite3_bind_parameter_count(statement))
        rc_sql_fault(file->session, ROWCAST_ERROR, ROWCAST_CODE_SOURCE, RC_SQL_NO_PARAMETERS);
    else
        step_rows(file, statement);
    sqlite3_finalize(statement);
}

static int add_table(void *session, int count, char **row, char **names)
{
    (void)count, (void)names;
    rc_sql_add_table(session, row[0], strcmp(row[1], "view") == 0 ? RC_SQL_VIEW : RC_SQL_TABLE);
    return 0;
}

/** SQLite keeps a generated column from calling it only if it comes before the schema is read. */
static bool declare_take_row(rc_sqlite_file *file)
{
    return sqlite3_create_function(file->db, TAKE_ROW, -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, file,
                                   take_row, NULL, NULL) == SQLITE_OK ||
           rc_sqlite_fail(file);
}

void rc_sqlite_run(rc_sql_session *session)
{
    static const char tables[] = "SELECT name, type FROM sqlite_master "
                                 "WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'";
    rc_sqlite_file file = {.session = session};
    if (rc_sqlite_open(&file) && declare_take_row(&file) && rc_sqlite_begin(&file) &&
        execute(&file, tables, add_table))
        rc_sql_resolve(session);
    for (size_t i = 0; i < session->task_count && !rc_sql_failed(session); i++) {
        const rc_sql_task *task = session->current = &session->tasks[i];
        if (task->table)
            read_table(&file, task);
        else if (task->kind == RC_SQL_QUERY)
            read_query(&file, task->select->query);
    }
    session->current = NULL;
    rc_sqlite_close(&file);
}
#else
void rc_sqlite_run(rc_sql_session *session)
{
    rc_sql_fail(session, ROWCAST_CODE_UNSUPPORTED,
                "this build of rowcast reads no SQLite files; build it with ROWCAST_WITH_SQLITE");
}
#endif
