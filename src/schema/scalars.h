/* The scalar types, and what their integers hold. */
#ifndef RC_SCHEMA_SCALARS_H
#define RC_SCHEMA_SCALARS_H

#include <rowcast/descriptors.h>

/** The descriptors of the scalar kinds, by kind. */
extern const rowcast_type rc_scalar_types[ROWCAST_JSON + 1];

static inline bool rc_is_integer_kind(rowcast_kind kind)
{
    return kind >= ROWCAST_I8 && kind <= ROWCAST_U64;
}

/** The bounds of an integer kind. */
int64_t rc_integer_lowest(rowcast_kind kind);
uint64_t rc_integer_highest(rowcast_kind kind);

/** Whether an integer kind holds the number with this sign and magnitude. */
bool rc_integer_fits(rowcast_kind kind, bool negative, uint64_t magnitude);

#endif
