/* Reading, listing and safely writing files on Linux and macOS. */
#include "base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/number.h"
#include "base/path.h"

/** macOS refuses to move 2 GiB in one call. */
#define LARGEST_TRANSFER ((size_t)1 << 30)

#define MOST_LINKS 40

static rowcast_status status_of(int error)
{
    if (error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG || error == ELOOP)
        return ROWCAST_ERROR_NOT_FOUND;
    return error == ENOMEM ? ROWCAST_ERROR_MEMORY : ROWCAST_ERROR_IO;
}

/** Writes the path of `name` in `folder` into RC_OS_PATH_SIZE bytes. */
static bool join(char *into, rc_text folder, const char *name)
{
    if (!folder.length)
        folder = rc_text_of(".");
    int length = name[0] == '/'
                     ? snprintf(into, RC_OS_PATH_SIZE, "%s", name)
                     : snprintf(into, RC_OS_PATH_SIZE, "%.*s/%s", RC_TEXT_ARGS(folder), name);
    if (length >= 0 && length < RC_OS_PATH_SIZE)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

static int open_patiently(const char *path, int flags, mode_t mode)
{
    int descriptor;
    do
        descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY, mode);
    while (descriptor < 0 && errno == EINTR);
    return descriptor;
}

/* Reading ---------------------------------------------------------------------------------- */

/* A handle is its descriptor plus one, so that it is never NULL. */
static int descriptor_of(void *file)
{
    return (int)((intptr_t)file - 1);
}

rowcast_status rc_os_find(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return status_of(errno);
    return S_ISREG(about.st_mode) ? ROWCAST_OK : ROWCAST_ERROR_NOT_FOUND;
}

static rowcast_status open_file(void *user, const char *path, void **file, uint64_t *size)
{
    (void)user;
    /* Look before opening: merely to open a pipe or a device disturbs its other end. */
    rowcast_status status = rc_os_find(path);
    if (status != ROWCAST_OK)
        return status;
    struct stat about;
    int descriptor = open_patiently(path, O_RDONLY | O_NONBLOCK, 0);
    if (descriptor < 0)
        return status_of(errno);
    if (fstat(descriptor, &about) != 0 || !S_ISREG(about.st_mode)) {
        close(descriptor);
        return ROWCAST_ERROR_NOT_FOUND;
    }
    *file = (void *)((intptr_t)descriptor + 1); /* NOLINT(performance-no-int-to-ptr) */
    *size = (uint64_t)about.st_size;
    return ROWCAST_OK;
}

