/* From values to the rows that store them. All of these log at the save's place at hand. */
#ifndef RC_SAVE_ROWS_H
#define RC_SAVE_ROWS_H

#include "save/tree.h"

/** The path in a save's `path` or `shown`. */
static inline rc_text rc_path_in(const rc_buffer *steps)
{
    return steps->size ? (rc_text){steps->data + 1, steps->size - 1} : rc_text_of("");
}

/** Goes down by a step that is spelled as in the file. */
void rc_save_enter(rowcast_save *save, rc_text step);

/** Goes down to a part of a value. */
void rc_save_enter_part(rowcast_save *save, const rc_slot *slot, const void *inside,
                        size_t position);

/** Notes that the value has changed. */
void rc_save_changed(rowcast_save *save);

/** Logs a row or a deletion. */
RC_ALWAYS_INLINE void rc_save_log(rowcast_save *save, rc_datum datum)
{
    rc_save_got(save, rc_log_add(&save->log, rc_path_in(&save->path), datum));
}

/** Logs every row of a value. */
void rc_rows_add(rowcast_save *save, rc_part value);

/** Logs the rows of an item that has just joined the list or map, and notes the change. */
void rc_rows_add_item(rowcast_save *save, const rc_slot *slot, const rowcast_list *list,
                      size_t position);

/**
 * Logs that an item goes. It notes the change of a map's entry; in a list the later elements move
 * up, so it is the list that changes.
 */
void rc_rows_erase_item(rowcast_save *save, const rc_slot *slot, const rowcast_list *list,
                        size_t position);

/** Adds or drops the row that stands for an empty list or map, as its count changes. */
void rc_rows_recount(rowcast_save *save, size_t from, size_t to);

/**
 * Logs what differs between `old` and `fresh`, a copy that is to take its place, and hands on ids
 * and strays. If the value was `named` by a setter, its own rows are set even where it reads the
 * same, since the file may hold something that did not fit.
 */
void rc_rows_update(rowcast_save *save, const void *old, rc_part fresh, bool named);

#endif
