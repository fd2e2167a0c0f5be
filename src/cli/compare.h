/* Which values two records of one type differ in. */
#ifndef RC_CLI_COMPARE_H
#define RC_CLI_COMPARE_H

#include <rowcast/lookup.h>

/** Hears of a value that differs. It is NULL on the side whose map lacks the entry. */
typedef void rc_value_change_fn(void *context, const char *path, const rowcast_type *type,
                                const void *old_value, const void *new_value);

/** Finds the innermost values in which two records differ. False if memory runs out. */
bool rc_compare_records(const rowcast_type *type, const void *old_record, const void *new_record,
                        rc_value_change_fn *changed, void *context);

#endif
