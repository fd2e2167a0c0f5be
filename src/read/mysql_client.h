/* The parts of the MySQL driver. MariaDB Connector/C is loaded only when a server is first used. */
#ifndef RC_READ_MYSQL_CLIENT_H
#define RC_READ_MYSQL_CLIENT_H

#include <mysql.h>

#include "base/number.h"
#include "base/platform/sockets.h"
#include "read/sql_session.h"

/* clang-format off */
#define RC_MYSQL_FUNCTIONS(X) \
    X(mariadb_cancel) X(mysql_close) X(mysql_errno) X(mysql_error) X(mysql_fetch_fields) \
    X(mysql_fetch_lengths) X(mysql_fetch_row) X(mysql_field_count) X(mysql_free_result) \
    X(mysql_get_socket) X(mysql_init) X(mysql_next_result) X(mysql_options) X(mysql_real_connect) \
    X(mysql_real_query) X(mysql_stmt_bind_result) X(mysql_stmt_close) X(mysql_stmt_errno) \
    X(mysql_stmt_error) X(mysql_stmt_execute) X(mysql_stmt_fetch) X(mysql_stmt_fetch_column) \
    X(mysql_stmt_field_count) X(mysql_stmt_init) X(mysql_stmt_param_count) \
    X(mysql_stmt_prepare) X(mysql_stmt_result_metadata) X(mysql_use_result)
/* clang-format on */

/** Start from `{session}`. The connector's functions are members, under their own names. */
typedef struct rc_mysql {
    rc_sql_session *session;
    MYSQL *connection;
    MYSQL_STMT *statement; /**< The prepared one in hand, or that the session failed in, or NULL. */
    rc_os_guard *guard;
    bool is_logged_in;
#define RC_MYSQL_MEMBER(name) __typeof__(name) *(name);
    RC_MYSQL_FUNCTIONS(RC_MYSQL_MEMBER)
#undef RC_MYSQL_MEMBER
} rc_mysql;

/** Loads the connector and logs in. Close it even if this fails. */
bool rc_mysql_connect(rc_mysql *client);
void rc_mysql_close(rc_mysql *client);

/** Sends one or more statements. False if the first failed, or the session has. */
bool rc_mysql_send(rc_mysql *client, const char *sql);

/** Reports the last error, as the current task's or else the connection's. Returns false. */
bool rc_mysql_report(rc_mysql *client);

/** Cuts the connection if the session has failed, so that no unread rows are waited for. */
void rc_mysql_hang_up_if_failed(rc_mysql *client);

/** Reads the current task's rows through a prepared statement. True if it got to their end. */
bool rc_mysql_read_prepared(rc_mysql *client, const char *sql);

/* Values as cells, each by its column's type. ---------------------------------------------- */

typedef enum rc_mysql_kind {
    RC_MYSQL_TEXT, /**< Dates, ENUM, SET and JSON too. */
    RC_MYSQL_INTEGER,
    RC_MYSQL_DOUBLE,
    RC_MYSQL_FLOAT,
    RC_MYSQL_DECIMAL,
    RC_MYSQL_BITS,
    RC_MYSQL_COMPUTED_BITS /**< Some servers send these as bytes, and some as digits. */
} rc_mysql_kind;

rc_mysql_kind rc_mysql_kind_of(const MYSQL_FIELD *field);

/** The connector leaves a name NULL if it has no memory for it. Then the session fails. */
bool rc_mysql_got_names(rc_sql_session *session, const MYSQL_FIELD *fields, size_t count);

/** Begins a result, and hands on its columns' names. */
bool rc_mysql_begin(rc_sql_session *session, const MYSQL_FIELD *fields, size_t count);

/** rc_mysql_cell for a number of any form. */
rc_cell rc_mysql_number(rc_mysql_kind kind, rc_text text);

/** The cell for a value as the text protocol spells it. `data` is NULL for NULL. */
RC_ALWAYS_INLINE rc_cell rc_mysql_cell(rc_sql_session *session, rc_mysql_kind kind,
                                       const char *data, size_t length)
{
    if (!data)
        return (rc_cell){.form = RC_FORM_NULL};
    if (kind == RC_MYSQL_TEXT)
        return rc_sql_text(session, data, length);
    int64_t integer = 0;
    if (kind == RC_MYSQL_INTEGER && rc_scan_integer(data, data + length, &integer) == data + length)
        return (rc_cell){.integer = integer, .form = RC_FORM_SIGNED};
    return rc_mysql_number(kind, (rc_text){data, length});
}

#endif
