/* Changing one row by another record: merging, clearing, and editing lists. */
#ifndef RC_PATCH_MERGE_H
#define RC_PATCH_MERGE_H

#include "table/draft.h"

/** Gives a row the final values of its history: its base's row, if not NULL, and every touch. */
void rc_replay(rc_draft *draft, size_t row, const rc_frame *base, rc_arena *scratch);

/** Gives a new row what `@from` would have, had its record not been a patch. */
void rc_fill_from(rc_draft *draft, size_t row, const rc_edit *edit);

/** rc_spot_report for a spot with a `giver`. Of the rows with one key, only the first reports. */
void rc_patch_report(const rc_spot *spot, rowcast_severity severity, rowcast_code code,
                     const char *format, ...) RC_PRINTF(4, 5) RC_COLD;

/** The `_base`, `_clear` and `_delete` of a record, or NULL. */
static inline const rc_control *rc_control_of(const rc_edit *edit)
{
    return edit ? (const rc_control *)edit->planes[RC_PLANE_CONTROL] : NULL;
}

/** Whether a name in `_clear` is `_base` itself. */
static inline bool rc_names_base(const char *name)
{
    return rc_text_is_caseless(rc_text_of(name), "_base");
}

#endif
