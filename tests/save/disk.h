/* A SQLite VFS over real files, which fails on demand and knows what a power cut would leave. */
#ifndef TESTS_DISK_H
#define TESTS_DISK_H

#include <rowcast/save.h>
#include <stdatomic.h>

typedef struct test_disk {
    atomic_size_t calls;   /**< Writes, truncations and syncs so far. */
    atomic_size_t bytes;   /**< Written so far. */
    atomic_size_t fail_at; /**< The call that fails, from 1; 0 for none. */
    atomic_size_t kill_at; /**< The call in the middle of which the process is killed. */
    atomic_bool full;      /**< No file can grow. */
    atomic_bool stuck;     /**< A sync waits for as long as this is set. */
    atomic_bool waiting;   /**< One has had to. */
    const char *synced;    /**< A folder that gets a copy of each file as it is synced, or NULL. */
} test_disk;

extern test_disk disk;

/** Resets the disk, and gives options that use it. It never really syncs, so that it is quick. */
rowcast_save_options disk_options(unsigned delay_ms);

/** A delay that no test waits out. */
#define NEVER 3600000

/** Copies a save, with any of its files beside it, to a new folder. Returns the copy's path. */
const char *disk_copy(const char *path);

void disk_pause(void);

/** Waits for `condition`, and fails the test after ten seconds. */
#define AWAIT(condition)                                                                           \
    for (int tries = 0; !(condition); disk_pause())                                                \
    ck_assert_int_lt(++tries, 10000)

#endif
