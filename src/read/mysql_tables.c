/*
 * Reads whole tables from a server. Each step sends its statements for all the tables at once: ask
 * for their columns, for the order of keys with several columns and for which are long, and then
 * stream the rows as text.
 *
 * A transaction does not keep a MyISAM table still. Locking it would need a further privilege, and
 * would end the transaction. So its checksum is taken before and after, and must not change.
 */
#include "read/sql_session.h"

#if ROWCAST_WITH_MYSQL
#include <stdlib.h>

#include "read/mysql_client.h"
#include "read/mysql_value.h"

/** Well below any server's max_allowed_packet. */
#define BATCH_BYTES ((size_t)512 << 10)

#define LONG_TABLE_ROWS "1000"

/** How to read a task's table. */
typedef struct layout {
    const char *columns; /**< What to select. */
    const char *order;   /**< The key's columns, with a comma before each. */
    size_t key_count;
    rc_mysql_kind *kinds;
    size_t count;
    bool has_reals;
    /** Spelling its reals would cost the server more than a prepared statement's round trips. */
    bool is_long;
    bool is_summed;
    uint64_t sum;
} layout;

typedef struct step {
    /** Appends the statement for a task, or nothing if it needs none. */
    void (*write)(rc_buffer *sql, const rc_sql_task *task, const layout *own);
    /** Takes the current task's result. It need not fetch every row. */
    void (*take)(rc_mysql *client, layout *own, MYSQL_RES *result);
} step;

/** With its table's name, so that it cannot mean an alias. */
static void write_key_column(rc_buffer *into, const rc_sql_task *task, const char *name)
{
    rc_sql_name(into, ",", task->table->name, ".");
    rc_sql_name(into, "", name, "");
}

/** Frees `text`. */
static const char *keep(rc_sql_session *session, rc_buffer *text)
{
    const char *kept =
        rc_arena_text(&session->arena, rc_buffer_text(text), text->failed ? 0 : text->size);
    rc_sql_got(session, kept && !text->failed);
    rc_buffer_free(text);
    return kept;
}

static void ask_columns(rc_buffer *sql, const rc_sql_task *task, const layout *own)
{
    (void)own;
    rc_sql_name(sql, "SELECT * FROM ", task->table->name, " LIMIT 0;");
}

static void take_columns(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    rc_sql_session *session = client->session;
    const rc_sql_task *task = session->current;
    const MYSQL_FIELD *fields = client->mysql_fetch_fields(result);
    own->count = client->mysql_field_count(client->connection);
    own->kinds = RC_NEW(&session->arena, rc_mysql_kind, own->count);
    if (!rc_sql_got(session, own->kinds))
        return;
    rc_buffer columns = {.heap = session->reading->heap};
    rc_buffer order = {.heap = session->reading->heap};
    for (size_t i = 0; i < own->count; i++) {
        own->kinds[i] = rc_mysql_kind_of(&fields[i]);
        own->has_reals |= own->kinds[i] == RC_MYSQL_FLOAT || own->kinds[i] == RC_MYSQL_DOUBLE;
        rc_buffer_puts(&columns, i ? "," : "");
        /* As text, a FLOAT has only six digits, and a view's BIT may be bytes or digits. */
        if (own->kinds[i] == RC_MYSQL_FLOAT)
            rc_sql_name(&columns, "", fields[i].name, "*1e0 AS ");
        if (fields[i].type == MYSQL_TYPE_BIT) {
            rc_sql_name(&columns, "CAST(", fields[i].name, " AS UNSIGNED) AS ");
            own->kinds[i] = RC_MYSQL_INTEGER;
        }
        rc_sql_name(&columns, "", fields[i].name, "");
        if (fields[i].flags & PRI_KEY_FLAG && task->table->kind != RC_SQL_VIEW) {
            write_key_column(&order, task, fields[i].name);
            own->key_count++;
        }
    }
    own->columns = keep(session, &columns);
    own->order = keep(session, &order);
}

static void ask_key(rc_buffer *sql, const rc_sql_task *task, const layout *own)
{
    if (own->key_count > 1)
        rc_sql_name(sql, "SHOW KEYS FROM ", task->table->name, ";");
}

/** The primary key, or the unique one that stands in for it, is listed first. */
static void take_key(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    enum { COLUMN_NAME = 4 };
    if (client->mysql_field_count(client->connection) <= COLUMN_NAME)
        return;
    rc_buffer order = {.heap = client->session->reading->heap};
    size_t count = 0;
    for (MYSQL_ROW row; count < own->key_count && (row = client->mysql_fetch_row(result)); count++)
        if (row[COLUMN_NAME])
            write_key_column(&order, client->session->current, row[COLUMN_NAME]);
    own->order = keep(client->session, &order);
}

static void ask_length(rc_buffer *sql, const rc_sql_task *task, const layout *own)
{
    if (own->has_reals && task->table->kind != RC_SQL_VIEW)
        rc_sql_name(sql, "SELECT 1 FROM ", task->table->name, " LIMIT " LONG_TABLE_ROWS ", 1;");
}

static void take_length(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    own->is_long = client->mysql_fetch_row(result) != NULL;
}

static void write_select(rc_buffer *sql, const rc_sql_task *task, const layout *own)
{
    rc_buffer_printf(sql, "SELECT %s", own->is_long ? "*" : own->columns);
    rc_sql_name(sql, " FROM ", task->table->name, "");
    /* With no key, an index that covers the columns would give the rows in its own order. */
    if (own->order[0])
        rc_buffer_printf(sql, " ORDER BY %s;", own->order + 1);
    else
        rc_buffer_puts(sql, task->table->kind == RC_SQL_VIEW ? ";" : " USE INDEX ();");
}

