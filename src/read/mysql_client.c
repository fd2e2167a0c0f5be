/* Loads the connector, connects with safe settings, and words its errors. */
#include "base/platform.h"

#if ROWCAST_WITH_MYSQL
#include "read/mysql_client.h"

#include <errmsg.h>
#include <errno.h>
#include <mysqld_error.h>

#define CONNECT_SECONDS 10U
#define READ_SECONDS 30U

static bool load_connector(rc_mysql *client)
{
    void *library = rc_os_library(RC_MYSQL_LIBRARY);
    if (!library)
        library = rc_os_library(RC_MYSQL_FOLDER "/" RC_MYSQL_LIBRARY);
    if (!library)
        return false;
    bool whole = true;
#define LOAD(name)                                                                                 \
    client->name = (__typeof__(client->name))rc_os_library_function(library, #name);               \
    whole &= client->name != NULL;
    RC_MYSQL_FUNCTIONS(LOAD)
#undef LOAD
    return whole;
}

static unsigned patience(const rc_mysql *client, unsigned usual)
{
    unsigned given = client->session->server->timeout;
    return given ? given : usual;
}

static bool set_options(rc_mysql *client)
{
    const rc_server *server = client->session->server;
    const unsigned connect_seconds = patience(client, CONNECT_SECONDS);
    const unsigned read_seconds = patience(client, READ_SECONDS);
    /* Else "localhost" would mean a socket, whatever the port. */
    const unsigned protocol = server->socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
    const unsigned off = 0;
    const my_bool tls = (my_bool)rc_server_needs_tls(server);
    const struct {
        enum mysql_option option;
        const void *value;
    } settings[] = {
        {MYSQL_OPT_CONNECT_TIMEOUT, &connect_seconds},
        {MYSQL_OPT_READ_TIMEOUT, &read_seconds},
        {MYSQL_OPT_WRITE_TIMEOUT, &read_seconds},
        {MYSQL_OPT_PROTOCOL, &protocol},
        {MYSQL_OPT_LOCAL_INFILE, &off},
        {MYSQL_SET_CHARSET_NAME, "utf8mb4"},
        {MYSQL_OPT_SSL_ENFORCE, &tls},
        {MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &tls},
        {MYSQL_OPT_SSL_CA, tls ? server->tls_ca : NULL},
    };
    for (size_t i = 0; i < RC_COUNT(settings); i++)
        if (settings[i].value &&
            client->mysql_options(client->connection, settings[i].option, settings[i].value))
            return rc_mysql_report(client);
    /* Connector/C 3.4 drops a text that it cannot copy, and may then trust other authorities. */
    const struct st_mysql_options *kept = &client->connection->options;
    return rc_sql_got(client->session,
                      kept->charset_name && (kept->ssl_ca || !tls || !server->tls_ca));
}

/** The connector's first call has the whole process ignore SIGPIPE. */
static void start_connector(void *context)
{
    rc_mysql *client = context;
    client->connection = client->mysql_init(NULL);
}

static int wait_for_socket(my_socket socket, my_bool is_read, int milliseconds)
{
    return rc_os_guarded_wait((intptr_t)socket, is_read, milliseconds);
}

/** Until the login has ended, only the connector's waits tell which socket it uses. */
static void hook_waits(rc_mysql *client)
{
    int (*hook)(my_socket, my_bool, int) = wait_for_socket;
    void *address = NULL;
    memcpy((void *)&address, (const void *)&hook, sizeof address);
    client->mysql_options(client->connection, MARIADB_OPT_IO_WAIT, address);
}

static bool log_in(rc_mysql *client)
{
    const rc_server *server = client->session->server;
    if (rc_os_guard_can_wait())
        hook_waits(client);
    errno = 0;
    /* A NULL password would be taken from the environment. */
    if (!client->mysql_real_connect(client->connection, server->host, server->user,
                                    server->password ? server->password : "", server->database,
                                    server->port, server->socket, CLIENT_MULTI_STATEMENTS))
        return false;
    rc_os_guard_watch(client->guard, (intptr_t)client->mysql_get_socket(client->connection));
    return true;
}

/** No cancel reaches the connector's own look-up, so that runs only once this one has an answer. */
static bool find_host(rc_sql_session *session)
{
    const rc_progress *progress = session->reading->progress;
    const char *host = session->server->host;
    const char *fault = progress && host ? rc_os_look_up(host, &progress->cancelled) : NULL;
    if (fault)
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE, "Unknown server host '%s' (%s)", host,
                           fault);
    return !rc_sql_cancelled(session);
}

