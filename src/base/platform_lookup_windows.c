/* On Windows a cancel ends no wait for a server, so nothing is looked up ahead. */
#include "base/platform_lookup.h"

#include <stddef.h>

const char *rc_os_look_up(const char *host, const atomic_bool *cancelled)
{
    (void)host, (void)cancelled;
    return NULL;
}
