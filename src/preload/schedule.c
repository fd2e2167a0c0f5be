/* Which task of a preload runs next, and on which thread. */
#include "preload/preload.h"

/** Tasks often wait for a disk, so even one core is given so many workers. */
#define FEWEST_WORKERS 4U

static void make_ready(rowcast_task *task)
{
    rc_queue_push(&task->preload->ready[task->thread], &task->link);
}

void rc_schedule_followers(rowcast_task *task)
{
    for (rc_follower *follower; (follower = rc_queue_pop(&task->followers));)
        if (--follower->task->waits == 0)
            make_ready(follower->task);
    pthread_cond_broadcast(&task->preload->monitor.changed);
}

void rc_schedule_stop(rowcast_preload *preload, rowcast_status status)
{
    if (preload->status == ROWCAST_OK)
        preload->status = status;
    atomic_store(&preload->stopping, true);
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

static void count_progress(rowcast_task *task)
{
    count_as_done(task, task->opening ? rc_load_fraction(&task->progress)
                                      : rc_progress_fraction(&task->progress));
}

void rc_schedule_count_progress(rowcast_preload *preload)
{
    for (size_t i = 0; i < preload->running_count; i++)
        count_progress(preload->running[i]);
}

static void finish(rowcast_task *task)
{
    rowcast_preload *preload = task->preload;
    preload->unfinished--;
    rc_queue_push(&preload->finished, &task->link);
    if (task->status != ROWCAST_OK) {
        rc_schedule_stop(preload, task->status);
        return;
    }
    count_as_done(task, 1);
    /* A db's followers wait until a poll has handed it over. */
    if (!task->opening)
        rc_schedule_followers(task);
}

bool rc_schedule_run_next(rowcast_preload *preload, rowcast_task_thread thread)
{
    rowcast_task *task =
        preload->status == ROWCAST_OK ? rc_queue_pop(&preload->ready[thread]) : NULL;
    if (!task)
        return false;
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
        count_progress(task);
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
        if (!rc_schedule_run_next(preload, ROWCAST_ON_WORKER))
            pthread_cond_wait(&preload->monitor.changed, &preload->monitor.lock);
    pthread_mutex_unlock(&preload->monitor.lock);
    return NULL;
}

rowcast_status rc_schedule_start(rowcast_preload *preload)
{
    pthread_mutex_lock(&preload->monitor.lock);
    size_t wanted = 0;
    preload->unfinished = rc_preload_task_count(preload);
    for (size_t i = 0; i < preload->unfinished; i++) {
        rowcast_task *task = rc_preload_task(preload, i);
        wanted += task->thread == ROWCAST_ON_WORKER;
        if (!task->waits)
            make_ready(task);
    }
    if (wanted > FEWEST_WORKERS) {
        size_t cores = rc_os_cores();
        wanted = RC_MIN(wanted, RC_MIN(RC_MAX(cores, FEWEST_WORKERS), RC_MAX_THREADS));
    }
    while (preload->worker_count < wanted &&
           pthread_create(&preload->workers[preload->worker_count], NULL, work, preload) == 0)
        preload->worker_count++;
    if (wanted && !preload->worker_count)
        rc_schedule_stop(preload, ROWCAST_ERROR_MEMORY);
    rowcast_status status = preload->status;
    pthread_mutex_unlock(&preload->monitor.lock);
    return status;
}
