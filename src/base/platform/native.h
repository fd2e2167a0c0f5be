/*
 * The rules for files that all systems share, in files.c, and the thin layer that each system puts
 * under them. Failure sets errno.
 */
#ifndef RC_BASE_PLATFORM_NATIVE_H
#define RC_BASE_PLATFORM_NATIVE_H

#include "base/platform.h"

/** macOS refuses to move 2 GiB in one call, and Windows 4 GiB. */
#define RC_LARGEST_TRANSFER ((size_t)1 << 30)

#define RC_SECOND INT64_C(1000000000)

/** What errno means to one who tried to open a file or folder. */
rowcast_status rc_os_last_status(void);

/** Prints a path into RC_OS_PATH_SIZE bytes. */
bool rc_os_print_path(char *into, const char *format, ...) RC_PRINTF(2, 3);

/** Prints the path of `name` in the folder that holds `path`. An absolute name stays as it is. */
bool rc_os_path_beside(char *into, const char *path, const char *name);

/** Whether the link `name` leads nowhere, or to a folder that holds some step of the way to it. */
bool rc_os_leads_back(const char *folder, const char *name);

/* Each system has its own of these. -------------------------------------------------------- */

/** What tells one version of a file from another. Times are in nanoseconds since 1970. */
typedef struct rc_native_version {
    uint64_t device;
    uint64_t number;
    uint64_t size;
    uint64_t written;
    uint64_t changed; /**< In any way. No program can put this one back. */
} rc_native_version;

/** `*now` is the time just before the look. */
bool rc_native_version_of(const char *path, rc_native_version *version, uint64_t *now);

/** Makes one folder, unless it is there. */
bool rc_native_make_folder(const char *path);

/** Opens a device as the output's `descriptor`, or sets its `path` to the file to be replaced. */
bool rc_native_aim(rc_os_output *output, const char *path);

/**
 * Makes `temporary`, which must be new, and opens it as `descriptor`. It gets the permissions of
 * any file at `path` if the output is `durable`, and else is for its owner alone.
 */
bool rc_native_create(rc_os_output *output);

/** Renames `temporary`, which is closed, to `path`. */
bool rc_native_replace(const rc_os_output *output);

void rc_native_remove(const char *path);

#endif
