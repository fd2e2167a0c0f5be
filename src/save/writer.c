/* Deferred, coalesced writes. */
#include "save/writer.h"

#define DEFAULT_DELAY_MS 250

/* So many bytes of changes wake the thread to compact them. If it is stuck on the disk until there
   are BEHIND, the game's thread compacts them itself. Either way memory stays flat. */
#define CROWD ((size_t)768 << 10)
#define BEHIND ((size_t)2 << 20)

/* From so many bytes on, a number that changes again overwrites its earlier row. */
#define BURST ((size_t)8 << 10)
#define RECENT_BITS 15

/** Compacts a log, and gives the size at which that is worth doing again. */
static size_t compact(rc_buffer *log, size_t least)
{
    rc_log_compact(log);
    return RC_MAX(least, 2 * log->size);
}

/** Puts the rows of `incoming` out of reach, before they move. The caller holds `monitor`. */
static void renumber(rc_save_writer *writer)
{
    writer->passed += writer->incoming.size;
    writer->barrier = writer->passed;
}

static void swap(rc_buffer *a, rc_buffer *b)
{
    rc_buffer first = *a;
    *a = *b;
    *b = first;
}

/** Empties `taken` onto the end of `backlog`. */
static bool pass_on(rc_save_writer *writer)
{
    if (!writer->backlog.size)
        swap(&writer->backlog, &writer->taken);
    else if (!rc_buffer_append(&writer->backlog, writer->taken.data, writer->taken.size))
        return false;
    writer->taken.size = 0;
    if (writer->taken.capacity > 2 * BEHIND)
        rc_buffer_free(&writer->taken);
    return true;
}

/** Moves `incoming` to the end of `backlog`. The caller holds `disk`. */
static bool gather(rc_save_writer *writer, bool to_write)
{
    /* Something is left in `taken` only if memory ran out. */
    bool has_room = !writer->taken.size || pass_on(writer);
    pthread_mutex_lock(&writer->monitor.lock);
    renumber(writer);
    if (has_room)
        swap(&writer->incoming, &writer->taken);
    writer->incoming_limit = RC_MAX(BEHIND, 2 * writer->incoming.size);
    writer->crowded = false;
    if (to_write)
        writer->due = 0;
    pthread_mutex_unlock(&writer->monitor.lock);
    bool gathered = has_room && pass_on(writer);
    if (to_write || writer->backlog.size >= writer->backlog_limit)
        writer->backlog_limit = compact(&writer->backlog, CROWD);
    return gathered;
}

/** Starts the timer, unless it is running. The caller holds `monitor`. */
static void arm(rc_save_writer *writer)
{
    if (!writer->due)
        writer->due = rc_os_now() + writer->delay;
}

/**
 * Writes all that is pending, and leaves the outcome in `failure`. The caller holds `disk`.
 *
 * Files get copied and replaced without their logs, as by a cloud sync after a crash. So a write
 * for which nobody waits also `settles` the file.
 */
static bool store(rc_save_writer *writer, bool settles)
{
    rowcast_report outcome = {.heap = writer->backlog.heap};
    bool stored = gather(writer, true)
                      ? rc_save_file_write(writer->file, &writer->backlog, settles, &outcome)
                      : rc_report_fail(&outcome, ROWCAST_ERROR_MEMORY);
    if (stored) {
        writer->backlog.size = 0;
        writer->backlog_limit = CROWD;
        if (writer->backlog.capacity > 2 * BEHIND)
            rc_buffer_free(&writer->backlog);
    }
    pthread_mutex_lock(&writer->monitor.lock);
    rc_report_clear(&writer->failure);
    writer->failure = outcome;
    /* The timer tries again, or settles what a flush has left in the log. */
    if (!stored || !settles) {
        arm(writer);
        pthread_cond_signal(&writer->monitor.changed);
    }
    pthread_mutex_unlock(&writer->monitor.lock);
    return stored;
}

static bool is_due(const rc_save_writer *writer)
{
    return writer->due && !writer->suspended && rc_os_now() >= writer->due;
}

/** Waits until there is something to do. False when it is time to end. */
static bool await_work(rc_save_writer *writer)
{
    pthread_mutex_lock(&writer->monitor.lock);
    while (!writer->stopping && !writer->crowded && !is_due(writer)) {
        if (writer->due && !writer->suspended)
            rc_monitor_wait(&writer->monitor, writer->due);
        else
            pthread_cond_wait(&writer->monitor.changed, &writer->monitor.lock);
    }
    bool stopping = writer->stopping;
    pthread_mutex_unlock(&writer->monitor.lock);
    return !stopping;
}

static void *work(void *self)
{
    rc_save_writer *writer = self;
    while (await_work(writer)) {
        pthread_mutex_lock(&writer->disk);
        /* A flush or a suspension may have come in between. */
        pthread_mutex_lock(&writer->monitor.lock);
        bool due = is_due(writer);
        pthread_mutex_unlock(&writer->monitor.lock);
        if (due)
            store(writer, true);
        else
            gather(writer, false);
        pthread_mutex_unlock(&writer->disk);
    }
    return NULL;
}

