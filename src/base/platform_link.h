/* Telling a symbolic link from what it leads to. */
#ifndef RC_BASE_PLATFORM_LINK_H
#define RC_BASE_PLATFORM_LINK_H

#include <stdbool.h>

/** False only if the last step of `path` is known to be no link, or not to exist. */
bool rc_os_may_be_link(const char *path);

#endif
