/* Short pieces of a message. */
#ifndef RC_BASE_PHRASE_H
#define RC_BASE_PHRASE_H

#include "base/text.h"

/** Room for a short piece of a message, returned by value so that it can stand in a call. */
typedef struct rc_phrase {
    char text[160];
} rc_phrase;

/** The text in double quotes with control characters escaped, cut short with "..." if long. */
rc_phrase rc_quote(rc_text text);

#endif
