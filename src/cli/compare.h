/* How two tables of one type differ, by key and field. */
#ifndef RC_CLI_COMPARE_H
#define RC_CLI_COMPARE_H

#include <rowcast/lookup.h>

#include "base/memory.h"

#define RC_NO_ROW ((size_t)-1)

/** Hears of a record that differs. One row is RC_NO_ROW if it was added or removed. */
typedef void rc_record_change_fn(void *context, size_t old_row, size_t new_row);

/**
 * Pairs the records by key, in the new table's order after those that were removed. With no key,
 * their order counts, and equal records anchor the pairing. False if memory runs out.
 */
bool rc_compare_tables(const rowcast_table_info *table, const rowcast_table *old_rows,
                       const rowcast_table *new_rows, rc_record_change_fn *changed, void *context);

/** Hears of a value that differs. It is NULL on the side whose map lacks the entry. */
typedef void rc_value_change_fn(void *context, const char *path, const rowcast_type *type,
                                const void *old_value, const void *new_value);

/** Finds the innermost values in which two records differ. False if memory runs out. */
bool rc_compare_records(const rowcast_type *type, const void *old_record, const void *new_record,
                        rc_value_change_fn *changed, void *context);

#endif
