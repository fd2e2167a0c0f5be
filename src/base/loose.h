/* Names as people spell them: their loose form, and near misses. */
#ifndef RC_BASE_LOOSE_H
#define RC_BASE_LOOSE_H

#include "base/text.h"

/**
 * Writes the loose form of a name: in lower case (Latin, Greek and Cyrillic), without `_`, `-` and
 * spaces (no-break ones and line breaks too). `into` has room for `name.length` bytes.
 */
size_t rc_name_fold(rc_text name, char *into);

/** Whether two names have the same loose form. */
bool rc_names_match(rc_text a, rc_text b);

/** Edits (insert, delete, replace, swap) between two loose forms, or `limit + 1` if more. */
size_t rc_name_distance(rc_text a, rc_text b, size_t limit);

/** Finds the nearest of some names to a wrong one. Start from `{.wrong = text}`. */
typedef struct rc_suggestion {
    rc_text wrong;
    const char *best; /**< NULL while none is near enough to be worth suggesting. */
    size_t distance;
} rc_suggestion;

void rc_suggestion_offer(rc_suggestion *suggestion, const char *name);

/** `; did you mean "NAME"?`, or "" if there is nothing to suggest. */
rc_phrase rc_suggestion_phrase(const rc_suggestion *suggestion);

#endif
