/* What a data path stands for: a folder, a snapshot, a SQLite file, a server, or a mix. */
#ifndef RC_DB_ORIGIN_H
#define RC_DB_ORIGIN_H

#include "record/job.h"
#include "untyped/manifest.h"

typedef struct rc_origin {
    rc_origin_kind kind;
    const char *path;               /**< Of the folder or file, or NULL. */
    const char *folder;             /**< The data folder: `path`, or the one that holds it. */
    const struct rc_server *server; /**< Or NULL. */
    const bool *on_server;          /**< With a server: for each table, whether it comes from it. */
} rc_origin;

/**
 * Finds out what `path` is, in `arena`. A manifest also fills in those of `options` that are not
 * set. False after a fault.
 */
bool rc_origin_find(rc_origin *origin, const char *path, const rowcast_schema *schema,
                    rowcast_options *options, rc_files *files, rc_arena *arena,
                    rowcast_report *report);

#endif
