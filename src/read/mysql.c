/*
 * The MySQL driver, which reads every task in one consistent transaction. Each step sends its
 * statements for all the tables at once, and their rows stream as text. Queries, and long tables
 * with reals, go through prepared statements.
 *
 * A transaction does not keep a MyISAM table still. Locking it would need a further privilege, and
 * would end the transaction. So its checksum is taken before and after, and must not change.
 */
#include "read/sql_session.h"

#if ROWCAST_WITH_MYSQL
#include <stdlib.h>

#include "read/mysql_client.h"

#define START "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"

/** Well below any server's max_allowed_packet. */
#define BATCH_BYTES ((size_t)512 << 10)

typedef enum step { COLUMNS, KEY, LENGTH, ROWS, SUM, STEP_COUNT } step;

/** How to read a task's table. */
typedef struct layout {
    const char *statements[STEP_COUNT]; /**< NULL for a step that it does not need. */
    const char *columns;                /**< What to select. */
    const char *order;
    size_t key_count;
    rc_mysql_kind *kinds;
    size_t count;
    /** Spelling its reals would cost the server more than a prepared statement's round trips. */
    bool is_long;
    bool is_summed;
    uint64_t sum;
} layout;

/* Results. Each is the current task's, and need not be fetched to its end. ----------------- */

/** With its table's name, so that it cannot mean an alias. */
static void order_by(rc_sql_session *session, layout *own, const char *column)
{
    own->order = rc_sql_format(session, "%s%s %s.%s", own->order ? own->order : "",
                               own->order ? "," : "ORDER BY", session->current->table,
                               rc_sql_quote(session, column));
}

static void take_columns(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    rc_sql_session *session = client->session;
    const rc_sql_task *task = session->current;
    const MYSQL_FIELD *fields = client->mysql_fetch_fields(result);
    own->count = client->mysql_field_count(client->connection);
    own->kinds = RC_NEW(&session->arena, rc_mysql_kind, own->count);
    if (!rc_sql_got(session, own->kinds) || !rc_mysql_got_names(session, fields, own->count))
        return;
    bool has_reals = false;
    for (size_t i = 0; i < own->count; i++) {
        const char *name = rc_sql_quote(session, fields[i].name);
        bool is_bit = fields[i].type == MYSQL_TYPE_BIT;
        own->kinds[i] = is_bit ? RC_MYSQL_INTEGER : rc_mysql_kind_of(&fields[i]);
        has_reals |= own->kinds[i] == RC_MYSQL_FLOAT || own->kinds[i] == RC_MYSQL_DOUBLE;
        rc_buffer_puts(&session->sql, i ? "," : "");
        /* As text, a FLOAT has only six digits, and a view's BIT may be bytes or digits. */
        if (is_bit || own->kinds[i] == RC_MYSQL_FLOAT)
            rc_buffer_printf(&session->sql, is_bit ? "CAST(%s AS UNSIGNED) AS " : "%s*1e0 AS ",
                             name);
        rc_buffer_puts(&session->sql, name);
        if (fields[i].flags & PRI_KEY_FLAG && task->kind != RC_SQL_VIEW && !own->key_count++)
            order_by(session, own, fields[i].name);
    }
    own->columns = rc_sql_take(session);
    if (own->key_count > 1)
        own->statements[KEY] = rc_sql_format(session, "SHOW KEYS FROM %s;", task->table);
    if (has_reals && task->kind != RC_SQL_VIEW)
        own->statements[LENGTH] =
            rc_sql_format(session, "SELECT 1 FROM %s LIMIT 1000, 1;", task->table);
}

/** The primary key, or the unique one that stands in for it, is listed first. */
static void take_key(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    enum { COLUMN_NAME = 4 };
    if (client->mysql_field_count(client->connection) <= COLUMN_NAME)
        return;
    own->order = NULL;
    for (MYSQL_ROW row; own->key_count && (row = client->mysql_fetch_row(result)); own->key_count--)
        if (row[COLUMN_NAME])
            order_by(client->session, own, row[COLUMN_NAME]);
}

