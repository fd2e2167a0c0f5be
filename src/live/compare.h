/* Which records two tables of one type differ in, and whether two index nodes do. */
#ifndef RC_LIVE_COMPARE_H
#define RC_LIVE_COMPARE_H

#include <cjson/cJSON.h>
#include <rowcast/lookup.h>

#include "base/memory.h"

#define RC_NO_ROW ((size_t)-1)

/** Hears of a record that differs. One row is RC_NO_ROW if it was added or removed. */
typedef void rc_record_change_fn(void *context, size_t old_row, size_t new_row);

/**
 * Pairs the records by key, in the new table's order after those that were removed. With no key,
 * their order counts, and equal records anchor the pairing. `changed` runs on the caller's thread.
 * False if memory runs out.
 */
bool rc_compare_rows(rc_heap *heap, unsigned threads, const rowcast_table_info *table,
                     const rowcast_table *old_rows, const rowcast_table *new_rows,
                     rc_record_change_fn *changed, void *context);

/** Whether two nodes of the index tree hold the same, in the same order. Either may be NULL. */
bool rc_nodes_equal(const cJSON *a, const cJSON *b);

#endif
