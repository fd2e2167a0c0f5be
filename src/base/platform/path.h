/* How the system spells paths. */
#ifndef RC_BASE_PLATFORM_PATH_H
#define RC_BASE_PLATFORM_PATH_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
#define RC_OS_SLASHES "/\\"
#define RC_OS_HAS_DRIVES true
#else
#define RC_OS_SLASHES "/"
#define RC_OS_HAS_DRIVES false
#endif

static inline bool rc_os_is_slash(char c)
{
    return c == '/' || c == RC_OS_SLASHES[sizeof RC_OS_SLASHES - 2];
}

/**
 * How many bytes at the start of a path say where it begins: "/", and on Windows also "C:/", "C:"
 * or the "//" before a server. 0 if the path is relative to a folder.
 */
static inline size_t rc_os_root_length(const char *path, size_t length)
{
    if (RC_OS_HAS_DRIVES && length > 1 && path[1] == ':')
        return length > 2 && rc_os_is_slash(path[2]) ? 3 : 2;
    if (!length || !rc_os_is_slash(path[0]))
        return 0;
    return RC_OS_HAS_DRIVES && length > 1 && rc_os_is_slash(path[1]) ? 2 : 1;
}

#endif
