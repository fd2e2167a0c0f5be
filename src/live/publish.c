/* Making a version current: one that the watcher has left, or one that is loaded on the spot. */
#include "base/checksum.h"
#include "live/live.h"

void rc_outcome_free(rc_outcome *outcome)
{
    rc_changes_free(&outcome->changes);
    rc_report_clear(&outcome->report);
    rowcast_close((rowcast_db *)outcome->db);
    outcome->db = NULL;
}

bool rc_live_conclude(rowcast_live *live, const rowcast_report *report)
{
    uint64_t summary = report->status;
    for (size_t i = 0; i < report->count; i++) {
        const rowcast_diagnostic *fault = rowcast_report_at(report, i);
        summary = rc_checksum(fault->message, strlen(fault->message), summary + fault->line);
    }
    rc_builder *builder = &live->builder;
    bool is_news = summary != live->concluded ||
                   (report->status == ROWCAST_OK ? builder->has_new_data : builder->has_edits);
    live->concluded = summary;
    builder->has_edits = builder->has_new_data = false;
    return is_news;
}

static void publish(rowcast_live *live, rc_outcome *outcome, const rc_mounting *mounting)
{
    rowcast_db *db = rowcast_retain((rowcast_db *)outcome->db);
    rowcast_db *old = db ? &rc_current_exchange(&live->current, outcome->db)->view
                         : rowcast_retain(&rc_current_peek(&live->current)->view);
    rowcast_live_change change = {.live = live,
                                  .status = outcome->report.status,
                                  .report = &outcome->report,
                                  .old_db = old,
                                  .new_db = db};
    if (mounting) {
        change.cause = mounting->is_on ? ROWCAST_LIVE_MOUNT : ROWCAST_LIVE_UNMOUNT;
        change.package = mounting->package;
    }
    rc_live_tell(live, &change, &outcome->changes);
    rowcast_close(old);
}

/* From the watcher ------------------------------------------------------------------------- */

/** Swaps `*outcome`, which counts only if `is_full`, with what waits. Returns if something did. */
static bool swap_pending(rowcast_live *live, rc_outcome *outcome, bool is_full)
{
    pthread_mutex_lock(&live->mailbox.lock);
    rc_outcome waiting = live->pending;
    bool was_full = live->has_pending;
    live->pending = *outcome;
    live->has_pending = is_full;
    if (is_full)
        pthread_cond_broadcast(&live->mailbox.changed);
    pthread_mutex_unlock(&live->mailbox.lock);
    *outcome = waiting;
    return was_full;
}

void rc_live_post(rowcast_live *live, const rc_outcome *outcome)
{
    rc_outcome other = outcome ? *outcome : (rc_outcome){0};
    swap_pending(live, &other, outcome != NULL);
    rc_outcome_free(&other);
}

bool rowcast_live_poll(rowcast_live *live)
{
    if (!live || pthread_mutex_trylock(&live->turn) != 0)
        return false;
    rc_outcome outcome = {0};
    bool has_news = !live->listeners.is_telling && swap_pending(live, &outcome, false);
    if (has_news) {
        rc_live_prepare(live, &outcome);
        publish(live, &outcome, NULL);
        rc_outcome_free(&outcome);
    }
    rc_live_end_turn(live);
    return has_news;
}

bool rowcast_live_wait(rowcast_live *live, unsigned milliseconds)
{
    if (!live)
        return false;
    uint64_t deadline = rc_os_now() + milliseconds * RC_MILLISECOND;
    pthread_mutex_lock(&live->mailbox.lock);
    while (!live->has_pending && rc_monitor_wait(&live->mailbox, deadline))
        continue;
    bool has_news = live->has_pending;
    pthread_mutex_unlock(&live->mailbox.lock);
    return has_news;
}

/* On the spot ------------------------------------------------------------------------------ */

/** Loads on this thread, in place of whatever the watcher is loading. */
static void load_now(rowcast_live *live, const rc_mounting *mounting, rc_outcome *outcome)
{
    rc_builder *builder = &live->builder;
    atomic_store(&live->background.cancelled, true);
    pthread_mutex_lock(&live->building);
    atomic_store(&live->background.cancelled, false);
    live->watcher_failed = false;
    if (!mounting)
        rc_shelf_drop_servers(&builder->shelf);
    if (mounting && !rc_mounts_reserve(&builder->mounts, mounting))
        rc_report_fail(&outcome->report, ROWCAST_ERROR_MEMORY);
    else
        outcome->db = rc_builder_load(builder, mounting, NULL, &outcome->report);
    rc_live_prepare(live, outcome);
    if (mounting && outcome->db)
        rc_mounts_keep(&builder->mounts, mounting);
    if (!mounting || outcome->db) {
        rc_live_conclude(live, &outcome->report);
        rc_live_post(live, NULL);
    } else {
        /* A failed mount says nothing of the data without it. */
        builder->is_stale = true;
    }
    pthread_mutex_unlock(&live->building);
    if (live->watch)
        rc_os_watch_wake(live->watch);
}

static rowcast_status change_now(rowcast_live *live, const rc_mounting *mounting,
                                 rowcast_report **report)
{
    rc_outcome outcome = {.report.heap = live ? live->heap : NULL};
    if (!live || (mounting && (!mounting->package || !*mounting->package))) {
        rc_report_error(&outcome.report, ROWCAST_CODE_CALL, NULL, "no %s is given",
                        live ? "package" : "live data");
        return rc_report_deliver(&outcome.report, report);
    }
    pthread_mutex_lock(&live->turn);
    if (live->listeners.is_telling) {
        rc_report_error(&outcome.report, ROWCAST_CODE_CALL, NULL,
                        "a listener cannot reload, mount or unmount");
    } else {
        load_now(live, mounting, &outcome);
        /* A wrong call concerns only its caller. */
        if (!mounting || outcome.report.status != ROWCAST_ERROR_ARGUMENT)
            publish(live, &outcome, mounting);
    }
    rowcast_status status = rc_report_deliver(&outcome.report, report);
    rc_outcome_free(&outcome);
    rc_live_end_turn(live);
    return status;
}

rowcast_status rowcast_live_reload(rowcast_live *live, rowcast_report **report)
{
    return change_now(live, NULL, report);
}

rowcast_status rowcast_live_mount(rowcast_live *live, const char *package, rowcast_report **report)
{
    return change_now(live, &(rc_mounting){package, true}, report);
}

rowcast_status rowcast_live_unmount(rowcast_live *live, const char *package,
                                    rowcast_report **report)
{
    return change_now(live, &(rc_mounting){package, false}, report);
}
