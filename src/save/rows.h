/* From values to the rows that store them. All of these log at the place at hand. */
#ifndef RC_SAVE_ROWS_H
#define RC_SAVE_ROWS_H

#include "save/tree.h"

/** Goes down to a field, an item, or the member that a union holds. */
bool rc_save_enter_part(rc_save_state *state, const rc_slot *slot, const void *inside,
                        size_t position);

/** Logs every row of a value. */
bool rc_rows_add(rc_save_state *state, const rc_slot *slot, const void *whole);

/** Logs the rows of an item that has just joined the list or map at hand, and notes the change. */
bool rc_rows_add_item(rc_save_state *state, const rc_slot *slot, rowcast_list list,
                      size_t position);

/**
 * Logs that an item goes. It notes the change of a map's entry; in a list the later elements move
 * up, so it is the list that changes.
 */
bool rc_rows_erase_item(rc_save_state *state, const rc_slot *slot, const rowcast_list *list,
                        size_t position);

/** Adds or drops the row that stands for an empty list or map, as its count changes. */
bool rc_rows_recount(rc_save_state *state, size_t from, size_t to);

/**
 * Logs what differs between `old` and `fresh`, a copy that is to take its place, and hands on ids
 * and hidden steps. If the value was `named` by a setter, its own rows are set even where it reads
 * the same, since the file may hold something that did not fit.
 */
bool rc_rows_update(rc_save_state *state, const rc_slot *slot, const void *old, void *fresh,
                    bool named);

#endif
