/* Looking up a host's name, without outlasting a cancel. */
#ifndef RC_BASE_PLATFORM_LOOKUP_H
#define RC_BASE_PLATFORM_LOOKUP_H

#include <stdatomic.h>

/**
 * Waits until the system has found `host`, or `*cancelled` is set. Returns the system's words if
 * the host cannot be found. Else, and if it cannot tell, returns NULL.
 */
const char *rc_os_look_up(const char *host, const atomic_bool *cancelled);

#endif
