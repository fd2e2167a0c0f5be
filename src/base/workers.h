/* Spreading numbered tasks over threads. */
#ifndef RC_BASE_WORKERS_H
#define RC_BASE_WORKERS_H

#include <stddef.h>

#define RC_MAX_THREADS 64

/** How many threads may run for `options.threads`. Counting cores takes time, so ask late. */
unsigned rc_thread_count(unsigned threads);

typedef void rc_task_fn(void *context, size_t task);

/**
 * Runs the tasks from 0 to `count`, started in that order, on rc_thread_count(threads) threads at
 * most, of which the caller's is one. It returns when all are done. A thread that cannot start
 * costs only time.
 */
void rc_parallel(unsigned threads, size_t count, rc_task_fn *task, void *context);

#endif
