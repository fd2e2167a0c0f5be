/* Safely writing files, and making folders, on Windows. */
#include "base/path.h"
#include "base/platform/windows.h"

#include <fcntl.h>
#include <io.h>
#include <sddl.h>
#include <wchar.h>

/* These came with Windows 10, and older headers lack them. */
#define RENAME_WITH_FLAGS ((FILE_INFO_BY_HANDLE_CLASS)22)
#define REPLACE_AS_POSIX_DOES 3

static bool fail(rc_os_output *output)
{
    if (!output->error)
        output->error = errno;
    return false;
}

static HANDLE handle_of(const rc_os_output *output)
{
    return (HANDLE)_get_osfhandle(output->descriptor);
}

static bool adopt(rc_os_output *output, HANDLE file)
{
    output->descriptor = file ? _open_osfhandle((intptr_t)file, _O_WRONLY | _O_NOINHERIT) : -1;
    if (file && output->descriptor < 0)
        CloseHandle(file);
    return output->descriptor >= 0 || fail(output);
}

/** Makes up a path beside the output's. Its name starts with a dot, so globs pass over it. */
static bool name_temporary(const rc_os_output *output, char *into, rc_wide_path *wide)
{
    int folder = (int)(rc_path_name(rc_text_of(output->path)).data - output->path);
    errno = ENAMETOOLONG;
    return snprintf(into, RC_OS_PATH_SIZE, "%.*s.rowcast-%lu-%llx.tmp", folder, output->path,
                    GetCurrentThreadId(), (unsigned long long)rc_os_now()) < RC_OS_PATH_SIZE &&
           rc_windows_widen(into, wide);
}

/** With no `permissions`, it gets those that its folder hands down. */
static bool open_temporary(rc_os_output *output, PSECURITY_DESCRIPTOR permissions)
{
    SECURITY_ATTRIBUTES security = {sizeof security, permissions, FALSE};
    rc_wide_path wide;
    while (name_temporary(output, output->temporary, &wide)) {
        HANDLE file = CreateFileW(wide.text, GENERIC_WRITE, RC_SHARE_ALL, &security, CREATE_NEW,
                                  FILE_ATTRIBUTE_NORMAL, NULL);
        if (file != INVALID_HANDLE_VALUE)
            return adopt(output, file);
        if (!rc_windows_fail() && errno != EEXIST)
            break;
    }
    output->temporary[0] = '\0';
    return fail(output);
}

static bool start(rc_os_output *output, const char *path, bool durable)
{
    *output = (rc_os_output){.descriptor = -1, .durable = durable};
    errno = ENAMETOOLONG;
    return snprintf(output->path, RC_OS_PATH_SIZE, "%s", path) < RC_OS_PATH_SIZE || fail(output);
}

bool rc_os_output_open(rc_os_output *output, const char *path)
{
    rc_wide_path wide;
    if (!start(output, path, true) || !rc_windows_widen(path, &wide))
        return fail(output);
    if (wcsncmp(wide.text, L"\\\\.\\", 4) == 0)
        return adopt(output, rc_windows_open(path, GENERIC_WRITE));
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return open_temporary(output, NULL);
    if (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
        errno = attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
        return fail(output);
    }
    /* A link is written through, and not replaced. */
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT && !rc_os_real_path(path, output->path))
        return fail(output);
    DWORD permissions[(UINT16_MAX + sizeof(SECURITY_DESCRIPTOR)) / sizeof(DWORD) + 1];
    DWORD size;
    /* Some file systems have no permissions at all. */
    bool known = rc_windows_widen(output->path, &wide) &&
                 GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, permissions,
                                  sizeof permissions, &size);
    return open_temporary(output, known ? permissions : NULL);
}

bool rc_os_output_open_cache(rc_os_output *output, const char *path)
{
    PSECURITY_DESCRIPTOR owner_only = NULL;
    bool opened = start(output, path, false) &&
                  (ConvertStringSecurityDescriptorToSecurityDescriptorW(
                       L"D:P(A;;FA;;;OW)", SDDL_REVISION_1, &owner_only, NULL) ||
                   rc_windows_fail()) &&
                  open_temporary(output, owner_only);
    if (!opened)
        fail(output);
    LocalFree(owner_only);
    return opened;
}

bool rc_os_output_write(rc_os_output *output, const void *data, size_t size)
{
    DWORD count = 0;
    for (size_t done = 0; done < size && !output->error; done += count) {
        DWORD wanted = (DWORD)RC_MIN(size - done, RC_LARGEST_TRANSFER);
        if (!WriteFile(handle_of(output), (const char *)data + done, wanted, &count, NULL) &&
            !rc_windows_fail())
            fail(output);
    }
    return !output->error;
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

static bool put_in_place(const rc_os_output *output)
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
    if (!name_temporary(output, name, &aside))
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

bool rc_os_output_commit(rc_os_output *output)
{
    bool renames = output->temporary[0] != '\0';
    if (!output->error && renames && output->durable && _commit(output->descriptor) != 0)
        fail(output);
    if (output->descriptor >= 0 && _close(output->descriptor) != 0)
        fail(output);
    output->descriptor = -1;
    if (!output->error && renames && (put_in_place(output) || fail(output)))
        output->temporary[0] = '\0';
    rc_os_output_abandon(output);
    return !output->error;
}

void rc_os_output_abandon(rc_os_output *output)
{
    rc_wide_path wide;
    if (output->descriptor >= 0)
        _close(output->descriptor);
    if (output->temporary[0] && rc_windows_widen(output->temporary, &wide))
        DeleteFileW(wide.text);
    output->descriptor = -1;
    output->temporary[0] = '\0';
}

/** Works back from the end, since the start of a path may be a server or a drive. */
static bool make_folders(wchar_t *path)
{
    DWORD attributes = GetFileAttributesW(path);
    if (attributes != INVALID_FILE_ATTRIBUTES) {
        errno = ENOTDIR;
        return attributes & FILE_ATTRIBUTE_DIRECTORY;
    }
    wchar_t *slash = wcsrchr(path, L'\\');
    if (slash && slash > path && slash[-1] != L':') {
        *slash = L'\0';
        if (!make_folders(path))
            return false;
        *slash = L'\\';
    }
    return CreateDirectoryW(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS ||
           rc_windows_fail();
}

bool rc_os_make_folders(const char *path)
{
    rc_wide_path wide;
    return rc_windows_widen(path, &wide) && make_folders(wide.text);
}
