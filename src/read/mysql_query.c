/*
 * Runs a SELECT on a server as a prepared statement. That can be only one statement, shows whether
 * it gives rows before it runs, and sends numbers as they are stored.
 */
#include "read/sql_session.h"

#if ROWCAST_WITH_MYSQL
#include "read/mysql_client.h"
#include "read/mysql_value.h"

#define FIRST_ROOM 256

/** Where the connector puts one column's values. */
typedef struct slot {
    rc_mysql_kind kind;
    union {
        int64_t integer;
        double real;
        float single;
    };
    unsigned long length;
    my_bool is_null;
} slot;

typedef struct cursor {
    rc_mysql *client;
    rc_sql_task *task;
    MYSQL_STMT *statement;
    size_t count;
    slot *slots;
    MYSQL_BIND *binds;
} cursor;

/** Returns false. */
static bool report_error(const cursor *self)
{
    rc_mysql *client = self->client;
    /* An error among the rows is left on the connection alone. */
    if (!client->mysql_stmt_errno(self->statement))
        return rc_mysql_report_last(client, self->task);
    rc_mysql_report(client, self->task, client->mysql_stmt_errno(self->statement),
                    client->mysql_stmt_error(self->statement));
    return false;
}

static bool give_room(const cursor *self, MYSQL_BIND *bind, size_t size)
{
    bind->buffer = rc_arena_take(&self->client->session->arena, size, 1);
    bind->buffer_length = (unsigned long)size;
    return rc_sql_got(self->client->session, bind->buffer);
}

static bool bind_all(const cursor *self)
{
    return !self->client->mysql_stmt_bind_result(self->statement, self->binds) ||
           report_error(self);
}

static bool bind_columns(cursor *self, const MYSQL_FIELD *fields)
{
    rc_sql_session *session = self->client->session;
    self->slots = RC_NEW(&session->arena, slot, self->count);
    self->binds = RC_NEW(&session->arena, MYSQL_BIND, self->count);
    if (!rc_sql_got(session, self->slots && self->binds))
        return false;
    for (size_t i = 0; i < self->count; i++) {
        slot *own = &self->slots[i];
        own->kind = rc_mysql_kind_of(&fields[i]);
        MYSQL_BIND *bind = &self->binds[i];
        *bind = (MYSQL_BIND){.buffer = &own->integer,
                             .length = &own->length,
                             .is_null = &own->is_null,
                             .is_unsigned = (my_bool)((fields[i].flags & UNSIGNED_FLAG) != 0)};
        switch (own->kind) {
        case RC_MYSQL_INTEGER: bind->buffer_type = MYSQL_TYPE_LONGLONG; break;
        case RC_MYSQL_DOUBLE: bind->buffer_type = MYSQL_TYPE_DOUBLE; break;
        case RC_MYSQL_FLOAT: bind->buffer_type = MYSQL_TYPE_FLOAT; break;
        default:
            bind->buffer_type = MYSQL_TYPE_STRING;
            if (!give_room(self, bind, FIRST_ROOM))
                return false;
        }
    }
    return bind_all(self);
}

/** Fetches again each value that did not fit. */
static bool fetch_long_values(const cursor *self)
{
    for (size_t i = 0; i < self->count; i++) {
        MYSQL_BIND *bind = &self->binds[i];
        size_t length = self->slots[i].length;
        if (bind->buffer_type != MYSQL_TYPE_STRING || self->slots[i].is_null ||
            length <= bind->buffer_length || length > RC_MAX_VALUE)
            continue;
        if (!give_room(self, bind, 2 * length))
            return false;
        if (self->client->mysql_stmt_fetch_column(self->statement, bind, (unsigned)i, 0))
            return report_error(self);
    }
    return bind_all(self);
}

static rc_cell cell_of(rc_sql_session *session, const slot *own, const MYSQL_BIND *bind)
{
    if (own->is_null)
        return (rc_cell){.form = RC_FORM_NULL};
    switch (own->kind) {
    case RC_MYSQL_INTEGER:
        return (rc_cell){.integer = own->integer,
                         .form = bind->is_unsigned ? RC_FORM_UNSIGNED : RC_FORM_SIGNED};
    case RC_MYSQL_DOUBLE: return (rc_cell){.real = own->real, .form = RC_FORM_REAL};
    case RC_MYSQL_FLOAT: return (rc_cell){.real = own->single, .form = RC_FORM_SINGLE};
    default:
        /* A value past the limit is refused by its length alone. */
        return own->length > bind->buffer_length
                   ? rc_sql_checked_text((rc_text){"", RC_MAX_VALUE + 1})
                   : rc_mysql_cell(session, own->kind, bind->buffer, own->length);
    }
}

