/* Finding, among many names in a dict, one that is a single edit from another. */
#ifndef RC_DB_NEAR_NAMES_H
#define RC_DB_NEAR_NAMES_H

#include "base/dict.h"

typedef struct rc_near_name {
    rc_text text;
    size_t number;
    struct rc_near_name *next; /**< Under the same spelling. */
} rc_near_name;

/** `text` is borrowed. Of names with one loose form, the first stays. False on failure. */
bool rc_near_names_add(rc_dict *names, rc_arena *arena, rc_text text, size_t number);

/** The name that is loosely `text`; or of those one edit away, the lowest number; or NULL. */
const rc_near_name *rc_near_names_find(const rc_dict *names, rc_text text);

#endif
