/* A connection through MariaDB Connector/C, which is loaded only when a server is first used. */
#ifndef RC_READ_MYSQL_CLIENT_H
#define RC_READ_MYSQL_CLIENT_H

#include <mysql.h>

#include "base/platform/sockets.h"
#include "read/sql_session.h"

#define RC_MYSQL_START "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"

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
    rc_os_guard *guard;
#define RC_MYSQL_MEMBER(name) __typeof__(name) *(name);
    RC_MYSQL_FUNCTIONS(RC_MYSQL_MEMBER)
#undef RC_MYSQL_MEMBER
} rc_mysql;

/** Loads the connector and logs in. Close it even if this fails. */
bool rc_mysql_connect(rc_mysql *client);
void rc_mysql_close(rc_mysql *client);

/** Sends one or more statements, and frees `sql`. False if the first failed. */
bool rc_mysql_send(rc_mysql *client, rc_buffer *sql);

/** Reports an error: as a fault of `task`, unless that is NULL or the connection is to blame. */
void rc_mysql_report(rc_mysql *client, rc_sql_task *task, unsigned code, const char *message);

/** The same for the connection's last error. Returns false. */
bool rc_mysql_report_last(rc_mysql *client, rc_sql_task *task);

/** Cuts the connection if the session has failed, so that no unread rows are waited for. */
void rc_mysql_hang_up_if_failed(rc_mysql *client);

/* mysql_tables.c */

/** Reads the runnable tasks that are tables, the small ones all in the same few round trips. */
void rc_mysql_read_tables(rc_mysql *client);

/* mysql_query.c */

/** Reads a task's rows through a prepared statement. True if it got to their end. */
bool rc_mysql_read_prepared(rc_mysql *client, rc_sql_task *task, const char *sql);

/** The same for a task's `query`, and it passes on the server's warnings. */
void rc_mysql_read_query(rc_mysql *client, rc_sql_task *task);

#endif
