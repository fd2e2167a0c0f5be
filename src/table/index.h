/* Building a table's key map and secondary indexes. They hold row numbers, never pointers. */
#ifndef RC_TABLE_INDEX_H
#define RC_TABLE_INDEX_H

#include "table/table.h"

/** Stands for the key where a position in rowcast_table_info.indexes is asked for. */
#define RC_KEY_INDEX ((size_t)-1)

/** Hears, in the order of `row`, that `row` repeats the values of the earlier row `first`. */
typedef void rc_clash_fn(void *context, size_t first, size_t row);

/**
 * Builds one index over `table->view`, in place of any earlier one. Rows with an absent value are
 * left out, and so is a row that clashes under the key or a `@unique`. Refs need not be linked.
 * False if memory runs out.
 */
bool rc_index_build(rc_table *table, size_t index, rc_clash_fn *clash, void *context);

/** The row whose key is that of `record`, which needs no other fields; or NULL. */
const void *rc_index_find_like(const rc_table *table, const void *record);

void rc_indexes_free(rc_table *table);

#endif
