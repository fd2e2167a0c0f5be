/* The game's side of a preload: adding tasks, telling the listener, and ending. */
#include <math.h>

#include "preload/preload.h"

/** Until all is done. Even when it is rounded, it does not read as 100. */
#define ALMOST_DONE 99.0

rowcast_status rowcast_preload_new(const rowcast_preload_listener *listener,
                                   rowcast_preload **preload)
{
    if (!preload)
        return ROWCAST_ERROR_ARGUMENT;
    *preload = NULL;
    rowcast_preload *self = rc_allocate_zeroed(NULL, 1, sizeof *self);
    if (!self)
        return ROWCAST_ERROR_MEMORY;
    rc_monitor_init(&self->monitor);
    if (listener)
        self->listener = *listener;
    self->latest = "";
    *preload = self;
    return ROWCAST_OK;
}

static bool takes_tasks(const rowcast_preload *preload)
{
    return preload && preload->stage == RC_PRELOAD_NEW;
}

/** A preload that lacks one of its tasks must not end in success. */
static rowcast_status refuse(rowcast_preload *preload, rowcast_status status)
{
    if (preload) {
        pthread_mutex_lock(&preload->monitor.lock);
        rc_preload_stop(preload, status);
        pthread_mutex_unlock(&preload->monitor.lock);
    }
    return status;
}

void rowcast_preload_cancel(rowcast_preload *preload)
{
    refuse(preload, ROWCAST_CANCELLED);
}

rowcast_status rowcast_preload_add_task(rowcast_preload *preload, double weight, const char *name,
                                        rowcast_task_fn *run, void *user,
                                        rowcast_task_thread thread)
{
    if (!takes_tasks(preload) || weight < 0 || !isfinite(preload->weight + weight) || !name ||
        !run || (thread != ROWCAST_ON_WORKER && thread != ROWCAST_ON_CALLER))
        return refuse(preload, ROWCAST_ERROR_ARGUMENT);
    rowcast_task *task = RC_NEW(&preload->arena, rowcast_task, 1);
    rc_dict_entry *entry = rc_dict_put(&preload->names, &preload->arena, rc_text_of(name));
    if (!task || !entry)
        return refuse(preload, ROWCAST_ERROR_MEMORY);
    *task = (rowcast_task){.preload = preload,
                           .name = entry->key.data,
                           .weight = weight,
                           .run = run,
                           .user = user,
                           .thread = thread,
                           .namesake = entry->value};
    entry->value = task;
    rc_queue_push(&preload->tasks, &task->added, task);
    preload->weight += weight;
    return ROWCAST_OK;
}

/** Sets the game's variable to what was opened, or to NULL if nothing was. */
static void hand_over(const rc_opening *opening)
{
    if (opening->db_destination)
        *opening->db_destination = opening->db;
    if (opening->live_destination)
        *opening->live_destination = opening->live;
}

static rowcast_status add_opening(rowcast_preload *preload, double weight, rc_opening wanted)
{
    hand_over(&wanted);
    if (!takes_tasks(preload) || !(wanted.db_destination || wanted.live_destination))
        return refuse(preload, ROWCAST_ERROR_ARGUMENT);
    rowcast_report faults = {0};
    if (!rc_request_check(&wanted.request, &faults))
        return refuse(preload, rc_report_deliver(&faults, NULL));
    rc_opening *opening = RC_NEW(&preload->arena, rc_opening, 1);
    if (opening)
        *opening = wanted;
    if (!opening || !rc_request_detach(&opening->request, &preload->arena))
        return refuse(preload, ROWCAST_ERROR_MEMORY);
    rowcast_status status = rowcast_preload_add_task(preload, weight, wanted.request.schema->name,
                                                     rc_task_open, opening, ROWCAST_ON_WORKER);
    if (status == ROWCAST_OK)
        preload->tasks.last->task->opening = opening;
    return status;
}

rowcast_status rowcast_preload_add_db(rowcast_preload *preload, double weight,
                                      const rowcast_schema *schema, const char *path,
                                      const rowcast_options *options, rowcast_db **db)
{
    rc_opening wanted = {rc_request_of(schema, path, options), .db_destination = db};
    return add_opening(preload, weight, wanted);
}

rowcast_status rowcast_preload_add_live(rowcast_preload *preload, double weight,
                                        const rowcast_schema *schema, const char *path,
                                        const rowcast_options *options, rowcast_live **live)
{
    rc_opening wanted = {rc_request_of(schema, path, options), .live_destination = live};
    return add_opening(preload, weight, wanted);
}

