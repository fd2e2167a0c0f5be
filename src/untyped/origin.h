/* What a data path stands for: a folder, a snapshot, a SQLite file, a server, or a mix. */
#ifndef RC_UNTYPED_ORIGIN_H
#define RC_UNTYPED_ORIGIN_H

#include "base/files.h"
#include "read/server.h"

typedef enum rc_origin_kind {
    RC_ORIGIN_FOLDER,
    RC_ORIGIN_SNAPSHOT,
    RC_ORIGIN_SQLITE,
    RC_ORIGIN_NONE /**< Every table comes from the server. */
} rc_origin_kind;

typedef struct rc_origin {
    rc_origin_kind kind;
    const char *path;        /**< Of the folder or file, or NULL for RC_ORIGIN_NONE. */
    const char *folder;      /**< `path`, or the folder that holds it or the manifest, or ".". */
    const rc_server *server; /**< Or NULL. */
    const char *const *server_tables; /**< Those on the server, unless all are. */
    size_t server_table_count;
    rc_place server_tables_place;
} rc_origin;

/**
 * Finds out what the data path is, in `arena`. A manifest also fills in those of `options` that are
 * not set. False after an error.
 */
bool rc_origin_find(rc_origin *origin, const char *path, rowcast_options *options, rc_files *files,
                    rc_arena *arena, rowcast_report *report);

/**
 * For rc_origin_find, reads the manifest at `origin->path`. It sets the server and its tables,
 * and `path` to the value of `data`, or to NULL if every table is on the server.
 */
bool rc_manifest_read(rc_origin *origin, rowcast_options *options, rc_files *files, rc_arena *arena,
                      rowcast_report *report);

/** A table also goes by a data file's name, so that it can move between a folder and a database. */
rc_text rc_table_name_in(const char *name);

#endif
