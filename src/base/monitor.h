/* A lock, and the condition on which its holders wait for each other. */
#ifndef RC_BASE_MONITOR_H
#define RC_BASE_MONITOR_H

#include "base/platform.h"

#define RC_MILLISECOND ((uint64_t)1000000)

typedef struct rc_monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} rc_monitor;

static inline void rc_monitor_init(rc_monitor *monitor)
{
    pthread_mutex_init(&monitor->lock, NULL);
    rc_os_condition_init(&monitor->changed);
}

static inline void rc_monitor_free(rc_monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

/** With the lock held, waits for a signal. False if rc_os_now has reached `deadline` already. */
static inline bool rc_monitor_wait(rc_monitor *monitor, uint64_t deadline)
{
    if (rc_os_now() >= deadline)
        return false;
    rc_os_wait_until(&monitor->changed, &monitor->lock, deadline);
    return true;
}

#endif
