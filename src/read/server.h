/* Where a MySQL or MariaDB server is, and how to log in to it. */
#ifndef RC_READ_SERVER_H
#define RC_READ_SERVER_H

#include <rowcast/descriptors.h>

#include "base/report.h"

/** Start from all zeroes, fill it in, and call rc_server_finish. */
typedef struct rc_server {
    const char *name; /**< For messages. It holds no password. */
    const char *host;
    unsigned port;
    const char *socket; /**< In place of `host` and `port`. */
    const char *user;
    const char *password;
    const char *password_env; /**< A variable whose value replaces `password`. */
    const char *database;
    const char *character_set;
    rowcast_choice tls;
    const char *tls_ca;
    unsigned timeout; /**< Seconds to wait for the server, or 0 for the defaults. */
} rc_server;

/** Whether a data path starts with a scheme, such as `mysql://`. It may then hold a password. */
bool rc_is_address(const char *path);

/** Whether a path could be a mistyped address, with a password between a `:` and an `@`. */
bool rc_may_hold_password(const char *path);

/** Reads `mysql://user:password@host:port/database?option=value`. A fault never quotes it. */
bool rc_server_from_address(rc_server *server, const char *address, rc_arena *arena,
                            rowcast_report *report);

/** Reads `tcp://host:3306`, `host:3306`, `host` or a socket's path. */
bool rc_server_locate(rc_server *server, rc_text where, rc_arena *arena, rowcast_report *report,
                      const rc_place *place);

/** Reads the setting `tls`, `tls_ca`, `timeout` or the like from text, which must outlive it. */
bool rc_server_set(rc_server *server, rc_text setting, const char *value, rowcast_report *report,
                   const rc_place *place);

/** Checks that nothing is lacking, reads `password_env`, and sets `name`. */
bool rc_server_finish(rc_server *server, rc_arena *arena, rowcast_report *report,
                      const rc_place *place);

/** Whether the connection must have TLS, with a certificate that verifies. */
bool rc_server_needs_tls(const rc_server *server);

#endif
