/* Building an `@index`: rows gathered into groups of equal keys, and the groups in order. */
#ifndef RC_TABLE_ORDER_H
#define RC_TABLE_ORDER_H

#include "table/key_map.h"

/** `keys` has one number for each row. NULL if memory runs out. */
rc_blob *rc_order_build(rc_heap *heap, const rc_keys *keys);

/** The same for integers, other than u64, whose range is dense. */
rc_blob *rc_order_by_counting(rc_heap *heap, const rc_keys *keys, rc_key_range range);

/** Sorts rows by their keys, which are all present and all differ. False if memory runs out. */
bool rc_order_sort(rc_heap *heap, const rc_keys *keys, uint32_t *rows, size_t count);

#endif
