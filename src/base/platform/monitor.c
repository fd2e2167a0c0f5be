/* Monitors with POSIX threads, which on Windows are winpthreads. */
#include <time.h>

#include "base/monitor.h"

#define SECOND (1000 * RC_MILLISECOND)

/* These systems have no conditions on the monotonic clock, but can wait for a span of time. */
#if defined(__APPLE__) || defined(_WIN32)
#define WAITS_FOR_SPANS
#endif

void rc_monitor_init(rc_monitor *monitor)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef WAITS_FOR_SPANS
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(&monitor->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&monitor->lock, NULL);
}

void rc_monitor_free(rc_monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

bool rc_monitor_wait(rc_monitor *monitor, uint64_t deadline)
{
    uint64_t now = rc_os_now();
    if (now >= deadline)
        return false;
#ifdef WAITS_FOR_SPANS
    struct timespec span = {(time_t)((deadline - now) / SECOND), (long)((deadline - now) % SECOND)};
    pthread_cond_timedwait_relative_np(&monitor->changed, &monitor->lock, &span);
#else
    struct timespec moment = {(time_t)(deadline / SECOND), (long)(deadline % SECOND)};
    pthread_cond_timedwait(&monitor->changed, &monitor->lock, &moment);
#endif
    return true;
}
