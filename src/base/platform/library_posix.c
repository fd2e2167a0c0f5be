/* Loads shared libraries with dlopen. */
#include "base/platform/library.h"

#include <dlfcn.h>
#include <string.h>

void *rc_os_library(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

rc_os_function *rc_os_library_function(void *library, const char *name)
{
    void *address = dlsym(library, name);
    rc_os_function *function = NULL;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}
