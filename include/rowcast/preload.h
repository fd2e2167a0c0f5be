/*
 * Loading screens: weighted tasks that run while the game keeps drawing.
 *
 * One thread at a time uses a preload. Listeners run on it, inside rowcast_preload_poll.
 */
#ifndef ROWCAST_PRELOAD_H
#define ROWCAST_PRELOAD_H

#include <rowcast/rowcast.h>

#ifdef __cplusplus
extern "C" {
#endif

struct rowcast_live;

typedef struct rowcast_preload rowcast_preload;

/** A task while it runs. */
typedef struct rowcast_task rowcast_task;

/** Any function may be NULL. `task` is a task's name; a db's is its schema's namespace. */
typedef struct rowcast_preload_listener {
    /** Runs once, before all others. */
    void (*on_start)(void *user);
    /** `percent` only rises, and is 100 only once every task has succeeded. */
    void (*on_progress)(void *user, double percent, const char *task);
    void (*on_warning)(void *user, const char *task, const rowcast_diagnostic *warning);
    /** Runs at least once for each task that fails, unless it was cancelled. */
    void (*on_error)(void *user, const char *task, const rowcast_diagnostic *error);
    /** Runs once, after all others, with the first failure's status or ROWCAST_CANCELLED. */
    void (*on_end)(void *user, rowcast_status status);
    void *user;
} rowcast_preload_listener;

typedef enum rowcast_task_thread {
    ROWCAST_ON_WORKER, /**< On a thread of the preload's, beside other tasks. */
    ROWCAST_ON_CALLER  /**< Inside rowcast_preload_poll, one task a call. */
} rowcast_task_thread;

/** Does a task. Any status but ROWCAST_OK fails the preload, and cancels the other tasks. */
typedef rowcast_status rowcast_task_fn(rowcast_task *task, void *user);

/** `listener` is copied, and may be NULL. */
ROWCAST_API rowcast_status rowcast_preload_new(const rowcast_preload_listener *listener,
                                               rowcast_preload **preload);

/*
 * Tasks are added before rowcast_preload_start, and start in that order. A `weight` is the task's
 * share of the progress, in any unit. If one of these calls fails, so does the whole preload.
 */

/**
 * Adds a rowcast_open on a worker. `*db` is NULL until a poll finds that it has loaded; tasks that
 * wait for it may then read it. Once on_end has told of success, the db is the caller's to close.
 * Otherwise the preload closes it and sets `*db` back to NULL, so `db` must last until on_end.
 */
ROWCAST_API rowcast_status rowcast_preload_add_db(rowcast_preload *preload, double weight,
                                                  const rowcast_schema *schema, const char *path,
                                                  const rowcast_options *options, rowcast_db **db);

/** The same for a rowcast_live_open. */
ROWCAST_API rowcast_status rowcast_preload_add_live(rowcast_preload *preload, double weight,
                                                    const rowcast_schema *schema, const char *path,
                                                    const rowcast_options *options,
                                                    struct rowcast_live **live);

ROWCAST_API rowcast_status rowcast_preload_add_task(rowcast_preload *preload, double weight,
                                                    const char *name, rowcast_task_fn *run,
                                                    void *user, rowcast_task_thread thread);

/** Makes the task that was added last wait for every earlier one with this name. */
ROWCAST_API rowcast_status rowcast_preload_after(rowcast_preload *preload, const char *earlier);

/** Starts the workers. Whatever it returns, polling then leads to on_end. */
ROWCAST_API rowcast_status rowcast_preload_start(rowcast_preload *preload);

/**
 * Runs the listeners and at most one ROWCAST_ON_CALLER task, and never waits for a worker.
 * False once on_end has run, and before rowcast_preload_start.
 */
ROWCAST_API bool rowcast_preload_poll(rowcast_preload *preload);

/** Sleeps until a poll has more to do than tell of progress, or for `milliseconds` at most. */
ROWCAST_API void rowcast_preload_wait(rowcast_preload *preload, unsigned milliseconds);

/** Asks all tasks to stop, and returns at once. Safe from any thread, a listener or a task. */
ROWCAST_API void rowcast_preload_cancel(rowcast_preload *preload);

/**
 * Frees a preload. If it is still running, this cancels it, waits for the running tasks and calls
 * on_end. From a listener or a ROWCAST_ON_CALLER task, that happens as the poll returns false.
 * NULL is fine.
 */
ROWCAST_API void rowcast_preload_free(rowcast_preload *preload);

/* For a task to call while it runs --------------------------------------------------------- */

/** Says how much of the task is done, from 0 to 1. */
ROWCAST_API void rowcast_task_progress(rowcast_task *task, double fraction);

/** Whether the task should stop. It then returns ROWCAST_CANCELLED. */
ROWCAST_API bool rowcast_task_cancelled(const rowcast_task *task);

/** Sends the listener a message, formatted as by printf. An error fails the task. */
ROWCAST_API void rowcast_task_report(rowcast_task *task, rowcast_severity severity,
                                     const char *format, ...);

/**
 * Asks for another call once this one has returned ROWCAST_OK. A ROWCAST_ON_CALLER task gets it in
 * the next poll, and can so spread its work over many frames.
 */
ROWCAST_API void rowcast_task_again(rowcast_task *task);

#ifdef __cplusplus
}
#endif

#endif
