/* Sets of a column's values, compared as the keys that they would load as. */
#include <xxhash.h>

#include "infer/infer.h"
#include "record/scalar.h"

/** A text of up to seven bytes is its own `word`. A longer one has its hash, with this bit set. */
#define HASHED ((uint64_t)1 << 63)

typedef struct slot {
    uint64_t word; /**< 0 while it is free. */
    size_t place;
} slot;

/** It is sized once and keeps no text, since rc_dict would take more memory than the data. */
struct rc_key_set {
    const rc_sketch *table;
    const rc_sketch_type *type;
    slot *slots;
    unsigned shift;
};

rc_text rc_filed_text(const rc_sketch *table, const rc_sketch_type *type, const rc_datum *value,
                      char *digits)
{
    rc_text text = rc_datum_text(value);
    const char *end = text.data + text.length;
    rowcast_key key = {0};
    if (!rc_type_is_integer(type)) {
        rc_cell written = rc_cell_with_text(&value->cell, digits);
        return rc_cell_text(&written);
    }
    if (rc_scan_integer(text.data, end, &key.integer) == end && key.integer)
        return text;
    rc_scalar_reader reader = {.type = &rc_scalar_types[type->kind], .decimal = table->decimal};
    key.integer = value->cell.form == RC_FORM_SIGNED ? value->cell.integer : 0;
    if (!key.integer)
        rc_scalar_read(&reader, &value->cell, &key);
    return (rc_text){digits, type->kind == ROWCAST_U64
                                 ? rc_write_unsigned((uint64_t)key.integer, digits)
                                 : rc_write_signed(key.integer, digits)};
}

/** The slot that holds `text`, or the free one where it belongs, with its word in `*word`. */
static slot *probe(const rc_key_set *set, rc_text text, uint64_t *word)
{
    *word = 0;
    if (text.length >= sizeof *word)
        *word = XXH3_64bits_withSeed(text.data, text.length, (uintptr_t)set) | HASHED;
    for (size_t i = 0; text.length < sizeof *word && i < text.length; i++)
        *word = *word << 8 | (unsigned char)text.data[i];
    size_t last = (size_t)(UINT64_MAX >> set->shift);
    uint64_t hash = rc_dict_mix(rc_dict_mix((uintptr_t)set, *word), 0);
    for (size_t at = (size_t)(hash >> set->shift);; at = (at + 1) & last) {
        char digits[RC_NUMBER_SIZE];
        slot *found = &set->slots[at];
        if (!found->word ||
            (found->word == *word &&
             (!(*word & HASHED) ||
              rc_text_equal(text, rc_filed_text(set->table, set->type,
                                                set->type->values.items[found->place], digits)))))
            return found;
    }
}

const rc_key_set *rc_key_set_new(rc_store *store, const rc_sketch *table,
                                 const rc_sketch_type *type)
{
    rc_key_set *set = RC_MAKE(store, rc_key_set, 1);
    unsigned bits = 1;
    while ((size_t)1 << bits <= type->values.count * 5 / 4)
        bits++;
    *set = (rc_key_set){table, type, RC_MAKE(store, slot, (size_t)1 << bits), 64 - bits};
    for (size_t i = 0; i < type->values.count; i++) {
        char digits[RC_NUMBER_SIZE];
        uint64_t word;
        slot *place =
            probe(set, rc_filed_text(table, type, rc_data_at(type->values, i), digits), &word);
        if (place->word || !word)
            return NULL;
        *place = (slot){word, i};
    }
    return set;
}

size_t rc_key_set_find(const rc_key_set *set, rc_text text)
{
    uint64_t word;
    const slot *found = probe(set, text, &word);
    return found->word ? found->place : RC_NO_PLACE;
}