rowcast_status rowcast_preload_after(rowcast_preload *preload, const char *earlier)
{
    if (!takes_tasks(preload) || !preload->tasks.first || !earlier)
        return refuse(preload, ROWCAST_ERROR_ARGUMENT);
    rowcast_task *task = preload->tasks.last->task;
    rowcast_task *leader = rc_dict_get(&preload->names, rc_text_of(earlier));
    if (leader && leader == task)
        leader = leader->namesake;
    if (!leader)
        return refuse(preload, ROWCAST_ERROR_NOT_FOUND);
    for (; leader; leader = leader->namesake) {
        rc_queued *follower = RC_NEW(&preload->arena, rc_queued, 1);
        if (!follower)
            return refuse(preload, ROWCAST_ERROR_MEMORY);
        rc_queue_push(&leader->followers, follower, task);
        task->waits++;
    }
    return ROWCAST_OK;
}

/* Polling ---------------------------------------------------------------------------------- */

static bool is_running(const rowcast_preload *preload)
{
    return preload && preload->stage != RC_PRELOAD_NEW && preload->stage != RC_PRELOAD_ENDED;
}

static bool is_over(const rowcast_preload *preload)
{
    return !preload->running_count && (preload->status != ROWCAST_OK || !preload->unfinished);
}

static void tell_fault(const rowcast_preload_listener *listener, const rowcast_task *task,
                       const rowcast_diagnostic *fault)
{
    if (fault->severity == ROWCAST_WARNING && listener->on_warning)
        listener->on_warning(listener->user, task->name, fault);
    if (fault->severity == ROWCAST_ERROR && listener->on_error)
        listener->on_error(listener->user, task->name, fault);
}

/** Tells of the messages, which it frees, and of tasks that have failed without one. */
static void tell_faults(const rowcast_preload_listener *listener, rc_queued *messages,
                        const rc_queued *finished)
{
    while (messages) {
        rc_message *message = (rc_message *)messages;
        messages = messages->next;
        for (size_t i = 0; i < message->faults.count; i++)
            tell_fault(listener, message->link.task, rowcast_report_at(&message->faults, i));
        rc_report_clear(&message->faults);
        rc_release(NULL, message);
    }
    for (; finished; finished = finished->next) {
        const rowcast_task *task = finished->task;
        if (task->status != ROWCAST_OK && task->status != ROWCAST_CANCELLED && !task->told_error)
            tell_fault(listener, task,
                       &(rowcast_diagnostic){.severity = ROWCAST_ERROR,
                                             .code = ROWCAST_CODE_SOURCE,
                                             .message = rowcast_status_text(task->status)});
    }
}

/** After a failure, it closes what was opened, and takes it back from the game. */
static void end(rowcast_preload *preload, rowcast_status status)
{
    preload->stage = RC_PRELOAD_ENDED;
    for (rc_queued *each = preload->tasks.first; each && status != ROWCAST_OK; each = each->next) {
        rc_opening *opening = each->task->opening;
        if (opening) {
            rowcast_close(opening->db);
            rowcast_live_close(opening->live);
            opening->db = NULL;
            opening->live = NULL;
            hand_over(opening);
        }
    }
    if (preload->listener.on_end)
        preload->listener.on_end(preload->listener.user, status);
}

static void step(rowcast_preload *preload)
{
    const rowcast_preload_listener *listener = &preload->listener;
    preload->polling = true;
    if (preload->stage == RC_PRELOAD_STARTED) {
        preload->stage = RC_PRELOAD_ANNOUNCED;
        if (listener->on_start)
            listener->on_start(listener->user);
    }

    pthread_mutex_lock(&preload->monitor.lock);
    rc_preload_run_next(preload, ROWCAST_ON_CALLER);
    for (size_t i = 0; i < preload->running_count; i++)
        rc_task_count_progress(preload->running[i]);
    double percent = preload->weight > 0 ? preload->weight_done / preload->weight * 100 : 0;
    const char *name = preload->running_count ? preload->running[0]->name : preload->latest;
    bool ends = is_over(preload);
    rowcast_status status = preload->status;
    rc_queued *messages = preload->messages.first;
    const rc_queued *finished = preload->finished.first;
    preload->messages = preload->finished = (rc_queue){0};
    for (const rc_queued *each = finished; each; each = each->next) {
        if (each->task->opening && each->task->status == ROWCAST_OK) {
            hand_over(each->task->opening);
            rc_task_release_followers(each->task);
        }
    }
    pthread_mutex_unlock(&preload->monitor.lock);

    tell_faults(listener, messages, finished);
    percent = ends && status == ROWCAST_OK ? 100 : RC_MIN(percent, ALMOST_DONE);
    if (percent > preload->percent && listener->on_progress)
        listener->on_progress(listener->user, percent, name);
    preload->percent = RC_MAX(preload->percent, percent);
    if (ends)
        end(preload, status);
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
    rc_arena_free(&preload->arena);
    rc_release(NULL, preload);
}
