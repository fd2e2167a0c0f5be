/* Loading a shared library when it is first needed. */
#ifndef RC_BASE_PLATFORM_LIBRARY_H
#define RC_BASE_PLATFORM_LIBRARY_H

/** NULL if it cannot be loaded. It then stays loaded, and asking again is cheap. */
void *rc_os_library(const char *name);

typedef void rc_os_function(void);

/** NULL if the library has no such function. */
rc_os_function *rc_os_library_function(void *library, const char *name);

#endif
