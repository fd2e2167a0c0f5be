/*
 * An open save, and what loading and changing it work with.
 *
 * A value is described by its slot in the save's plan. A pointer called `whole` is to the value
 * with its `?`, if it has one; one called `inside` is to what that holds.
 *
 * A lack of memory sets `out_of_memory`. Work that can go on without harm does so, and the call
 * takes all of it back at its end.
 */
#ifndef RC_SAVE_SAVE_H
#define RC_SAVE_SAVE_H

#include "base/listeners.h"
#include "record/check.h"
#include "record/plan.h"
#include "save/writer.h"

typedef struct rc_save_complaint {
    rowcast_code code;
    const rowcast_field *culprit; /**< Or NULL. */
    char text[512];
} rc_save_complaint;

/** What loading has found in the file and left out of the view. */
typedef struct rc_save_notes {
    rc_arena arena;
    /** The paths of values whose rows have another shape. Setting such a value rewrites it all. */
    rc_dict misshapen;
} rc_save_notes;

struct rowcast_save {
    rc_heap *heap;
    const rowcast_schema *schema;
    const rowcast_type *type;
    const rowcast_db *db; /**< Or NULL. */
    const rc_slot *root;
    void *view;
    rc_save_notes notes;
    rc_listeners listeners;
    bool is_new;

    /* What is not yet committed. */
    rc_buffer undo;
    rc_buffer log;    /**< For the file. */
    rc_buffer events; /**< For listeners: a log of paths alone. */
    rc_buffer groups; /**< The mark of each begin that has not ended. */
    size_t changes;   /**< Counts up whenever the state really changes. */

    /* The place at hand. Each step has a `/` before it. */
    rc_buffer path;  /**< As in the file, where a list's elements go by their ids. */
    rc_buffer shown; /**< As listeners know it, with positions. Kept only while `listening`. */
    bool listening;

    bool out_of_memory;
    rc_arena scratch; /**< For one call at a time. */
    rc_buffer text;   /**< For one value at a time, as is `digits`. */
    char digits[RC_NUMBER_SIZE];
    rc_checker checker;
    rc_save_complaint why; /**< Of the last failure, unless memory ran out. */
    char refusal[640];

    /* To a plan, a save is a schema of one table. */
    rowcast_table_info table;
    rowcast_schema planned;
    rc_plan *plan;

    rc_save_writer writer; /**< Not started if the file is read-only. */
    rc_save_file file;
    char file_path[];
};

/** Passes on `got`, and notes that memory ran out if that is false. */
static inline bool rc_save_got(rowcast_save *save, bool got)
{
    if (RC_UNLIKELY(!got))
        save->out_of_memory = true;
    return got;
}

/* change.c --------------------------------------------------------------------------------- */

/** Notes why a call, or a value or place of `slot`, cannot be. `slot` may be NULL. Gives false. */
bool rc_save_refuse(rowcast_save *save, const rc_slot *slot, rowcast_code code, const char *format,
                    ...) RC_PRINTF(4, 5) RC_COLD;

/** Words the last failure for rowcast_save_refusal, and returns its status. */
RC_COLD rowcast_status rc_save_refused(rowcast_save *save);

/** Both, for a call that is wrong in itself. `save` may be NULL. */
RC_COLD rowcast_status rc_save_wrong_call(rowcast_save *save, const char *why);

/** How much a save had gathered at some moment. */
typedef struct rc_save_mark {
    size_t undo;
    size_t log;
    size_t events;
} rc_save_mark;

static inline rc_save_mark rc_save_mark_of(const rowcast_save *save)
{
    return (rc_save_mark){save->undo.size, save->log.size, save->events.size};
}

void rc_save_revert(rowcast_save *save, rc_save_mark to);

/** Makes all that has gathered final. If memory runs or ran out, nothing has happened. */
bool rc_save_publish(rowcast_save *save);

/** Ends a change or a group that began at `start`. Unless it is `done`, it is taken back. */
rowcast_status rc_save_conclude(rowcast_save *save, bool done, rc_save_mark start);

/* undo.c: each of these has no effect if memory runs out. ---------------------------------- */

/** A block, not cleared, that is freed if this is taken back; or NULL. */
void *rc_undo_allocate(rowcast_save *save, size_t size);

/** Frees a block once this is kept. NULL is fine. */
void rc_undo_release(rowcast_save *save, const void *block);

/** memcpy. `from` may be NULL, to remember the bytes before the caller changes them. */
bool rc_undo_write(rowcast_save *save, void *into, const void *from, size_t size);

/** memmove. Taking it back moves the bytes back, and restores none that they came to lie on. */
bool rc_undo_move(rowcast_save *save, void *to, void *from, size_t size);

/** Takes back all that was done since `undo` had the size `mark`. */
void rc_undo_revert(rowcast_save *save, size_t mark);

/** Makes everything final. */
void rc_undo_keep(rowcast_save *save);

/* load.c and listeners.c ------------------------------------------------------------------- */

/**
 * Fills the cleared `view` from rows in the order of their paths, and adds to the save's notes.
 *
 * What does not fit is a warning in `report`. Rows under an old name are moved to the new one, in
 * the save's log. Revert after a failure.
 */
bool rc_save_load(rowcast_save *save, rc_log_span rows, void *view, rowcast_report *report);

/** Whether any of the rows belongs to a field of the save. */
bool rc_save_claims_any(const rowcast_save *save, rc_log_span rows);

/**
 * Tells of the events and empties them. Inside a listener the outer call comes to them, and inside
 * a group they wait for its commit.
 */
void rc_save_tell(rowcast_save *save);

#endif