static void take_length(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    own->is_long = client->mysql_fetch_row(result) != NULL;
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

static void take_sum(rc_mysql *client, layout *own, MYSQL_RES *result)
{
    enum { TOTAL = 1 };
    MYSQL_ROW row = client->mysql_fetch_row(result);
    if (!row || client->mysql_field_count(client->connection) <= TOTAL || !row[TOTAL])
        return;
    uint64_t sum = strtoull(row[TOTAL], NULL, 10);
    if (own->is_summed && sum != own->sum) {
        client->session->spoiled = true;
        rc_sql_fail(client->session, ROWCAST_CODE_SOURCE,
                    "the table changed each time that it was read, so the tables may not agree; "
                    "give it an engine with transactions, such as InnoDB");
    }
    own->is_summed = true;
    own->sum = sum;
}

/* Steps ------------------------------------------------------------------------------------ */

/** Takes the current task's result. False if the server then runs no more of the batch. */
static bool take_result(rc_mysql *client, step which, layout *own, bool arrived)
{
    static void (*const takers[])(rc_mysql *, layout *, MYSQL_RES *) = {
        take_columns, take_key, take_length, take_rows, take_sum};
    MYSQL_RES *result = arrived ? client->mysql_use_result(client->connection) : NULL;
    if (result) {
        takers[which](client, own, result);
        rc_mysql_hang_up_if_failed(client);
        client->mysql_free_result(result);
    }
    /* An error among the rows looks like their end. */
    if (result && !client->mysql_errno(client->connection))
        return !rc_sql_failed(client->session);
    *own = (layout){0};
    return rc_mysql_report(client);
}

static void run_step(rc_mysql *client, step which, layout *layouts)
{
    rc_sql_session *session = client->session;
    for (size_t next = 0, end; next < session->task_count && !rc_sql_failed(session);) {
        /* Not kept for the session, since each failure makes a new batch of the rest. */
        rc_buffer batch = {.heap = session->reading->heap};
        for (end = next; end < session->task_count && batch.size < BATCH_BYTES; end++)
            if (layouts[end].statements[which])
                rc_buffer_puts(&batch, layouts[end].statements[which]);
        const char *unsent = rc_buffer_text(&batch);
        for (bool more = rc_sql_got(session, !batch.failed); more && next < end; next++) {
            if (!layouts[next].statements[which])
                continue;
            session->current = &session->tasks[next];
            bool arrived = unsent ? rc_mysql_send(client, unsent)
                                  : client->mysql_next_result(client->connection) == 0;
            unsent = NULL;
            more = take_result(client, which, &layouts[next], arrived);
        }
        rc_buffer_free(&batch);
    }
    session->current = NULL;
}

static const char *select_rows(rc_sql_session *session, const rc_sql_task *task, const layout *own)
{
    /* With no key, an index that covers the columns would give the rows in its own order. */
    const char *unordered = task->kind == RC_SQL_VIEW ? "" : "USE INDEX ()";
    return rc_sql_format(session, "SELECT %s FROM %s %s;", own->is_long ? "*" : own->columns,
                         task->table, own->order ? own->order : unordered);
}

static void read_tables(rc_mysql *client, layout *layouts)
{
    rc_sql_session *session = client->session;
    bool has_sums = false;
    for (size_t i = 0; i < session->task_count; i++) {
        const char *table = session->tasks[i].table;
        if (table)
            layouts[i].statements[COLUMNS] =
                rc_sql_format(session, "SELECT * FROM %s LIMIT 0;", table);
        /* One statement alone sees its table at one moment. */
        if (session->tasks[i].kind == RC_SQL_UNGUARDED && session->task_count > 1)
            layouts[i].statements[SUM] = rc_sql_format(session, "CHECKSUM TABLE %s;", table);
    }
    run_step(client, SUM, layouts);
    for (size_t i = 0; i < session->task_count; i++)
        has_sums |= layouts[i].is_summed;
    /* The transaction starts anew, to lie between the first sums and the last. */
    if (has_sums && !rc_mysql_send(client, START))
        rc_mysql_report(client);
    for (step which = COLUMNS; which < ROWS; which++)
        run_step(client, which, layouts);
    for (size_t i = 0; i < session->task_count; i++)
        if (layouts[i].columns && !layouts[i].is_long)
            layouts[i].statements[ROWS] = select_rows(session, &session->tasks[i], &layouts[i]);
    run_step(client, ROWS, layouts);
    for (size_t i = 0; i < session->task_count && !rc_sql_failed(session); i++) {
        session->current = &session->tasks[i];
        if (layouts[i].is_long)
            rc_mysql_read_prepared(client, select_rows(session, session->current, &layouts[i]));
    }
    if (has_sums)
        run_step(client, SUM, layouts);
}

/* The transaction -------------------------------------------------------------------------- */

/*
 * A server that cuts or coerces a value says so only in a warning, and the connector does not count
 * those of rows that stream.
 */
static void pass_on_warning(rc_mysql *client)
{
    enum { LEVEL, MESSAGE = 2 };
    MYSQL_RES *result = rc_mysql_send(client, "SHOW WARNINGS")
                            ? client->mysql_use_result(client->connection)
                            : NULL;
    bool seeking = result && client->mysql_field_count(client->connection) > MESSAGE;
    for (MYSQL_ROW row; seeking && (row = client->mysql_fetch_row(result));)
        if (row[LEVEL] && row[MESSAGE] && strcmp(row[LEVEL], "Note") != 0)
            seeking = rc_sql_fault(client->session, ROWCAST_WARNING, ROWCAST_CODE_VALUE,
                                   "the server warns of the query: %s", row[MESSAGE]);
    client->mysql_free_result(result);
    if (client->mysql_errno(client->connection))
        rc_mysql_report(client);
}

/*
 * No setting of the server's may change what is read. The character set is always utf8mb4, since
 * any other would turn what it lacks into `?`; but "binary" takes the stored bytes for UTF-8.
 */
static const char *opening(rc_sql_session *session)
{
    const char *character_set = session->server->character_set;
    bool raw = character_set && rc_text_is_caseless(rc_text_of(character_set), "binary");
    return rc_sql_format(session,
                         "SET NAMES utf8mb4, %stime_zone = '+00:00', "
                         "sql_select_limit = 18446744073709551615, group_concat_max_len = %lu, "
                         "sql_mode = REPLACE(CONCAT(@@sql_mode, ',ANSI_QUOTES'), "
                         "'PAD_CHAR_TO_FULL_LENGTH', 'ANSI_QUOTES');"
                         "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;" START ";"
                         "SELECT table_name, table_type, engine IN (SELECT engine "
                         "FROM information_schema.engines WHERE transactions = 'YES') "
                         "FROM information_schema.tables WHERE table_schema = DATABASE()",
                         raw ? "character_set_results = binary, " : "",
                         2 * (unsigned long)RC_MAX_VALUE);
}

static bool open_transaction(rc_mysql *client)
{
    enum { NAME, TYPE, HAS_TRANSACTIONS };
    bool sound = rc_mysql_send(client, opening(client->session));
    while (sound && client->mysql_field_count(client->connection) <= HAS_TRANSACTIONS)
        sound = client->mysql_next_result(client->connection) == 0;
    MYSQL_RES *tables = sound ? client->mysql_use_result(client->connection) : NULL;
    for (MYSQL_ROW row; tables && (row = client->mysql_fetch_row(tables));) {
        rc_sql_kind kind = row[HAS_TRANSACTIONS] && *row[HAS_TRANSACTIONS] == '0' ? RC_SQL_UNGUARDED
                                                                                  : RC_SQL_TABLE;
        if (row[NAME] && row[TYPE])
            rc_sql_add_table(client->session, row[NAME],
                             strstr(row[TYPE], "VIEW") ? RC_SQL_VIEW : kind);
    }
    client->mysql_free_result(tables);
    return (tables && !client->mysql_errno(client->connection)) || rc_mysql_report(client);
}

void rc_mysql_run(rc_sql_session *session)
{
    rc_mysql client = {.session = session};
    layout *layouts = RC_NEW(&session->arena, layout, session->task_count);
    if (rc_sql_got(session, layouts) && rc_mysql_connect(&client) && open_transaction(&client)) {
        rc_sql_resolve(session);
        read_tables(&client, layouts);
    }
    for (size_t i = 0; i < session->task_count && !rc_sql_failed(session); i++) {
        const rc_sql_task *task = session->current = &session->tasks[i];
        if (task->kind == RC_SQL_QUERY && rc_mysql_read_prepared(&client, task->select->query))
            pass_on_warning(&client);
    }
    rc_mysql_close(&client);
}
#else
void rc_mysql_run(rc_sql_session *session)
{
    rc_sql_fail(session, ROWCAST_CODE_UNSUPPORTED,
                "this build of rowcast reaches no server; build it with ROWCAST_WITH_MYSQL");
}
#endif
