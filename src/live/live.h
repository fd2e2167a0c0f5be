/*
 * Live data, as its callers and its watcher share it.
 *
 * Its locks are taken in this order: `turn`, `building`, `mailbox`. Readers take none.
 */
#ifndef RC_LIVE_LIVE_H
#define RC_LIVE_LIVE_H

#include "base/listeners.h"
#include "base/monitor.h"
#include "base/platform/watch.h"
#include "live/builder.h"
#include "live/changes.h"
#include "live/current.h"

/** How an attempt to load a version ended. */
typedef struct rc_outcome {
    rc_db *db; /**< NULL after a failure. */
    rowcast_report report;
    rc_changes changes;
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
    bool has_pending;

    rc_progress background; /**< Cancels the watcher's attempt. */
    atomic_bool stopping;
};

/* live.c */

/** rowcast_live_open. With `patient`, faulty data gives its status and an empty first version. */
rowcast_status rc_live_open(const rc_request *request, bool patient, rowcast_live **live,
                            rowcast_report **report);

/** Lets go of `turn`, and finishes a close that was asked for under it. */
void rc_live_end_turn(rowcast_live *live);

/* publish.c */

void rc_outcome_free(rc_outcome *outcome);

/**
 * With `building` held, notes that the last attempt stands. Returns whether it is news: it has
 * other data or other faults than the one before, or it fails after another save.
 */
bool rc_live_conclude(rowcast_live *live, const rowcast_report *report);

/** Puts `outcome`, or with NULL nothing, in place of what waits for a poll. */
void rc_live_post(rowcast_live *live, const rc_outcome *outcome);

/* listeners.c. These need `turn`. */

/** Compares the tables that are listened to. If memory runs out, the outcome becomes a failure. */
void rc_live_prepare(rowcast_live *live, rc_outcome *outcome);
void rc_live_tell(rowcast_live *live, const rowcast_live_change *change, const rc_changes *changes);

/* watcher.c */

void rc_watcher_stop(rowcast_live *live);

#endif
