/* Single values: what a save accepts, and how rows and paths spell them. */
#ifndef RC_SAVE_LEAF_H
#define RC_SAVE_LEAF_H

#include "save/state.h"

/**
 * Stores `key` at `inside` if the schema allows it. Text is copied, and a ref is led to its record
 * in the save's db.
 */
bool rc_leaf_store(rc_save_state *state, const rc_slot *slot, rowcast_key key, void *inside);

/** Stores the field's default, or else zero. */
bool rc_leaf_start(rc_save_state *state, const rc_slot *slot, void *inside);

/** The block that a stored leaf owns, or NULL. */
const void *rc_leaf_block(const rc_slot *slot, const void *inside);

/** Logs a leaf's row at the place at hand. */
bool rc_leaf_log(rc_save_state *state, const rc_slot *slot, const void *inside);

/** Gives the row of a bool, integer or float that a caller gives, if the schema allows it. */
bool rc_leaf_number(rc_save_state *state, const rc_slot *slot, const void *value, rc_datum *datum);

/** Reads a row's value, by the rules for data, and stores it. */
bool rc_leaf_read(rc_save_state *state, const rc_slot *slot, rc_datum datum, void *inside);

/** Whether a map's key, whose slot this is, can be `key`. */
bool rc_leaf_allows(rc_save_state *state, const rc_slot *slot, rowcast_key key);

/** Spells a map's key as a step. It lasts until the next call here; no `data` without memory. */
rc_text rc_step_of_key(rc_save_state *state, const rc_slot *slot, rowcast_key key);

/** Reads a step as a map's key, whose text lies in the scratch arena. */
bool rc_key_of_step(rc_save_state *state, const rc_slot *slot, rc_text step, rowcast_key *key);

static inline bool rc_save_enter_key(rc_save_state *state, const rc_slot *slot, rowcast_key key)
{
    rc_text step = rc_step_of_key(state, slot, key);
    return step.data && rc_save_enter(state, step);
}

#endif
