/*
 * `LIST.add` and `LIST.remove`. A list's edits wait until its record has had all its patches, and
 * are then made in one pass, so that many packages can edit one long list.
 */
#ifndef RC_PATCH_LISTS_H
#define RC_PATCH_LISTS_H

#include "table/draft.h"

/** The edits that wait in one row. Start with no `first`. */
typedef struct rc_list_edits {
    rc_draft *draft;
    size_t row;
    rc_arena *scratch;
    struct rc_waiting_list *first;
    struct rc_waiting_list *last;
} rc_list_edits;

/** Adds or removes `values`. Until rc_lists_finish, the list may be replaced, but not read. */
void rc_list_edit(rc_list_edits *edits, const rc_frame *frame, const rc_slot *slot,
                  const rc_touch *touch, rowcast_list values, bool adds);

void rc_lists_finish(const rc_list_edits *edits);

#endif
