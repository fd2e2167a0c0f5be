/* One attempt at a transaction, and what the SQLite and MySQL drivers share in making it. */
#ifndef RC_READ_SQL_SESSION_H
#define RC_READ_SQL_SESSION_H

#include "base/dict.h"
#include "base/utf8.h"
#include "read/sql.h"

#define RC_SQL_ONLY_SELECT "a query must be one SELECT statement, and cannot write"
#define RC_SQL_NO_PARAMETERS "a query cannot have parameters"

typedef enum rc_sql_kind {
    RC_SQL_NOTHING, /**< It cannot be run. */
    RC_SQL_QUERY,
    RC_SQL_TABLE,
    RC_SQL_VIEW,
    RC_SQL_UNGUARDED /**< A table that a transaction does not keep still, such as MyISAM's. */
} rc_sql_kind;

/** A select, and how it has fared. */
typedef struct rc_sql_task {
    const rc_select *select;
    rc_sql_kind kind;
    const char *table; /**< Its quoted name, or NULL. */
    rowcast_report faults;
} rc_sql_task;

typedef struct rc_sql_session {
    const rc_reading *reading;
    const rc_server *server;
    rc_place place;
    rc_sql_task *tasks;
    size_t task_count;
    rc_arena arena;
    rc_buffer sql; /**< A statement, or a part of one, that is being put together. */
    struct rc_sql_table *tables;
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

/* The drivers. Each connects, lists the tables, resolves, and runs the tasks. */
void rc_sqlite_run(rc_sql_session *session);
void rc_mysql_run(rc_sql_session *session);

static inline bool rc_sql_failed(const rc_sql_session *session)
{
    return session->failure.status != ROWCAST_OK;
}

/** Returns `got`, which tells whether some memory could be had. If not, the database fails. */
static inline bool rc_sql_got(rc_sql_session *session, bool got)
{
    if (!got)
        rc_report_fail(&session->failure, ROWCAST_ERROR_MEMORY);
    return got;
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

/** Reports a fault of the current task alone. Returns false. */
bool rc_sql_fault(rc_sql_session *session, rowcast_severity severity, rowcast_code code,
                  const char *format, ...) RC_PRINTF(4, 5);

/** The same for a statement that failed, in the database's own words. */
bool rc_sql_statement_failed(rc_sql_session *session, const char *message);

void rc_sql_add_table(rc_sql_session *session, const char *name, rc_sql_kind kind);

/** Gives each task its kind and table, and refuses queries that are no SELECT. */
void rc_sql_resolve(rc_sql_session *session);

/** Passes over space, comments and any of `marks`. */
const char *rc_sql_skip_filler(const char *sql, const char *marks);

/* These three give text that lasts for the session, or "" once that has failed. */

const char *rc_sql_format(rc_sql_session *session, const char *format, ...) RC_PRINTF(2, 3);

/** `name` in backticks, which to both databases can only be a name. */
const char *rc_sql_quote(rc_sql_session *session, const char *name);

/** Empties `session->sql`, and returns what it held. */
const char *rc_sql_take(rc_sql_session *session);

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
