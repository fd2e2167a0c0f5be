/* Waiting on a condition for a limited time, whatever happens to the wall clock. */
#ifndef RC_BASE_PLATFORM_WAIT_H
#define RC_BASE_PLATFORM_WAIT_H

#include "base/platform.h"

/** Makes a condition that rc_os_wait_until can wait on. */
void rc_os_condition_init(pthread_cond_t *condition);

/** pthread_cond_wait, which also returns once rc_os_now has reached `deadline`. */
void rc_os_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline);

#endif
