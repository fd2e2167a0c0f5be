/*
 * Tables whose own sources are unchanged, but whose refs lead into a table that is made anew. Their
 * values, checks and indexes still hold, so they only need copies of their rows with new pointers.
 */
#ifndef RC_LIVE_RELINK_H
#define RC_LIVE_RELINK_H

#include "db/load.h"

typedef struct rc_relinking {
    const rc_load *load;
    const rc_db *old;
    rc_db *db;
    const bool *chosen; /**< For each table. */
} rc_relinking;

/** Sets copies of the chosen tables in `db`, in which refs can find records. False on failure. */
bool rc_relink_copy(const rc_relinking *relinking);

/** Once `db` has every table, points the copies' refs into it. False if one has lost its target. */
bool rc_relink(const rc_relinking *relinking);

#endif
