/*
 * Watching files. A watch on a file would die with the first save by rename, so only folders are
 * watched, and their notices are sifted by name.
 */
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include "base/checksum.h"
#include "base/dict.h"
#include "base/monitor.h"
#include "base/path.h"
#include "base/platform/watch.h"

/** A writer that has been silent for so long no longer holds its file back. */
#define LONGEST_SILENCE (5000 * RC_MILLISECOND)

/** The watched paths. A name in a watched folder goes by a checksum of the two. */
typedef struct targets {
    rc_arena arena;
    rc_dict folders; /**< By path, to a `folder`. */
    rc_dict numbers; /**< By the system's number, to a `folder`. */
    rc_dict names;   /**< By checksum, to an `unsigned` of rc_os_watched. */
} targets;

/** A file that was written and not closed. A free one has no time. */
typedef struct writer {
    uint64_t name;
    uint64_t time;
} writer;

struct rc_os_watch {
    rc_heap *heap;
    int wakes[2]; /**< A pipe. */
    int notices;  /**< Or -1. */
    bool sees_all;
    targets now;
    targets before; /**< While they are being replaced. */
    writer writers[64];
};

static bool is_wanted(const rc_os_watch *watch, uint64_t name, unsigned kinds)
{
    const unsigned *wanted = rc_dict_get(&watch->now.names, RC_BYTES_OF(name));
    return wanted && *wanted & kinds;
}

#ifdef __linux__

#define NAMES (IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO)
#define CONTENTS (IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB)
#define ITSELF (IN_DELETE_SELF | IN_MOVE_SELF)

/** A folder on the way to a watched path. */
#define STEP 8U

typedef struct folder {
    const char *path;
    int number; /**< Negative if it is not watched. */
    uint32_t events;
} folder;

static uint64_t name_in(int number, rc_text name)
{
    return rc_checksum(name.data, name.length, (uint64_t)number);
}

/** The value under `key`: `size` cleared bytes if it is new. */
static void *value_of(rc_os_watch *watch, rc_dict *dict, rc_text key, size_t size)
{
    rc_dict_entry *entry = rc_dict_put(dict, &watch->now.arena, key);
    if (entry && !entry->value)
        entry->value = rc_arena_zeroed(&watch->now.arena, 1, size);
    watch->sees_all &= entry && entry->value;
    return entry ? entry->value : NULL;
}

static void want_name(rc_os_watch *watch, int number, rc_text name, unsigned kind)
{
    uint64_t key = name_in(number, name);
    unsigned *kinds = value_of(watch, &watch->now.names, RC_BYTES_OF(key), sizeof *kinds);
    if (kinds)
        *kinds |= kind;
}

static void want_path(rc_os_watch *watch, rc_text path, unsigned kind);

static int watch_folder(rc_os_watch *watch, rc_text path, uint32_t events)
{
    folder *self = value_of(watch, &watch->now.folders, path, sizeof *self);
    if (!self || (self->events & events) == events)
        return self ? self->number : -1;
    self->events |= events;
    self->number = -1;
    self->path = rc_arena_text(&watch->now.arena, path.data, path.length);
    want_path(watch, path, STEP);
    errno = ENOMEM;
    if (self->path)
        self->number = inotify_add_watch(watch->notices, self->path,
                                         events | ITSELF | IN_ONLYDIR | IN_MASK_ADD);
    if (self->number < 0) {
        /* A missing folder's parent tells when it comes, and steps are often closed to us. */
        watch->sees_all &= errno == ENOENT || errno == ENOTDIR || errno == EACCES;
        return -1;
    }
    folder *known = value_of(watch, &watch->now.numbers, RC_BYTES_OF(self->number), sizeof *known);
    if (known)
        *known = *self;
    return self->number;
}

static void want_path(rc_os_watch *watch, rc_text path, unsigned kind)
{
    while (path.length > 1 && path.data[path.length - 1] == '/')
        path.length--;
    if (rc_text_is(path, ".") || rc_text_is(path, "/") || !path.length)
        return;
    rc_text parent = rc_path_folder(path);
    if (!parent.length)
        parent = rc_text_of(path.data[0] == '/' ? "/" : ".");
    int number = watch_folder(watch, parent, kind == STEP ? NAMES : NAMES | CONTENTS);
    if (number >= 0)
        want_name(watch, number, rc_path_name(path), kind);
}

static void add_path(rc_os_watch *watch, const char *path, rc_os_watched kind)
{
    if (kind == RC_OS_WATCH_FOLDER) {
        int number = watch_folder(watch, rc_text_of(*path ? path : "."), NAMES | CONTENTS);
        if (number >= 0)
            want_name(watch, number, rc_text_of(""), kind);
        return;
    }
    want_path(watch, rc_text_of(path), kind);
    const char *log =
        kind == RC_OS_WATCH_DATABASE ? rc_arena_printf(&watch->now.arena, "%s-wal", path) : NULL;
    if (log)
        want_path(watch, rc_text_of(log), kind);
}

static void drop_old_folders(rc_os_watch *watch)
{
    const rc_dict *old = &watch->before.numbers;
    for (size_t i = 0; i < old->capacity; i++) {
        const folder *self = old->entries[i].value;
        if (self && !rc_dict_get(&watch->now.numbers, old->entries[i].key))
            inotify_rm_watch(watch->notices, self->number);
    }
}

