/* A lock, and the condition on which its holders wait for each other. */
#ifndef RC_BASE_MONITOR_H
#define RC_BASE_MONITOR_H

#include "base/platform.h"

#define RC_MILLISECOND ((uint64_t)1000000)

typedef struct rc_monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} rc_monitor;

void rc_monitor_init(rc_monitor *monitor);
void rc_monitor_free(rc_monitor *monitor);

/** With the lock held, waits for a signal. False if rc_os_now has reached `deadline` already. */
bool rc_monitor_wait(rc_monitor *monitor, uint64_t deadline);

#endif
