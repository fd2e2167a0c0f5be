/* Loading one version after another, and doing again only what a change has undone. */
#ifndef RC_LIVE_BUILDER_H
#define RC_LIVE_BUILDER_H

#include "live/mounts.h"
#include "live/needs.h"
#include "live/shelf.h"

/** One thread at a time uses it. */
typedef struct rc_builder {
    rc_request request;
    rc_arena arena;
    rc_files *files;     /**< For checks. */
    rc_journal *journal; /**< All that the attempts have looked at. */
    rc_plan *plan;
    rc_needs *needs; /**< For each table, once there is a plan. */
    rc_shelf shelf;
    rc_db *latest; /**< The last version that loaded, whose tables can be shared. */
    rc_mounts mounts;
    uint64_t presences; /**< How often a file that was only looked for has come or gone. */

    uint64_t attempts;
    bool is_stale; /**< Another attempt might end otherwise than the last. */
    /* Since the owner cleared these: */
    bool has_edits;    /**< A check has found a file changed. */
    bool has_new_data; /**< An attempt has made a table anew, or changed the index tree. */
} rc_builder;

/** `builder` starts as zeroes, and needs rc_builder_free even if this fails. */
bool rc_builder_init(rc_builder *builder, const rc_request *request, rc_heap *heap);
void rc_builder_free(rc_builder *builder);

typedef enum rc_drift {
    RC_DRIFT_NONE,
    RC_DRIFT_LISTINGS, /**< Only names came or went, and they may be an editor's own. */
    RC_DRIFT_FILES
} rc_drift;

/** Forgets whatever has changed on disk since it was read. */
rc_drift rc_builder_check(rc_builder *builder);

/**
 * Loads a version from what the last check has left, and from the files. `mounting` may be NULL,
 * and counts for this attempt only. NULL after an error.
 */
rc_db *rc_builder_attempt(rc_builder *builder, const rc_mounting *mounting, rc_progress *progress,
                          rowcast_report *report);

/** Checks and attempts, until it has a version none of whose files changed as they were read. */
rc_db *rc_builder_load(rc_builder *builder, const rc_mounting *mounting, rc_progress *progress,
                       rowcast_report *report);

#endif
