/*
 * Whether a ref that finds no record only echoes a fault in its target's table.
 *
 * Each key that could not be read may be what one missing key meant. If refs miss more different
 * keys than that, some are faults of their own, and each is reported at the first ref to it.
 */
#ifndef RC_TABLE_LOSSES_H
#define RC_TABLE_LOSSES_H

#include "table/db.h"
#include "table/draft.h"

/** Of one field that refs may go by. */
typedef struct rc_losses {
    size_t lost;    /**< How many of its values may be. SIZE_MAX if there is no telling. */
    rc_dict missed; /**< From each that refs look for in vain, as text, to the first such ref. */
} rc_losses;

/** Before linking: finds what these drafts have lost, and what their refs miss there. */
void rc_losses_weigh(rc_draft *const *drafts, size_t count, const rc_db *db);

/** Those of the field that refs of this type go by. NULL if it has lost nothing. */
rc_losses *rc_losses_of(const rc_db *db, const rowcast_type *ref);

/** Whether the ref at `value`, which misses `key`, is not to be reported. */
bool rc_losses_excuse(const rc_losses *losses, rc_text key, const void *value);

#endif
