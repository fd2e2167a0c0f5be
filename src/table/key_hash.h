/* The hashed key map, for strings, floats, scattered integers and keys of several fields. */
#ifndef RC_TABLE_KEY_HASH_H
#define RC_TABLE_KEY_HASH_H

#include "table/key_map.h"

/** The keys that have a loop of their own. */
typedef enum rc_key_shape {
    RC_KEY_INTEGER,
    RC_KEY_WORD, /**< An integer under an `@index`, which is quicker to find among its words. */
    RC_KEY_STRING,
    RC_KEY_SPELLED, /**< A string, in a map that has spellings. */
    RC_KEY_ANY
} rc_key_shape;

/** All that a search needs but the rows, in one place. */
typedef struct rowcast_hashed {
    const rc_bucket *buckets;
    uint64_t seeds[2];
    uint32_t bucket_count;
    uint32_t count;
    rc_key_shape shape;
    const uint32_t *heads; /**< The row of each number; NULL if it is the number itself. */
    const rc_spelling *spellings;
    const uint64_t *words;
    uint64_t word_of_zero;
    rc_key_part part; /**< The first of `parts`. */
    const rc_key_part *parts;
    size_t part_count;
} rc_hashed;

/** NULL if memory runs out. */
rc_blob *rc_key_hash_build(const rc_map_job *job);

/**
 * The same, from a map that has nearly all the keys. Each gets the number that `numbers` lists for
 * its number there, or with RC_NO_NUMBER is left out. Only the `added` ones are hashed. NULL too if
 * one of those is a repeat, or keys crowd.
 */
rc_blob *rc_key_hash_amend(const rc_map_job *job, const rc_sections *from, const uint32_t *numbers,
                           const uint32_t *added, size_t added_count);

rc_hashed rc_hashed_of(const rc_sections *sections, const rc_keys *keys);

/** The number whose key is that of `record`, or RC_NO_NUMBER. */
size_t rc_hashed_find_like(const rowcast_table *table, const rc_hashed *hashed, const void *record);

#endif
