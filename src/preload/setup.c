/* Making a preload, and adding its tasks. */
#include <math.h>

#include "preload/preload.h"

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
        rc_schedule_stop(preload, status);
        pthread_mutex_unlock(&preload->monitor.lock);
    }
    return status;
}

static rowcast_task *last_task(const rowcast_preload *preload)
{
    return rc_preload_task(preload, rc_preload_task_count(preload) - 1);
}

rowcast_status rowcast_preload_add_task(rowcast_preload *preload, double weight, const char *name,
                                        rowcast_task_fn *run, void *user,
                                        rowcast_task_thread thread)
{
    if (!takes_tasks(preload) || weight < 0 || !isfinite(preload->weight + weight) || !name ||
        !run || (thread != ROWCAST_ON_WORKER && thread != ROWCAST_ON_CALLER))
        return refuse(preload, ROWCAST_ERROR_ARGUMENT);
    rowcast_task *task = RC_NEW(&preload->arena, rowcast_task, 1);
    const char *copy = rc_arena_text(&preload->arena, name, strlen(name));
    rc_dict_entry *entry = rc_dict_put(&preload->names, &preload->arena, rc_text_of(name));
    if (!task || !copy || !entry || !rc_buffer_append(&preload->tasks, &task, sizeof task))
        return refuse(preload, ROWCAST_ERROR_MEMORY);
    *task = (rowcast_task){.preload = preload,
                           .name = copy,
                           .weight = weight,
                           .run = run,
                           .user = user,
                           .thread = thread,
                           .namesake = entry->value};
    entry->value = task;
    preload->weight += weight;
    return ROWCAST_OK;
}

static rowcast_status add_opening(rowcast_preload *preload, double weight, rc_opening wanted)
{
    rc_opening_hand_over(&wanted);
    if (!takes_tasks(preload) || !(wanted.db_destination || wanted.live_destination))
        return refuse(preload, ROWCAST_ERROR_ARGUMENT);
    rowcast_report faults = {0};
    if (!rc_request_check(&wanted.request, &faults))
        return refuse(preload, rc_report_deliver(&faults, NULL));
    rc_opening *opening = RC_NEW(&preload->arena, rc_opening, 1);
    if (opening)
        *opening = wanted;
    if (!opening || !rc_request_copy(&opening->request, &wanted.request, &preload->arena))
        return refuse(preload, ROWCAST_ERROR_MEMORY);
    rowcast_status status = rowcast_preload_add_task(preload, weight, wanted.request.schema->name,
                                                     rc_task_open, opening, ROWCAST_ON_WORKER);
    if (status == ROWCAST_OK)
        last_task(preload)->opening = opening;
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
    if (!takes_tasks(preload) || !rc_preload_task_count(preload) || !earlier)
        return refuse(preload, ROWCAST_ERROR_ARGUMENT);
    rowcast_task *task = last_task(preload);
    rowcast_task *leader = rc_dict_get(&preload->names, rc_text_of(earlier));
    if (leader && leader == task)
        leader = leader->namesake;
    if (!leader)
        return refuse(preload, ROWCAST_ERROR_NOT_FOUND);
    for (; leader; leader = leader->namesake) {
        rc_follower *follower = RC_NEW(&preload->arena, rc_follower, 1);
        if (!follower)
            return refuse(preload, ROWCAST_ERROR_MEMORY);
        follower->task = task;
        rc_queue_push(&leader->followers, &follower->link);
        task->waits++;
    }
    return ROWCAST_OK;
}

rowcast_status rowcast_preload_start(rowcast_preload *preload)
{
    if (!takes_tasks(preload))
        return ROWCAST_ERROR_ARGUMENT;
    preload->stage = RC_PRELOAD_STARTED;
    return rc_schedule_start(preload);
}

void rowcast_preload_cancel(rowcast_preload *preload)
{
    refuse(preload, ROWCAST_CANCELLED);
}
