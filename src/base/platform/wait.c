/* Timed waits with POSIX threads, which on Windows are winpthreads. */
#include "base/platform.h"

#include <time.h>

static struct timespec time_of(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
}

#if defined(__APPLE__) || defined(_WIN32)

void rc_os_condition_init(pthread_cond_t *condition)
{
    pthread_cond_init(condition, NULL);
}

void rc_os_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline)
{
    uint64_t now = rc_os_now();
    struct timespec span = time_of(deadline > now ? deadline - now : 0);
    pthread_cond_timedwait_relative_np(condition, lock, &span);
}

#else

void rc_os_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void rc_os_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline)
{
    struct timespec moment = time_of(deadline);
    pthread_cond_timedwait(condition, lock, &moment);
}

#endif
