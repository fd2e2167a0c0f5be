/* Reading, mapping and listing files on Windows. */
#include <wchar.h>

#include "base/checksum.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/platform/path.h"
#include "base/platform/windows.h"

static rowcast_status last_status(void)
{
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG || errno == ELOOP)
        return ROWCAST_ERROR_NOT_FOUND;
    return errno == ENOMEM ? ROWCAST_ERROR_MEMORY : ROWCAST_ERROR_IO;
}

/* Reading ---------------------------------------------------------------------------------- */

/** Opens a regular file. A device such as CON is refused by its name, before it is disturbed. */
static rowcast_status open_regular(const char *path, DWORD access, void **file, uint64_t *size)
{
    rc_wide_path wide;
    if (rc_windows_widen(path, &wide) && wcsncmp(wide.text, L"\\\\.\\", 4) == 0)
        return ROWCAST_ERROR_NOT_FOUND;
    HANDLE handle = rc_windows_open(path, access);
    if (!handle)
        return last_status();
    FILE_STANDARD_INFO about;
    if (GetFileType(handle) != FILE_TYPE_DISK ||
        !GetFileInformationByHandleEx(handle, FileStandardInfo, &about, sizeof about) ||
        about.Directory) {
        CloseHandle(handle);
        return ROWCAST_ERROR_NOT_FOUND;
    }
    *file = handle;
    *size = (uint64_t)about.EndOfFile.QuadPart;
    return ROWCAST_OK;
}

rowcast_status rc_os_find(const char *path)
{
    void *file = NULL;
    uint64_t size;
    rowcast_status status = open_regular(path, FILE_READ_ATTRIBUTES, &file, &size);
    if (status == ROWCAST_OK)
        CloseHandle(file);
    return status;
}

static rowcast_status open_file(void *user, const char *path, void **file, uint64_t *size)
{
    (void)user;
    return open_regular(path, GENERIC_READ, file, size);
}

static rowcast_status read_file(void *user, void *file, uint64_t offset, void *into, size_t size)
{
    (void)user;
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        uint64_t at = offset + done;
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        DWORD wanted = (DWORD)RC_MIN(size - done, RC_LARGEST_TRANSFER);
        if (!ReadFile(file, (char *)into + done, wanted, &count, &place) || !count)
            return ROWCAST_ERROR_IO;
    }
    return ROWCAST_OK;
}

static void close_file(void *user, void *file)
{
    (void)user;
    CloseHandle(file);
}

void *rc_os_map(void *file, size_t size, uint64_t address)
{
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_WRITECOPY, 0, 0, NULL);
    if (!mapping)
        return NULL;
    void *bytes = MapViewOfFileEx(mapping, FILE_MAP_COPY, 0, 0, size, (void *)(uintptr_t)address);
    if (!bytes)
        bytes = MapViewOfFile(mapping, FILE_MAP_COPY, 0, 0, size);
    CloseHandle(mapping);
    if (bytes)
        rc_os_map_protect(bytes, size, false);
    return bytes;
}

bool rc_os_map_protect(void *bytes, size_t size, bool writable)
{
    DWORD before;
    return VirtualProtect(bytes, size, writable ? PAGE_WRITECOPY : PAGE_READONLY, &before);
}

void rc_os_unmap(void *bytes, size_t size)
{
    (void)size;
    UnmapViewOfFile(bytes);
}

/* Links ------------------------------------------------------------------------------------ */

