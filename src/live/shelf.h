/* What reading gave, kept from one version for the next, and what each table was made from. */
#ifndef RC_LIVE_SHELF_H
#define RC_LIVE_SHELF_H

#include "base/journal.h"
#include "db/load.h"

/** The segments and faults of one job. It is counted, since tables point into the segments. */
typedef struct rc_kept rc_kept;

/** What a table was made from. The table and its relinked copies hold it as their `borrowed`. */
typedef struct rc_recipe {
    atomic_size_t holders;
    rc_arena arena;        /**< What assembling added to the segments' own. */
    rowcast_report faults; /**< The table's warnings. */
    uint64_t surroundings; /**< Stands for the files that its `@file` checks could see. */
    size_t count;
    rc_kept *sources[]; /**< One for each job. */
} rc_recipe;

/** NULL for a table that is empty or from a snapshot. */
rc_recipe *rc_recipe_of(const rc_table *table);

/** Makes the table one more holder of the recipe. */
void rc_recipe_attach(rc_recipe *recipe, rc_table *table);

/** Whether they have the same sources. False if either is NULL. */
bool rc_recipes_match(const rc_recipe *a, const rc_recipe *b);
/** Whether the table may have lost a `@weak` ref, which other targets could bring back. */
bool rc_recipe_lacks_refs(const rc_recipe *recipe);
void rc_recipe_drop(rc_recipe *recipe);

/** The rc_kept that still match their files. Start from `{.items.heap = heap}`. */
typedef struct rc_shelf {
    rc_buffer items; /**< Pointers to them. */
} rc_shelf;

/** Drops those whose file the journal's last check found changed. */
void rc_shelf_drop_changed(rc_shelf *shelf, const rc_journal *journal);
void rc_shelf_drop_servers(rc_shelf *shelf);
void rc_shelf_free(rc_shelf *shelf);

/**
 * Lends the load's jobs what the shelf has for them, reads the rest, and leaves just those on the
 * shelf. Sets a recipe for each table. False if memory runs out; rc_jobs_return must still follow.
 */
bool rc_shelf_read(rc_shelf *shelf, rc_load *load, rc_recipe **recipes);

/** Takes back from a table's jobs what was lent to them, so that the load can be freed. */
void rc_jobs_return(rc_jobs jobs, const rc_recipe *recipe);

#endif
