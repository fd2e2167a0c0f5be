/* Spreading numbered tasks over threads. */
#ifndef RC_BASE_WORKERS_H
#define RC_BASE_WORKERS_H

#include <stddef.h>

#define RC_MAX_THREADS 64

typedef void rc_task_fn(void *context, size_t task);

/**
 * Runs the tasks from 0 to `count`, started in that order, on at most `threads` threads, of which
 * the caller's is one. It returns when all are done. A thread that cannot start costs only time.
 */
void rc_parallel(unsigned threads, size_t count, rc_task_fn *task, void *context);

#endif