bool rc_save_writer_start(rc_save_writer *writer, rc_save_file *file, unsigned delay_ms,
                          rowcast_report *report)
{
    *writer = (rc_save_writer){
        .file = file,
        .delay = (uint64_t)(delay_ms ? delay_ms : DEFAULT_DELAY_MS) * RC_MILLISECOND,
        .taken = {.heap = report->heap},
        .backlog = {.heap = report->heap},
        .backlog_limit = CROWD,
        .incoming = {.heap = report->heap},
        .incoming_limit = BEHIND,
        .failure = {.heap = report->heap},
    };
    pthread_mutex_init(&writer->disk, NULL);
    rc_monitor_init(&writer->monitor);
    writer->running = pthread_create(&writer->thread, NULL, work, writer) == 0;
    return writer->running || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

static void set_and_wake(rc_save_writer *writer, bool *flag, bool value)
{
    pthread_mutex_lock(&writer->monitor.lock);
    *flag = value;
    pthread_cond_signal(&writer->monitor.changed);
    pthread_mutex_unlock(&writer->monitor.lock);
}

void rc_save_writer_suspend(rc_save_writer *writer, bool suspended)
{
    set_and_wake(writer, &writer->suspended, suspended);
}

void rc_save_writer_stop(rc_save_writer *writer)
{
    if (!writer->file)
        return;
    set_and_wake(writer, &writer->stopping, true);
    if (writer->running)
        pthread_join(writer->thread, NULL);
    rc_release(writer->incoming.heap, writer->recent);
    rc_buffer_free(&writer->incoming);
    rc_buffer_free(&writer->taken);
    rc_buffer_free(&writer->backlog);
    rc_report_clear(&writer->failure);
    rc_monitor_free(&writer->monitor);
    pthread_mutex_destroy(&writer->disk);
}

/** Takes `monitor`, to add to `incoming`. */
static void start_adding(rc_save_writer *writer)
{
    pthread_mutex_lock(&writer->monitor.lock);
    if (RC_UNLIKELY(writer->incoming.size >= writer->incoming_limit)) {
        renumber(writer);
        writer->incoming_limit = compact(&writer->incoming, BEHIND);
    }
}

static void end_adding(rc_save_writer *writer)
{
    bool wakes = !writer->due || (writer->incoming.size >= CROWD && !writer->crowded);
    if (RC_UNLIKELY(wakes)) {
        arm(writer);
        writer->crowded = writer->incoming.size >= CROWD;
    }
    pthread_mutex_unlock(&writer->monitor.lock);
    if (RC_UNLIKELY(wakes))
        pthread_cond_signal(&writer->monitor.changed);
}

bool rc_save_writer_submit(rc_save_writer *writer, const rc_buffer *log)
{
    if (!log->size)
        return true;
    start_adding(writer);
    bool added = rc_buffer_append(&writer->incoming, log->data, log->size);
    writer->barrier = writer->passed + writer->incoming.size;
    end_adding(writer);
    return added;
}

static rc_recent_row *recent_row(const rc_save_writer *writer, const void *owner)
{
    /* Folding, unlike mixing, keeps one field of an array's structs from colliding with itself. */
    uintptr_t address = (uintptr_t)owner;
    uintptr_t hash =
        address >> 2 ^ address >> (2 + RECENT_BITS) ^ (address & 3) << (RECENT_BITS - 2);
    return &writer->recent[hash & (((uintptr_t)1 << RECENT_BITS) - 1)];
}

bool rc_save_writer_put(rc_save_writer *writer, const void *owner, rc_text path, rc_datum datum)
{
    start_adding(writer);
    size_t offset = writer->incoming.size;
    bool added = rc_log_add(&writer->incoming, path, datum);
    if (RC_UNLIKELY(!writer->recent && offset >= BURST))
        writer->recent = rc_allocate_zeroed(writer->incoming.heap, (size_t)1 << RECENT_BITS,
                                            sizeof *writer->recent);
    if (added && writer->recent)
        *recent_row(writer, owner) = (rc_recent_row){owner, writer->passed + offset};
    end_adding(writer);
    return added;
}

bool rc_save_writer_amend(rc_save_writer *writer, const void *owner, uint64_t bits)
{
    const rc_recent_row *row = writer->recent ? recent_row(writer, owner) : NULL;
    if (!row || row->owner != owner)
        return false;
    pthread_mutex_lock(&writer->monitor.lock);
    bool is_there = row->position >= writer->barrier;
    if (is_there)
        ((rc_log_entry *)(void *)(writer->incoming.data + (row->position - writer->passed)))->bits =
            bits;
    pthread_mutex_unlock(&writer->monitor.lock);
    return is_there;
}

void rc_save_writer_status(rc_save_writer *writer, rowcast_report *report)
{
    pthread_mutex_lock(&writer->monitor.lock);
    rc_report_merge(report, &writer->failure);
    pthread_mutex_unlock(&writer->monitor.lock);
}

bool rc_save_writer_flush(rc_save_writer *writer, bool settles, rc_buffer *rows,
                          rowcast_report *report)
{
    pthread_mutex_lock(&writer->disk);
    bool done = store(writer, settles);
    if (!done)
        rc_save_writer_status(writer, report);
    else if (rows)
        done = rc_save_file_read(writer->file, rows, report);
    pthread_mutex_unlock(&writer->disk);
    return done;
}