/** True if it got to the end. */
static bool fetch_rows(const cursor *self)
{
    rc_sql_session *session = self->client->session;
    do {
        int outcome = self->client->mysql_stmt_fetch(self->statement);
        if (outcome == MYSQL_NO_DATA)
            return true;
        if (outcome &&
            !(outcome == MYSQL_DATA_TRUNCATED ? fetch_long_values(self) : report_error(self)))
            return false;
        for (size_t i = 0; i < self->count; i++)
            session->cells[i] = cell_of(session, &self->slots[i], &self->binds[i]);
    } while (rc_sql_emit(session));
    return false;
}

static bool read_rows(cursor *self)
{
    rc_mysql *client = self->client;
    MYSQL_RES *columns = client->mysql_stmt_result_metadata(self->statement);
    if (!columns)
        return report_error(self);
    const MYSQL_FIELD *fields = client->mysql_fetch_fields(columns);
    self->count = client->mysql_stmt_field_count(self->statement);
    bool whole = bind_columns(self, fields) &&
                 rc_mysql_begin(client->session, fields, self->count) && fetch_rows(self);
    rc_sql_end(client->session, whole);
    client->mysql_free_result(columns);
    return whole;
}

static bool execute(const cursor *self, const char *query)
{
    rc_mysql *client = self->client;
    if (client->mysql_stmt_prepare(self->statement, query, (unsigned long)strlen(query)))
        return report_error(self);
    /* SELECT ... INTO OUTFILE has no columns, and a read-only transaction would allow it. */
    bool gives_rows = client->mysql_stmt_field_count(self->statement) > 0;
    if (gives_rows && !client->mysql_stmt_param_count(self->statement))
        return !client->mysql_stmt_execute(self->statement) || report_error(self);
    rc_sql_fault(client->session, self->task, ROWCAST_ERROR, ROWCAST_CODE_SOURCE,
                 gives_rows ? RC_SQL_NO_PARAMETERS : RC_SQL_ONLY_SELECT);
    return false;
}

/** A server that cuts or coerces a value says so only in a warning, and the connector does not
 * count those of rows that stream. */
static void pass_on_warnings(rc_mysql *client, rc_sql_task *task)
{
    enum { LEVEL, MESSAGE = 2 };
    rc_buffer sql = {.heap = client->session->reading->heap};
    rc_buffer_puts(&sql, "SHOW WARNINGS");
    MYSQL_RES *result =
        rc_mysql_send(client, &sql) ? client->mysql_use_result(client->connection) : NULL;
    bool usable = result && client->mysql_field_count(client->connection) > MESSAGE;
    for (MYSQL_ROW row; usable && (row = client->mysql_fetch_row(result));) {
        if (!row[LEVEL] || !row[MESSAGE] || strcmp(row[LEVEL], "Note") == 0)
            continue;
        rc_sql_fault(client->session, task, ROWCAST_WARNING, ROWCAST_CODE_VALUE,
                     "the server warns of the query: %s", row[MESSAGE]);
        break;
    }
    client->mysql_free_result(result);
    if (client->mysql_errno(client->connection))
        rc_mysql_report_last(client, task);
}

bool rc_mysql_read_prepared(rc_mysql *client, rc_sql_task *task, const char *sql)
{
    client->session->current = task;
    cursor self = {client, task, .statement = client->mysql_stmt_init(client->connection)};
    if (!rc_sql_got(client->session, self.statement))
        return false;
    bool whole = execute(&self, sql) && read_rows(&self);
    rc_mysql_hang_up_if_failed(client);
    client->mysql_stmt_close(self.statement);
    return whole;
}

void rc_mysql_read_query(rc_mysql *client, rc_sql_task *task)
{
    if (rc_mysql_read_prepared(client, task, task->select->query))
        pass_on_warnings(client, task);
}
#endif
