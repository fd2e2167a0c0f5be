/* Reads a server's address and settings. No message quotes what could be part of a password. */
#include "read/server.h"

#include <stdlib.h>

#include "base/boolean.h"
#include "base/number.h"
#include "base/path.h"

#define DEFAULT_PORT 3306
#define LONGEST_TIMEOUT 86400
#define ADDRESS_FORM "mysql://user:password@host:port/database"

static bool refuse(rowcast_report *report, const rc_place *place, const char *message)
{
    return rc_report_error(report, ROWCAST_CODE_SOURCE, place, "%s", message);
}

static bool has(rc_text text, char wanted)
{
    return text.length && memchr(text.data, wanted, text.length);
}

/** Reads digits that make a number from 1 to `most`. */
static bool read_count(rc_text text, unsigned most, unsigned *count)
{
    int64_t value = 0;
    const char *end = text.data + text.length;
    if (rc_scan_integer(text.data, end, &value) != end || value < 1 || value > most)
        return false;
    *count = (unsigned)value;
    return true;
}

bool rc_is_address(const char *path)
{
    size_t length = strcspn(path, "/");
    return length > 2 && path[length - 1] == ':' && path[length] && path[length + 1] == '/';
}

bool rc_may_hold_password(const char *path)
{
    /* `C:/` is a drive, but `u:` alone may be a user. */
    size_t root = rc_path_root(rc_text_of(path)).length;
    const char *colon = strchr(root > 2 ? path + root : path, ':');
    return colon && strchr(colon, '@');
}

bool rc_server_locate(rc_server *server, rc_text where, rc_arena *arena, rowcast_report *report,
                      const rc_place *place)
{
    bool is_tcp = rc_text_skip(&where, "tcp://");
    bool is_socket =
        !is_tcp &&
        (rc_text_skip(&where, "unix://") || (where.length && strchr("/.", where.data[0])) ||
         (!has(where, ':') && (has(where, '/') || rc_text_is(rc_path_extension(where), "sock"))));
    if (is_socket) {
        server->socket = rc_arena_text(arena, where.data, where.length);
        return server->socket || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    }
    if (where.length && where.data[where.length - 1] == '/')
        where.length--;
    bool bracketed = rc_text_skip(&where, "[");
    rc_text host = rc_text_take_until(&where, bracketed ? ']' : ':');
    if (bracketed)
        rc_text_skip(&where, ":");
    server->port = DEFAULT_PORT;
    server->host = rc_arena_text(arena, host.data, host.length);
    if (!server->host)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    /* The connector would read a `,` as a list of hosts, and a `;` or `=` as settings. */
    if (!host.length || strpbrk(server->host, "@/,;=") ||
        (where.length && !read_count(where, UINT16_MAX, &server->port)))
        return refuse(report, place,
                      "the server must be HOST or HOST:PORT, with a port from 1 to 65535");
    return true;
}

bool rc_server_set(rc_server *server, rc_text setting, const char *value, rowcast_report *report,
                   const rc_place *place)
{
    if (rc_text_is(setting, "tls")) {
        bool on = false;
        if (!rc_read_boolean(rc_text_of(value), &on))
            return refuse(report, place, "the setting for TLS must be true or false");
        server->tls = on ? ROWCAST_YES : ROWCAST_NO;
    } else if (rc_text_is(setting, "timeout")) {
        if (!read_count(rc_text_of(value), LONGEST_TIMEOUT, &server->timeout))
            return refuse(report, place, "the timeout must be from 1 to 86400 whole seconds");
    } else if (rc_text_is(setting, "tls_ca")) {
        server->tls_ca = value[0] ? value : NULL;
    } else if (rc_text_is(setting, "socket")) {
        server->socket = value[0] ? value : NULL;
    } else if (rc_text_is(setting, "password_env")) {
        server->password_env = value[0] ? value : NULL;
    } else if (rc_text_is(setting, "character_set")) {
        server->character_set = value;
    } else {
        return refuse(report, place,
                      "the address has an unknown option; it may have tls, tls_ca, timeout, "
                      "socket, password_env and character_set");
    }
    return true;
}

/** Decodes each `%XX` where it stands, and ends the text with a NUL. Any other `%` is itself. */
static const char *decode(rc_text text)
{
    char *into = (char *)text.data;
    for (const char *at = text.data, *end = at + text.length; at < end; at++) {
        int high = *at == '%' && end - at > 2 ? rc_hex_digit(at[1]) : -1;
        int low = high >= 0 ? rc_hex_digit(at[2]) : -1;
        bool is_escape = low >= 0 && (high || low);
        *into++ = (char)(is_escape ? high << 4 | low : *at);
        at += is_escape ? 2 : 0;
    }
    *into = '\0';
    return text.data;
}

