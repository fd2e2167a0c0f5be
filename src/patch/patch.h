/* Patches and inheritance. */
#ifndef RC_PATCH_PATCH_H
#define RC_PATCH_PATCH_H

#include "table/draft.h"

/** Applies the draft's later layers, `_base` and list edits to its rows. False on failure. */
bool rc_patch(rc_draft *draft);

#endif
