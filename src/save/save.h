/* An open save. */
#ifndef RC_SAVE_SAVE_H
#define RC_SAVE_SAVE_H

#include "record/plan.h"
#include "save/listeners.h"
#include "save/writer.h"

struct rowcast_save {
    const rowcast_type *type;
    const rc_slot *root;
    void *view;
    rc_save_state state;
    rc_buffer groups; /**< Where each begin that has not ended stood. */
    rc_save_listeners listeners;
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

/** Runs the listeners of what has been published. */
static inline void rc_save_tell(rowcast_save *save)
{
    if (save->state.events.size)
        rc_save_listeners_tell(&save->listeners, save, &save->state.events, &save->groups);
}

#endif
