/* The system's notices of changed files: inotify on Linux. Elsewhere a watch only sleeps. */
#ifndef RC_BASE_PLATFORM_WATCH_H
#define RC_BASE_PLATFORM_WATCH_H

#include "base/platform.h"

/** One thread at a time uses it, but any may wake it. */
typedef struct rc_os_watch rc_os_watch;

typedef enum rc_os_watched {
    RC_OS_WATCH_FILE = 1,     /**< It need not exist. */
    RC_OS_WATCH_DATABASE = 2, /**< A file and its log, which writers keep open. */
    RC_OS_WATCH_FOLDER = 4    /**< The names in it, but for hidden ones and lock files. */
} rc_os_watched;

/** Without `notices` it only sleeps. NULL if memory or descriptors have run out. */
rc_os_watch *rc_os_watch_new(rc_heap *heap, bool notices);
void rc_os_watch_free(rc_os_watch *watch);

/* These replace the paths that are watched, each with the folders that lead to it. */
void rc_os_watch_begin(rc_os_watch *watch);
void rc_os_watch_add(rc_os_watch *watch, const char *path, rc_os_watched kind);
void rc_os_watch_end(rc_os_watch *watch);

/** Whether the system has agreed to send notices of them all. */
bool rc_os_watch_sees_all(const rc_os_watch *watch);

/** Whether a watched file was written in the last few seconds, and is not closed yet. */
bool rc_os_watch_is_busy(const rc_os_watch *watch);

/** True at a notice or a wake, and false once rc_os_now has reached `deadline`. */
bool rc_os_watch_wait(rc_os_watch *watch, uint64_t deadline);
void rc_os_watch_wake(rc_os_watch *watch);

#endif
