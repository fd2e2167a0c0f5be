/* Allocators and system calls that fail when the sweep says so, and count what is held. */
#include "faults.h"

#include <dirent.h>
#include <errno.h>
#include <libxml/parser.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>
#if ROWCAST_WITH_SQLITE
#include <sqlite3.h>
#endif

#include "base/compiler.h"
#include "sweep.h"

static atomic_size_t blocks;
static atomic_size_t xml_blocks;
static atomic_size_t mapped_bytes;

holdings faults_holdings(void)
{
    xmlResetLastError();
    holdings held = {blocks, xml_blocks, libraries_blocks(), mapped_bytes, 0};
    struct pollfd all[64];
    for (size_t i = 0; i < RC_COUNT(all); i++)
        all[i] = (struct pollfd){.fd = (int)i};
    if (poll(all, RC_COUNT(all), 0) < 0)
        abort();
    for (size_t i = 0; i < RC_COUNT(all); i++)
        held.descriptors += !(all[i].revents & POLLNVAL);
    return held;
}

/* Memory ----------------------------------------------------------------------------------- */

void *sweep_reallocate(void *block, size_t size)
{
    if (fault_strikes(FAULT_MEMORY))
        return NULL;
    blocks += !block;
    return realloc(block, size);
}

void sweep_release(void *block)
{
    blocks -= block != NULL;
    free(block);
}

static void *allocate(size_t size)
{
    return sweep_reallocate(NULL, size);
}

static void *allocate_hook(void *user, size_t size)
{
    (void)user;
    return allocate(size);
}

static void *reallocate_hook(void *user, void *block, size_t size)
{
    (void)user;
    return sweep_reallocate(block, size);
}

static void release_hook(void *user, void *block)
{
    (void)user;
    sweep_release(block);
}

const rowcast_allocator sweep_allocator = {allocate_hook, reallocate_hook, release_hook, NULL};

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): LeakSanitizer's, if that is linked. */
void __lsan_ignore_object(const void *block) __attribute__((weak));

void *faults_hide_from_leak_checker(void *block)
{
    if (__lsan_ignore_object)
        __lsan_ignore_object(block);
    return block;
}

/**
 * Old versions grow two arrays for an element's attributes in a row: five pointers for each, and
 * then an int. If only the second fails, they go on to use the first where it was before.
 */
static bool would_break_libxml2(size_t size)
{
    static _Thread_local size_t size_before;
    bool is_second = size / sizeof(int) == size_before / (5 * sizeof(void *));
    size_before = size;
    return LIBXML_VERSION < 21300 && is_second;
}

static void *xml_reallocate(void *block, size_t size)
{
    if (!(block && would_break_libxml2(size)) && fault_strikes(FAULT_XML_MEMORY))
        return NULL;
    xml_blocks += !block;
    return faults_hide_from_leak_checker(realloc(block, size));
}

static void *xml_allocate(size_t size)
{
    return xml_reallocate(NULL, size);
}

static char *xml_copy(const char *text)
{
    char *copy = xml_allocate(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static void xml_release(void *block)
{
    xml_blocks -= block != NULL;
    free(block);
}

#if ROWCAST_WITH_SQLITE

static sqlite3_mem_methods sqlite_own;

static void *sqlite_allocate(int size)
{
    return fault_strikes(FAULT_SQLITE_MEMORY) ? NULL : sqlite_own.xMalloc(size);
}

static void *sqlite_reallocate(void *block, int size)
{
    return fault_strikes(FAULT_SQLITE_MEMORY) ? NULL : sqlite_own.xRealloc(block, size);
}

static void hook_sqlite(void)
{
    ck_assert_int_eq(sqlite3_shutdown(), SQLITE_OK);
    ck_assert_int_eq(sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_own), SQLITE_OK);
    sqlite3_mem_methods failing = sqlite_own;
    failing.xMalloc = sqlite_allocate;
    failing.xRealloc = sqlite_reallocate;
    ck_assert_int_eq(sqlite3_config(SQLITE_CONFIG_MALLOC, &failing), SQLITE_OK);
    ck_assert_int_eq(sqlite3_initialize(), SQLITE_OK);
}

#endif

void faults_install(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, sweep_release});
    ck_assert_int_eq(xmlMemSetup(xml_release, xml_allocate, xml_reallocate, xml_copy), 0);
    xmlInitParser();