/** A link is made whole, and is never closed. A new file starts empty, or a write follows. */
static bool is_empty_file(const rc_os_watch *watch, const struct inotify_event *event)
{
    const folder *parent = rc_dict_get(&watch->now.numbers, RC_BYTES_OF(event->wd));
    char path[RC_OS_PATH_SIZE];
    struct stat about;
    return parent && parent->path && parent->events & CONTENTS &&
           (size_t)snprintf(path, sizeof path, "%s/%s", parent->path, event->name) < sizeof path &&
           lstat(path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size == 0;
}

static void note_writer(rc_os_watch *watch, uint64_t name, bool is_writing)
{
    writer *chosen = watch->writers;
    for (writer *each = watch->writers; each < watch->writers + RC_COUNT(watch->writers); each++)
        if (each->name == name || (chosen->name != name && each->time < chosen->time))
            chosen = each;
    if (is_writing || chosen->name == name)
        *chosen = (writer){name, is_writing ? rc_os_now() : 0};
}

static bool take_event(rc_os_watch *watch, const struct inotify_event *event)
{
    if (event->mask & IN_Q_OVERFLOW)
        memset(watch->writers, 0, sizeof watch->writers);
    if (!event->len)
        return event->mask & (ITSELF | IN_Q_OVERFLOW | IN_UNMOUNT);
    rc_text text = rc_text_of(event->name);
    uint64_t name = name_in(event->wd, text);
    if (!(event->mask & IN_ATTRIB))
        note_writer(watch, name,
                    event->mask & IN_MODIFY ||
                        (event->mask & IN_CREATE && is_empty_file(watch, event)));
    bool is_hidden = rc_text_skip(&text, ".") || rc_text_skip(&text, "~$");
    return is_wanted(watch, name, ~0U) ||
           (event->mask & NAMES && !is_hidden &&
            is_wanted(watch, name_in(event->wd, rc_text_of("")), RC_OS_WATCH_FOLDER));
}

/** Takes some of the notices that wait. Returns whether one matters. */
static bool take_notices(rc_os_watch *watch)
{
    _Alignas(struct inotify_event) char events[16384];
    ssize_t size = read(watch->notices, events, sizeof events);
    bool matters = false;
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(events + at);
        matters |= take_event(watch, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return matters;
}

static int open_notices(void)
{
    return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

#else

#define open_notices() (-1)
#define add_path(watch, path, kind) ((void)(path), (void)(kind))
#define drop_old_folders(watch) ((void)0)
#define take_notices(watch) false

#endif

rc_os_watch *rc_os_watch_new(rc_heap *heap, bool notices)
{
    rc_os_watch *watch = rc_allocate_zeroed(heap, 1, sizeof *watch);
    if (!watch || pipe(watch->wakes) != 0) {
        rc_release(heap, watch);
        return NULL;
    }
    for (size_t end = 0; end < 2; end++) {
        fcntl(watch->wakes[end], F_SETFD, FD_CLOEXEC);
        fcntl(watch->wakes[end], F_SETFL, O_NONBLOCK);
    }
    watch->heap = heap;
    watch->notices = notices ? open_notices() : -1;
    return watch;
}

void rc_os_watch_free(rc_os_watch *watch)
{
    close(watch->wakes[0]);
    close(watch->wakes[1]);
    if (watch->notices >= 0)
        close(watch->notices);
    rc_arena_free(&watch->now.arena);
    rc_release(watch->heap, watch);
}

void rc_os_watch_begin(rc_os_watch *watch)
{
    watch->before = watch->now;
    watch->now = (targets){.arena.heap = watch->heap};
    watch->sees_all = watch->notices >= 0;
}

void rc_os_watch_add(rc_os_watch *watch, const char *path, rc_os_watched kind)
{
    if (watch->notices >= 0)
        add_path(watch, path, kind);
}

void rc_os_watch_end(rc_os_watch *watch)
{
    drop_old_folders(watch);
    rc_arena_free(&watch->before.arena);
}

bool rc_os_watch_sees_all(const rc_os_watch *watch)
{
    return watch->sees_all;
}

bool rc_os_watch_is_busy(const rc_os_watch *watch)
{
    uint64_t now = rc_os_now();
    for (size_t i = 0; i < RC_COUNT(watch->writers); i++) {
        const writer *each = &watch->writers[i];
        if (each->time && now - each->time < LONGEST_SILENCE &&
            is_wanted(watch, each->name, RC_OS_WATCH_FILE) &&
            !is_wanted(watch, each->name, RC_OS_WATCH_DATABASE))
            return true;
    }
    return false;
}

bool rc_os_watch_wait(rc_os_watch *watch, uint64_t deadline)
{
    for (uint64_t now = rc_os_now(); now < deadline; now = rc_os_now()) {
        struct pollfd sources[] = {{watch->wakes[0], POLLIN, 0}, {watch->notices, POLLIN, 0}};
        uint64_t milliseconds = (deadline - now - 1) / RC_MILLISECOND + 1;
        if (poll(sources, RC_COUNT(sources), (int)RC_MIN(milliseconds, 60000)) <= 0)
            continue;
        char wakes[64];
        if ((sources[1].revents && take_notices(watch)) ||
            (sources[0].revents && read(watch->wakes[0], wakes, sizeof wakes) > 0))
            return true;
    }
    return false;
}

void rc_os_watch_wake(rc_os_watch *watch)
{
    /* A full pipe wakes it as well. */
    while (write(watch->wakes[1], "", 1) < 0 && errno == EINTR)
        continue;
}