static rowcast_status read_file(void *user, void *file, uint64_t offset, void *into, size_t size)
{
    (void)user;
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(descriptor_of(file), (char *)into + done,
                              RC_MIN(size - done, LARGEST_TRANSFER), (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return ROWCAST_ERROR_IO;
    }
    return ROWCAST_OK;
}

static void close_file(void *user, void *file)
{
    (void)user;
    close(descriptor_of(file));
}

void *rc_os_map(void *file, size_t size, uint64_t address)
{
    void *wish = (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    void *bytes = mmap(wish, size, PROT_READ, MAP_PRIVATE, descriptor_of(file), 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

bool rc_os_map_protect(void *bytes, size_t size, bool writable)
{
    return mprotect(bytes, size, writable ? PROT_READ | PROT_WRITE : PROT_READ) == 0;
}

void rc_os_unmap(void *bytes, size_t size)
{
    munmap(bytes, size);
}

/* Listing ---------------------------------------------------------------------------------- */

/** Whether the link `name` leads to a folder that holds some step of the way to it. */
static bool leads_back(const char *folder, const char *name)
{
    char path[RC_OS_PATH_SIZE];
    char target[PATH_MAX];
    char real[PATH_MAX];
    if (!join(path, rc_text_of(folder), name) || !realpath(path, target))
        return false;
    size_t length = strlen(target);
    for (char *slash; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        if (realpath(path, real) && strncmp(real, target, length) == 0 &&
            (length == 1 || !real[length] || real[length] == '/'))
            return true;
    }
    return false;
}

static void offer_entry(DIR *listing, const char *folder, const struct dirent *entry,
                        rowcast_entry_fn *each, void *context)
{
    const char *name = entry->d_name;
    struct stat about;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return;
    if (entry->d_type == DT_REG || entry->d_type == DT_DIR) {
        each(context, name, entry->d_type == DT_DIR);
    } else if (fstatat(dirfd(listing), name, &about, 0) != 0) {
        /* What may be a file is listed, so that opening it tells why it cannot be read. */
        if (status_of(errno) != ROWCAST_ERROR_NOT_FOUND)
            each(context, name, false);
    } else if (S_ISREG(about.st_mode) || (S_ISDIR(about.st_mode) && !leads_back(folder, name))) {
        each(context, name, S_ISDIR(about.st_mode));
    }
}

static rowcast_status list_folder(void *user, const char *folder, rowcast_entry_fn *each,
                                  void *context)
{
    (void)user;
    DIR *listing = opendir(folder);
    if (!listing)
        return status_of(errno);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry)
            break;
        offer_entry(listing, folder, entry, each, context);
    }
    rowcast_status status = errno ? ROWCAST_ERROR_IO : ROWCAST_OK;
    closedir(listing);
    return status;
}

const rowcast_files rc_os_files = {open_file, read_file, close_file, list_folder, NULL};

bool rc_os_real_path(const char *path, char *into)
{
    _Static_assert(RC_OS_PATH_SIZE >= PATH_MAX, "realpath needs this much room");
    return realpath(path, into) != NULL;
}

bool rc_os_may_be_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? S_ISLNK(status.st_mode) : errno != ENOENT;
}

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#define SECOND INT64_C(1000000000)
#define CLOCK_TICK (SECOND / 50)

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

uint64_t rc_os_stamp(const char *path, bool patient)
{
    struct timespec now;
    struct stat about;
    if (clock_gettime(CLOCK_REALTIME, &now) != 0 || stat(path, &about) != 0)
        return 0;
    /* Some file systems keep whole seconds, and FAT only every second one. */
    int64_t tick = about.st_ctim.tv_nsec ? CLOCK_TICK : 2 * SECOND + CLOCK_TICK;
    int64_t age = (int64_t)(nanoseconds(now) - nanoseconds(about.st_ctim));
    if (age > -tick && age < tick) {
        if (!patient)
            return 0;
        nanosleep(&(struct timespec){.tv_nsec = CLOCK_TICK}, NULL);
        return rc_os_stamp(path, false);
    }
    uint64_t parts[] = {(uint64_t)about.st_dev, about.st_ino, (uint64_t)about.st_size,
                        nanoseconds(about.st_mtim), nanoseconds(about.st_ctim)};
    return rc_checksum(parts, sizeof parts, 0) | 1;
}

/* Writing ---------------------------------------------------------------------------------- */

static bool fail(rc_os_output *output)
{
    if (!output->error)
        output->error = errno;
    return false;
}

/** The open descriptor that a path stands for, or -1. Others go on writing to its file. */
static int descriptor_named(const char *path)
{
    rc_text text = rc_text_of(path);
    int64_t number = -1;
    if (rc_text_is(text, "/dev/stdout"))
        return STDOUT_FILENO;
    if (rc_text_is(text, "/dev/stderr"))
        return STDERR_FILENO;
    if (!rc_text_skip(&text, "/dev/fd/") && !rc_text_skip(&text, "/proc/self/fd/"))
        return -1;
    const char *end = text.data + text.length;
    bool whole = rc_scan_integer(text.data, end, &number) == end;
    return whole && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

/** Finds where `path` leads, so that a symbolic link is written through and not replaced. */
static bool follow_links(const char *path, char *into)
{
    char target[RC_OS_PATH_SIZE];
    char link[RC_OS_PATH_SIZE];
    if (!join(into, rc_text_of("."), path))
        return false;
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t length = readlink(into, target, sizeof target - 1);
        if (length < 0)
            return true;
        target[length] = '\0';
        memcpy(link, into, strlen(into) + 1);
        if (!join(into, rc_path_folder(rc_text_of(link)), target))
            return false;
    }
    errno = ELOOP;
    return false;
}

/** Its name starts with a dot, so globs pass over it. */
static bool open_temporary(rc_os_output *output, mode_t mode)
{
    do {
        char name[64];
        (void)snprintf(name, sizeof name, ".rowcast-%ld-%llx.tmp", (long)getpid(),
                       (unsigned long long)rc_os_now());
        if (!join(output->temporary, rc_path_folder(rc_text_of(output->path)), name))
            break;
        output->descriptor = open_patiently(output->temporary, O_WRONLY | O_CREAT | O_EXCL, mode);
    } while (output->descriptor < 0 && errno == EEXIST);
    if (output->descriptor < 0)
        output->temporary[0] = '\0';
    return output->descriptor >= 0;
}

bool rc_os_output_open(rc_os_output *output, const char *path)
{
    *output = (rc_os_output){.descriptor = -1, .durable = true};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int named = descriptor_named(path);
    if (named >= 0 || (exists && !S_ISREG(old.st_mode))) {
        output->descriptor =
            named >= 0 ? fcntl(named, F_DUPFD_CLOEXEC, 0) : open_patiently(path, O_WRONLY, 0);
        return output->descriptor >= 0 || fail(output);
    }
    /* A rename would replace even a file that was made read-only to keep it as it is. */
    if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return fail(output);
    if (!follow_links(path, output->path) || !open_temporary(output, exists ? 0600 : 0666))
        return fail(output);
    if (exists) {
        /* Only root may give a file away, and some file systems have no permissions at all. */
        bool same_group = fchown(output->descriptor, old.st_uid, old.st_gid) == 0 ||
                          fchown(output->descriptor, (uid_t)-1, old.st_gid) == 0;
        mode_t mode = old.st_mode & 0777;
        (void)fchmod(output->descriptor, same_group ? mode : (mode & 0707) | (mode & 07) << 3);
    }
    return true;
}

bool rc_os_output_open_cache(rc_os_output *output, const char *path)
{
    *output = (rc_os_output){.descriptor = -1};
    return (join(output->path, rc_text_of("."), path) && open_temporary(output, 0600)) ||
           fail(output);
}

bool rc_os_output_write(rc_os_output *output, const void *data, size_t size)
{
    for (size_t done = 0; done < size && !output->error;) {
        ssize_t count = write(output->descriptor, (const char *)data + done,
                              RC_MIN(size - done, LARGEST_TRANSFER));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            fail(output);
    }
    return !output->error;
}

/** Makes a rename last. The file is whole either way, and not every folder can be synced. */
static void sync_folder_of(const char *path)
{
    char folder[RC_OS_PATH_SIZE];
    if (!join(folder, rc_path_folder(rc_text_of(path)), "."))
        return;
    int descriptor = open_patiently(folder, O_RDONLY | O_DIRECTORY, 0);
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        close(descriptor);
    }
}

