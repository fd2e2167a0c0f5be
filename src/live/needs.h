/* What a table's records depend on, besides its own sources. */
#ifndef RC_LIVE_NEEDS_H
#define RC_LIVE_NEEDS_H

#include "record/plan.h"

typedef struct rc_target {
    struct rc_target *next;
    size_t table;
} rc_target;

typedef struct rc_needs {
    rc_target *targets; /**< The tables that its refs point into. */
    bool names_files;   /**< It has a `@file` check. */
} rc_needs;

/** One for each table, in `arena`. NULL if memory runs out. */
rc_needs *rc_needs_of(const rc_plan *plan, rc_arena *arena);

/** Marks each of `count` tables that reaches a marked one by refs. */
void rc_needs_spread(const rc_needs *needs, size_t count, bool *marked);

#endif
