/*
 * Whether a ref that finds no record only echoes a fault in its target's table.
 *
 * Each record whose key could not be read may be what one missing key meant. If refs miss more
 * different keys than that, some are faults of their own, and then all are reported.
 */
#ifndef RC_TABLE_LOSSES_H
#define RC_TABLE_LOSSES_H

#include "table/db.h"
#include "table/draft.h"

/** Before linking: counts the different keys that these drafts' refs miss in those with faults. */
void rc_losses_weigh(rc_draft *const *drafts, size_t count, const rc_db *db);

typedef enum rc_blame {
    RC_BLAME_REF,
    RC_BLAME_EITHER,
    RC_BLAME_TARGET /**< Whose fault is reported already. */
} rc_blame;

/** Where the fault lies if a ref of this type finds no record. */
rc_blame rc_losses_blame(const rc_db *db, const rowcast_type *ref);

#endif
