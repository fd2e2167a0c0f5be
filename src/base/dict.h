/* A hash table from bytes to pointers, in an arena, for names and other small sets. */
#ifndef RC_BASE_DICT_H
#define RC_BASE_DICT_H

#include "base/text.h"

typedef struct rc_dict_entry {
    rc_text key;
    uint64_t hash;
    void *value;
} rc_dict_entry;

/** Start from all zeroes. */
typedef struct rc_dict {
    rc_dict_entry *entries; /**< `capacity` of them. Those in use have a `key.data`. */
    size_t capacity;
    size_t count;
} rc_dict;

/** The value under `key`, or NULL. */
void *rc_dict_get(const rc_dict *dict, rc_text key);

/** The entry for `key`, added with a copy of it and a NULL value if it is new. NULL on failure. */
rc_dict_entry *rc_dict_put(rc_dict *dict, rc_arena *arena, rc_text key);

/** Any object's bytes as a key. */
#define RC_BYTES_OF(object) ((rc_text){(const char *)&(object), sizeof(object)})

#endif
