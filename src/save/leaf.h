/* Single values: what a save accepts, and how rows and paths spell them. */
#ifndef RC_SAVE_LEAF_H
#define RC_SAVE_LEAF_H

#include "save/save.h"

/** Whether a value is one row: a scalar, enum, flags or ref. */
static inline bool rc_slot_is_leaf(const rc_slot *slot)
{
    return slot->kind <= ROWCAST_REF;
}

/** Applies the schema's checks to any value itself, and not to its parts. */
static inline bool rc_save_check(rowcast_save *save, const rc_slot *slot, const void *inside)
{
    if (!(slot->concerns & 1 << RC_CHECKS))
        return true;
    save->checker.out_of_memory = false;
    return rc_check(&save->checker, slot, inside) ||
           (rc_save_got(save, !save->checker.out_of_memory) &&
            rc_save_refuse(save, slot, ROWCAST_CODE_CHECK, "%s", save->checker.complaint));
}

/** Whether a scalar, enum or flags can be `key`: whether that can be written, and read back. */
bool rc_leaf_allows(rowcast_save *save, const rc_slot *slot, rowcast_key key);

/**
 * Stores `key` at `inside` if the schema allows it. Text is copied, and a ref is led to its record
 * in the save's db.
 */
bool rc_leaf_store(rowcast_save *save, const rc_slot *slot, rowcast_key key, void *inside);

/** Stores a caller's value, or with a NULL `from` the field's default, or else zero. */
bool rc_leaf_copy(rowcast_save *save, const rc_slot *slot, const void *from, void *inside);

/** Reads a row's value, by the rules for data, and stores it. */
bool rc_leaf_read(rowcast_save *save, const rc_slot *slot, const rc_datum *datum, void *inside);

/** The block that a stored leaf owns, or NULL. */
const void *rc_leaf_block(const rc_slot *slot, const void *inside);

/** The value of a leaf's row. Its text lasts until the next call here. */
rc_datum rc_leaf_datum(rowcast_save *save, const rc_slot *slot, const void *inside);

/** Spells a map's key as a step, which lasts until the next call here. */
rc_text rc_step_of_key(rowcast_save *save, const rc_slot *slot, rowcast_key key);

/** Reads a step as a map's key, whose text lies in the scratch arena. */
bool rc_key_of_step(rowcast_save *save, const rc_slot *slot, rc_text step, rowcast_key *key);

#endif
