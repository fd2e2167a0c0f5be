/* The scalar types, and what their integers hold. */
#include "schema/scalars.h"

const rowcast_type rc_scalar_types[ROWCAST_JSON + 1] = ROWCAST_SCALAR_TYPES;

int64_t rc_integer_lowest(rowcast_kind kind)
{
    return kind >= ROWCAST_U8 ? 0 : -(int64_t)rc_integer_highest(kind) - 1;
}

uint64_t rc_integer_highest(rowcast_kind kind)
{
    return UINT64_MAX >> (64 - 8 * rc_scalar_types[kind].size + (kind < ROWCAST_U8));
}

bool rc_integer_fits(rowcast_kind kind, bool negative, uint64_t magnitude)
{
    return magnitude <=
           (negative ? 0 - (uint64_t)rc_integer_lowest(kind) : rc_integer_highest(kind));
}
