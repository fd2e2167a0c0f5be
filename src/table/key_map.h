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
    const rc_key_range *range; /**< Of integer keys, if it is known already. Or NULL. */
    rc_blob_header header;     /**< Asks for the sections of an `@index`, which the caller fills. */
    rc_clash_fn *clash;        /**< May be NULL. */
    void *context;
    uint32_t *firsts; /**< If not NULL, gets for each present key the first number that has it. */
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

#endif
