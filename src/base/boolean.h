/* The words for true and false. */
#ifndef RC_BASE_BOOLEAN_H
#define RC_BASE_BOOLEAN_H

#include "base/text.h"

/** Reads trimmed text, in any letter case. False if it is no such word. */
static inline bool rc_read_boolean(rc_text text, bool *value)
{
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes",
                                        "off",   "on",   "f", "t", "n",  "y"};
    for (size_t i = 0; i < RC_COUNT(words); i++) {
        if (rc_text_is_caseless(text, words[i])) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

#endif
