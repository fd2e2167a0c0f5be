/* Reading, listing and safely writing files on Windows. */
#include "base/platform/windows.h"

#include <fcntl.h>
#include <io.h>
#include <sddl.h>
#include <wchar.h>

/* These came with Windows 10, and older headers lack them. */
#define RENAME_WITH_FLAGS ((FILE_INFO_BY_HANDLE_CLASS)22)
#define REPLACE_AS_POSIX_DOES 3

/** Whether a path names a device, such as CON. */
static bool is_device(const rc_wide_path *path)
{
    return wcsncmp(path->text, L"\\\\.\\", 4) == 0;
}

/* Reading ---------------------------------------------------------------------------------- */

/** Opens a regular file. A device is refused by its name, before it is disturbed. */
static rowcast_status open_regular(const char *path, DWORD access, void **file, uint64_t *size)
{
    rc_wide_path wide;
    if (rc_windows_widen(path, &wide) && is_device(&wide))
        return ROWCAST_ERROR_NOT_FOUND;
    HANDLE handle = rc_windows_open(path, access);
    if (!handle)
        return rc_os_last_status();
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
        rc_os_print_path(path, "%s/%s", folder, name) &&
        (is_folder ? rc_os_leads_back(folder, name) : rc_os_find(path) == ROWCAST_ERROR_NOT_FOUND))
        return;
    each(context, name, is_folder);
}

static rowcast_status list_folder(void *user, const char *folder, rowcast_entry_fn *each,
                                  void *context)
{
    (void)user;
    char pattern[RC_OS_PATH_SIZE];
    rc_wide_path wide;
    if (!rc_os_print_path(pattern, "%s/*", folder) || !rc_windows_widen(pattern, &wide))
        return ROWCAST_ERROR_NOT_FOUND;
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileExW(wide.text, FindExInfoBasic, &entry, FindExSearchNameMatch,
                                      NULL, FIND_FIRST_EX_LARGE_FETCH);
    if (listing == INVALID_HANDLE_VALUE) {
        rc_windows_fail();
        return rc_os_last_status();
    }
    do
        offer_entry(folder, &entry, each, context);
    while (FindNextFileW(listing, &entry));
    bool is_whole = GetLastError() == ERROR_NO_MORE_FILES;
    FindClose(listing);
    return is_whole ? ROWCAST_OK : ROWCAST_ERROR_IO;
}

const rowcast_files rc_os_files = {open_file, read_file, close_file, list_folder, NULL};

/** A file's times count in tenths of a microsecond, from 1601. */
static uint64_t nanoseconds(LARGE_INTEGER time)
{
    return (uint64_t)(time.QuadPart - 116444736000000000) * 100;
}

