/* What a running task can do, and the task that opens data. */
#include "live/live.h"
#include "preload/preload.h"

#define STEPS ((uint64_t)1 << 24)

void rowcast_task_progress(rowcast_task *task, double fraction)
{
    if (task && fraction > 0) {
        atomic_store(&task->progress.total, STEPS);
        atomic_store(&task->progress.done, (uint64_t)(RC_MIN(fraction, 1) * STEPS));
    }
}

bool rowcast_task_cancelled(const rowcast_task *task)
{
    return task && atomic_load(&task->preload->stopping);
}

void rowcast_task_again(rowcast_task *task)
{
    if (task)
        task->again = true;
}

/** Passes on a copy of `faults`, which is ours even if the original is of the game's allocator. */
static void send_faults(rowcast_task *task, const rowcast_report *faults)
{
    rowcast_preload *preload = task->preload;
    rc_message *message = rc_allocate_zeroed(NULL, 1, sizeof *message);
    if (message)
        rc_report_merge(&message->faults, faults);
    pthread_mutex_lock(&preload->monitor.lock);
    rowcast_status status = message ? message->faults.status : ROWCAST_ERROR_MEMORY;
    task->status = RC_MAX(task->status, status);
    if (message) {
        message->task = task;
        task->told_error |= message->faults.kept[ROWCAST_ERROR] > 0;
        rc_queue_push(&preload->messages, &message->link);
    }
    pthread_cond_broadcast(&preload->monitor.changed);
    pthread_mutex_unlock(&preload->monitor.lock);
}

RC_PRINTF(3, 4)
void rowcast_task_report(rowcast_task *task, rowcast_severity severity, const char *format, ...)
{
    if (!task || !format)
        return;
    rc_fault fault = {.severity = severity == ROWCAST_WARNING ? ROWCAST_WARNING : ROWCAST_ERROR,
                      .code = ROWCAST_CODE_CHECK};
    rowcast_report faults = {0};
    va_list arguments;
    va_start(arguments, format);
    rc_report_vadd(&faults, &fault, format, arguments);
    va_end(arguments);
    send_faults(task, &faults);
    rc_report_clear(&faults);
}

rowcast_status rc_task_open(rowcast_task *task, void *user)
{
    rc_opening *opening = user;
    opening->request.progress = &task->progress;
    rowcast_report *report = NULL;
    rowcast_status status = opening->db_destination
                                ? rc_open(&opening->request, &opening->db, &report)
                                : rc_live_open(&opening->request, false, &opening->live, &report);
    /* The faults of a load that was cut short say nothing of the data. */
    if (report && status != ROWCAST_CANCELLED)
        send_faults(task, report);
    rowcast_report_free(report);
    return status;
}

void rc_opening_hand_over(const rc_opening *opening)
{
    if (opening->db_destination)
        *opening->db_destination = opening->db;
    if (opening->live_destination)
        *opening->live_destination = opening->live;
}

void rc_opening_undo(rc_opening *opening)
{
    rowcast_close(opening->db);
    rowcast_live_close(opening->live);
    opening->db = NULL;
    opening->live = NULL;
    rc_opening_hand_over(opening);
}
