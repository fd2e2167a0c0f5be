/* Loads DLLs. */
#include "base/platform/library.h"
#include "base/platform/windows.h"

void *rc_os_library(const char *name)
{
    /* The working folder is not searched: it may hold anybody's files, such as a mod's. */
    rc_wide_path wide;
    if (strchr(name, '/'))
        return rc_windows_widen(name, &wide)
                   ? LoadLibraryExW(wide.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                   : NULL;
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

rc_os_function *rc_os_library_function(void *library, const char *name)
{
    return (rc_os_function *)GetProcAddress(library, name);
}
