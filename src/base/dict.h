/* A hash table from bytes to pointers, in an arena. It is quickest for short keys such as names. */
#ifndef RC_BASE_DICT_H
#define RC_BASE_DICT_H

#include "base/text.h"

/** The bytes at both ends of a key, which up to a length of 16 are all of it. */
typedef struct rc_dict_ends {
    uint64_t head;
    uint64_t tail;
} rc_dict_ends;

typedef struct rc_dict_entry {
    rc_dict_ends ends;
    rc_text key;
    void *value;
} rc_dict_entry;

/** Start from all zeroes. */
typedef struct rc_dict {
    rc_dict_entry *entries; /**< `capacity` of them. Those in use have a `key.data`. */
    size_t capacity;
    size_t count;
} rc_dict;

/** Any object's bytes as a key. */
#define RC_BYTES_OF(object) ((rc_text){(const char *)&(object), sizeof(object)})

RC_ALWAYS_INLINE uint64_t rc_dict_load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

RC_ALWAYS_INLINE rc_dict_ends rc_dict_ends_of(rc_text key)
{
    const char *end = key.data + key.length;
    if (key.length >= 8)
        return (rc_dict_ends){rc_dict_load(key.data, 8), rc_dict_load(end - 8, 8)};
    if (key.length >= 4)
        return (rc_dict_ends){rc_dict_load(key.data, 4), rc_dict_load(end - 4, 4)};
    if (key.length >= 2)
        return (rc_dict_ends){rc_dict_load(key.data, 2), rc_dict_load(end - 2, 2)};
    return (rc_dict_ends){key.length ? rc_dict_load(key.data, 1) : 0, 0};
}

RC_ALWAYS_INLINE uint64_t rc_dict_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

/** The entry that holds `key`, or the free one where it belongs. */
RC_ALWAYS_INLINE rc_dict_entry *rc_dict_probe(const rc_dict *dict, rc_text key)
{
    /* The table's own address is the seed, so that names cannot be picked to collide. */
    rc_dict_ends ends = rc_dict_ends_of(key);
    uint64_t hash = rc_dict_mix((uintptr_t)dict->entries + key.length, ends.head);
    for (size_t at = 8; at + 8 < key.length; at += 8)
        hash = rc_dict_mix(hash, rc_dict_load(key.data + at, 8));
    for (hash = rc_dict_mix(hash, ends.tail) >> 36;; hash++) {
        rc_dict_entry *entry = &dict->entries[hash & (dict->capacity - 1)];
        if (((entry->ends.head == ends.head) & (entry->ends.tail == ends.tail) &
             (entry->key.length == key.length)) &&
            (key.length <= 16 || rc_text_equal(entry->key, key)))
            return entry;
        if (!entry->key.data)
            return entry;
    }
}

/** The value under `key`, or NULL. */
static inline void *rc_dict_get(const rc_dict *dict, rc_text key)
{
    return dict->count ? rc_dict_probe(dict, key)->value : NULL;
}

/** The entry for `key`, added with a copy of it and a NULL value if it is new. NULL on failure. */
rc_dict_entry *rc_dict_put(rc_dict *dict, rc_arena *arena, rc_text key);

#endif
