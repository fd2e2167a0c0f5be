/* Setting, appending and removing at a place in a save's state. */
#ifndef RC_SAVE_EDIT_H
#define RC_SAVE_EDIT_H

#include "save/state.h"
#include "save/writer.h"

typedef enum rc_edit_kind { RC_EDIT_SET, RC_EDIT_APPEND, RC_EDIT_REMOVE } rc_edit_kind;

typedef struct rc_edit {
    rc_edit_kind kind;
    const rowcast_key *place;
    size_t depth;
    const void *value;
    rc_save_writer *writer; /**< May be given a row at once. NULL inside a group. */
} rc_edit;

/** Changes `view`, whose slot is `root`. After a failure, revert what `state` has gathered. */
bool rc_edit_apply(rc_save_state *state, const rc_slot *root, void *view, const rc_edit *edit);

#endif
