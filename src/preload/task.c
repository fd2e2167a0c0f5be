/* Running a preload's tasks, and what a running task can do. */
#include "live/live.h"
#include "preload/preload.h"

/** Tasks often wait for a disk, so even one core is given so many workers. */
#define FEWEST_WORKERS 4U

/** The steps of a task that is done. */
#define ALL_STEPS (1U << 24)

void rc_queue_push(rc_queue *queue, rc_queued *link, rowcast_task *task)
{
    *link = (rc_queued){NULL, task};
    *(queue->first ? &queue->last->next : &queue->first) = link;
    queue->last = link;
}

static void make_ready(rowcast_task *task)
{
    rc_queue_push(&task->preload->ready[task->thread], &task->link, task);
}

void rc_task_release_followers(const rowcast_task *task)
{
    for (const rc_queued *follower = task->followers.first; follower; follower = follower->next)
        if (--follower->task->waits == 0)
            make_ready(follower->task);
    pthread_cond_broadcast(&task->preload->monitor.changed);
}

void rc_preload_stop(rowcast_preload *preload, rowcast_status status)
{
    if (preload->status == ROWCAST_OK)
        preload->status = status;
    for (size_t i = 0; i < preload->running_count; i++)
        atomic_store(&preload->running[i]->progress.cancelled, true);
    pthread_cond_broadcast(&preload->monitor.changed);
}

static void count_as_done(rowcast_task *task, double fraction)
{
    if (fraction > task->counted) {
        task->preload->weight_done += (fraction - task->counted) * task->weight;
        task->counted = fraction;
    }
}

void rc_task_count_progress(rowcast_task *task)
{
    count_as_done(task, task->opening ? rc_load_fraction(&task->progress)
                                      : (double)atomic_load(&task->steps) / ALL_STEPS);
}

static void finish(rowcast_task *task)
{
    rowcast_preload *preload = task->preload;
    preload->unfinished--;
    rc_queue_push(&preload->finished, &task->link, task);
    if (task->status != ROWCAST_OK) {
        rc_preload_stop(preload, task->status);
        return;
    }
    count_as_done(task, 1);
    /* A db's followers wait until a poll has handed it over. */
    if (!task->opening)
        rc_task_release_followers(task);
}

bool rc_preload_run_next(rowcast_preload *preload, rowcast_task_thread thread)
{
    rc_queue *ready = &preload->ready[thread];
    if (preload->status != ROWCAST_OK || !ready->first)
        return false;
    rowcast_task *task = ready->first->task;
    ready->first = ready->first->next;
    preload->running[preload->running_count++] = task;
    preload->latest = task->name;
    task->again = false;

    pthread_mutex_unlock(&preload->monitor.lock);
    rowcast_status status = task->run(task, task->user);
    pthread_mutex_lock(&preload->monitor.lock);

    size_t position = 0;
    while (preload->running[position] != task)
        position++;
    for (preload->running_count--; position < preload->running_count; position++)
        preload->running[position] = preload->running[position + 1];
    if (status != ROWCAST_OK)
        task->status = status;
    if (task->status == ROWCAST_OK && task->again) {
        rc_task_count_progress(task);
        make_ready(task);
    } else {
        finish(task);
    }
    pthread_cond_broadcast(&preload->monitor.changed);
    return true;
}

static void *work(void *shared)
{
    rowcast_preload *preload = shared;
    pthread_mutex_lock(&preload->monitor.lock);
    while (preload->status == ROWCAST_OK && preload->unfinished)
        if (!rc_preload_run_next(preload, ROWCAST_ON_WORKER))
            pthread_cond_wait(&preload->monitor.changed, &preload->monitor.lock);
    pthread_mutex_unlock(&preload->monitor.lock);
    return NULL;
}

rowcast_status rowcast_preload_start(rowcast_preload *preload)
{
    if (!preload || preload->stage != RC_PRELOAD_NEW)
        return ROWCAST_ERROR_ARGUMENT;
    preload->stage = RC_PRELOAD_STARTED;
    pthread_mutex_lock(&preload->monitor.lock);
    size_t wanted = 0;
    for (const rc_queued *each = preload->tasks.first; each; each = each->next) {
        preload->unfinished++;
        wanted += each->task->thread == ROWCAST_ON_WORKER;
        if (!each->task->waits)
            make_ready(each->task);
    }
    if (wanted > FEWEST_WORKERS) {
        size_t cores = rc_os_cores();
        wanted = RC_MIN(wanted, RC_MIN(RC_MAX(cores, FEWEST_WORKERS), RC_MAX_THREADS));
    }
    while (preload->worker_count < wanted &&
           pthread_create(&preload->workers[preload->worker_count], NULL, work, preload) == 0)
        preload->worker_count++;
    if (wanted && !preload->worker_count)
        rc_preload_stop(preload, ROWCAST_ERROR_MEMORY);
    rowcast_status status = preload->status;
    pthread_mutex_unlock(&preload->monitor.lock);
    return status;
}

/* Inside a task ---------------------------------------------------------------------------- */

void rowcast_task_progress(rowcast_task *task, double fraction)
{
    if (task && fraction > 0)
        atomic_store(&task->steps, (unsigned)(RC_MIN(fraction, 1) * ALL_STEPS));
}

bool rowcast_task_cancelled(const rowcast_task *task)
{
    return task && atomic_load(&task->progress.cancelled);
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
        task->told_error |= message->faults.kept[ROWCAST_ERROR] > 0;
        rc_queue_push(&preload->messages, &message->link, task);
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
