/* Opening a db, with the extras that the command and the run-time services need. */
#ifndef RC_DB_OPEN_H
#define RC_DB_OPEN_H

#include <rowcast/lookup.h>

#include "record/job.h"

typedef struct rc_request {
    const rowcast_schema *schema;
    const char *path;
    rowcast_options options;
    const rowcast_table_info *only; /**< Load just this table and those it refers to, or NULL. */
    const char *from;               /**< A file that replaces the sources of `only`, or NULL. */
    rc_progress *progress;          /**< Or NULL. */
    rc_heap *heap;                  /**< Or NULL, to make one from `options.allocator`. */
    rc_files *files;                /**< Borrowed. Or NULL, to make one from `options.files`. */
    size_t part_size;               /**< As in rc_reading. */
} rc_request;

/** The request of a public call. `options` may be NULL. */
rc_request rc_request_of(const rowcast_schema *schema, const char *path,
                         const rowcast_options *options);

/** Reports a request whose arguments are wrong. */
bool rc_request_check(const rc_request *request, rowcast_report *report);

/** Gives a checked request copies of all the text and hooks that it points to. False on failure. */
bool rc_request_detach(rc_request *request, rc_arena *arena);

/** rowcast_open. */
rowcast_status rc_open(const rc_request *request, rowcast_db **out, rowcast_report **report);

/** From 0 to 0.9: a load counts bytes, and has indexes and refs still to make after the last. */
double rc_load_fraction(rc_progress *progress);

#endif
