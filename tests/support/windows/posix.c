/* POSIX calls for the tests, on Windows. */
#include <direct.h>

#include "base/platform/windows.h"
#include "support/support.h"

char *mkdtemp(char *pattern)
{
    static LONG count;
    char *end = pattern + strlen(pattern) - strlen("XXXXXX");
    do {
        unsigned long number = GetCurrentProcessId() * 1000 + InterlockedIncrement(&count);
        (void)snprintf(end, sizeof "XXXXXX", "%06lx", number & 0xFFFFFF);
        if (test_mkdir(pattern, 0700) == 0)
            return pattern;
    } while (errno == EEXIST);
    return NULL;
}

int setenv(const char *name, const char *value, int replaces)
{
    return replaces || !getenv(name) ? _putenv_s(name, value) : 0;
}

FILE *test_fopen(const char *path, const char *mode)
{
    rc_wide_path wide;
    wchar_t wide_mode[8];
    mbstowcs(wide_mode, mode, RC_COUNT(wide_mode));
    return rc_windows_widen(path, &wide) ? _wfopen(wide.text, wide_mode) : NULL;
}

int test_mkdir(const char *path, int mode)
{
    (void)mode;
    rc_wide_path wide;
    return rc_windows_widen(path, &wide) ? _wmkdir(wide.text) : -1;
}

int test_rename(const char *from, const char *to)
{
    /* This call cannot replace a file that a watcher is reading, so an editor tries again. */
    for (int tries = 0; tries < 500; tries++, Sleep(10))
        if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING))
            return 0;
    return -1;
}

int test_truncate(const char *path, long long size)
{
    HANDLE file = rc_windows_open(path, GENERIC_WRITE);
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = size};
    bool done = SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end);
    CloseHandle(file);
    return done ? 0 : -1;
}

int test_needs_posix(const char *name, ...)
{
    ck_abort_msg("Windows has no %s", name);
    return -1;
}