#if ROWCAST_WITH_SQLITE
    hook_sqlite();
#endif
}

/* The system ------------------------------------------------------------------------------- */

/* These four replace the C library's for SQLite too. A sync is only pretended, to be quick. */

ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset)
{
    struct iovec part = {buf, nbytes};
    return fault_strikes(FAULT_TRANSFER) ? -1 : preadv(fd, &part, 1, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    struct iovec part = {(void *)buf, n};
    return fault_strikes(FAULT_TRANSFER) ? -1 : pwritev(fd, &part, 1, offset);
}

int fsync(int fd)
{
    (void)fd;
    return fault_strikes(FAULT_SYSTEM) ? -1 : 0;
}

int fdatasync(int fildes)
{
    return fsync(fildes);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *context)
{
    return fault_strikes(FAULT_THREAD) ? EAGAIN
                                       : __real_pthread_create(thread, attributes, run, context);
}

WRAP(int, open64, const char *path, int flags, mode_t mode)
{
    return fault_strikes(FAULT_TRANSFER) ? -1 : __real_open64(path, flags, mode);
}

WRAP(ssize_t, write, int descriptor, const void *data, size_t size)
{
    /* A byte in a pipe, which wakes a thread, cannot fail as a disk can. */
    bool is_file = lseek(descriptor, 0, SEEK_CUR) >= 0;
    return is_file && fault_strikes(FAULT_TRANSFER) ? -1 : __real_write(descriptor, data, size);
}

/** As on Linux, the descriptor is gone even after a failure. */
WRAP(int, close, int descriptor)
{
    int result = __real_close(descriptor);
    return fault_strikes(FAULT_SYSTEM) ? -1 : result;
}

WRAP(int, rename, const char *from, const char *to)
{
    return fault_strikes(FAULT_SYSTEM) ? -1 : __real_rename(from, to);
}

WRAP(int, mkdir, const char *path, mode_t mode)
{
    return fault_strikes(FAULT_SYSTEM) ? -1 : __real_mkdir(path, mode);
}

WRAP(DIR *, opendir, const char *path)
{
    return fault_strikes(FAULT_SYSTEM) ? NULL : __real_opendir(path);
}

WRAP(struct dirent64 *, readdir64, DIR *listing)
{
    return fault_strikes(FAULT_SYSTEM) ? NULL : __real_readdir64(listing);
}

WRAP(void *, mmap64, void *wish, size_t size, int access, int flags, int descriptor, off64_t offset)
{
    void *bytes = fault_strikes(FAULT_SYSTEM)
                      ? MAP_FAILED
                      : __real_mmap64(wish, size, access, flags, descriptor, offset);
    mapped_bytes += bytes == MAP_FAILED ? 0 : size;
    return bytes;
}

WRAP(int, munmap, void *bytes, size_t size)
{
    mapped_bytes -= size;
    return __real_munmap(bytes, size);
}

WRAP(int, mprotect, void *bytes, size_t size, int access)
{
    return fault_strikes(FAULT_SYSTEM) ? -1 : __real_mprotect(bytes, size, access);
}

WRAP(int, pipe, int *ends)
{
    return fault_strikes(FAULT_SYSTEM) ? -1 : __real_pipe(ends);
}

WRAP(int, inotify_init1, int flags)
{
    return fault_strikes(FAULT_SYSTEM) ? -1 : __real_inotify_init1(flags);
}

WRAP(int, inotify_add_watch, int descriptor, const char *path, uint32_t mask)
{
    return fault_strikes(FAULT_SYSTEM) ? -1 : __real_inotify_add_watch(descriptor, path, mask);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
