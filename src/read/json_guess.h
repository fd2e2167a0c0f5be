/* Guessing where a record starts, in a piece cut from the middle of a JSON file. */
#ifndef RC_READ_JSON_GUESS_H
#define RC_READ_JSON_GUESS_H

#include "base/text.h"

/* The text ends in a NUL. Both return NULL if they have no guess. */

/** An element of the outermost array that the text shows, or a member of the outermost object. */
const char *rc_json_guess_item(rc_text text);

/** An object that starts a line. */
const char *rc_json_guess_line(rc_text text);

#endif
