/* Judging a draft's final values: what is missing, what fails a check, and what clashes. */
#ifndef RC_TABLE_VERIFY_H
#define RC_TABLE_VERIFY_H

#include "table/draft.h"

/** Where `@file` looks: the data folder, and then each package. */
typedef struct rc_folders {
    rc_files *files;
    const char *data;
    const char *const *packages;
    size_t package_count;
    const char *snapshot; /**< Or NULL. The files that it names were checked when it was baked. */
} rc_folders;

/** Reports what the sources lack as a whole: columns, steps of `path:`, fields under `@partial`. */
void rc_verify_sources(rc_draft *draft);

/** Reports missing values and failed checks. Under `@lenient`, their rows get RC_DROPPED. */
void rc_verify_values(rc_stretch *stretch, const rc_folders *folders);

/** Builds the key's index alone, for patches to find rows by. Repeated keys are RC_DROPPED. */
bool rc_verify_key(rc_draft *draft);

/** Removes the dropped rows, builds the key's and unique indexes, and reports what clashes. */
void rc_verify_uniques(rc_draft *draft);

static inline bool rc_draft_is_lenient(const rc_draft *draft)
{
    return draft->plan->info->flags & ROWCAST_TABLE_LENIENT;
}

#endif
