/* What the unit tests share. A helper that cannot do its job fails the test. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <rowcast/rowcast.h>

#include "base/compiler.h"
#ifdef _WIN32
#include "support/windows/posix.h"
#endif

/** Each NAME_test.c defines this. */
Suite *test_suite(void);

/** A suite of the given tests: `return TEST_SUITE("json", reads_numbers, reads_strings);`. */
#define TEST_SUITE(name, ...) test_suite_of(name, (const TTest *const[]){__VA_ARGS__, NULL})
Suite *test_suite_of(const char *name, const TTest *const *tests);

/** Fails unless `text` holds `part`. */
#define ASSERT_CONTAINS(text, part) test_assert_contains(text, part, __FILE__, __LINE__)
void test_assert_contains(const char *text, const char *part, const char *file, int line);

/* Text that lasts until the test ends, and is not for the test to free. -------------------- */

/** Formats as printf does. */
const char *test_format(const char *format, ...) RC_PRINTF(1, 2);

/** What rowcast_report_print prints. */
const char *test_report_text(const rowcast_report *report);

/** Frees `block` when the test ends. Returns it. */
void *test_keep(void *block);

/* Random numbers --------------------------------------------------------------------------- */

/** `test_random random = {seed};` gives the same numbers on every machine. */
typedef struct test_random {
    uint64_t state;
} test_random;

uint64_t test_random_next(test_random *random);

/** From 0 to `limit` - 1. */
uint64_t test_random_below(test_random *random, uint64_t limit);

/* Scratch files ---------------------------------------------------------------------------- */

/** A new, empty folder. It is removed when the program ends, even if the test crashes. */
const char *test_folder(void);

/** Writes `folder`/`name`, making the folders on the way. Returns its path. */
const char *test_write(const char *folder, const char *name, const char *text);
const char *test_write_bytes(const char *folder, const char *name, const void *bytes, size_t size);

/** Writes over part of a file, and puts the file's time of writing back. */
void test_overwrite_keeping_time(const char *path, long offset, const void *bytes, size_t size);

/** A whole file, with a NUL after it. `size` may be NULL. */
const char *test_read(const char *path, size_t *size);

/* Hooks that fail on demand ---------------------------------------------------------------- */

typedef struct test_allocator {
    rowcast_allocator hooks; /**< For `options.allocator`. */
    size_t fail_at;          /**< The call that fails, from 1; 0 for none. */
    size_t calls;            /**< To allocate and reallocate. */
    bool failed;             /**< Whether `fail_at` was reached. */
    size_t blocks;           /**< Not yet released. */
    size_t bytes;            /**< In those blocks. */
    size_t peak_bytes;
} test_allocator;

void test_allocator_init(test_allocator *allocator, size_t fail_at);

/** A file system of borrowed buffers, whose top folder is ".". */
typedef struct test_files {
    rowcast_files hooks; /**< For `options.files`. */
    const rowcast_buffer *buffers;
    size_t count;
    size_t fail_at;    /**< The read that gives ROWCAST_ERROR_IO, from 1; 0 for none. */
    size_t reads;      /**< So far. */
    bool failed;       /**< Whether `fail_at` was reached. */
    size_t opens;      /**< So far. */
    size_t open_files; /**< Not yet closed. */
} test_files;

void test_files_init(test_files *files, const rowcast_buffer *buffers, size_t count,
                     size_t fail_at);

/** A buffer that holds `text` without its NUL. */
rowcast_buffer test_buffer(const char *name, const char *text);

/* Locales ---------------------------------------------------------------------------------- */

/** Sets the process's locale to German, in which printf writes 1.5 as "1,5". */
void test_use_german_locale(void);

#endif
