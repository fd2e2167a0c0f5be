/*
 * Guards blocking sockets. A TLS library waits inside read(), where no hook reaches, so a second
 * thread looks out for the cancel.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/monitor.h"
#include "base/platform/sockets.h"

#define LOOK_INTERVAL (4 * RC_MILLISECOND)

struct rc_os_guard {
    rc_heap *heap;
    sigset_t mask_before;
    const atomic_bool *cancelled; /**< NULL unless the thread runs. */
    pthread_t thread;

    rc_monitor monitor; /**< Guards the rest. */
    int socket; /**< Our own copy, or -1. The owner's number may pass to another file at any time.
                 */
    bool ended;
};

/** A library's hook for waiting has no argument by which to find its guard. */
static _Thread_local rc_os_guard *guard_of_thread;

void rc_os_start_sockets(void (*start)(void *context), void *context)
{
    /* Else one thread could take another's passing change for the host's own setting. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    struct sigaction before;
    struct sigaction after;
    pthread_mutex_lock(&turn);
    sigaction(SIGPIPE, NULL, &before);
    start(context);
    sigaction(SIGPIPE, NULL, &after);
    if (after.sa_handler == SIG_IGN && before.sa_handler != SIG_IGN)
        sigaction(SIGPIPE, &before, NULL);
    pthread_mutex_unlock(&turn);
}

/* Names ------------------------------------------------------------------------------------ */

/**
 * getaddrinfo cannot be interrupted, so it runs on a thread that a cancel leaves behind. That may
 * outlive the caller's allocator, so this is in the C library's memory.
 */
typedef struct lookup {
    rc_monitor monitor;
    bool is_over; /**< One of the two threads is done with it, and the other is to free it. */
    int code;
    char host[];
} lookup;

/** The lock is held. True if the other thread has left already. */
static bool leave(lookup *self)
{
    bool is_last = self->is_over;
    self->is_over = true;
    pthread_cond_signal(&self->monitor.changed);
    pthread_mutex_unlock(&self->monitor.lock);
    if (is_last) {
        rc_monitor_free(&self->monitor);
        rc_release(NULL, self);
    }
    return is_last;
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

/** The thread will come back to this code, so no dlclose may take that away. */
static void abandon(pthread_t thread)
{
    static const char here = 0;
    Dl_info library;
    if (dladdr(&here, &library))
        (void)dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    pthread_detach(thread);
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
    pthread_mutex_lock(&self->monitor.lock);
    bool has_thread = pthread_create(&thread, NULL, look_up, self) == 0;
    self->is_over = !has_thread;
    while (!self->is_over && !atomic_load(cancelled))
        rc_monitor_wait(&self->monitor, rc_os_now() + LOOK_INTERVAL);
    int code = self->code;
    if (!leave(self))
        abandon(thread);
    else if (has_thread)
        pthread_join(thread, NULL);
    return code ? gai_strerror(code) : NULL;
}

/* Guards ----------------------------------------------------------------------------------- */

static sigset_t only_sigpipe(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
}

static void *look_out(void *shared)
{
    rc_os_guard *guard = shared;
    pthread_mutex_lock(&guard->monitor.lock);
    while (!guard->ended) {
        if (guard->socket >= 0 && atomic_load(guard->cancelled))
            shutdown(guard->socket, SHUT_RDWR);
        rc_monitor_wait(&guard->monitor, rc_os_now() + LOOK_INTERVAL);
    }
    pthread_mutex_unlock(&guard->monitor.lock);
    return NULL;
}

rc_os_guard *rc_os_guard_begin(rc_heap *heap, const atomic_bool *cancelled)
{
    rc_os_guard *guard = rc_allocate(heap, sizeof *guard);
    if (!guard)
        return NULL;
    *guard = (rc_os_guard){heap, .cancelled = cancelled, .socket = -1};
    guard_of_thread = guard;
    sigset_t broken_pipe = only_sigpipe();
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &guard->mask_before);
    rc_monitor_init(&guard->monitor);
    if (cancelled && pthread_create(&guard->thread, NULL, look_out, guard) != 0)
        guard->cancelled = NULL;
    return guard;
}

bool rc_os_guard_can_wait(void)
{
    return true;
}

void rc_os_guard_watch(rc_os_guard *guard, intptr_t socket)
{
    if (!guard->cancelled)
        return;
    pthread_mutex_lock(&guard->monitor.lock);
    if (guard->socket >= 0)
        close(guard->socket);
    guard->socket = fcntl((int)socket, F_DUPFD_CLOEXEC, 0);
    pthread_mutex_unlock(&guard->monitor.lock);
}

int rc_os_guarded_wait(intptr_t socket, bool to_read, int milliseconds)
{
    /* A read with a time limit is never restarted, and its caller takes that for the timeout. */
    struct timeval limit;
    if (errno == EINTR &&
        getsockopt((int)socket, SOL_SOCKET, SO_RCVTIMEO, &limit, &(socklen_t){sizeof limit}) == 0)
        milliseconds = RC_MAX(milliseconds, (int)limit.tv_sec * 1000);
    rc_os_guard_watch(guard_of_thread, socket);
    uint64_t start = rc_os_now();
    for (int left = milliseconds; milliseconds <= 0 || left > 0;) {
        struct pollfd source = {(int)socket, to_read ? POLLIN : POLLOUT, 0};
        int ready = poll(&source, 1, left > 0 ? left : -1);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return ready;
        left = milliseconds - (int)((rc_os_now() - start) / RC_MILLISECOND);
    }
    errno = ETIMEDOUT;
    return 0;
}

/** Takes the signal that a write has left pending. macOS has sockets that raise none instead. */
static void drop_sigpipe(void)
{
#ifndef __APPLE__
    sigset_t broken_pipe = only_sigpipe();
    while (sigtimedwait(&broken_pipe, NULL, &(struct timespec){0}) < 0 && errno == EINTR)
        continue;
#endif
}

void rc_os_guard_end(rc_os_guard *guard)
{
    if (!guard)
        return;
    pthread_mutex_lock(&guard->monitor.lock);
    guard->ended = true;
    pthread_cond_signal(&guard->monitor.changed);
    pthread_mutex_unlock(&guard->monitor.lock);
    if (guard->cancelled)
        pthread_join(guard->thread, NULL);
    if (guard->socket >= 0)
        close(guard->socket);
    sigset_t pending;
    if (!sigismember(&guard->mask_before, SIGPIPE) && sigpending(&pending) == 0 &&
        sigismember(&pending, SIGPIPE))
        drop_sigpipe();
    pthread_sigmask(SIG_SETMASK, &guard->mask_before, NULL);
    guard_of_thread = NULL;
    rc_monitor_free(&guard->monitor);
    rc_release(guard->heap, guard);
}
