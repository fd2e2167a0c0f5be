/* What a data path stands for, as far as that can be told without a schema. */
#ifndef RC_UNTYPED_MANIFEST_H
#define RC_UNTYPED_MANIFEST_H

#include "base/files.h"
#include "read/server.h"

typedef enum rc_origin_kind {
    RC_ORIGIN_FOLDER,
    RC_ORIGIN_SNAPSHOT,
    RC_ORIGIN_SQLITE,
    RC_ORIGIN_NONE /**< Every table comes from the server. */
} rc_origin_kind;

/** What a manifest says. Any other data path is as a manifest that names only it. */
typedef struct rc_manifest {
    rc_origin_kind kind;
    const char *path;        /**< Of the folder or file, or NULL for RC_ORIGIN_NONE. */
    const char *folder;      /**< `path`, or the folder that holds it or the manifest, or ".". */
    const rc_server *server; /**< Or NULL. */
    const char *const *server_tables; /**< Those on the server, unless all are. */
    size_t server_table_count;
    rc_place server_tables_place;
} rc_manifest;

/**
 * Finds out what the data path is, in `arena`. A manifest also fills in those of `options` that are
 * not set. False after an error.
 */
bool rc_manifest_find(rc_manifest *manifest, const char *path, rowcast_options *options,
                      rc_files *files, rc_arena *arena, rowcast_report *report);

/** Whether an entry of `server_tables` stands for a table or file with this name. */
bool rc_manifest_names(const char *entry, const char *name);

/** Whether the table or file with this name comes from the server. */
bool rc_manifest_serves(const rc_manifest *manifest, const char *name);

/**
 * Reads the manifest at `path`. It sets the server and its tables, `folder`, and `path` to the
 * value of `data`, or to NULL if every table is on the server.
 */
bool rc_manifest_read(rc_manifest *manifest, const char *path, rowcast_options *options,
                      rc_files *files, rc_arena *arena, rowcast_report *report);

#endif
