/* How far a load has come, and a way to stop it, shared among threads. */
#ifndef RC_BASE_PROGRESS_H
#define RC_BASE_PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/** Counted in bytes of source. `done` may pass `total` when a part is read twice. */
typedef struct rc_progress {
    atomic_uint_least64_t done;
    atomic_uint_least64_t total;
    atomic_bool cancelled;
} rc_progress;

/** Counts `bytes` as done, and returns false once the load should stop. NULL never stops. */
static inline bool rc_progress_step(rc_progress *progress, uint64_t bytes)
{
    if (!progress)
        return true;
    if (bytes)
        atomic_fetch_add_explicit(&progress->done, bytes, memory_order_relaxed);
    return !atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}

#endif
