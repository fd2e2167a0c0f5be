/* Reading a key that a caller spells as text. */
#ifndef RC_DB_KEY_H
#define RC_DB_KEY_H

#include <rowcast/lookup.h>

/**
 * Reads one part of a key from text by the rules for data, so that `0x10` and an enum's other
 * spellings work. `type` is the key field's. False if it cannot be such a key. A string is
 * borrowed.
 */
bool rc_key_read(const rowcast_type *type, const char *text, rowcast_key *key);

#endif
