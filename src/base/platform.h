/* What rowcast needs from the operating system. No other part of the library calls it. */
#ifndef RC_BASE_PLATFORM_H
#define RC_BASE_PLATFORM_H

#include <pthread.h>
#include <rowcast/rowcast.h>

/** The operating system's files. Safe from any number of threads, on one open file too. */
extern const rowcast_files rc_os_files;

/** Pages come in multiples of this size, which is that of a huge page. */
#define RC_OS_PAGES ((size_t)2 << 20)

/**
 * Makes, resizes or (with a `size` of 0) frees a run of fresh pages, which are huge where the
 * system has them. Only those that are touched take memory. NULL on failure, with `pages` intact.
 */
void *rc_os_pages(void *pages, size_t old_size, size_t size);

/** How many cores this process may use. At least 1. */
unsigned rc_os_cores(void);

/** Nanoseconds on a clock that never goes back. */
uint64_t rc_os_now(void);

#endif
