/* One attempt at a transaction, and what the SQLite and MySQL drivers share in making it. */
#ifndef RC_READ_SQL_SESSION_H
#define RC_READ_SQL_SESSION_H

#include "base/dict.h"
#include "base/utf8.h"
#include "read/sql.h"

#define RC_SQL_ONLY_SELECT "a query must be one SELECT statement, and cannot write"
#define RC_SQL_NO_PARAMETERS "a query cannot have parameters"

typedef enum rc_sql_kind {
    RC_SQL_TABLE,
    RC_SQL_VIEW,
    RC_SQL_UNGUARDED /**< A table that a transaction does not keep still, such as MyISAM's. */
} rc_sql_kind;

/** A table or view that the database has. */
typedef struct rc_sql_table {
    const char *name;
    struct rc_sql_table *next;
    struct rc_sql_table *alike; /**< Another with the same loose name. */
    rc_sql_kind kind;
} rc_sql_table;

/** A select, and how it has fared. */
typedef struct rc_sql_task {
    const rc_select *select;
    const rc_sql_table *table; /**< Set by rc_sql_resolve, unless it is a query. */
    bool runnable;             /**< Set by rc_sql_resolve. */
    rowcast_report faults;
} rc_sql_task;

typedef struct rc_sql_session {
    const rc_reading *reading;
    const rc_server *server;
    rc_place place;
    rc_sql_task *tasks;
    size_t task_count;
    rc_arena arena;
    rc_sql_table *tables;
    rc_dict loose_names;
    rowcast_report failure; /**< Why the database as a whole cannot be read. */
    bool spoiled;           /**< A writer got in the way, and another attempt may succeed. */

    rc_sql_task *current; /**< The one in hand, which a failure names; or NULL. */
    bool begun;           /**< Between rc_sql_begin and rc_sql_end. */
    rc_cell *cells;       /**< The driver fills these for each row. */
    rc_row row;
    uint64_t bytes;    /**< Of the current result so far. */
    uint64_t counted;  /**< How many of them the progress has been told of. */
    uint64_t expected; /**< What the progress still waits for. */
} rc_sql_session;

/* The drivers. Each connects, lists the tables, resolves, and runs the runnable tasks. */
void rc_sqlite_run(rc_sql_session *session);
void rc_mysql_run(rc_sql_session *session);

static inline bool rc_sql_failed(const rc_sql_session *session)
{
    return session->failure.status != ROWCAST_OK;
}

/** Fails the whole database. Returns false. */
static inline bool rc_sql_out_of_memory(rc_sql_session *session)
{
    rc_report_fail(&session->failure, ROWCAST_ERROR_MEMORY);
    return false;
}

/** Returns `got`, which tells whether some memory could be had. If not, the database fails. */
static inline bool rc_sql_got(rc_sql_session *session, bool got)
{
    return got || rc_sql_out_of_memory(session);
}

/** Whether the load was cancelled, which then fails the whole database. */
static inline bool rc_sql_cancelled(rc_sql_session *session)
{
    return !rc_progress_step(session->reading->progress, 0) &&
           !rc_report_fail(&session->failure, ROWCAST_CANCELLED);
}

/** Fails the whole database. The fault names the current table, or all. Returns false. */
bool rc_sql_fail(rc_sql_session *session, rowcast_code code, const char *format, ...)
    RC_PRINTF(3, 4);

/** Reports a fault of one task. */
void rc_sql_fault(rc_sql_session *session, rc_sql_task *task, rowcast_severity severity,
                  rowcast_code code, const char *format, ...) RC_PRINTF(5, 6);

/** Reports that a task's statement failed, in the database's own words. */
void rc_sql_statement_failed(rc_sql_session *session, rc_sql_task *task, const char *message);

/** Tells the progress that the results will come to about this many bytes. */
void rc_sql_expect(rc_sql_session *session, uint64_t bytes);

bool rc_sql_add_table(rc_sql_session *session, const char *name, rc_sql_kind kind);

/** Finds each task's table, and refuses queries that are no SELECT. */
void rc_sql_resolve(rc_sql_session *session);

/** Passes over space, comments and any of `marks`. */
const char *rc_sql_skip_filler(const char *sql, const char *marks);

/** Appends all three, with `name` in backticks, which to both databases can only be a name. */
void rc_sql_name(rc_buffer *into, const char *before, const char *name, const char *after);

/** Starts the current task's result. Its first row names the columns. */
bool rc_sql_begin(rc_sql_session *session, size_t column_count);

/** Hands on the row in `cells`. False if no more are wanted. */
bool rc_sql_emit(rc_sql_session *session);

/** Ends the result, if one was begun. */
void rc_sql_end(rc_sql_session *session, bool whole);

/** The cell for stored text or bytes of any kind. */
rc_cell rc_sql_checked_text(rc_text text);

/** The same, and quick for short ASCII. */
RC_ALWAYS_INLINE rc_cell rc_sql_text(rc_sql_session *session, const char *data, size_t length)
{
    rc_text text = {data, length};
    session->bytes += length;
    if (length < 4 || length > 64)
        return rc_sql_checked_text(text);
    /* Taking 1 from a NUL sets its top bit. */
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word = length < 8 ? rc_dict_load(data, 4) | rc_dict_load(data + length - 4, 4) << 32
                               : rc_dict_load(data + length - 8, 8);
    uint64_t seen = word | (word - ones);
    for (size_t at = 0; at + 8 < length; at += 8) {
        word = rc_dict_load(data + at, 8);
        seen |= word | (word - ones);
    }
    return seen & ones << 7 ? rc_sql_checked_text(text) : rc_cell_of(text, RC_FORM_QUOTED);
}

#endif
