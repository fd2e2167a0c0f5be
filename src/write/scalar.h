/* The spelling of scalars that all formats share. */
#ifndef RC_WRITE_SCALAR_H
#define RC_WRITE_SCALAR_H

#include "base/number.h"
#include "record/value.h"

/** Appends an integer or float of this kind, as JSON spells it. */
static inline void rc_write_number(rc_buffer *into, rowcast_kind kind, const void *value)
{
    char *at = rc_buffer_extend(into, RC_NUMBER_SIZE);
    if (!at)
        return;
    size_t length;
    if (kind == ROWCAST_F32)
        length = rc_write_real(*(const float *)value, true, at);
    else if (kind == ROWCAST_F64)
        length = rc_write_real(*(const double *)value, false, at);
    else if (kind == ROWCAST_U64)
        length = rc_write_unsigned(*(const uint64_t *)value, at);
    else
        length = rc_write_signed(rc_integer_load(kind, value), at);
    into->size -= RC_NUMBER_SIZE - length;
}

static inline bool rc_has_flag(uint64_t mask, const rowcast_member *flag)
{
    return flag->value && (mask & (uint64_t)flag->value) == (uint64_t)flag->value;
}

/**
 * An optional field with both @none and a default turns things round: a missing value gives the
 * default, and one of @none gives absent. Returns the text to write in place of `value`, "" to
 * write nothing, or NULL to write it as it is.
 */
const char *rc_none_stand_in(const rowcast_field *field, const void *value);

#endif
