/* What a table keeps for each index, beside what the inline lookups read. */
#ifndef RC_TABLE_INDEX_STATE_H
#define RC_TABLE_INDEX_STATE_H

#include "table/key_hash.h"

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

#endif
