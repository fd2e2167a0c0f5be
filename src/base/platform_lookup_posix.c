/* getaddrinfo cannot be interrupted, so it runs on a thread that a cancel leaves behind. */
#include <netdb.h>

#include "base/memory.h"
#include "base/monitor.h"
#include "base/platform_lookup.h"

#define LOOK_INTERVAL (4 * RC_MILLISECOND)

/** It may outlive the caller's allocator, so it is in the C library's memory. */
typedef struct lookup {
    rc_monitor monitor;
    bool is_over; /**< One of the two threads is done with it, and the other is to free it. */
    int code;
    char host[];
} lookup;

/** The lock is held. */
static void leave(lookup *self)
{
    bool is_last = self->is_over;
    self->is_over = true;
    pthread_cond_signal(&self->monitor.changed);
    pthread_mutex_unlock(&self->monitor.lock);
    if (is_last) {
        rc_monitor_free(&self->monitor);
        rc_release(NULL, self);
    }
}

static void *look_up(void *shared)
{
    lookup *self = shared;
    struct addrinfo *found = NULL;
    int code =
        getaddrinfo(self->host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (code == 0)
        freeaddrinfo(found);
    pthread_mutex_lock(&self->monitor.lock);
    self->code = code;
    leave(self);
    return NULL;
}

const char *rc_os_look_up(const char *host, const atomic_bool *cancelled)
{
    size_t size = strlen(host) + 1;
    lookup *self = rc_allocate_zeroed(NULL, 1, sizeof *self + size);
    if (!self)
        return NULL;
    memcpy(self->host, host, size);
    rc_monitor_init(&self->monitor);
    pthread_t thread;
    if (pthread_create(&thread, NULL, look_up, self) == 0)
        pthread_detach(thread);
    else
        self->is_over = true;
    pthread_mutex_lock(&self->monitor.lock);
    while (!self->is_over && !atomic_load(cancelled))
        rc_monitor_wait(&self->monitor, rc_os_now() + LOOK_INTERVAL);
    int code = self->code;
    leave(self);
    return code ? gai_strerror(code) : NULL;
}
