/*
 * What rowcast needs from the operating system. No other part of the library calls it. A call on
 * files that fails leaves its cause in errno, on Windows too.
 */
#ifndef RC_BASE_PLATFORM_H
#define RC_BASE_PLATFORM_H

#include <errno.h>
#include <pthread.h>

#include "base/text.h"

/**
 * The operating system's files. Safe from any number of threads, on one open file too. A listing
 * follows symbolic links, but leaves out one that leads back to a folder on its own path.
 */
extern const rowcast_files rc_os_files;

/** Whether there is a regular file at `path`, without opening it. */
rowcast_status rc_os_find(const char *path);

/**
 * Maps the start of a file that rc_os_files has opened, to be read only: at `address` if that is
 * free, and else anywhere. The mapping outlasts the handle. NULL on failure.
 */
void *rc_os_map(void *file, size_t size, uint64_t address);

/** Allows or forbids writing. A page that is written becomes the process's own copy. */
bool rc_os_map_protect(void *bytes, size_t size, bool writable);
void rc_os_unmap(void *bytes, size_t size);

/** Pages come in multiples of this size, which is that of a huge page. */
#define RC_OS_PAGES ((size_t)2 << 20)

static inline size_t rc_os_whole_pages(size_t size)
{
    return (size + RC_OS_PAGES - 1) & ~(RC_OS_PAGES - 1);
}

/**
 * Makes, resizes or (with a `size` of 0) frees a run of fresh pages, which are huge where the
 * system has them. Only those that are touched take memory. NULL on failure, with `pages` intact.
 */
void *rc_os_pages(void *pages, size_t old_size, size_t size);

/** How many cores this process may use, by its affinity and any quota. At least 1. */
unsigned rc_os_cores(void);

/**
 * The CPU quota of this process's control groups in cores, rounded up, or UINT_MAX for none. `root`
 * is the folder that holds proc and sys, which is "" but in tests. Not on Windows.
 */
unsigned rc_os_quota_cores(const char *root);

/** Nanoseconds on a clock that never goes back. */
uint64_t rc_os_now(void);

/** Loads a shared library, or gives NULL. It then stays loaded, and asking again is cheap. */
void *rc_os_library(const char *name);

typedef void rc_os_function(void);

/** NULL if the library has no such function. */
rc_os_function *rc_os_library_function(void *library, const char *name);

/** The errno for a code of the system's own, as SQLite passes on. They differ on Windows. */
int rc_os_error_of(int native);

/** The system's words for an errno, such as "Permission denied". */
rc_phrase rc_os_error_text(int error);

/** Makes a folder and any that are missing above it. */
bool rc_os_make_folders(const char *path);

#define RC_OS_PATH_SIZE 4096

#ifdef _WIN32
#define RC_OS_SLASHES "/\\"
#define RC_OS_HAS_DRIVES true
#else
#define RC_OS_SLASHES "/"
#define RC_OS_HAS_DRIVES false
#endif

/** Writes the absolute path, with no links in it, into RC_OS_PATH_SIZE bytes. False if missing. */
bool rc_os_real_path(const char *path, char *into);

/** False only if the last step of `path` is known to be no link, or not to exist. */
bool rc_os_may_be_link(const char *path);

/**
 * A number that any change to the file changes, even one that puts its size and time back.
 * It is 0 if there is no file, or if it changed so lately that the system's clock might not tell
 * the next change apart. With `patient`, a short wait for that clock is tried first.
 */
uint64_t rc_os_stamp(const char *path, bool patient);

/**
 * A file that appears whole or not at all, with the permissions of the one that it replaces.
 * A read-only file is refused. A device or a pipe, such as /dev/stdout, is written directly.
 */
typedef struct rc_os_output {
    int error; /**< The first failure, for rc_os_error_text. Every later call fails too. */
    int descriptor;
    bool durable;
    char path[RC_OS_PATH_SIZE];
    char temporary[RC_OS_PATH_SIZE];
} rc_os_output;

/** End with rc_os_output_commit or rc_os_output_abandon. Both are harmless if this fails. */
bool rc_os_output_open(rc_os_output *output, const char *path);

/**
 * The same for a cache's file, which only its owner can read, which replaces whatever is at `path`,
 * and which a loss of power may leave damaged.
 */
bool rc_os_output_open_cache(rc_os_output *output, const char *path);

/** Not buffered: give it large pieces. */
bool rc_os_output_write(rc_os_output *output, const void *data, size_t size);

/** Puts the file in place and on the disk. If anything has failed, abandons it instead. */
bool rc_os_output_commit(rc_os_output *output);

/** Leaves the old file as it was. Does nothing after a commit. */
void rc_os_output_abandon(rc_os_output *output);

#endif
