/*
 * The packages that were mounted and unmounted, as edits to the list that the options or the
 * manifest give. They lie in a buffer, each as `+` or `-`, its path and a NUL.
 */
#ifndef RC_LIVE_MOUNTS_H
#define RC_LIVE_MOUNTS_H

#include "base/report.h"

/** A package to put on or take off. */
typedef struct rc_mounting {
    const char *package;
    bool is_on;
} rc_mounting;

/** Makes sure that rc_mounts_keep has room. */
bool rc_mounts_reserve(rc_buffer *mounts, const rc_mounting *mounting);
void rc_mounts_keep(rc_buffer *mounts, const rc_mounting *mounting);

/**
 * Edits `options->packages` by `mounts` and then by `mounting`, which may be NULL. False, with the
 * fault in `report`, if that one is on or off already.
 */
bool rc_mounts_apply(const rc_buffer *mounts, const rc_mounting *mounting, rowcast_options *options,
                     rc_arena *arena, rowcast_report *report);

#endif
