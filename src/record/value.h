/* Reading, writing and comparing typed values in memory, by their descriptors. */
#ifndef RC_RECORD_VALUE_H
#define RC_RECORD_VALUE_H

#include <rowcast/lookup.h>

#include "base/number.h"
#include "schema/scalars.h"

/** The integer kind that holds a bool, datetime, enum or flags. Other kinds are their own. */
static inline rowcast_kind rc_storage_kind(const rowcast_type *type)
{
    switch (type->kind) {
    case ROWCAST_BOOL: return ROWCAST_U8;
    case ROWCAST_DATETIME: return ROWCAST_I64;
    case ROWCAST_ENUM:
    case ROWCAST_FLAGS: return type->element->kind;
    default: return type->kind;
    }
}

/** `kind` is an integer kind. A u64 keeps its bits. */
static inline int64_t rc_integer_load(rowcast_kind kind, const void *value)
{
    switch (kind) {
    case ROWCAST_I8: return *(const int8_t *)value;
    case ROWCAST_I16: return *(const int16_t *)value;
    case ROWCAST_I32: return *(const int32_t *)value;
    case ROWCAST_U8: return *(const uint8_t *)value;
    case ROWCAST_U16: return *(const uint16_t *)value;
    case ROWCAST_U32: return *(const uint32_t *)value;
    default: return *(const int64_t *)value;
    }
}

static inline void rc_integer_store(size_t size, void *value, int64_t integer)
{
    if (size == 4)
        *(uint32_t *)value = (uint32_t)integer;
    else if (size == 1)
        *(uint8_t *)value = (uint8_t)integer;
    else if (size == 2)
        *(uint16_t *)value = (uint16_t)integer;
    else
        *(int64_t *)value = integer;
}

static inline void *rc_pointer_load(const void *value)
{
    void *pointer;
    memcpy(&pointer, value, sizeof pointer);
    return pointer;
}

static inline void rc_pointer_store(void *value, const void *pointer)
{
    memcpy(value, &pointer, sizeof pointer);
}

/** The field at `offset`. It adds as integers do, since `record` may be a stand-in (see below). */
static inline void *rc_field_at(const void *record, size_t offset)
{
    return (void *)((uintptr_t)record + offset); /* NOLINT(performance-no-int-to-ptr) */
}

/** The value inside an optional, of the type `optional->element`, or NULL when it is absent. */
static inline const void *rc_optional_value(const rowcast_type *optional, const void *value)
{
    if (optional->value_offset)
        return *(const bool *)value ? (const char *)value + optional->value_offset : NULL;
    const void *pointer = rc_pointer_load(value);
    return !pointer || optional->element->kind == ROWCAST_STRUCT ? pointer : value;
}

/** The elements of a list or array, or the entries of a map, each of the type `type->element`. */
static inline rowcast_list rc_elements(const rowcast_type *type, const void *value)
{
    rowcast_list list = {value, type->length};
    if (type->kind != ROWCAST_ARRAY)
        memcpy(&list, value, sizeof list);
    return list;
}

/**
 * The field of its target that a ref goes by.
 *
 * Until it is linked, a ref points to a stand-in for its target, of which only this field exists.
 * So a ref's key is read in the same way before and after.
 */
static inline const rowcast_field *rc_ref_field(const rowcast_type *ref)
{
    return &ref->element->fields[ref->target];
}

/** The scalar type that is left when optionals are opened and refs followed to their keys. */
const rowcast_type *rc_key_type(const rowcast_type *type);

/** Reads a scalar, optional or ref as a key of its rc_key_type. False if it is absent or NULL. */
bool rc_key_load(const rowcast_type *type, const void *value, rowcast_key *key);

/** Orders two keys of the scalar `type`: negative, 0 or positive. Strings go by their bytes. */
int rc_key_compare(const rowcast_type *type, rowcast_key a, rowcast_key b);

/** A key of the scalar `type` as plain text, for which `number` has RC_NUMBER_SIZE bytes. */
const char *rc_key_text(const rowcast_type *type, rowcast_key key, char *number);

/** Appends that text: an enum by name, a string as it is. */
void rc_key_write(rc_buffer *into, const rowcast_type *type, rowcast_key key);

/** Appends the fields of `record` that `index` spans, with ", " between. False if one is absent. */
bool rc_record_key_write(rc_buffer *into, const rowcast_type *type, const rowcast_index_info *index,
                         const void *record);

/** The member of an enum with this value, or NULL. */
const rowcast_member *rc_enum_member(const rowcast_type *type, int64_t value);

/** An order of one type's values that serves for searching, but means nothing. Refs go by key. */
int rc_value_compare(const rowcast_type *type, const void *a, const void *b);

/** Whether two values of one type are the same at every depth. */
static inline bool rc_value_equal(const rowcast_type *type, const void *a, const void *b)
{
    return rc_value_compare(type, a, b) == 0;
}

#endif