/** Whether the `@` after `login` may lie in an option, as in `a:b@host/game?tls_ca=me@work/ca`. */
static bool runs_into_options(rc_text login)
{
    for (const char *mark = "@/?="; *mark; mark++) {
        if (!has(login, *mark))
            return false;
        rc_text_take_until(&login, *mark);
    }
    return true;
}

bool rc_server_from_address(rc_server *server, const char *address, rc_arena *arena,
                            rowcast_report *report)
{
    rc_text rest = {rc_arena_text(arena, address, strlen(address)), strlen(address)};
    if (!rest.data)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_text scheme = rc_text_take_until(&rest, ':');
    bool ours = rc_text_is_caseless(scheme, "mysql") || rc_text_is_caseless(scheme, "mariadb");
    if (!ours || !rc_text_skip(&rest, "//"))
        return refuse(report, NULL, "an address must have the form " ADDRESS_FORM);

    /* The last `@`, so that a password may hold any character. */
    const char *at = strrchr(rest.data, '@');
    rc_text login = {rest.data, at ? (size_t)(at - rest.data) : 0};
    if (runs_into_options(login))
        return refuse(report, NULL,
                      "the address can be read in two ways; in a password or an option, write @ "
                      "as %40");
    rest = rc_text_after(rest, login.length + (at != NULL));
    bool has_password = has(login, ':');
    rc_text user = rc_text_take_until(&login, ':');
    rc_text path = rc_text_take_until(&rest, '?');
    rc_text where = rc_text_take_until(&path, '/');
    if (has(user, '/') || has(user, '?') || !path.length)
        return refuse(report, NULL, "an address must have the form " ADDRESS_FORM);

    server->user = user.length ? decode(user) : "";
    server->password = login.length ? decode(login) : "";
    server->database = decode(path);
    while (rest.length) {
        rc_text value = rc_text_take_until(&rest, '&');
        rc_text setting = rc_text_take_until(&value, '=');
        if (!rc_server_set(server, setting, decode(value), report, NULL))
            return false;
    }
    /* A server that refuses a login quotes the user's name. */
    if (!has_password && !server->password_env && strchr(server->user, ':'))
        return refuse(report, NULL, "the : between the user and the password must not be %3A");
    return (server->socket || rc_server_locate(server, where, arena, report, NULL)) &&
           rc_server_finish(server, arena, report, NULL);
}

bool rc_server_finish(rc_server *server, rc_arena *arena, rowcast_report *report,
                      const rc_place *place)
{
    if (!server->database || !server->database[0])
        return refuse(report, place, "the server's database is not named: set mysql_database");
    if (server->password_env) {
        const char *value = getenv(server->password_env); /* NOLINT(concurrency-mt-unsafe) */
        if (!value)
            return rc_report_error(report, ROWCAST_CODE_SOURCE, place,
                                   "the variable %s, which should hold the password, is not set",
                                   rc_quote(rc_text_of(server->password_env)).text);
        server->password = rc_arena_text(arena, value, strlen(value));
        if (!server->password)
            return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    }
    if (server->socket) {
        server->name =
            rc_arena_printf(arena, "mysql:///%s?socket=%s", server->database, server->socket);
    } else {
        bool bracketed = strchr(server->host, ':');
        server->name =
            rc_arena_printf(arena, "mysql://%s%s%s:%u/%s", bracketed ? "[" : "", server->host,
                            bracketed ? "]" : "", server->port, server->database);
    }
    return server->name || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

/** By its spelling alone: any other name could resolve to anything. */
static bool is_loopback(rc_text host)
{
    if (rc_text_is_caseless(host, "localhost") || rc_text_is(host, "::1"))
        return true;
    if (!rc_text_skip(&host, "127"))
        return false;
    for (int part = 0; part < 3; part++) {
        rc_text digits = rc_text_skip(&host, ".") ? rc_text_take_digits(&host) : rc_text_of("");
        unsigned value = 0;
        if (!rc_text_is(digits, "0") && !read_count(digits, UINT8_MAX, &value))
            return false;
    }
    return host.length == 0;
}

bool rc_server_needs_tls(const rc_server *server)
{
    if (server->tls == ROWCAST_YES || server->tls == ROWCAST_NO)
        return server->tls == ROWCAST_YES;
    return !server->socket && (server->tls_ca || !is_loopback(rc_text_of(server->host)));
}
