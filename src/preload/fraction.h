/* Progress as a share of the whole, from 0 to 1. */
#ifndef RC_PRELOAD_FRACTION_H
#define RC_PRELOAD_FRACTION_H

#include "base/progress.h"

static inline double rc_progress_fraction(rc_progress *progress)
{
    uint64_t total = atomic_load_explicit(&progress->total, memory_order_relaxed);
    uint64_t done = atomic_load_explicit(&progress->done, memory_order_relaxed);
    return done < total ? (double)done / (double)total : total != 0;
}

/** A load counts the bytes that it reads, and has indexes and refs still to make after the last. */
static inline double rc_load_fraction(rc_progress *progress)
{
    return 0.9 * rc_progress_fraction(progress);
}

#endif
