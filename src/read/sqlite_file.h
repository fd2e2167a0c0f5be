/* Opening a SQLite file so that neither it nor its folder changes. */
#ifndef RC_READ_SQLITE_FILE_H
#define RC_READ_SQLITE_FILE_H

#include <sqlite3.h>

#include "read/sql_session.h"

#if SQLITE_VERSION_NUMBER < 3031000
#error "rowcast needs SQLite 3.31 or later, or else a build with ROWCAST_WITH_SQLITE off."
#endif

/** Start from `{session}`. */
typedef struct rc_sqlite_file {
    rc_sql_session *session;
    sqlite3 *db;
    rc_buffer image;      /**< The file's bytes, if it is not one of the system's own. */
    bool unlogged;        /**< It is in WAL mode, and is read on the promise that it has no log. */
    sqlite3_file *handle; /**< SQLite's own for the file, or NULL. */
    uint64_t size;
    bool scanning;  /**< A table's rows are being passed to a function. */
    uint64_t steps; /**< About how many SQLite has taken. */
} rc_sqlite_file;

/** Appends the path as a URI, in which no name has a meaning of its own, as `:memory:` has. */
void rc_sqlite_uri(rc_buffer *into, const char *path, bool immutable);

/** Opens the session's file. Close it even if this fails. */
bool rc_sqlite_open(rc_sqlite_file *file);

/** Begins a transaction, in which SQLite reads the file's schema. */
bool rc_sqlite_begin(rc_sqlite_file *file);

/** Fails the whole database with SQLite's last error. Returns false. */
bool rc_sqlite_fail(rc_sqlite_file *file);

/** It marks the session as spoiled if what was read cannot be trusted. */
void rc_sqlite_close(rc_sqlite_file *file);

/** SQLite tells of a failed read (EIO) as of damage. Returns the system's code for one, or 0. */
int rc_sqlite_disk_error(sqlite3 *db);

#endif