bool rc_native_version_of(const char *path, rc_native_version *version, uint64_t *now)
{
    FILETIME time;
    GetSystemTimeAsFileTime(&time);
    *now = nanoseconds((LARGE_INTEGER){.u = {time.dwLowDateTime, (LONG)time.dwHighDateTime}});
    HANDLE file = rc_windows_open(path, FILE_READ_ATTRIBUTES);
    if (!file)
        return false;
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    bool known = GetFileInformationByHandle(file, &about) &&
                 GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!known)
        return false;
    /* FAT has no time of change, and keeps that of writing to two seconds. */
    uint64_t written = nanoseconds(times.LastWriteTime);
    *version = (rc_native_version){
        about.dwVolumeSerialNumber, (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
        (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow, written,
        times.ChangeTime.QuadPart ? nanoseconds(times.ChangeTime) : written - written % RC_SECOND};
    return true;
}

/* Writing ---------------------------------------------------------------------------------- */

static bool adopt(rc_os_output *output, HANDLE file)
{
    output->descriptor = _open_osfhandle((intptr_t)file, _O_WRONLY | _O_NOINHERIT);
    if (output->descriptor < 0)
        CloseHandle(file);
    return output->descriptor >= 0;
}

bool rc_native_aim(rc_os_output *output, const char *path)
{
    rc_wide_path wide;
    if (!rc_os_print_path(output->path, "%s", path) || !rc_windows_widen(path, &wide))
        return false;
    if (is_device(&wide)) {
        HANDLE device = rc_windows_open(path, GENERIC_WRITE);
        return device && adopt(output, device);
    }
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return true;
    if (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
        errno = attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
        return false;
    }
    /* A link is written through, and not replaced. */
    return !(attributes & FILE_ATTRIBUTE_REPARSE_POINT) || rc_os_real_path(path, output->path);
}

bool rc_native_create(rc_os_output *output)
{
    rc_wide_path path;
    rc_wide_path temporary;
    if (!rc_windows_widen(output->path, &path) || !rc_windows_widen(output->temporary, &temporary))
        return false;
    PSECURITY_DESCRIPTOR owner_only = NULL;
    if (!output->durable && !ConvertStringSecurityDescriptorToSecurityDescriptorW(
                                L"D:P(A;;FA;;;OW)", SDDL_REVISION_1, &owner_only, NULL))
        return rc_windows_fail();
    /* With no old file, or no permissions on it, the new one gets those of its folder. */
    DWORD old[(UINT16_MAX + sizeof(SECURITY_DESCRIPTOR)) / sizeof(DWORD) + 1];
    bool inherits = output->durable && GetFileSecurityW(path.text, DACL_SECURITY_INFORMATION, old,
                                                        sizeof old, &(DWORD){0});
    SECURITY_ATTRIBUTES security = {sizeof security, inherits ? old : owner_only, FALSE};
    HANDLE file = CreateFileW(temporary.text, GENERIC_WRITE, RC_SHARE_ALL, &security, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    bool made = file != INVALID_HANDLE_VALUE || rc_windows_fail();
    LocalFree(owner_only);
    if (made && adopt(output, file))
        return true;
    if (made)
        DeleteFileW(temporary.text);
    return false;
}

/** Replaces even a file that is open, in one step. NTFS can do this since Windows 10. */
static bool replace_open_file(const char *from, const rc_wide_path *to)
{
    union {
        FILE_RENAME_INFO about;
        char room[sizeof(FILE_RENAME_INFO) + sizeof *to];
    } request = {.room = {REPLACE_AS_POSIX_DOES}};
    request.about.FileNameLength = (DWORD)(wcslen(to->text) * sizeof(wchar_t));
    memcpy(request.room + offsetof(FILE_RENAME_INFO, FileName), to, request.about.FileNameLength);
    HANDLE file = rc_windows_open(from, DELETE);
    if (!file)
        return false;
    bool renamed = SetFileInformationByHandle(file, RENAME_WITH_FLAGS, &request, sizeof request);
    CloseHandle(file);
    return renamed;
}

bool rc_native_replace(const rc_os_output *output)
{
    rc_wide_path from;
    rc_wide_path to;
    DWORD flags = output->durable ? MOVEFILE_WRITE_THROUGH : 0;
    if (!rc_windows_widen(output->temporary, &from) || !rc_windows_widen(output->path, &to))
        return false;
    if (MoveFileExW(from.text, to.text, flags | MOVEFILE_REPLACE_EXISTING))
        return true;
    if (GetLastError() != ERROR_ACCESS_DENIED ||
        GetFileAttributesW(to.text) & FILE_ATTRIBUTE_DIRECTORY)
        return rc_windows_fail();
    if (replace_open_file(output->temporary, &to))
        return true;

    /* What is left for an open file is to move it aside, which leaves none there for a moment. */
    char name[RC_OS_PATH_SIZE];
    rc_wide_path aside;
    if (!rc_os_print_path(name, "%s.old", output->temporary) || !rc_windows_widen(name, &aside))
        return false;
    if (!MoveFileExW(to.text, aside.text, 0))
        return rc_windows_fail();
    bool moved = MoveFileExW(from.text, to.text, flags) || rc_windows_fail();
    if (moved)
        DeleteFileW(aside.text);
    else
        MoveFileExW(aside.text, to.text, 0);
    return moved;
}

void rc_native_remove(const char *path)
{
    rc_wide_path wide;
    if (rc_windows_widen(path, &wide))
        DeleteFileW(wide.text);
}

bool rc_native_make_folder(const char *path)
{
    rc_wide_path wide;
    if (!rc_windows_widen(path, &wide))
        return false;
    if (CreateDirectoryW(wide.text, NULL))
        return true;
    int error = rc_os_error_of((int)GetLastError());
    DWORD attributes = GetFileAttributesW(wide.text);
    errno = attributes == INVALID_FILE_ATTRIBUTES ? error : ENOTDIR;
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}
