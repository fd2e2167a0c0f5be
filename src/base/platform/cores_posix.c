/* How many cores a process may use: in a container, often far fewer than it can see. */
#include "base/platform.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/platform/native.h"

/** Reads the start of a file under /proc or /sys as a C string: "" if there is none. */
static void read_setting(const char *folder, const char *name, char *into, size_t room)
{
    char path[RC_OS_PATH_SIZE];
    bool fits = rc_os_print_path(path, "%s/%s", folder, name);
    int descriptor = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t size = descriptor < 0 ? 0 : read(descriptor, into, room - 1);
    into[RC_MAX(size, 0)] = '\0';
    if (descriptor >= 0)
        close(descriptor);
}

/** The cores that `quota` microseconds in each `period` keep busy. "max" or -1 is no limit. */
static unsigned cores_of(const char *quota, const char *period)
{
    long long allowed = strtoll(quota, NULL, 10);
    long long each = strtoll(period, NULL, 10);
    if (allowed <= 0 || each <= 0)
        return UINT_MAX;
    return (unsigned)RC_MIN((allowed - 1) / each + 1, UINT_MAX);
}

/** The quota of the group in `folder`. Version 2, the unified one, has both numbers in one file. */
static unsigned own_quota(const char *folder, bool unified)
{
    char quota[64];
    char period[64];
    if (unified) {
        read_setting(folder, "cpu.max", quota, sizeof quota);
        return cores_of(quota, quota + strcspn(quota, " "));
    }
    read_setting(folder, "cpu.cfs_quota_us", quota, sizeof quota);
    read_setting(folder, "cpu.cfs_period_us", period, sizeof period);
    return cores_of(quota, period);
}

/** The least quota of a group and of those above it. A container may see only the top one. */
static unsigned least_quota(const char *root, rc_text group, bool unified)
{
    char folder[RC_OS_PATH_SIZE];
    bool fits = rc_os_print_path(folder, "%s/sys/fs/cgroup%s%.*s", root, unified ? "" : "/cpu",
                                 RC_TEXT_ARGS(group));
    unsigned own = fits ? own_quota(folder, unified) : UINT_MAX;
    unsigned above = group.length > 1 ? least_quota(root, rc_path_folder(group), unified) : own;
    return RC_MIN(own, above);
}

unsigned rc_os_quota_cores(const char *root)
{
    char lines[4096];
    read_setting(root, "proc/self/cgroup", lines, sizeof lines);
    unsigned unified = UINT_MAX;
    for (rc_text rest = rc_text_of(lines); rest.length;) {
        rc_text line = rc_text_take_until(&rest, '\n'); /* NUMBER:CONTROLLERS:GROUP */
        rc_text_take_until(&line, ':');
        rc_text controllers = rc_text_take_until(&line, ':');
        if (!controllers.length)
            unified = least_quota(root, line, true);
        /* A controller that version 1 has is not in version 2. */
        while (controllers.length)
            if (rc_text_is(rc_text_take_until(&controllers, ','), "cpu"))
                return least_quota(root, line, false);
    }
    return unified;
}

static long visible_cores(void)
{
#ifdef __linux__
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return CPU_COUNT(&set);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned rc_os_cores(void)
{
    long cores = visible_cores();
    if (cores <= 1)
        return 1;
    unsigned quota = rc_os_quota_cores("");
    return RC_MIN((unsigned)cores, quota);
}
