/* Spreading numbered tasks over threads. */
#include "base/workers.h"

#include <stdatomic.h>

#include "base/platform.h"

typedef struct work {
    atomic_size_t next;
    size_t count;
    rc_task_fn *task;
    void *context;
} work;

static void *take_tasks(void *shared)
{
    work *self = shared;
    for (;;) {
        size_t task = atomic_fetch_add_explicit(&self->next, 1, memory_order_relaxed);
        if (task >= self->count)
            return NULL;
        self->task(self->context, task);
    }
}

unsigned rc_thread_count(unsigned threads)
{
    threads = threads ? threads : rc_os_cores();
    return RC_MIN(threads, RC_MAX_THREADS);
}

void rc_parallel(unsigned threads, size_t count, rc_task_fn *task, void *context)
{
    work shared = {.count = count, .task = task, .context = context};
    pthread_t helpers[RC_MAX_THREADS];
    size_t wanted = count > 1 ? rc_thread_count(threads) : 1;
    size_t started = 0;
    while (started + 1 < RC_MIN(wanted, count) &&
           pthread_create(&helpers[started], NULL, take_tasks, &shared) == 0)
        started++;
    take_tasks(&shared);
    while (started)
        pthread_join(helpers[--started], NULL);
}
