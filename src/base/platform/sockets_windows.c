/* Windows has no SIGPIPE. Its guard watches no socket, so a cancel does not end a wait. */
#include "base/platform/sockets.h"

struct rc_os_guard {
    rc_heap *heap;
};

void rc_os_start_sockets(void (*start)(void *context), void *context)
{
    start(context);
}

const char *rc_os_look_up(const char *host, const atomic_bool *cancelled)
{
    (void)host, (void)cancelled;
    return NULL;
}

rc_os_guard *rc_os_guard_begin(rc_heap *heap, const atomic_bool *cancelled)
{
    (void)cancelled;
    rc_os_guard *guard = rc_allocate(heap, sizeof *guard);
    if (guard)
        guard->heap = heap;
    return guard;
}

bool rc_os_guard_can_wait(void)
{
    return false;
}

void rc_os_guard_watch(rc_os_guard *guard, intptr_t socket)
{
    (void)guard, (void)socket;
}

int rc_os_guarded_wait(intptr_t socket, bool to_read, int milliseconds)
{
    (void)socket, (void)to_read, (void)milliseconds;
    return -1;
}

void rc_os_guard_end(rc_os_guard *guard)
{
    if (guard)
        rc_release(guard->heap, guard);
}
