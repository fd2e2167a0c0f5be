/*
 * The thread that reloads when files change.
 *
 * The system's notices only say when to look; the journal says what has changed. A version is
 * handed on once all that it was read from has stayed the same for a while after, and nobody is
 * known to be writing any of it. So a save in pieces, or of many files, gives one version.
 */
#include "live/live.h"

/** With notices: no load starts until they have paused for so long, or gone on for so long. */
#define PAUSE (30 * RC_MILLISECOND)
#define LONGEST_FLURRY (1000 * RC_MILLISECOND)

/** How long the files must stay the same after a load, with notices and without. */
#define SETTLED (60 * RC_MILLISECOND)
#define SETTLED_UNSEEN (250 * RC_MILLISECOND)

/** Between looks. Even with notices there are some, since a network's disks send none. */
#define INTERVAL (1000 * RC_MILLISECOND)
#define INTERVAL_UNSEEN (200 * RC_MILLISECOND)

/** Looking takes one part in so many of a core at most. */
#define IDLE_SHARE 20

/** After so many tries, a listing that keeps changing or a file that keeps failing is let be. */
#define PATIENCE 8

static bool is_stopping(rowcast_live *live)
{
    return atomic_load(&live->stopping);
}

/** Asks for notices of all that the journal holds. A folder may be another since the last time. */
static void aim(rowcast_live *live)
{
    const rc_journal *journal = live->builder.journal;
    rc_os_watch_begin(live->watch);
    for (size_t i = 0; i < rc_journal_count(journal); i++) {
        const rc_journal_entry *entry = rc_journal_at(journal, i);
        rc_os_watch_add(live->watch, entry->path,
                        entry->kind == RC_JOURNAL_FOLDER     ? RC_OS_WATCH_FOLDER
                        : entry->kind == RC_JOURNAL_DATABASE ? RC_OS_WATCH_DATABASE
                                                             : RC_OS_WATCH_FILE);
    }
    rc_os_watch_end(live->watch);
}

static void wait_for_pause(rowcast_live *live)
{
    uint64_t limit = rc_os_now() + LONGEST_FLURRY;
    while (!is_stopping(live)) {
        uint64_t now = rc_os_now();
        bool stirred = rc_os_watch_wait(live->watch, now + PAUSE);
        if ((!stirred || now > limit) && !rc_os_watch_is_busy(live->watch))
            return;
    }
}

/** Compares the tables here, so that a poll need not. If that fails, the poll tries again. */
static void compare_ahead(rowcast_live *live, rc_outcome *outcome)
{
    rc_db *old = rc_current_acquire(&live->current);
    for (size_t i = 0; outcome->db && i < live->schema->table_count && !is_stopping(live); i++)
        rc_outcome_compare(outcome, old, i, live->builder.request.options.threads);
    rowcast_close(&old->view);
}

/** With `building` held, hands the outcome on if its files have settled. Returns if they have. */
static bool hand_on(rowcast_live *live, rc_outcome *outcome, bool is_last_try)
{
    rc_drift drift = rc_builder_check(&live->builder);
    bool is_let_be = is_last_try && (drift == RC_DRIFT_LISTINGS || !outcome->db);
    if (rc_os_watch_is_busy(live->watch) || (drift && !is_let_be)) {
        live->builder.is_stale = true;
        return false;
    }
    /* A file that keeps failing looks edited each time, but the same faults again are no news. */
    live->builder.has_edits &= drift != RC_DRIFT_FILES;
    if (rc_live_conclude(live, &outcome->report))
        rc_live_post(live, outcome);
    return true;
}

/** Tries to load and hand on a version. False if it must be tried again. */
static bool try_reload(rowcast_live *live, bool is_last_try)
{
    rc_outcome outcome = {.report.heap = live->heap};
    pthread_mutex_lock(&live->building);
    outcome.db = rc_builder_attempt(&live->builder, &live->background, &outcome.report);
    uint64_t attempt = live->builder.attempts;
    uint64_t loaded = rc_os_now();
    live->watcher_failed = !outcome.db;
    aim(live);
    pthread_mutex_unlock(&live->building);

    compare_ahead(live, &outcome);
    uint64_t settled = loaded + (rc_os_watch_sees_all(live->watch) ? SETTLED : SETTLED_UNSEEN);
    while (!is_stopping(live) && rc_os_watch_wait(live->watch, settled))
        continue;

    pthread_mutex_lock(&live->building);
    bool is_done = !is_stopping(live) && outcome.report.status != ROWCAST_CANCELLED &&
                   attempt == live->builder.attempts && hand_on(live, &outcome, is_last_try);
    pthread_mutex_unlock(&live->building);
    rc_outcome_free(&outcome);
    return is_done;
}

/** How long the last two looks took that found nothing. */
typedef struct costs {
    uint64_t last;
    uint64_t before;
} costs;

/** Whether there is anything to reload. */
static bool look(rowcast_live *live, bool stirred, costs *cost)
{
    pthread_mutex_lock(&live->building);
    if (stirred)
        aim(live);
    /* The journal lacks what a load refused to open, such as a link that leaves its package. */
    live->builder.is_stale |= stirred && live->watcher_failed;
    uint64_t start = rc_os_now();
    if (!rc_builder_check(&live->builder))
        *cost = (costs){rc_os_now() - start, cost->last};
    bool is_stale = live->builder.is_stale;
    pthread_mutex_unlock(&live->building);
    return is_stale;
}

static void *watch(void *shared)
{
    rowcast_live *live = shared;
    costs cost = {0, 0};
    for (uint64_t rest = 0; !is_stopping(live);) {
        bool stirred = rc_os_watch_wait(live->watch, rc_os_now() + rest);
        for (int tries = 1;; tries++, stirred = true) {
            if (stirred)
                wait_for_pause(live);
            if (is_stopping(live) || !look(live, stirred, &cost) ||
                try_reload(live, tries >= PATIENCE))
                break;
        }
        rest = rc_os_watch_sees_all(live->watch) ? INTERVAL : INTERVAL_UNSEEN;
        /* One slow look may be a stall of the whole program, as at a breakpoint. */
        rest = RC_MAX(rest, RC_MIN(cost.last, cost.before) * IDLE_SHARE);
    }
    return NULL;
}

static rowcast_status start(rowcast_live *live)
{
    live->watch = rc_os_watch_new(live->heap, rc_files_are_native(live->builder.request.files));
    if (!live->watch)
        return ROWCAST_ERROR_MEMORY;
    live->watcher_failed = !live->builder.latest;
    aim(live);
    if (pthread_create(&live->watcher, NULL, watch, live) == 0)
        return ROWCAST_OK;
    rc_os_watch_free(live->watch);
    live->watch = NULL;
    return ROWCAST_ERROR_MEMORY;
}

rowcast_status rowcast_live_watch(rowcast_live *live)
{
    if (!live)
        return ROWCAST_ERROR_ARGUMENT;
    pthread_mutex_lock(&live->turn);
    rowcast_status status = live->watch ? ROWCAST_OK : start(live);
    pthread_mutex_unlock(&live->turn);
    return status;
}

void rc_watcher_stop(rowcast_live *live)
{
    if (!live->watch)
        return;
    atomic_store(&live->stopping, true);
    atomic_store(&live->background.cancelled, true);
    rc_os_watch_wake(live->watch);
    pthread_join(live->watcher, NULL);
    rc_os_watch_free(live->watch);
}
