/* The current version: readers take it with one atomic step, while a writer may replace it. */
#ifndef RC_LIVE_CURRENT_H
#define RC_LIVE_CURRENT_H

#include "table/db.h"

/** Start from all zeroes. */
typedef struct rc_current {
    /** The version's number in the high half, and in the low half its uncounted holders. */
    atomic_uint_least64_t state;
    _Atomic(rc_db *) slots[2]; /**< By the number's last bit. */
} rc_current;

/** Adds a holder, whom rowcast_close drops. A version must have been set. */
rc_db *rc_current_acquire(rc_current *current);

/* One thread at a time may call these. */

rc_db *rc_current_peek(rc_current *current);

/** Takes over a hold on `db`, and gives back one on the version before. Either may be NULL. */
rc_db *rc_current_exchange(rc_current *current, rc_db *db);

#endif
