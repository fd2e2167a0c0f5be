/* What the files for Windows share: UTF-16 paths, and errors as the C library's codes. */
#ifndef RC_BASE_PLATFORM_WINDOWS_H
#define RC_BASE_PLATFORM_WINDOWS_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/platform/native.h"

/** Others may go on writing, renaming and deleting a file that is open, as on POSIX. */
#define RC_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct rc_wide_path {
    wchar_t text[RC_OS_PATH_SIZE];
} rc_wide_path;

/** Sets errno from the call to Windows that has just failed, and returns false. */
bool rc_windows_fail(void);

/** The absolute form of a UTF-8 path, which Windows takes at any length. Failure sets errno. */
bool rc_windows_widen(const char *path, rc_wide_path *into);

/** Writes RC_OS_PATH_SIZE bytes at most. Failure sets errno. */
bool rc_windows_narrow(const wchar_t *text, char *into);

/** Opens what is at `path`, be it a folder. Failure gives NULL, and sets errno. */
HANDLE rc_windows_open(const char *path, DWORD access);

#endif
