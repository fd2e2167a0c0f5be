/* Building the map from keys to numbers, in the form that suits the keys. */
#ifndef RC_TABLE_KEY_MAP_H
#define RC_TABLE_KEY_MAP_H

#include "table/index.h"
#include "table/index_blob.h"

/** What one pass tells of integer keys. */
typedef struct rc_key_range {
    uint64_t first;
    uint64_t last_offset;
    bool ascending; /**< None is absent, and each is above the one before. */
} rc_key_range;

typedef struct rc_map_job {
    rc_heap *heap;
    rc_keys keys;
    rc_blob_header header; /**< Asks for the sections of an `@index`, which the caller fills. */
    rc_clash_fn *clash;    /**< May be NULL. */
    void *context;
    /** If not NULL, gets for each present key the first number that has it. Not for integers. */
    uint32_t *firsts;
} rc_map_job;

/** NULL if memory runs out. */
rc_blob *rc_key_map_build(const rc_map_job *job);

rc_key_range rc_key_range_of(const rc_keys *keys);

/** Whether `count` keys may have a slot for each value in their range. */
bool rc_key_range_is_dense(rc_key_range keys, uint64_t count);

/** A blob for a dense range, whose slots, if it needs any, are still to be filled; or NULL. */
rc_blob *rc_direct_map_new(rc_heap *heap, rc_blob_header header, rc_key_range keys);

/** Says that `number` has the key that `first`, which may be itself, had first. */
static inline void rc_map_job_note(const rc_map_job *job, uint32_t first, uint32_t number)
{
    if (job->firsts)
        job->firsts[number] = first;
    else if (first != number && job->clash)
        job->clash(job->context, first, number);
}

/* The hashed form -------------------------------------------------------------------------- */

/** A map of so many keys or fewer spends memory on speed: it has more cells, and spellings. */
#define RC_SMALL_MAP 8192

/** The keys that have a loop of their own. */
typedef enum rc_key_shape {
    RC_KEY_ANY,
    RC_KEY_I32,
    RC_KEY_U32,
    RC_KEY_I64,     /**< Or a u64. */
    RC_KEY_INTEGER, /**< Any other: one that is narrow or optional, or a ref by one. */
    RC_KEY_STRING,
    RC_KEY_SPELLED /**< A string, in a map that has spellings. */
} rc_key_shape;

/** All that a search needs but the rows, in one place. Every rowcast_hashed is one of these. */
typedef struct rc_hashed {
    rowcast_hashed view;
    uint32_t *cells;
    uint64_t seed;
    uint32_t count;
    uint32_t spelling_count;
    rc_key_shape shape;
    const uint32_t *heads; /**< The row of each number; NULL if it is the number itself. */
    rc_spelling *spellings;
    rc_key_part part; /**< The first of `parts`. */
    const rc_key_part *parts;
    size_t part_count;
} rc_hashed;

rc_hashed rc_hashed_of(const rc_sections *sections, const rc_keys *keys);

/** The number whose key is `key`, or if that is NULL that of `record`; or RC_NO_NUMBER. */
size_t rc_hashed_find_any(const rowcast_table *table, const rc_hashed *hashed,
                          const rowcast_key *key, const void *record);

/** A blob whose cells are still to be filled, or else renumbered from `like`'s. Or NULL. */
rc_blob *rc_key_hash_new(const rc_map_job *job, const rc_blob_header *like);
void rc_key_hash_fill(const rc_map_job *job, const rc_sections *map);

/** `from` has keys. Each gets what `numbers` lists for its number, or with RC_NO_NUMBER goes. */
void rc_key_hash_renumber(const rc_sections *map, const rc_sections *from, const uint32_t *numbers);

/** Spells a renumbered map's keys, and adds those listed. False if one repeats, or keys crowd. */
bool rc_key_hash_add(const rc_keys *keys, const rc_sections *map, const uint32_t *numbers,
                     size_t count);

#endif
