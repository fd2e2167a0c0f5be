/* Pages, cores, the clock and error texts on Linux and macOS. */
#include "base/path.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/** Maps a huge page more than is needed, and cuts both ends to reach a boundary. */
static char *map_aligned(size_t size)
{
    char *wide =
        mmap(NULL, size + RC_OS_PAGES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (wide == MAP_FAILED)
        return NULL;
    size_t gap = (0 - (uintptr_t)wide) & (RC_OS_PAGES - 1);
    if (gap)
        munmap(wide, gap);
    munmap(wide + gap + size, RC_OS_PAGES - gap);
#ifdef MADV_HUGEPAGE
    madvise(wide + gap, size, MADV_HUGEPAGE);
#endif
    return wide + gap;
}

static bool move_pages_to(void *pages, size_t old_size, void *place, size_t size)
{
#ifdef __linux__
    return mremap(pages, old_size, size, MREMAP_MAYMOVE | MREMAP_FIXED, place) != MAP_FAILED;
#else
    memcpy(place, pages, RC_MIN(old_size, size));
    munmap(pages, old_size);
    return true;
#endif
}

void *rc_os_pages(void *pages, size_t old_size, size_t size)
{
    if (size > SIZE_MAX - 2 * RC_OS_PAGES)
        return NULL;
    old_size = pages ? rc_os_whole_pages(old_size) : 0;
    size = rc_os_whole_pages(size);
    if (size <= old_size) {
        if (size < old_size)
            munmap((char *)pages + size, old_size - size);
        return size ? pages : NULL;
    }
    char *place = map_aligned(size);
    if (place && pages && !move_pages_to(pages, old_size, place, size)) {
        munmap(place, size);
        return NULL;
    }
    return place;
}

#ifdef __linux__

/** Reads the start of a file under /proc or /sys as a C string: "" if there is none. */
static void read_setting(const char *folder, const char *name, char *into, size_t room)
{
    char path[PATH_MAX];
    bool fits = (size_t)snprintf(path, sizeof path, "%s/%s", folder, name) < sizeof path;
    int descriptor = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t size = descriptor < 0 ? 0 : read(descriptor, into, room - 1);
    into[size < 0 ? 0 : size] = '\0';
    if (descriptor >= 0)
        close(descriptor);
}

/** No more cores than `quota` microseconds in each `period` keep busy. "max" or -1 is no limit. */
static long within_quota(long cores, const char *quota, const char *period)
{
    long allowed = strtol(quota, NULL, 10);
    long of = strtol(period, NULL, 10);
    return allowed > 0 && of > 0 ? RC_MIN(cores, (allowed - 1) / of + 1) : cores;
}

/** Applies the quotas of a control group of version 1 or 2, and of those above it. */
static long within_group(long cores, const char *root, rc_text group, bool unified)
{
    for (;; group = rc_path_folder(group)) {
        char folder[PATH_MAX];
        char quota[64];
        char period[64];
        (void)snprintf(folder, sizeof folder, "%s%.*s", root, RC_TEXT_ARGS(group));
        read_setting(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", quota, sizeof quota);
        if (!unified)
            read_setting(folder, "cpu.cfs_period_us", period, sizeof period);
        cores = within_quota(cores, quota, unified ? quota + strcspn(quota, " ") : period);
        if (group.length <= 1)
            return cores;
    }
}

static long usable_cores(void)
{
    cpu_set_t set;
    bool has_mask = sched_getaffinity(0, sizeof set, &set) == 0;
    long cores = has_mask ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    char lines[2048];
    read_setting("/proc/self", "cgroup", lines, sizeof lines);
    for (rc_text rest = rc_text_of(lines); cores > 1 && rest.length;) {
        rc_text line = rc_text_take_until(&rest, '\n'); /* NUMBER:CONTROLLERS:GROUP */
        rc_text_take_until(&line, ':');
        rc_text controllers = rc_text_take_until(&line, ':');
        if (!controllers.length)
            cores = within_group(cores, "/sys/fs/cgroup", line, true);
        while (controllers.length)
            if (rc_text_is(rc_text_take_until(&controllers, ','), "cpu"))
                cores = within_group(cores, "/sys/fs/cgroup/cpu", line, false);
    }
    return cores;
}

#else

static long usable_cores(void)
{
    return sysconf(_SC_NPROCESSORS_ONLN);
}

#endif

unsigned rc_os_cores(void)
{
    long cores = usable_cores();
    return cores > 1 ? (unsigned)cores : 1;
}

uint64_t rc_os_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

int rc_os_last_error(void)
{
    return errno;
}

int rc_os_error_of(int native)
{
    return native;
}

rc_phrase rc_os_error_text(int error)
{
    rc_phrase phrase = {""};
#ifdef __GLIBC__
    char room[sizeof phrase.text];
    (void)snprintf(phrase.text, sizeof phrase.text, "%s", strerror_r(error, room, sizeof room));
#else
    (void)strerror_r(error, phrase.text, sizeof phrase.text);
#endif
    return phrase;
}
