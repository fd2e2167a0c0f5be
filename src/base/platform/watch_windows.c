/* A watch on Windows only sleeps, so the watcher polls. */
#include "base/monitor.h"
#include "base/platform/watch.h"
#include "base/platform/windows.h"

struct rc_os_watch {
    rc_heap *heap;
    HANDLE wake; /**< An event. */
};

rc_os_watch *rc_os_watch_new(rc_heap *heap, bool notices)
{
    (void)notices;
    rc_os_watch *watch = rc_allocate(heap, sizeof *watch);
    HANDLE wake = watch ? CreateEventW(NULL, FALSE, FALSE, NULL) : NULL;
    if (!wake) {
        rc_release(heap, watch);
        return NULL;
    }
    *watch = (rc_os_watch){heap, wake};
    return watch;
}

void rc_os_watch_free(rc_os_watch *watch)
{
    CloseHandle(watch->wake);
    rc_release(watch->heap, watch);
}

void rc_os_watch_begin(rc_os_watch *watch)
{
    (void)watch;
}

void rc_os_watch_add(rc_os_watch *watch, const char *path, rc_os_watched kind)
{
    (void)watch, (void)path, (void)kind;
}

void rc_os_watch_end(rc_os_watch *watch)
{
    (void)watch;
}

bool rc_os_watch_sees_all(const rc_os_watch *watch)
{
    (void)watch;
    return false;
}

bool rc_os_watch_is_busy(const rc_os_watch *watch)
{
    (void)watch;
    return false;
}

bool rc_os_watch_wait(rc_os_watch *watch, uint64_t deadline)
{
    for (uint64_t now = rc_os_now(); now < deadline; now = rc_os_now()) {
        uint64_t milliseconds = (deadline - now - 1) / RC_MILLISECOND + 1;
        if (WaitForSingleObject(watch->wake, (DWORD)RC_MIN(milliseconds, 60000)) == WAIT_OBJECT_0)
            return true;
    }
    return false;
}

void rc_os_watch_wake(rc_os_watch *watch)
{
    SetEvent(watch->wake);
}
