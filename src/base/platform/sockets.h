/* Keeping another library's blocking sockets from disturbing the host, or outlasting a cancel. */
#ifndef RC_BASE_PLATFORM_SOCKETS_H
#define RC_BASE_PLATFORM_SOCKETS_H

#include <stdatomic.h>

#include "base/memory.h"

/** Calls `start`, and then undoes any change that it made to the handling of SIGPIPE. */
void rc_os_start_sockets(void (*start)(void *context), void *context);

/**
 * Waits until the system has found `host`, or `*cancelled` is set. Returns the system's words if
 * the host cannot be found. Else, and if it cannot tell, returns NULL.
 */
const char *rc_os_look_up(const char *host, const atomic_bool *cancelled);

/**
 * Until it ends, a broken connection raises no signal on the thread that began it. Once
 * `*cancelled` is set, the socket that it knows of is shut down, which ends every wait on that.
 */
typedef struct rc_os_guard rc_os_guard;

/** A thread has one at a time. `cancelled` may be NULL. Returns NULL if memory runs out. */
rc_os_guard *rc_os_guard_begin(rc_heap *heap, const atomic_bool *cancelled);

/** Whether this system has rc_os_guarded_wait. */
bool rc_os_guard_can_wait(void);

/** Tells it of the socket, in place of any other. */
void rc_os_guard_watch(rc_os_guard *guard, intptr_t socket);

/**
 * Tells this thread's guard of the socket, and waits until that can be read or written. There is no
 * limit unless `milliseconds` is positive. Returns 1, or less after a timeout or a failure.
 * After a read that a signal has cut short, the limit is that read's own.
 */
int rc_os_guarded_wait(intptr_t socket, bool to_read, int milliseconds);

/** NULL is fine. */
void rc_os_guard_end(rc_os_guard *guard);

#endif
