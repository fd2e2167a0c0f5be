/*
 * Names in data as words, which hint at what their values mean. Words are in lower case and joined
 * by `_`. A `list` is of words that are parted by spaces.
 */
#ifndef RC_INFER_WORDS_H
#define RC_INFER_WORDS_H

#include "infer/store.h"

/** A name's words, in English or ASCII as far as can be. It is "" if the name has no letters. */
rc_text rc_words_of(rc_store *store, rc_text name);

/** Whether there are words, and all in ASCII. */
bool rc_is_spelled(rc_text words);

rc_text rc_last_word(rc_text words);

bool rc_word_is_in(rc_text word, const char *list);
bool rc_starts_with(rc_text words, const char *list);
bool rc_ends_in(rc_text words, const char *list);
bool rc_has_any_word(rc_text words, const char *list);
bool rc_has_ending(rc_text word, const char *list);

/** The words with the last one in the singular, as far as English spelling tells. */
rc_text rc_singular(rc_store *store, rc_text words);
bool rc_is_plural(rc_text words);

/** A name without the number that it ends with, nor what parts the two. */
rc_text rc_without_number(rc_text name);

/** Whether the text is ASCII letters, digits and `_`, and starts with a letter. */
bool rc_is_identifier(rc_text text);

/* spelling.c */

/** Whether a character is a letter, or could be one of a script that is not known here. */
bool rc_is_letter(uint32_t code);

/** The start of a name in ASCII. A letter that has no spelling here stays as it is. */
rc_text rc_spell(rc_store *store, rc_text name);

#endif
