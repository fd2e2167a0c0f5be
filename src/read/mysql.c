/* The MySQL driver: opens one consistent transaction, and reads every task in it. */
#include "read/sql_session.h"

#if ROWCAST_WITH_MYSQL
#include "read/mysql_client.h"

/** The columns of the list of tables. */
enum { NAME, TYPE, HAS_TRANSACTIONS };

/*
 * No setting of the server's may change what is read. The character set is always utf8mb4, since
 * any other would turn what it lacks into `?`; but "binary" takes the stored bytes for UTF-8.
 */
static void write_opening(rc_buffer *sql, const rc_server *server)
{
    bool raw =
        server->character_set && rc_text_is_caseless(rc_text_of(server->character_set), "binary");
    rc_buffer_printf(sql,
                     "SET NAMES utf8mb4, %stime_zone = '+00:00', "
                     "sql_select_limit = 18446744073709551615, group_concat_max_len = %lu, "
                     "sql_mode = REPLACE(CONCAT(@@sql_mode, ',ANSI_QUOTES'), "
                     "'PAD_CHAR_TO_FULL_LENGTH', 'ANSI_QUOTES');"
                     "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;" RC_MYSQL_START ";"
                     "SELECT table_name, table_type, engine IN (SELECT engine "
                     "FROM information_schema.engines WHERE transactions = 'YES') "
                     "FROM information_schema.tables WHERE table_schema = DATABASE()",
                     raw ? "character_set_results = binary, " : "",
                     2 * (unsigned long)RC_MAX_VALUE);
}

static rc_sql_kind kind_of(MYSQL_ROW row)
{
    if (strstr(row[TYPE], "VIEW"))
        return RC_SQL_VIEW;
    return row[HAS_TRANSACTIONS] && *row[HAS_TRANSACTIONS] == '0' ? RC_SQL_UNGUARDED : RC_SQL_TABLE;
}

static bool open_transaction(rc_mysql *client)
{
    rc_sql_session *session = client->session;
    rc_buffer sql = {.heap = session->reading->heap};
    write_opening(&sql, session->server);
    bool sound = rc_mysql_send(client, &sql);
    while (sound && client->mysql_field_count(client->connection) <= HAS_TRANSACTIONS)
        sound = client->mysql_next_result(client->connection) == 0;
    MYSQL_RES *tables = sound ? client->mysql_use_result(client->connection) : NULL;
    if (!tables)
        return rc_mysql_report_last(client, NULL);
    for (MYSQL_ROW row; sound && (row = client->mysql_fetch_row(tables));)
        if (row[NAME] && row[TYPE])
            sound = rc_sql_add_table(session, row[NAME], kind_of(row));
    client->mysql_free_result(tables);
    return client->mysql_errno(client->connection) ? rc_mysql_report_last(client, NULL) : sound;
}

void rc_mysql_run(rc_sql_session *session)
{
    rc_mysql client = {.session = session};
    if (rc_mysql_connect(&client) && open_transaction(&client)) {
        rc_sql_resolve(session);
        rc_mysql_read_tables(&client);
    }
    for (size_t i = 0; i < session->task_count && !rc_sql_failed(session); i++)
        if (session->tasks[i].runnable && !session->tasks[i].table)
            rc_mysql_read_query(&client, &session->tasks[i]);
    rc_mysql_close(&client);
}
#else
void rc_mysql_run(rc_sql_session *session)
{
    rc_sql_fail(session, ROWCAST_CODE_UNSUPPORTED,
                "this build of rowcast reaches no server; build it with ROWCAST_WITH_MYSQL");
}
#endif
