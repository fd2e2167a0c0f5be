/* Finding, among many names, one that is a single edit from another. */
#ifndef RC_DB_NEAR_NAMES_H
#define RC_DB_NEAR_NAMES_H

#include "base/dict.h"

typedef struct rc_near_name {
    rc_text text;
    size_t number;
} rc_near_name;

/** Start from all zeroes. */
typedef struct rc_near_names {
    rc_dict exact;
    rc_dict near;
} rc_near_names;

/** Its text is borrowed. Of names with one loose form, the first stays. False on failure. */
bool rc_near_names_add(rc_near_names *names, rc_arena *arena, rc_near_name name);

/** The name that is loosely `text`; or of those one edit away, the lowest number; or NULL. */
const rc_near_name *rc_near_names_find(const rc_near_names *names, rc_text text);

#endif
