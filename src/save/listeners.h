/* Who listens to which paths of a save. */
#ifndef RC_SAVE_LISTENERS_H
#define RC_SAVE_LISTENERS_H

#include <rowcast/save.h>

#include "save/state.h"

/** Start from `{.all = {.heap = heap}}`. */
typedef struct rc_save_listeners {
    rc_buffer all;
    bool telling; /**< One of them is running. */
} rc_save_listeners;

/** Whether the save whose slot is `root` can have a value at `path`, as listeners spell it. */
bool rc_save_listeners_can_hear(rc_save_state *state, const rc_slot *root, rc_text path);

/** False if memory runs out. */
bool rc_save_listeners_add(rc_save_listeners *listeners, const char *path,
                           rowcast_save_listener *call, void *user);

/** False if there is none such. */
bool rc_save_listeners_remove(rc_save_listeners *listeners, const char *path,
                              rowcast_save_listener *call, void *user);

/**
 * Tells of all `events` and empties them, unless listeners are being told already: then the outer
 * call comes to them. `groups` are the save's open ones, whose events must wait for a commit.
 */
void rc_save_listeners_tell(rc_save_listeners *listeners, rowcast_save *save, rc_buffer *events,
                            const rc_buffer *groups);

void rc_save_listeners_free(rc_save_listeners *listeners);

#endif
