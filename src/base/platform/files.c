/* What every system does alike with files: paths, links, stamps, and writing them whole. */
#include <time.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/path.h"
#include "base/platform/native.h"

#ifdef _WIN32
#define fsync _commit
#endif

#define CLOCK_TICK (RC_SECOND / 50)

rowcast_status rc_os_last_status(void)
{
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG || errno == ELOOP)
        return ROWCAST_ERROR_NOT_FOUND;
    return errno == ENOMEM ? ROWCAST_ERROR_MEMORY : ROWCAST_ERROR_IO;
}

bool rc_os_print_path(char *into, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool fits = (size_t)vsnprintf(into, RC_OS_PATH_SIZE, format, arguments) < RC_OS_PATH_SIZE;
    va_end(arguments);
    if (!fits)
        errno = ENAMETOOLONG;
    return fits;
}

bool rc_os_path_beside(char *into, const char *path, const char *name)
{
    int folder = name[0] == '/' ? 0 : (int)(rc_path_name(rc_text_of(path)).data - path);
    return rc_os_print_path(into, "%.*s%s", folder, path, name);
}

/** Cuts the last step from a path. False if that leaves no folder. */
static bool go_up(char *path)
{
    size_t length = rc_path_folder(rc_text_of(path)).length;
    if (!length || !path[length])
        return false;
    path[length] = '\0';
    return true;
}

bool rc_os_leads_back(const char *folder, const char *name)
{
    char path[RC_OS_PATH_SIZE];
    char target[RC_OS_PATH_SIZE];
    char real[RC_OS_PATH_SIZE];
    if (!rc_os_print_path(path, "%s/%s", folder, name) || !rc_os_real_path(path, target))
        return errno == ENOENT || errno == ELOOP;
    size_t length = strlen(target);
    while (go_up(path))
        if (rc_os_real_path(path, real) && strncmp(real, target, length) == 0 &&
            (target[length - 1] == '/' || !real[length] || real[length] == '/'))
            return true;
    return false;
}

/** Works back from the end, since the start of a path may be a server or a drive. */
bool rc_os_make_folders(const char *path)
{
    char start[RC_OS_PATH_SIZE];
    if (!rc_os_print_path(start, "%s", path[0] ? path : "."))
        return false;
    while (!rc_native_make_folder(start))
        if (errno != ENOENT || !go_up(start))
            return false;
    for (size_t length; (length = strlen(start)) < strlen(path);) {
        start[length] = path[length];
        if (!rc_native_make_folder(start))
            return false;
    }
    return true;
}

uint64_t rc_os_stamp(const char *path, bool patient)
{
    /* The clock itself may move in steps, so one wait is not always enough. */
    for (int waits = patient ? 2 : 0;; waits--) {
        uint64_t now;
        rc_native_version version;
        if (!rc_native_version_of(path, &version, &now))
            return 0;
        /* Some file systems keep whole seconds, and FAT only every second one. */
        int64_t tick = version.changed % RC_SECOND ? CLOCK_TICK : 2 * RC_SECOND + CLOCK_TICK;
        int64_t age = (int64_t)(now - version.changed);
        if (age <= -tick || age >= tick)
            return rc_checksum(&version, sizeof version, 0) | 1;
        if (!waits)
            return 0;
        nanosleep(&(struct timespec){.tv_nsec = CLOCK_TICK}, NULL);
    }
}

/* Writing ---------------------------------------------------------------------------------- */

static bool fail(rc_os_output *output)
{
    if (!output->error)
        output->error = errno;
    return false;
}

/** Its name starts with a dot, so globs pass over it. */
static bool open_temporary(rc_os_output *output)
{
    do {
        char name[64];
        (void)snprintf(name, sizeof name, ".rowcast-%ld-%llx.tmp", (long)getpid(),
                       (unsigned long long)rc_os_now());
        if (rc_os_path_beside(output->temporary, output->path, name) && rc_native_create(output))
            return true;
    } while (errno == EEXIST);
    output->temporary[0] = '\0';
    return fail(output);
}

bool rc_os_output_open(rc_os_output *output, const char *path)
{
    *output = (rc_os_output){.descriptor = -1, .durable = true};
    if (!rc_native_aim(output, path))
        return fail(output);
    return output->descriptor >= 0 || open_temporary(output);
}

bool rc_os_output_open_cache(rc_os_output *output, const char *path)
{
    *output = (rc_os_output){.descriptor = -1};
    return rc_os_print_path(output->path, "%s", path) ? open_temporary(output) : fail(output);
}

bool rc_os_output_write(rc_os_output *output, const void *data, size_t size)
{
    for (size_t done = 0; done < size && !output->error;) {
        ssize_t count = write(output->descriptor, (const char *)data + done,
                              (unsigned)RC_MIN(size - done, RC_LARGEST_TRANSFER));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            fail(output);
    }
    return !output->error;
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
    if (!output->error && renames && !rc_native_replace(output))
        fail(output);
    if (!output->error)
        output->temporary[0] = '\0'; /* Nothing is left to remove. */
    rc_os_output_abandon(output);
    return !output->error;
}

void rc_os_output_abandon(rc_os_output *output)
{
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary[0])
        rc_native_remove(output->temporary);
    output->descriptor = -1;
    output->temporary[0] = '\0';
}