static void ask_rows(rc_buffer *sql, const rc_sql_task *task, const layout *own)
{
    if (!own->is_long)
        write_select(sql, task, own);
}

static void take_rows(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    rc_sql_session *session = client->session;
    const size_t count = own->count;
    if (client->mysql_field_count(client->connection) != count) {
        rc_sql_fail(session, ROWCAST_CODE_SOURCE, "the server sent other columns than were asked");
        return;
    }
    const rc_mysql_kind *kinds = own->kinds;
    bool more = rc_mysql_begin(session, client->mysql_fetch_fields(result), count);
    rc_cell *cells = session->cells;
    for (MYSQL_ROW row; more && (row = client->mysql_fetch_row(result));) {
        const unsigned long *lengths = client->mysql_fetch_lengths(result);
        for (size_t i = 0; i < count; i++)
            cells[i] = rc_mysql_cell(session, kinds[i], row[i], lengths[i]);
        more = rc_sql_emit(session);
    }
    rc_sql_end(session, more && !client->mysql_errno(client->connection));
}

static void ask_sum(rc_buffer *sql, const rc_sql_task *task, const layout *own)
{
    (void)own;
    if (task->table->kind == RC_SQL_UNGUARDED)
        rc_sql_name(sql, "CHECKSUM TABLE ", task->table->name, ";");
}

static void take_sum(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    enum { SUM = 1 };
    MYSQL_ROW row = client->mysql_fetch_row(result);
    if (!row || client->mysql_field_count(client->connection) <= SUM || !row[SUM])
        return;
    uint64_t sum = strtoull(row[SUM], NULL, 10);
    if (own->is_summed && sum != own->sum) {
        client->session->spoiled = true;
        rc_sql_fail(client->session, ROWCAST_CODE_SOURCE,
                    "the table changed each time that it was read, so the tables may not agree; "
                    "give it an engine with transactions, such as InnoDB");
    }
    own->is_summed = true;
    own->sum = sum;
}

/** Takes one task's result. False if the server then runs no more of the batch. */
static bool take_result(rc_mysql *client, const step *each, rc_sql_task *task, layout *own,
                        bool arrived)
{
    client->session->current = task;
    MYSQL_RES *result = arrived ? client->mysql_use_result(client->connection) : NULL;
    if (result) {
        each->take(client, own, result);
        rc_mysql_hang_up_if_failed(client);
        client->mysql_free_result(result);
    }
    /* An error among the rows looks like their end. */
    if (result && !client->mysql_errno(client->connection))
        return !rc_sql_failed(client->session);
    task->runnable = false;
    return rc_mysql_report_last(client, task);
}

static void run_step(rc_mysql *client, const step *each, layout *layouts, size_t *batch)
{
    rc_sql_session *session = client->session;
    for (size_t next = 0; next < session->task_count && !rc_sql_failed(session);) {
        rc_buffer sql = {.heap = session->reading->heap};
        size_t count = 0;
        for (; next < session->task_count && sql.size < BATCH_BYTES; next++) {
            size_t size = sql.size;
            if (session->tasks[next].runnable && session->tasks[next].table)
                each->write(&sql, &session->tasks[next], &layouts[next]);
            if (sql.size > size || sql.failed)
                batch[count++] = next;
        }
        for (size_t i = 0; i < count; i++) {
            bool arrived = i ? client->mysql_next_result(client->connection) == 0
                             : rc_mysql_send(client, &sql);
            if (!take_result(client, each, &session->tasks[batch[i]], &layouts[batch[i]],
                             arrived)) {
                next = batch[i] + 1;
                break;
            }
        }
    }
}

/** Takes the first sums, and then starts the transaction anew, to lie between them and the last. */
static bool start_sums(rc_mysql *client, layout *layouts, size_t *batch)
{
    rc_sql_session *session = client->session;
    /* One statement alone sees its table at one moment. */
    if (session->task_count == 1)
        return false;
    run_step(client, &(step){ask_sum, take_sum}, layouts, batch);
    bool any = false;
    for (size_t i = 0; i < session->task_count; i++)
        any |= layouts[i].is_summed;
    if (!any || rc_sql_failed(session))
        return false;
    return !client->mysql_real_query(client->connection, RC_MYSQL_START, strlen(RC_MYSQL_START)) ||
           rc_mysql_report_last(client, NULL);
}

static void read_long_tables(rc_mysql *client, const layout *layouts)
{
    rc_sql_session *session = client->session;
    for (size_t i = 0; i < session->task_count && !rc_sql_failed(session); i++) {
        if (!layouts[i].is_long || !session->tasks[i].runnable)
            continue;
        rc_buffer sql = {.heap = session->reading->heap};
        write_select(&sql, &session->tasks[i], &layouts[i]);
        const char *text = keep(session, &sql);
        if (!rc_sql_failed(session))
            rc_mysql_read_prepared(client, &session->tasks[i], text);
    }
}

void rc_mysql_read_tables(rc_mysql *client)
{
    static const step steps[] = {{ask_columns, take_columns},
                                 {ask_key, take_key},
                                 {ask_length, take_length},
                                 {ask_rows, take_rows}};
    rc_sql_session *session = client->session;
    layout *layouts = RC_NEW(&session->arena, layout, session->task_count);
    size_t *batch = RC_NEW(&session->arena, size_t, session->task_count);
    if (!rc_sql_got(session, layouts && batch))
        return;
    bool has_sums = start_sums(client, layouts, batch);
    for (size_t i = 0; i < RC_COUNT(steps); i++)
        run_step(client, &steps[i], layouts, batch);
    read_long_tables(client, layouts);
    if (has_sums)
        run_step(client, &(step){ask_sum, take_sum}, layouts, batch);
}
#endif
