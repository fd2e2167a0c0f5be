/* Loading one version after another, and doing again only what a change has undone. */
#ifndef RC_LIVE_BUILDER_H
#define RC_LIVE_BUILDER_H

#include "base/journal.h"
#include "db/load.h"

/** One thread at a time uses it. */
typedef struct rc_builder {
    rc_request request; /**< Its `files` write the journal. */
    rc_arena arena;
    rc_journal *journal;     /**< All that the attempts have looked at. */
    rc_plan *plan;           /**< Segments point into it, so one serves every version. */
    rc_needs *needs;         /**< For each table. */
    rc_dict shelf;           /**< By name, the kept jobs that still match their files. */
    rc_db *latest;           /**< The last version that loaded, whose tables can be shared. */
    struct rc_mount *mounts; /**< The edits to the list of packages, newest first. */
    uint64_t presences;      /**< How often a file that was only looked for has come or gone. */

    uint64_t attempts;
    bool is_stale; /**< Another attempt might end otherwise than the last. */
    /* Since the owner cleared these: */
    bool has_edits;    /**< A check has found a file changed. */
    bool has_new_data; /**< An attempt has made a table anew, or changed the index tree. */
} rc_builder;

/* builder.c */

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

/** Loads a version from what the last check has left, and from the files. NULL after an error. */
rc_db *rc_builder_attempt(rc_builder *builder, rc_progress *progress, rowcast_report *report);

/** Checks and attempts, until it has a version none of whose files changed as they were read. */
rc_db *rc_builder_load(rc_builder *builder, rc_progress *progress, rowcast_report *report);

/* mounts.c */

/** Puts a package on or takes it off, on trial until rc_mounts_settle. False without memory. */
bool rc_mounts_try(rc_builder *builder, const char *package, bool is_on);

/** Keeps the newest edit, or drops it. */
void rc_mounts_settle(rc_builder *builder, bool keeps);

/** Edits the load's packages. False after an error, as when the one on trial is on already. */
bool rc_mounts_apply(const rc_builder *builder, rc_load *load, rowcast_report *report);

/* shelf.c */

/** What a table was made from. The table and its relinked copies hold it as their `borrowed`. */
typedef struct rc_recipe {
    atomic_size_t holders;
    rc_arena arena;        /**< What assembling added to the segments' own. */
    rowcast_report faults; /**< The table's warnings. */
    uint64_t surroundings; /**< Stands for the files that its `@file` checks could see. */
    size_t count;
    rc_job *jobs[]; /**< Kept ones, which it holds. */
} rc_recipe;

/** NULL for a table that is empty or from a snapshot. */
rc_recipe *rc_recipe_of(const rc_table *table);

/** Makes the table one more holder of the recipe. */
void rc_recipe_attach(rc_recipe *recipe, rc_table *table);

/** Whether they have the same jobs. False if either is NULL. */
bool rc_recipes_match(const rc_recipe *a, const rc_recipe *b);

/** Whether the table may have lost a `@weak` ref, which other targets could bring back. */
bool rc_recipe_lacks_refs(const rc_recipe *recipe);
void rc_recipe_drop(void *recipe);

/**
 * Puts kept jobs in the place of the load's, reads those that the shelf lacked, and leaves just the
 * load's on the shelf. Sets a recipe for each table, which holds them. False if memory runs out.
 */
bool rc_shelf_read(rc_builder *builder, rc_load *load, rc_recipe **recipes, rowcast_report *report);

typedef enum rc_sweep {
    RC_SWEEP_CHANGED, /**< Those whose file the journal's last check found changed. */
    RC_SWEEP_SERVED,
    RC_SWEEP_USELESS, /**< Those that this attempt has not used, or could not read. */
    RC_SWEEP_ALL
} rc_sweep;

/** Takes some jobs off the shelf. */
void rc_shelf_sweep(rc_builder *builder, rc_sweep which);

/* version.c */

/** rc_load_all, for a new load whose origin is no snapshot. NULL after an error. */
rc_db *rc_version_make(rc_builder *builder, rc_load *load, rowcast_report *report);

#endif
