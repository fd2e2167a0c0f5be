/* Opening and closing live data, and taking its current version. */
#include "live/live.h"

static void destroy(rowcast_live *live)
{
    rc_heap *heap = live->heap;
    rc_watcher_stop(live);
    rc_outcome_free(&live->pending);
    rc_listeners_free(&live->listeners);
    rowcast_close((rowcast_db *)rc_current_exchange(&live->current, NULL));
    rc_builder_free(&live->builder);
    rc_monitor_free(&live->mailbox);
    pthread_mutex_destroy(&live->building);
    pthread_mutex_destroy(&live->turn);
    rc_release(heap, live);
    rc_heap_drop(heap);
}

static rowcast_live *new_live(const rc_request *request, rc_heap *heap)
{
    rowcast_live *live = rc_allocate_zeroed(heap, 1, sizeof *live);
    if (!live)
        return NULL;
    live->heap = rc_heap_retain(heap);
    live->schema = request->schema;
    live->listeners.all.heap = heap;
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&live->turn, &recursive);
    pthread_mutexattr_destroy(&recursive);
    pthread_mutex_init(&live->building, NULL);
    rc_monitor_init(&live->mailbox);
    if (rc_builder_init(&live->builder, request, heap))
        return live;
    destroy(live);
    return NULL;
}

/** Sets `report->heap`, which the caller must drop. */
static rowcast_live *open_live(const rc_request *request, bool patient, rowcast_report *report)
{
    rowcast_live *live = rc_heap_new(request->options.allocator, &report->heap)
                             ? new_live(request, report->heap)
                             : NULL;
    if (!live) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    rc_db *db = rc_builder_load(&live->builder, request->progress, report);
    rc_live_conclude(live, report);
    if (!db && patient && report->status <= ROWCAST_ERROR_IO)
        db = rc_db_new(live->heap, live->schema);
    rc_current_exchange(&live->current, db);
    if (db)
        return live;
    destroy(live);
    return NULL;
}

rowcast_status rc_live_open(const rc_request *request, bool patient, rowcast_live **live,
                            rowcast_report **report)
{
    rowcast_report faults = {0};
    if (live)
        *live = rc_request_check(request, &faults) ? open_live(request, patient, &faults) : NULL;
    else
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "there is nowhere to put the live data");
    rc_heap *heap = faults.heap;
    rowcast_status status = rc_report_deliver(&faults, report);
    rc_heap_drop(heap);
    return status;
}

rowcast_status rowcast_live_open(const rowcast_schema *schema, const char *path,
                                 const rowcast_options *options, rowcast_live **live,
                                 rowcast_report **report)
{
    rc_request request = rc_request_of(schema, path, options);
    return rc_live_open(&request, false, live, report);
}

void rc_live_end_turn(rowcast_live *live)
{
    bool must_close = live->is_closed && !live->listeners.is_telling;
    pthread_mutex_unlock(&live->turn);
    if (must_close)
        destroy(live);
}

void rowcast_live_close(rowcast_live *live)
{
    if (live) {
        pthread_mutex_lock(&live->turn);
        live->is_closed = true;
        rc_live_end_turn(live);
    }
}

const rowcast_db *rowcast_live_acquire(rowcast_live *live)
{
    return live ? &rc_current_acquire(&live->current)->view : NULL;
}

void rowcast_live_release(rowcast_live *live, const rowcast_db *db)
{
    (void)live;
    rowcast_close((rowcast_db *)db);
}
