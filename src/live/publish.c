/* Making a version current: one that the watcher has left, or one that is loaded on the spot. */
#include "base/checksum.h"
#include "live/live.h"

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

/* From the watcher ------------------------------------------------------------------------- */

static bool is_news(const rc_outcome *outcome)
{
    return outcome->db || outcome->report.status != ROWCAST_OK;
}

void rc_live_post(rowcast_live *live, rc_outcome *outcome)
{
    pthread_mutex_lock(&live->mailbox.lock);
    rc_outcome waiting = live->pending;
    live->pending = *outcome;
    if (is_news(outcome))
        pthread_cond_broadcast(&live->mailbox.changed);
    pthread_mutex_unlock(&live->mailbox.lock);
    *outcome = waiting;
}

bool rowcast_live_poll(rowcast_live *live)
{
    if (!live || pthread_mutex_trylock(&live->turn) != 0)
        return false;
    rc_outcome outcome = {0};
    if (!live->listeners.is_telling)
        rc_live_post(live, &outcome);
    bool has_news = is_news(&outcome);
    if (has_news) {
        rc_live_prepare(live, &outcome);
        rc_live_publish(live, &outcome, ROWCAST_LIVE_RELOAD, NULL);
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
    while (!is_news(&live->pending) && rc_monitor_wait(&live->mailbox, deadline))
        continue;
    bool has_news = is_news(&live->pending);
    pthread_mutex_unlock(&live->mailbox.lock);
    return has_news;
}

/* On the spot ------------------------------------------------------------------------------ */

/** Loads on this thread, in place of whatever the watcher is loading. `package` may be NULL. */
static void load_now(rowcast_live *live, const char *package, bool is_on, rc_outcome *outcome)
{
    rc_builder *builder = &live->builder;
    atomic_store(&live->background.cancelled, true);
    pthread_mutex_lock(&live->building);
    atomic_store(&live->background.cancelled, false);
    live->watcher_failed = false;
    if (!package)
        rc_shelf_sweep(builder, RC_SWEEP_SERVED);
    if (package && !rc_mounts_try(builder, package, is_on)) {
        rc_report_fail(&outcome->report, ROWCAST_ERROR_MEMORY);
    } else {
        outcome->db = rc_builder_load(builder, NULL, &outcome->report);
        rc_live_prepare(live, outcome);
        if (package)
            rc_mounts_settle(builder, outcome->db != NULL);
    }
    if (!package || outcome->db) {
        rc_outcome overtaken = {0};
        rc_live_conclude(live, &outcome->report);
        rc_live_post(live, &overtaken);
        rc_outcome_free(&overtaken);
    } else {
        /* A failed mount says nothing of the data without it. */
        builder->is_stale = true;
    }
    pthread_mutex_unlock(&live->building);
    if (live->watch)
        rc_os_watch_wake(live->watch);
}

static rowcast_status change_now(rowcast_live *live, rowcast_live_cause cause, const char *package,
                                 rowcast_report **report)
{
    rc_outcome outcome = {.report.heap = live ? live->heap : NULL};
    if (!live || (cause != ROWCAST_LIVE_RELOAD && (!package || !*package))) {
        rc_report_error(&outcome.report, ROWCAST_CODE_CALL, NULL, "no %s is given",
                        live ? "package" : "live data");
        return rc_report_deliver(&outcome.report, report);
    }
    pthread_mutex_lock(&live->turn);
    if (live->listeners.is_telling) {
        rc_report_error(&outcome.report, ROWCAST_CODE_CALL, NULL,
                        "a listener cannot reload, mount or unmount");
    } else {
        load_now(live, package, cause == ROWCAST_LIVE_MOUNT, &outcome);
        /* A wrong call concerns only its caller. */
        if (!package || outcome.report.status != ROWCAST_ERROR_ARGUMENT)
            rc_live_publish(live, &outcome, cause, package);
    }
    rowcast_status status = rc_report_deliver(&outcome.report, report);
    rc_outcome_free(&outcome);
    rc_live_end_turn(live);
    return status;
}

rowcast_status rowcast_live_reload(rowcast_live *live, rowcast_report **report)
{
    return change_now(live, ROWCAST_LIVE_RELOAD, NULL, report);
}

rowcast_status rowcast_live_mount(rowcast_live *live, const char *package, rowcast_report **report)
{
    return change_now(live, ROWCAST_LIVE_MOUNT, package, report);
}

rowcast_status rowcast_live_unmount(rowcast_live *live, const char *package,
                                    rowcast_report **report)
{
    return change_now(live, ROWCAST_LIVE_UNMOUNT, package, report);
}