bool rc_os_may_be_link(const char *path)
{
    rc_wide_path wide;
    if (!rc_windows_widen(path, &wide))
        return true;
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return rc_os_error_of((int)GetLastError()) != ENOENT;
    return attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

/** It is spelled "C:/folder/name" or "//server/share/name". */
bool rc_os_real_path(const char *path, char *into)
{
    HANDLE file = rc_windows_open(path, FILE_READ_ATTRIBUTES);
    if (!file)
        return false;
    rc_wide_path real;
    DWORD length = GetFinalPathNameByHandleW(file, real.text, RC_OS_PATH_SIZE, VOLUME_NAME_DOS);
    CloseHandle(file);
    if (!length || length >= RC_OS_PATH_SIZE) {
        errno = length ? ENAMETOOLONG : EIO;
        return false;
    }
    wchar_t *start = real.text + wcslen(L"\\\\?\\");
    if (wcsncmp(start, L"UNC\\", 4) == 0)
        *(start += 2) = L'\\';
    for (wchar_t *slash = start; (slash = wcschr(slash, L'\\'));)
        *slash = L'/';
    return rc_windows_narrow(start, into);
}

/** Whether the link at `path` leads to a folder that holds some step of the way to it. */
static bool leads_back(rc_text path)
{
    char step[RC_OS_PATH_SIZE];
    char target[RC_OS_PATH_SIZE];
    char real[RC_OS_PATH_SIZE];
    if (!rc_os_real_path(path.data, target))
        return true;
    size_t length = strlen(target);
    while (path.length > rc_os_root_length(path.data, path.length)) {
        path = rc_path_folder(path);
        (void)snprintf(step, sizeof step, "%.*s", RC_TEXT_ARGS(path));
        if (rc_os_real_path(path.length ? step : ".", real) && strncmp(real, target, length) == 0 &&
            (target[length - 1] == '/' || !real[length] || real[length] == '/'))
            return true;
    }
    return false;
}

/* Listing ---------------------------------------------------------------------------------- */

static void offer_entry(const char *folder, const WIN32_FIND_DATAW *entry, rowcast_entry_fn *each,
                        void *context)
{
    char name[RC_OS_PATH_SIZE];
    char path[RC_OS_PATH_SIZE];
    bool is_folder = entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    if (!rc_windows_narrow(entry->cFileName, name) || !strcmp(name, ".") || !strcmp(name, ".."))
        return;
    if (entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        (size_t)snprintf(path, sizeof path, "%s/%s", folder, name) < sizeof path &&
        (is_folder ? leads_back(rc_text_of(path)) : rc_os_find(path) == ROWCAST_ERROR_NOT_FOUND))
        return;
    each(context, name, is_folder);
}

static rowcast_status list_folder(void *user, const char *folder, rowcast_entry_fn *each,
                                  void *context)
{
    (void)user;
    char pattern[RC_OS_PATH_SIZE];
    rc_wide_path wide;
    if ((size_t)snprintf(pattern, sizeof pattern, "%s/*", folder) >= sizeof pattern ||
        !rc_windows_widen(pattern, &wide))
        return ROWCAST_ERROR_NOT_FOUND;
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileExW(wide.text, FindExInfoBasic, &entry, FindExSearchNameMatch,
                                      NULL, FIND_FIRST_EX_LARGE_FETCH);
    if (listing == INVALID_HANDLE_VALUE) {
        rc_windows_fail();
        return last_status();
    }
    do
        offer_entry(folder, &entry, each, context);
    while (FindNextFileW(listing, &entry));
    bool is_whole = GetLastError() == ERROR_NO_MORE_FILES;
    FindClose(listing);
    return is_whole ? ROWCAST_OK : ROWCAST_ERROR_IO;
}

const rowcast_files rc_os_files = {open_file, read_file, close_file, list_folder, NULL};

/* Stamps ----------------------------------------------------------------------------------- */

/* A file's times count in tenths of a microsecond. */
#define SECOND INT64_C(10000000)
#define CLOCK_TICK (SECOND / 50)

uint64_t rc_os_stamp(const char *path, bool patient)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    HANDLE file = rc_windows_open(path, FILE_READ_ATTRIBUTES);
    if (!file)
        return 0;
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    bool known = GetFileInformationByHandle(file, &about) &&
                 GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!known)
        return 0;
    /* FAT has no time of change, and keeps that of writing to two seconds. */
    int64_t changed = times.ChangeTime.QuadPart;
    int64_t tick = changed % SECOND ? CLOCK_TICK : 2 * SECOND + CLOCK_TICK;
    int64_t age = ((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) -
                  (changed ? changed : times.LastWriteTime.QuadPart);
    if (age > -tick && age < tick) {
        if (!patient)
            return 0;
        Sleep(2 * 1000 * CLOCK_TICK / SECOND); /* The clock that `now` reads moves in steps. */
        return rc_os_stamp(path, false);
    }
    int64_t parts[] = {about.dwVolumeSerialNumber,
                       about.nFileIndexHigh,
                       about.nFileIndexLow,
                       about.nFileSizeHigh,
                       about.nFileSizeLow,
                       times.LastWriteTime.QuadPart,
                       changed};
    return rc_checksum(parts, sizeof parts, 0) | 1;
}
