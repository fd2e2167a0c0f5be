/*
 * Runs a SELECT on a server as a prepared statement. That can be only one statement, shows whether
 * it gives rows before it runs, and sends numbers as they are stored.
 */
#include "read/sql_session.h"

#if ROWCAST_WITH_MYSQL
#include "read/mysql_client.h"

#include <errno.h>

#define FIRST_ROOM 256

/** Where the connector puts one column's values. */
typedef struct slot {
    rc_mysql_kind kind;
    rc_cell number; /**< Unless they come as text. */
    unsigned long length;
    my_bool is_null;
} slot;

static bool give_room(rc_sql_session *session, MYSQL_BIND *bind, size_t size)
{
    bind->buffer = rc_arena_take(&session->arena, size, 1);
    bind->buffer_length = (unsigned long)size;
    return rc_sql_got(session, bind->buffer);
}

static void bind_column(rc_sql_session *session, const MYSQL_FIELD *field, slot *own,
                        MYSQL_BIND *bind)
{
    own->kind = rc_mysql_kind_of(field);
    *bind = (MYSQL_BIND){.buffer = &own->number.integer,
                         .length = &own->length,
                         .is_null = &own->is_null,
                         .is_unsigned = (my_bool)((field->flags & UNSIGNED_FLAG) != 0)};
    if (own->kind == RC_MYSQL_INTEGER) {
        bind->buffer_type = MYSQL_TYPE_LONGLONG;
        own->number.form = bind->is_unsigned ? RC_FORM_UNSIGNED : RC_FORM_SIGNED;
    } else if (own->kind == RC_MYSQL_DOUBLE || own->kind == RC_MYSQL_FLOAT) {
        bind->buffer_type = MYSQL_TYPE_DOUBLE;
        own->number.form = own->kind == RC_MYSQL_FLOAT ? RC_FORM_SINGLE : RC_FORM_REAL;
    } else {
        bind->buffer_type = MYSQL_TYPE_STRING;
        give_room(session, bind, FIRST_ROOM);
    }
}

/** Fetches again each value that did not fit. */
static bool fetch_long_values(rc_mysql *client, MYSQL_BIND *binds, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        size_t length = *binds[i].length;
        if (binds[i].buffer_type != MYSQL_TYPE_STRING || *binds[i].is_null ||
            length <= binds[i].buffer_length || length > RC_MAX_VALUE)
            continue;
        if (!give_room(client->session, &binds[i], 2 * length) ||
            client->mysql_stmt_fetch_column(client->statement, &binds[i], i, 0))
            return false;
    }
    return !client->mysql_stmt_bind_result(client->statement, binds);
}

static rc_cell cell_of(rc_sql_session *session, const slot *own, const MYSQL_BIND *bind)
{
    if (own->is_null)
        return (rc_cell){.form = RC_FORM_NULL};
    if (bind->buffer_type != MYSQL_TYPE_STRING)
        return (rc_cell){.integer = own->number.integer, .form = own->number.form};
    /* A value past the limit is refused by its length alone. */
    return own->length > bind->buffer_length
               ? rc_sql_checked_text((rc_text){"", RC_MAX_VALUE + 1})
               : rc_mysql_cell(session, own->kind, bind->buffer, own->length);
}

/** True if it got to the end. */
static bool fetch_rows(rc_mysql *client, const MYSQL_FIELD *fields, unsigned count)
{
    rc_sql_session *session = client->session;
    slot *slots = RC_NEW(&session->arena, slot, count);
    MYSQL_BIND *binds = RC_NEW(&session->arena, MYSQL_BIND, count);
    if (!rc_sql_got(session, slots && binds))
        return false;
    for (unsigned i = 0; i < count; i++)
        bind_column(session, &fields[i], &slots[i], &binds[i]);
    if (rc_sql_failed(session) || client->mysql_stmt_bind_result(client->statement, binds))
        return rc_mysql_report(client);
    for (bool more = rc_mysql_begin(session, fields, count); more; more = rc_sql_emit(session)) {
        int outcome = client->mysql_stmt_fetch(client->statement);
        if (outcome == MYSQL_NO_DATA)
            return true;
        if (outcome &&
            !(outcome == MYSQL_DATA_TRUNCATED && fetch_long_values(client, binds, count)))
            return rc_mysql_report(client);
        for (unsigned i = 0; i < count; i++)
            session->cells[i] = cell_of(session, &slots[i], &binds[i]);
    }
    return false;
}

static bool execute(rc_mysql *client, MYSQL_STMT *statement, const char *sql)
{
    errno = 0;
    if (client->mysql_stmt_prepare(statement, sql, (unsigned long)strlen(sql)))
        return rc_mysql_report(client);
    /* SELECT ... INTO OUTFILE has no columns, and a read-only transaction would allow it. */
    bool gives_rows = client->mysql_stmt_field_count(statement) > 0;
    if (!gives_rows || client->mysql_stmt_param_count(statement))
        return rc_sql_fault(client->session, ROWCAST_ERROR, ROWCAST_CODE_SOURCE,
                            gives_rows ? RC_SQL_NO_PARAMETERS : RC_SQL_ONLY_SELECT);
    MYSQL_RES *columns = client->mysql_stmt_execute(statement)
                             ? NULL
                             : client->mysql_stmt_result_metadata(statement);
    if (!columns)
        return rc_mysql_report(client);
    bool whole = fetch_rows(client, client->mysql_fetch_fields(columns),
                            client->mysql_stmt_field_count(statement));
    rc_sql_end(client->session, whole);
    client->mysql_free_result(columns);
    return whole;
}

bool rc_mysql_read_prepared(rc_mysql *client, const char *sql)
{
    client->statement = client->mysql_stmt_init(client->connection);
    if (!rc_sql_got(client->session, client->statement))
        return false;
    bool whole = !rc_sql_failed(client->session) && execute(client, client->statement, sql);
    rc_mysql_hang_up_if_failed(client);
    /* A statement that ran out of memory is only safe to close after its connection. */
    if (rc_sql_failed(client->session))
        return false;
    client->mysql_stmt_close(client->statement);
    client->statement = NULL;
    return whole;
}
#endif
