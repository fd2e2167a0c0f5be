/*
 * Sets of a column's values, compared as the keys that they would load as. A set keeps only their
 * 64-bit hashes, since an rc_dict would take more memory than the data.
 */
#include <xxhash.h>

#include "infer/sketch.h"

struct rc_value_set {
    uint64_t *slots; /**< 0 while it is free. */
    size_t size;
};

rc_text rc_filed_text(const rc_sketch_type *type, size_t index, char *digits)
{
    const rc_datum *value = rc_data_at(type->values, index);
    rc_cell written = rc_cell_with_text(&value->cell, digits);
    rc_text text = rc_cell_text(&written);
    const char *end = text.data + text.length;
    rowcast_key key = {0};
    if (!rc_type_is_integer(type) ||
        (rc_scan_integer(text.data, end, &key.integer) == end && key.integer))
        return text;
    rc_reads_as(type->kind, value, &(rc_scalar_reader){.decimal = type->decimal}, &key);
    return (rc_text){digits, type->kind == ROWCAST_U64
                                 ? rc_write_unsigned((uint64_t)key.integer, digits)
                                 : rc_write_signed(key.integer, digits)};
}

uint64_t rc_hash_of(rc_text text)
{
    /* The seed is an address, so that values cannot be picked to collide. */
    return XXH3_64bits_withSeed(text.data, text.length, (uintptr_t)rc_scalar_types) | 1;
}

uint64_t rc_filed_hash(const rc_sketch_type *type, size_t index)
{
    char digits[RC_NUMBER_SIZE];
    return rc_hash_of(rc_filed_text(type, index, digits));
}

rc_value_set *rc_set_new(rc_store *store, size_t most)
{
    rc_value_set *set = RC_MAKE(store, rc_value_set, 1);
    set->size = most + most / 2 + 1;
    set->slots = RC_MAKE(store, uint64_t, set->size);
    return set;
}

/** The slot that holds `hash`, or the free one where it belongs. */
static uint64_t *slot_for(const rc_value_set *set, uint64_t hash)
{
    size_t at = (size_t)((hash >> 32) * set->size >> 32);
    while (set->slots[at] && set->slots[at] != hash)
        at = at + 1 < set->size ? at + 1 : 0;
    return &set->slots[at];
}

bool rc_set_add(rc_value_set *set, uint64_t hash)
{
    uint64_t *slot = slot_for(set, hash);
    bool is_new = !*slot;
    *slot = hash;
    return is_new;
}

bool rc_set_has(const rc_value_set *set, uint64_t hash)
{
    return *slot_for(set, hash) != 0;
}
