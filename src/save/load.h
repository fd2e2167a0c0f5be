/* From a file's rows to a state, under a schema that may not be the one that wrote them. */
#ifndef RC_SAVE_LOAD_H
#define RC_SAVE_LOAD_H

#include "save/state.h"

/**
 * Fills the cleared `view`, whose slot is `root`, from rows in the order of their paths.
 *
 * What does not fit is a warning in `report`, about `file`. Rows under an old name are moved to the
 * new one, in the state's log. After a failure, which `state` tells of, revert the undo log.
 */
bool rc_save_load(rc_save_state *state, const rc_slot *root, rc_log_span rows, void *view,
                  const char *file, rowcast_report *report);

/** Whether any of the rows belongs to a field of the save. */
bool rc_save_claims_any(const rc_slot *root, rc_log_span rows);

#endif