bool rc_os_output_commit(rc_os_output *output)
{
    bool renames = output->temporary[0] != '\0';
    if (!output->error && renames && output->durable && fsync(output->descriptor) != 0 &&
        errno != EINVAL)
        fail(output);
    if (output->descriptor >= 0 && close(output->descriptor) != 0 && errno != EINTR)
        fail(output);
    output->descriptor = -1;
    if (!output->error && renames && rename(output->temporary, output->path) != 0)
        fail(output);
    if (!output->error && renames) {
        output->temporary[0] = '\0';
        if (output->durable)
            sync_folder_of(output->path);
    }
    rc_os_output_abandon(output);
    return !output->error;
}

void rc_os_output_abandon(rc_os_output *output)
{
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary[0])
        unlink(output->temporary);
    output->descriptor = -1;
    output->temporary[0] = '\0';
}

static bool make_folder(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    int error = errno;
    struct stat about;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        return true;
    errno = error == EEXIST ? ENOTDIR : error;
    return false;
}

bool rc_os_make_folders(const char *path)
{
    char whole[RC_OS_PATH_SIZE];
    if (!join(whole, rc_text_of("."), path))
        return false;
    for (char *slash = strchr(whole + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!make_folder(whole))
            return false;
        *slash = '/';
    }
    return make_folder(whole);
}
