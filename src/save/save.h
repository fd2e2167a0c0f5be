/* An open save. */
#ifndef RC_SAVE_SAVE_H
#define RC_SAVE_SAVE_H

#include "base/listeners.h"
#include "record/plan.h"
#include "save/state.h"
#include "save/writer.h"

struct rowcast_save {
    const rowcast_type *type;
    const rc_slot *root;
    void *view;
    rc_save_state state;
    rc_buffer groups; /**< Where each begin that has not ended stood. */
    rc_listeners listeners;
    bool is_new;
    bool read_only;

    /* To a plan, a save is a schema of one table. */
    rowcast_table_info table;
    rowcast_schema schema;
    rc_plan *plan;

    char *path;
    rc_save_file *file;
    rc_save_writer writer; /**< Not started if the save is read-only. */
    char refusal[640];
};

/** Makes all that the state has gathered final. If memory runs out, nothing has happened. */
bool rc_save_publish(rowcast_save *save);

/** Takes back all that the state has gathered, and ends every group. */
void rc_save_abandon(rowcast_save *save);

/** Words the state's complaint for rowcast_save_refusal, and returns its status. */
RC_COLD rowcast_status rc_save_refused(rowcast_save *save);

/** The same for a call that is wrong in itself. `save` may be NULL. */
RC_COLD rowcast_status rc_save_wrong_call(rowcast_save *save, const char *why);

/**
 * Tells of the state's events and empties them. Inside a listener the outer call comes to them, and
 * inside a group they wait for its commit.
 */
void rc_save_tell_events(rowcast_save *save);

/** Runs the listeners of what has been published. */
static inline void rc_save_tell(rowcast_save *save)
{
    if (save->state.events.size)
        rc_save_tell_events(save);
}

#endif
