/* Reading, listing and safely writing files on Linux and macOS. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/number.h"
#include "base/platform/native.h"

#define MOST_LINKS 40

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
        return rc_os_last_status();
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
        return rc_os_last_status();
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
                              RC_MIN(size - done, RC_LARGEST_TRANSFER), (off_t)(offset + done));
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
        if (rc_os_last_status() != ROWCAST_ERROR_NOT_FOUND)
            each(context, name, false);
    } else if (S_ISREG(about.st_mode) ||
               (S_ISDIR(about.st_mode) && !rc_os_leads_back(folder, name))) {
        each(context, name, S_ISDIR(about.st_mode));
    }
}

static rowcast_status list_folder(void *user, const char *folder, rowcast_entry_fn *each,
                                  void *context)
{
    (void)user;
    DIR *listing = opendir(folder);
    if (!listing)
        return rc_os_last_status();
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

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * RC_SECOND + (uint64_t)time.tv_nsec;
}

bool rc_native_version_of(const char *path, rc_native_version *version, uint64_t *now)
{
    struct timespec time;
    struct stat about;
    if (clock_gettime(CLOCK_REALTIME, &time) != 0 || stat(path, &about) != 0)
        return false;
    *now = nanoseconds(time);
    *version = (rc_native_version){(uint64_t)about.st_dev, about.st_ino, (uint64_t)about.st_size,
                                   nanoseconds(about.st_mtim), nanoseconds(about.st_ctim)};
    return true;
}

/* Writing ---------------------------------------------------------------------------------- */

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
static bool follow_links(const char *path, char *reached)
{
    char target[RC_OS_PATH_SIZE];
    char next[RC_OS_PATH_SIZE];
    for (int links = 0; links <= MOST_LINKS; links++) {
        if (!rc_os_print_path(reached, "%s", links ? next : path))
            return false;
        ssize_t length = readlink(reached, target, sizeof target - 1);
        if (length < 0)
            return true;
        target[length] = '\0';
        if (!rc_os_path_beside(next, reached, target))
            return false;
    }
    errno = ELOOP;
    return false;
}

bool rc_native_aim(rc_os_output *output, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int named = descriptor_named(path);
    if (named >= 0 || (exists && !S_ISREG(old.st_mode))) {
        output->descriptor =
            named >= 0 ? fcntl(named, F_DUPFD_CLOEXEC, 0) : open_patiently(path, O_WRONLY, 0);
        return output->descriptor >= 0;
    }
    /* A rename would replace even a file that was made read-only to keep it as it is. */
    return (!exists || faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0) &&
           follow_links(path, output->path);
}

bool rc_native_create(rc_os_output *output)
{
    struct stat old;
    bool inherits = output->durable && stat(output->path, &old) == 0;
    output->descriptor = open_patiently(output->temporary, O_WRONLY | O_CREAT | O_EXCL,
                                        output->durable && !inherits ? 0666 : 0600);
    if (output->descriptor >= 0 && inherits) {
        /* Only root may give a file away, and some file systems have no permissions at all. */
        bool same_group = fchown(output->descriptor, old.st_uid, old.st_gid) == 0 ||
                          fchown(output->descriptor, (uid_t)-1, old.st_gid) == 0;
        mode_t mode = old.st_mode & 0777;
        (void)fchmod(output->descriptor, same_group ? mode : (mode & 0707) | (mode & 07) << 3);
    }
    return output->descriptor >= 0;
}

bool rc_native_replace(const rc_os_output *output)
{
    if (rename(output->temporary, output->path) != 0)
        return false;
    /* Makes the rename last. The file is whole either way, and not every folder can be synced. */
    char folder[RC_OS_PATH_SIZE];
    if (output->durable && rc_os_path_beside(folder, output->path, ".")) {
        int descriptor = open_patiently(folder, O_RDONLY | O_DIRECTORY, 0);
        if (descriptor >= 0) {
            (void)fsync(descriptor);
            close(descriptor);
        }
    }
    return true;
}

void rc_native_remove(const char *path)
{
    unlink(path);
}

bool rc_native_make_folder(const char *path)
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
