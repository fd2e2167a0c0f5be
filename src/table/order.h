/* Building an `@index`: rows gathered into groups of equal keys, and the groups in order. */
#ifndef RC_TABLE_ORDER_H
#define RC_TABLE_ORDER_H

#include "table/key_map.h"

/** `keys` has one number for each row. NULL if memory runs out. */
rc_blob *rc_order_build(rc_heap *heap, const rc_keys *keys);

/** A row, and an rc_key_word of it. */
typedef struct rc_sort_item {
    uint64_t word;
    uint32_t row;
} rc_sort_item;

/** Equal words keep their order. `items` has room for twice `count`. */
void rc_sort_words(rc_sort_item *items, size_t count);

/** Sorts an index's heads, whose keys all differ, and sets their words. False if out of memory. */
bool rc_sort_heads(rc_heap *heap, const rc_keys *keys, const rc_sections *index);

#endif
