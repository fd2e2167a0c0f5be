/* The packages that were mounted and unmounted, as edits to the list that a load starts with. */
#ifndef RC_LIVE_MOUNTS_H
#define RC_LIVE_MOUNTS_H

#include "db/load.h"

/** A package to put on or take off. */
typedef struct rc_mounting {
    const char *package;
    bool is_on;
} rc_mounting;

/** Start from `{.edits.heap = heap, .is_native = ...}`. */
typedef struct rc_mounts {
    rc_buffer edits; /**< Each is `+` or `-`, a path and a NUL. */
    bool is_native;  /**< The paths name the system's own folders. */
} rc_mounts;

/** Makes sure that rc_mounts_keep has room. */
bool rc_mounts_reserve(rc_mounts *mounts, const rc_mounting *mounting);
void rc_mounts_keep(rc_mounts *mounts, const rc_mounting *mounting);

/**
 * Edits the load's packages by `mounts` and then by `mounting`, which may be NULL. False, with the
 * fault in `report`, if that one is on or off already.
 */
bool rc_mounts_apply(const rc_mounts *mounts, const rc_mounting *mounting, rc_load *load,
                     rowcast_report *report);

#endif
