/* A preload and its tasks, as the workers and the polling thread share them. */
#ifndef RC_PRELOAD_PRELOAD_H
#define RC_PRELOAD_PRELOAD_H

#include <rowcast/live.h>
#include <rowcast/preload.h>

#include "base/dict.h"
#include "base/monitor.h"
#include "base/workers.h"
#include "db/open.h"

/** A task in a queue. */
typedef struct rc_queued {
    struct rc_queued *next;
    rowcast_task *task;
} rc_queued;

/** First in, first out. */
typedef struct rc_queue {
    rc_queued *first;
    rc_queued *last;
} rc_queue;

/** A task's faults on their way to the listener. */
typedef struct rc_message {
    rc_queued link;
    rowcast_report faults;
} rc_message;

/** What a task that opens data has besides. It has one of the two destinations. */
typedef struct rc_opening {
    rc_request request;
    rowcast_db *db;
    rowcast_db **db_destination;
    rowcast_live *live;
    rowcast_live **live_destination;
} rc_opening;

struct rowcast_task {
    rc_queued link;  /**< Among the ready tasks, and later among the finished. */
    rc_queued added; /**< Among all. */
    rowcast_preload *preload;
    const char *name;
    double weight;
    rowcast_task_fn *run;
    void *user;
    rowcast_task_thread thread;
    rc_opening *opening;    /**< Or NULL. */
    rowcast_task *namesake; /**< The one before it with the same name. */
    rc_queue followers;     /**< The tasks that wait for it. */
    size_t waits;           /**< For so many tasks. */
    rc_progress progress;   /**< Of an opening; but `cancelled` is any task's. */
    atomic_uint steps;      /**< The progress of another task. */
    double counted;         /**< How much of it is in the preload's `weight_done`. */
    bool again;
    bool told_error;
    rowcast_status status;
};

struct rowcast_preload {
    rowcast_preload_listener listener;
    rc_arena arena;
    rc_queue tasks;
    rc_dict names; /**< The last task with each. */
    double weight;
    pthread_t workers[RC_MAX_THREADS];
    size_t worker_count;

    /* Under the monitor. */
    rc_monitor monitor;
    rowcast_status status; /**< The first failure. */
    rc_queue ready[2];     /**< By rowcast_task_thread. */
    rc_queue finished;     /**< Until a poll takes them. */
    rc_queue messages;
    rowcast_task *running[RC_MAX_THREADS + 1];
    size_t running_count;
    size_t unfinished;
    double weight_done;
    const char *latest; /**< The name of the task that started last. */

    /* The polling thread's. */
    enum { RC_PRELOAD_NEW, RC_PRELOAD_STARTED, RC_PRELOAD_ANNOUNCED, RC_PRELOAD_ENDED } stage;
    double percent;
    bool polling;
    bool abandoned; /**< It was freed inside a poll. */
};

void rc_queue_push(rc_queue *queue, rc_queued *link, rowcast_task *task);

/* These need the monitor's lock. */

/** Keeps the first failure, starts no more tasks, and asks the running ones to stop. */
void rc_preload_stop(rowcast_preload *preload, rowcast_status status);

/** Runs the first task that is ready for this thread, with the lock let go. False if none is. */
bool rc_preload_run_next(rowcast_preload *preload, rowcast_task_thread thread);

/** Readies the tasks for which this was the last to wait for. */
void rc_task_release_followers(const rowcast_task *task);

/** Brings the task's share of `weight_done` up to date. */
void rc_task_count_progress(rowcast_task *task);

/** The rowcast_task_fn of an rc_opening. It takes the lock itself. */
rowcast_status rc_task_open(rowcast_task *task, void *user);

#endif
