/*
 * Changes to memory that can be taken back: what a rollback, or a setter that fails midway, needs.
 *
 * Nothing is freed or moved before rc_undo_keep, so the addresses that it remembers stay good.
 */
#ifndef RC_SAVE_UNDO_H
#define RC_SAVE_UNDO_H

#include "base/memory.h"

/** Start from `{{.heap = heap}}`. All that add to it fail, with no effect, if memory runs out. */
typedef struct rc_undo {
    rc_buffer actions;
} rc_undo;

/** A block, not cleared, that is freed if this is taken back. */
void *rc_undo_allocate(rc_undo *undo, size_t size);

/** Frees a block once this is kept. NULL is fine. */
bool rc_undo_release(rc_undo *undo, const void *block);

/** memcpy. `from` may be NULL, to remember the bytes before the caller changes them. */
bool rc_undo_write(rc_undo *undo, void *into, const void *from, size_t size);

/** Opens a gap of `gap` bytes at `at`, by moving the `size` bytes that lie there. */
bool rc_undo_open(rc_undo *undo, void *at, size_t size, size_t gap);

/** Removes `gap` bytes at `at`, by moving the `size` bytes that lie after them. */
bool rc_undo_close(rc_undo *undo, void *at, size_t size, size_t gap);

static inline size_t rc_undo_mark(const rc_undo *undo)
{
    return undo->actions.size;
}

/** Takes back all that was done since `mark`. */
void rc_undo_revert(rc_undo *undo, size_t mark);

/** Makes everything final. */
void rc_undo_keep(rc_undo *undo);

#endif
