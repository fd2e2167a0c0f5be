/* The polling thread's side of a preload: telling the listener, and ending. */
#include "preload/preload.h"

/** Until all is done. Even when it is rounded, it does not read as 100. */
#define ALMOST_DONE 99.0

/** What has happened since the last poll. */
typedef struct news {
    rc_queue messages;
    rc_queue finished;
    double percent;
    const char *task;
    bool is_over;
    rowcast_status status;
} news;

static bool is_over(const rowcast_preload *preload)
{
    return !preload->running_count && (preload->status != ROWCAST_OK || !preload->unfinished);
}

/** Hands over the dbs that have loaded, and so lets their followers start. */
static void hand_over(const rc_queue *finished)
{
    for (rc_queued *link = finished->first; link; link = link->next) {
        rowcast_task *task = (rowcast_task *)link;
        if (task->opening && task->status == ROWCAST_OK) {
            rc_opening_hand_over(task->opening);
            rc_schedule_followers(task);
        }
    }
}

static news gather(rowcast_preload *preload)
{
    rc_schedule_count_progress(preload);
    double percent = preload->weight > 0 ? preload->weight_done / preload->weight * 100 : 0;
    news latest = {.messages = preload->messages,
                   .finished = preload->finished,
                   .percent = RC_MIN(percent, ALMOST_DONE),
                   .task = preload->running_count ? preload->running[0]->name : preload->latest,
                   .is_over = is_over(preload),
                   .status = preload->status};
    preload->messages = preload->finished = (rc_queue){0};
    hand_over(&latest.finished);
    if (latest.is_over && latest.status == ROWCAST_OK)
        latest.percent = 100;
    return latest;
}

static void tell_fault(const rowcast_preload_listener *listener, const rowcast_task *task,
                       const rowcast_diagnostic *fault)
{
    if (fault->severity == ROWCAST_WARNING && listener->on_warning)
        listener->on_warning(listener->user, task->name, fault);
    if (fault->severity == ROWCAST_ERROR && listener->on_error)
        listener->on_error(listener->user, task->name, fault);
}

static void tell(rowcast_preload *preload, news *latest)
{
    const rowcast_preload_listener *listener = &preload->listener;
    for (rc_message *message; (message = rc_queue_pop(&latest->messages));) {
        for (size_t i = 0; i < message->faults.count; i++)
            tell_fault(listener, message->task, rowcast_report_at(&message->faults, i));
        rc_report_clear(&message->faults);
        rc_release(NULL, message);
    }
    for (const rowcast_task *task; (task = rc_queue_pop(&latest->finished));) {
        if (task->status != ROWCAST_OK && task->status != ROWCAST_CANCELLED && !task->told_error)
            tell_fault(listener, task,
                       &(rowcast_diagnostic){.severity = ROWCAST_ERROR,
                                             .code = ROWCAST_CODE_SOURCE,
                                             .message = rowcast_status_text(task->status)});
    }
    if (latest->percent > preload->percent) {
        preload->percent = latest->percent;
        if (listener->on_progress)
            listener->on_progress(listener->user, latest->percent, latest->task);
    }
}

static void end(rowcast_preload *preload, rowcast_status status)
{
    preload->stage = RC_PRELOAD_ENDED;
    for (size_t i = 0; status != ROWCAST_OK && i < rc_preload_task_count(preload); i++) {
        rc_opening *opening = rc_preload_task(preload, i)->opening;
        if (opening)
            rc_opening_undo(opening);
    }
    if (preload->listener.on_end)
        preload->listener.on_end(preload->listener.user, status);
}

static bool is_running(const rowcast_preload *preload)
{
    return preload && preload->stage != RC_PRELOAD_NEW && preload->stage != RC_PRELOAD_ENDED;
}

static void step(rowcast_preload *preload)
{
    preload->polling = true;
    if (preload->stage == RC_PRELOAD_STARTED) {
        preload->stage = RC_PRELOAD_ANNOUNCED;
        if (preload->listener.on_start)
            preload->listener.on_start(preload->listener.user);
    }
    pthread_mutex_lock(&preload->monitor.lock);
    rc_schedule_run_next(preload, ROWCAST_ON_CALLER);
    news latest = gather(preload);
    pthread_mutex_unlock(&preload->monitor.lock);
    tell(preload, &latest);
    if (latest.is_over)
        end(preload, latest.status);
    preload->polling = false;
}

bool rowcast_preload_poll(rowcast_preload *preload)
{
    if (!is_running(preload) || preload->polling)
        return is_running(preload);
    step(preload);
    if (!preload->abandoned)
        return is_running(preload);
    rowcast_preload_free(preload);
    return false;
}

static bool needs_poll(const rowcast_preload *preload)
{
    return preload->stage == RC_PRELOAD_STARTED || is_over(preload) || preload->messages.first ||
           preload->finished.first ||
           (preload->status == ROWCAST_OK && preload->ready[ROWCAST_ON_CALLER].first);
}

void rowcast_preload_wait(rowcast_preload *preload, unsigned milliseconds)
{
    if (!is_running(preload))
        return;
    uint64_t deadline = rc_os_now() + milliseconds * RC_MILLISECOND;
    pthread_mutex_lock(&preload->monitor.lock);
    while (!needs_poll(preload) && rc_monitor_wait(&preload->monitor, deadline))
        continue;
    pthread_mutex_unlock(&preload->monitor.lock);
}

void rowcast_preload_free(rowcast_preload *preload)
{
    if (!preload)
        return;
    rowcast_preload_cancel(preload);
    if (preload->polling) {
        preload->abandoned = true;
        return;
    }
    while (preload->worker_count)
        pthread_join(preload->workers[--preload->worker_count], NULL);
    if (is_running(preload))
        step(preload);
    rc_monitor_free(&preload->monitor);
    rc_buffer_free(&preload->tasks);
    rc_arena_free(&preload->arena);
    rc_release(NULL, preload);
}
