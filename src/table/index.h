/* Building a table's key map and secondary indexes. They hold row numbers, never pointers. */
#ifndef RC_TABLE_INDEX_H
#define RC_TABLE_INDEX_H

#include "base/text.h"
#include "table/table.h"

/** Stands for the key where a position in rowcast_table_info.indexes is asked for. */
#define RC_KEY_INDEX ((size_t)-1)

/** Hears, in the order of `row`, that `row` repeats the values of the earlier row `first`. */
typedef void rc_clash_fn(void *context, size_t first, size_t row);

/**
 * Allocates `table->indexes`, each finding nothing as yet. False if memory runs out. The functions
 * below do this when needed; once it is done, threads may each work on a different index at once.
 */
bool rc_indexes_prepare(rc_table *table);

/**
 * Builds one index over `table->view`, in place of any earlier one. Rows with an absent value are
 * left out, and so is a row that clashes under the key or a `@unique`. Refs need not be linked.
 * It takes what it can from `table->earlier`. `clash` may be NULL. False if memory runs out, and
 * then the index finds nothing.
 */
bool rc_index_build(rc_table *table, size_t index, rc_clash_fn *clash, void *context);

/** The row whose key is that of `record`, which needs no other fields; or NULL. */
const void *rc_index_find_like(const rc_table *table, const void *record);

/** Where an index's bytes are fastest to use. They must start at a multiple of 8. */
#define RC_INDEX_ALIGNMENT 64

/**
 * Appends an index as docs/index-format.md lays it out, in the same bytes for the same keys; none
 * if it has no fields. Running out of memory shows in `into`.
 */
void rc_index_write(rc_buffer *into, const rc_table *table, size_t index);

/**
 * Uses borrowed bytes, which must outlast the table, as an index over `table->view`. Whatever they
 * hold, each query then ends, and gives only rows of the table. False, with nothing changed, if
 * that cannot be promised or if memory runs out (which it cannot after rc_indexes_prepare).
 */
bool rc_index_adopt(rc_table *table, size_t index, rc_text bytes);

/**
 * Gives `table` the indexes that were built for `from`, whose rows have the same values in the same
 * order. Either table may then be dropped first. False if memory runs out.
 */
bool rc_indexes_share(rc_table *table, const rc_table *from);

/** Only for a table that is being freed. */
void rc_indexes_free(rc_table *table);

#endif
