/* Pages, cores, the clock, DLLs, errors and the encoding of paths on Windows. */
#include "base/platform/windows.h"

#include <wchar.h>

void *rc_os_pages(void *pages, size_t old_size, size_t size)
{
    if (pages && !size)
        VirtualFree(pages, 0, MEM_RELEASE);
    if (!size)
        return NULL;
    if (pages && size <= old_size)
        return pages;
    void *place = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (place && pages) {
        memcpy(place, pages, old_size);
        VirtualFree(pages, 0, MEM_RELEASE);
    }
    return place;
}

uint64_t rc_os_now(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)count.QuadPart;
    uint64_t each_second = (uint64_t)frequency.QuadPart;
    return ticks / each_second * 1000000000U + ticks % each_second * 1000000000U / each_second;
}

unsigned rc_os_cores(void)
{
    DWORD_PTR ours = 0;
    DWORD_PTR all = 0;
    /* There is no mask for a process that spans several groups of processors. */
    if (GetProcessAffinityMask(GetCurrentProcess(), &ours, &all) && ours)
        return (unsigned)__builtin_popcountll(ours);
    return RC_MAX(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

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

/* Errors ----------------------------------------------------------------------------------- */

int rc_os_error_of(int native)
{
    switch (native) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING:
    case ERROR_NO_UNICODE_TRANSLATION: return ENOENT;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_CANT_RESOLVE_FILENAME: return ELOOP;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER: return ENAMETOOLONG;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return EPIPE;
    default: return EIO;
    }
}

bool rc_windows_fail(void)
{
    errno = rc_os_error_of((int)GetLastError());
    return false;
}

rc_phrase rc_os_error_text(int error)
{
    rc_phrase phrase = {"Another program is using the file"};
    if (error != EBUSY)
        (void)strerror_s(phrase.text, sizeof phrase.text, error);
    return phrase;
}

/* Paths ------------------------------------------------------------------------------------ */

bool rc_windows_widen(const char *path, rc_wide_path *into)
{
    static const wchar_t local[] = L"\\\\?\\";
    static const wchar_t remote[] = L"\\\\?\\UNC";
    rc_wide_path given;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, RC_OS_PATH_SIZE))
        return rc_windows_fail();
    DWORD room = RC_OS_PATH_SIZE - RC_COUNT(remote);
    DWORD length = GetFullPathNameW(given.text, room, into->text, NULL);
    if (!length || length >= room) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    /* A prefix lifts the limit of MAX_PATH, of which a new folder must leave 12 for a name. */
    bool has_server = into->text[1] == L'\\';
    if (length < MAX_PATH - 12 || (has_server && wcschr(L"?.", into->text[2])))
        return true;
    given = *into;
    wcscpy(into->text, has_server ? remote : local);
    wcscat(into->text, given.text + has_server);
    return true;
}

bool rc_windows_narrow(const wchar_t *text, char *into)
{
    return WideCharToMultiByte(CP_UTF8, 0, text, -1, into, RC_OS_PATH_SIZE, NULL, NULL) ||
           rc_windows_fail();
}

HANDLE rc_windows_open(const char *path, DWORD access)
{
    rc_wide_path wide;
    if (!rc_windows_widen(path, &wide))
        return NULL;
    HANDLE file = CreateFileW(wide.text, access, RC_SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return file != INVALID_HANDLE_VALUE || rc_windows_fail() ? file : NULL;
}
