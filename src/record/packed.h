/*
 * The short way through packed text: a struct of scalars, or a list, array or map of scalars or of
 * such structs, with separators of one character. Anything else is left for rc_put_cell.
 */
#ifndef RC_RECORD_PACKED_H
#define RC_RECORD_PACKED_H

#include "base/vector.h"
#include "record/binder.h"

/** How a slot's text is laid out, worked out once for many cells. */
typedef struct rc_packing {
    rc_vector marks[2]; /**< The two separators, in every byte. */
    const rc_slot *slot;
    const rc_slot *leaves; /**< The scalars of the struct, or of one element. */
    size_t leaf_count;
    size_t least; /**< How many of them an element needs. */
    char between_leaves;
    char between_elements; /**< For a struct, the same as `between_leaves`. */
    bool has_defaults;     /**< No `@sep` settles what could be JSON or a decimal comma. */
    bool minds_zeros;      /**< And it is a list of numbers, in which `1,000` could be one. */
} rc_packing;

/** The separator at a level of packed text, or "" if it is not split there. `given` is `@sep`. */
rc_text rc_separator_at(const char *const *given, size_t level);

/** False if a field's slot has no short way. */
bool rc_packing_plan(rc_packing *packing, const rc_slot *slot, bool sparse);

/**
 * Stores text that is clean, and padded. `binder->at` is set, and no
 * sequence is being read. False, with nothing given, if it must go the long way.
 */
bool rc_put_packed_quickly(rc_binder *binder, rc_frame *frame, const rc_packing *packing,
                           rc_text text);

#endif