bool rc_mysql_connect(rc_mysql *client)
{
    rc_sql_session *session = client->session;
    const rc_progress *progress = session->reading->progress;
    if (!load_connector(client))
        return rc_sql_fail(session, ROWCAST_CODE_UNSUPPORTED,
                           "MariaDB Connector/C (" RC_MYSQL_LIBRARY ") is not installed");
    rc_os_start_sockets(start_connector, client);
    client->guard =
        rc_os_guard_begin(session->reading->heap, progress ? &progress->cancelled : NULL);
    if (!rc_sql_got(session, client->connection && client->guard) || !set_options(client) ||
        !find_host(session))
        return false;
    client->is_logged_in = log_in(client);
    return client->is_logged_in || rc_mysql_report(client);
}

void rc_mysql_close(rc_mysql *client)
{
    if (client->connection)
        client->mysql_close(client->connection);
    if (client->statement)
        client->mysql_stmt_close(client->statement);
    rc_os_guard_end(client->guard);
}

bool rc_mysql_send(rc_mysql *client, const char *sql)
{
    errno = 0;
    return !rc_sql_failed(client->session) &&
           client->mysql_real_query(client->connection, sql, (unsigned long)strlen(sql)) == 0;
}

bool rc_mysql_report(rc_mysql *client)
{
    rc_sql_session *session = client->session;
    if (rc_sql_failed(session) || rc_sql_cancelled(session))
        return false;
    unsigned code = client->mysql_errno(client->connection);
    const char *message = client->mysql_error(client->connection);
    /* An error among a statement's rows is left on the connection alone. */
    if (client->statement && client->mysql_stmt_errno(client->statement)) {
        code = client->mysql_stmt_errno(client->statement);
        message = client->mysql_stmt_error(client->statement);
    }
    bool from_client = (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) ||
                       (code >= CER_MIN_ERROR && code <= CER_MAX_ERROR);
    /* Some failed allocations pass for a lost connection, or have no code. Only errno tells. */
    if (code == CR_OUT_OF_MEMORY || ((from_client || !code) && errno == ENOMEM))
        return rc_sql_got(session, false);
    if (code == CR_SSL_CONNECTION_ERROR && !client->is_logged_in)
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE,
                           "%s; the server needs a certificate that verifies: name its authority "
                           "in tls_ca, or set tls to false (mysql_tls_ca and mysql_tls in a "
                           "manifest)",
                           message);
    if (code == CR_SERVER_LOST || code == CR_SERVER_GONE_ERROR)
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE, "%s, or timed out after %u s (%s)",
                           client->is_logged_in ? "the connection was lost" : "the server hung up",
                           patience(client, client->is_logged_in ? READ_SECONDS : CONNECT_SECONDS),
                           message);
    session->spoiled = code == ER_TABLE_DEF_CHANGED || code == ER_LOCK_DEADLOCK;
    if (!session->current || from_client || session->spoiled || code == ER_CONNECTION_KILLED)
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE, "%s", message);
    return rc_sql_statement_failed(session, message);
}

void rc_mysql_hang_up_if_failed(rc_mysql *client)
{
    /* Once the connector has seen an error, no more rows are on their way. */
    if (rc_sql_failed(client->session) && !client->mysql_errno(client->connection))
        client->mariadb_cancel(client->connection);
}
#endif
