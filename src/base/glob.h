/* Finding files by glob. */
#ifndef RC_BASE_GLOB_H
#define RC_BASE_GLOB_H

#include "base/listing.h"

typedef struct rc_matches {
    rowcast_status status;
    rc_entries files;   /**< In byte order, each named by its path joined to the folder. */
    const char *failed; /**< After a failure but that of memory: the folder that caused it. */
    bool is_too_deep;   /**< That folder lies more than RC_MAX_DEPTH down. */
} rc_matches;

/**
 * The regular files that match `glob` under `folder`, in the listings' arena. `**` is any number of
 * folders. A wildcard passes over names that start with `.` or `~$`, as editors' lock and swap
 * files do. No match is no error.
 */
rc_matches rc_glob(rc_listings *listings, const char *folder, const char *glob);

/** Takes the next step of a glob that is neither empty nor ".". At its end it has no length. */
rc_text rc_glob_take_step(rc_text *glob);

/** Matches a whole name against `*`, `?` (one character) and `[a-z]`, in polynomial time. */
bool rc_glob_match(rc_text pattern, rc_text name);

bool rc_has_wildcard(rc_text glob);

#endif
