/* The spelling of scalars that all formats share. */
#ifndef RC_WRITE_SCALAR_H
#define RC_WRITE_SCALAR_H

#include "base/number.h"
#include "record/value.h"

/** Opens optionals, and follows refs to their keys. NULL if nothing is there. */
static inline const void *rc_unwrap(const rowcast_type **type, const void *value)
{
    while (value && ((*type)->kind == ROWCAST_OPTIONAL || (*type)->kind == ROWCAST_REF)) {
        if ((*type)->kind == ROWCAST_OPTIONAL) {
            value = rc_optional_value(*type, value);
            *type = (*type)->element;
        } else {
            const rowcast_field *key = rc_ref_field(*type);
            const void *target = rc_pointer_load(value);
            value = target ? rc_field_at(target, key->offset) : NULL;
            *type = key->type;
        }
    }
    return value;
}

/** Spells an integer or float as JSON does, in RC_NUMBER_SIZE bytes. Returns its length. */
RC_ALWAYS_INLINE size_t rc_spell_number(rowcast_kind kind, const void *value, char *into)
{
    /* A float whose bits are all zero is 0 too, and sparse tables are full of those. */
    int32_t single;
    int64_t bits;
    if (kind == ROWCAST_F32) {
        memcpy(&single, value, sizeof single);
        if (single)
            return rc_write_real(*(const float *)value, true, into);
        bits = 0;
    } else if (kind == ROWCAST_F64) {
        memcpy(&bits, value, sizeof bits);
        if (bits)
            return rc_write_real(*(const double *)value, false, into);
    } else {
        bits = rc_integer_load(kind, value);
    }
    if ((uint64_t)bits < 10) {
        *into = (char)('0' + bits);
        return 1;
    }
    return kind == ROWCAST_U64 ? rc_write_unsigned((uint64_t)bits, into)
                               : rc_write_signed(bits, into);
}

static inline void rc_write_number(rc_buffer *into, rowcast_kind kind, const void *value)
{
    char *at = rc_buffer_extend(into, RC_NUMBER_SIZE);
    if (at)
        into->size -= RC_NUMBER_SIZE - rc_spell_number(kind, value, at);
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
