/*
 * Live data, as its callers and its watcher share it.
 *
 * Its locks are taken in this order: `turn`, `building`, `mailbox`. Readers take none.
 */
#ifndef RC_LIVE_LIVE_H
#define RC_LIVE_LIVE_H

#include <rowcast/live.h>

#include "base/listeners.h"
#include "base/monitor.h"
#include "base/platform/watch.h"
#include "live/builder.h"
#include "live/compare.h"

/** The current version: readers take it with one atomic step, while a writer may replace it. */
typedef struct rc_current {
    /** The version's number in the high half, and in the low half its uncounted holders. */
    atomic_uint_least64_t state;
    _Atomic(rc_db *) slots[2]; /**< By the number's last bit. */
} rc_current;

/** How an attempt to load a version ended. All zeroes stand for no attempt. */
typedef struct rc_outcome {
    rc_db *db; /**< NULL after a failure. */
    rowcast_report report;
    rc_db *old;                 /**< Held: what its tables were compared with, or NULL. */
    struct rc_changes *changes; /**< For each table, if there is an `old`. */
    rc_arena arena;
} rc_outcome;

struct rowcast_live {
    rc_current current;
    rc_heap *heap;
    const rowcast_schema *schema;

    /** Held to publish, and so while listeners run, which may take it again. */
    pthread_mutex_t turn;
    rc_listeners listeners;
    bool is_closed; /**< A listener's close takes effect once it has returned. */
    pthread_t watcher;
    rc_os_watch *watch; /**< NULL until the watcher runs. */

    pthread_mutex_t building;
    rc_builder builder;
    uint64_t concluded;  /**< A checksum of the faults that were last told of. */
    bool watcher_failed; /**< In its last attempt, with no load on the spot since. */

    rc_monitor mailbox;
    rc_outcome pending;

    rc_progress background; /**< Cancels the watcher's attempt. */
    atomic_bool stopping;
};

/* current.c */

/** Adds a holder, whom rowcast_close drops. A version must have been set. */
rc_db *rc_current_acquire(rc_current *current);

/** Needs `turn`. */
rc_db *rc_current_peek(rc_current *current);

/** Needs `turn`. Takes over a hold on `db`, and gives back one on the version before, or NULL. */
rc_db *rc_current_exchange(rc_current *current, rc_db *db);

/* live.c */

/** rowcast_live_open. With `patient`, faulty data gives its status and an empty first version. */
rowcast_status rc_live_open(const rc_request *request, bool patient, rowcast_live **live,
                            rowcast_report **report);

/** Lets go of `turn`, and finishes a close that was asked for under it. */
void rc_live_end_turn(rowcast_live *live);

/* publish.c */

/**
 * With `building` held, notes that the last attempt stands. Returns whether it is news: it has
 * other data or other faults than the one before, or it fails after another save.
 */
bool rc_live_conclude(rowcast_live *live, const rowcast_report *report);

/** Swaps `outcome` with what waits for a poll. */
void rc_live_post(rowcast_live *live, rc_outcome *outcome);

/* listeners.c */

/** Compares one table, unless that is done already against this `old`. False if memory runs out. */
bool rc_outcome_compare(rc_outcome *outcome, rc_db *old, size_t table, unsigned threads);
void rc_outcome_free(rc_outcome *outcome);

/** With `turn`, compares the tables that are listened to. Without memory, the outcome fails. */
void rc_live_prepare(rowcast_live *live, rc_outcome *outcome);

/** With `turn`, makes a prepared outcome's version current, and tells the listeners. */
void rc_live_publish(rowcast_live *live, rc_outcome *outcome, rowcast_live_cause cause,
                     const char *package);

/* watcher.c */

void rc_watcher_stop(rowcast_live *live);

#endif
