/* What a table keeps for each index, beside what the inline lookups read. */
#ifndef RC_TABLE_INDEX_STATE_H
#define RC_TABLE_INDEX_STATE_H

#include "table/key_map.h"

typedef struct rc_index {
    const rc_key_part *parts;
    size_t part_count;
    bool ordered;         /**< An `@index`. */
    rc_sections sections; /**< All zero until it is built. */
    rc_blob *blob;        /**< NULL if the bytes are borrowed. */
    rc_hashed hashed;
} rc_index;

struct rc_indexes {
    rowcast_table_index *views;
    rc_index items[]; /**< The key, and then the others. */
};

/** `index` may be RC_KEY_INDEX. The table's indexes are prepared. */
static inline rc_index *rc_index_at(const rc_table *table, size_t index)
{
    return &table->indexes->items[index + 1];
}

static inline rc_keys rc_index_keys(const rc_table *table, const rc_index *index)
{
    return (rc_keys){.parts = index->parts,
                     .part_count = index->part_count,
                     .rows = table->view.rows,
                     .stride = table->view.stride,
                     .count = table->view.count};
}

/** The blob of an `@index`: rows gathered into groups, in order. NULL if memory runs out. */
rc_blob *rc_order_build(rc_heap *heap, const rc_keys *keys);

/**
 * The blob for the job's keys, which then has no clashes: `earlier`'s own if the keys are the same,
 * or an amended copy if few differ. NULL if it must be built. `earlier` had no clashes itself.
 */
rc_blob *rc_index_reuse(const rc_map_job *job, const rc_table *earlier, size_t index);

/** The groups of an `@index` from `begin` to before `end`. */
typedef struct rc_groups {
    size_t begin;
    size_t end;
} rc_groups;

/** Those from `low` to `high`, which have no NULL or NaN, in an index that has groups. */
rc_groups rc_groups_between(const rowcast_table *table, const rc_index *index,
                            const rowcast_key *low, const rowcast_key *high);

#endif
