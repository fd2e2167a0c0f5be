/* Deferred, coalesced writes. */
#include "save/writer.h"

#include "base/platform_wait.h"

#define DEFAULT_DELAY_MS 250
#define MILLISECOND 1000000

/* So many bytes of changes wake the thread to compact them. If it is stuck on the disk until there
   are BEHIND, the game's thread compacts them itself. Either way memory stays flat. */
#define CROWD ((size_t)128 << 10)
#define BEHIND ((size_t)2 << 20)

/** Compacts a log, and gives the size at which that is worth doing again. */
static size_t compact(rc_buffer *log, size_t least)
{
    rc_log_compact(log);
    return RC_MAX(least, 2 * log->size);
}

/** Moves `incoming` to the end of `backlog`. The caller holds `disk`. */
static bool gather(rc_save_writer *writer, bool to_write)
{
    pthread_mutex_lock(&writer->lock);
    rc_buffer taken = writer->incoming;
    bool gathered = true;
    if (writer->backlog.size) {
        gathered = rc_buffer_append(&writer->backlog, taken.data, taken.size);
    } else {
        writer->incoming = writer->backlog;
        writer->backlog = taken;
    }
    if (gathered)
        writer->incoming.size = 0;
    writer->incoming_limit = RC_MAX(BEHIND, 2 * writer->incoming.size);
    writer->crowded = false;
    if (to_write)
        writer->due = 0;
    pthread_mutex_unlock(&writer->lock);
    if (to_write || writer->backlog.size >= writer->backlog_limit)
        writer->backlog_limit = compact(&writer->backlog, CROWD);
    return gathered;
}

/** Starts the timer, unless it is running. The caller holds `lock`. */
static void arm(rc_save_writer *writer)
{
    if (!writer->due) {
        writer->due = rc_os_now() + writer->delay;
        pthread_cond_signal(&writer->wake);
    }
}

/** Writes all that is pending, and leaves the outcome in `failure`. The caller holds `disk`. */
static bool store(rc_save_writer *writer)
{
    rowcast_report outcome = {.heap = writer->backlog.heap};
    /* Changes that failed may since have been undone, and the file must still hear of that. */
    bool failed_before = writer->failure.status != ROWCAST_OK;
    bool stored = gather(writer, true) || rc_report_fail(&outcome, ROWCAST_ERROR_MEMORY);
    if (stored && (writer->backlog.size || failed_before))
        stored = rc_save_file_write(writer->file, &writer->backlog, &outcome);
    if (stored) {
        writer->backlog.size = 0;
        writer->backlog_limit = CROWD;
        if (writer->backlog.capacity > 2 * BEHIND)
            rc_buffer_free(&writer->backlog);
    }
    pthread_mutex_lock(&writer->lock);
    rc_report_clear(&writer->failure);
    writer->failure = outcome;
    if (!stored)
        arm(writer);
    pthread_mutex_unlock(&writer->lock);
    return stored;
}

static bool is_due(const rc_save_writer *writer)
{
    return writer->due && !writer->suspended && rc_os_now() >= writer->due;
}

/** Waits until there is something to do. False when it is time to end. */
static bool await_work(rc_save_writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    while (!writer->stopping && !writer->crowded && !is_due(writer)) {
        if (writer->due && !writer->suspended)
            rc_os_wait_until(&writer->wake, &writer->lock, writer->due);
        else
            pthread_cond_wait(&writer->wake, &writer->lock);
    }
    bool stopping = writer->stopping;
    pthread_mutex_unlock(&writer->lock);
    return !stopping;
}

static void *work(void *self)
{
    rc_save_writer *writer = self;
    while (await_work(writer)) {
        pthread_mutex_lock(&writer->disk);
        /* A flush or a suspension may have come in between. */
        pthread_mutex_lock(&writer->lock);
        bool due = is_due(writer);
        pthread_mutex_unlock(&writer->lock);
        if (due)
            store(writer);
        else
            gather(writer, false);
        pthread_mutex_unlock(&writer->disk);
    }
    return NULL;
}

static void release(rc_save_writer *writer)
{
    rc_buffer_free(&writer->incoming);
    rc_buffer_free(&writer->backlog);
    rc_report_clear(&writer->failure);
    pthread_cond_destroy(&writer->wake);
    pthread_mutex_destroy(&writer->lock);
    pthread_mutex_destroy(&writer->disk);
}

bool rc_save_writer_start(rc_save_writer *writer, rc_save_file *file, unsigned delay_ms,
                          rowcast_report *report)
{
    *writer = (rc_save_writer){
        .file = file,
        .delay = (uint64_t)(delay_ms ? delay_ms : DEFAULT_DELAY_MS) * MILLISECOND,
        .backlog = {.heap = report->heap},
        .backlog_limit = CROWD,
        .incoming = {.heap = report->heap},
        .incoming_limit = BEHIND,
        .failure = {.heap = report->heap},
    };
    pthread_mutex_init(&writer->disk, NULL);
    pthread_mutex_init(&writer->lock, NULL);
    rc_os_condition_init(&writer->wake);
    if (pthread_create(&writer->thread, NULL, work, writer) == 0)
        return true;
    release(writer);
    return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

static void set_and_wake(rc_save_writer *writer, bool *flag, bool value)
{
    pthread_mutex_lock(&writer->lock);
    *flag = value;
    pthread_cond_signal(&writer->wake);
    pthread_mutex_unlock(&writer->lock);
}

void rc_save_writer_stop(rc_save_writer *writer)
{
    set_and_wake(writer, &writer->stopping, true);
    pthread_join(writer->thread, NULL);
    release(writer);
}

bool rc_save_writer_submit(rc_save_writer *writer, const rc_buffer *log)
{
    if (!log->size)
        return true;
    pthread_mutex_lock(&writer->lock);
    if (RC_UNLIKELY(writer->incoming.size >= writer->incoming_limit))
        writer->incoming_limit = compact(&writer->incoming, BEHIND);
    bool taken = rc_buffer_append(&writer->incoming, log->data, log->size);
    arm(writer);
    bool crowds = writer->incoming.size >= CROWD && !writer->crowded;
    writer->crowded |= crowds;
    pthread_mutex_unlock(&writer->lock);
    if (crowds)
        pthread_cond_signal(&writer->wake);
    return taken;
}

void rc_save_writer_status(rc_save_writer *writer, rowcast_report *report)
{
    pthread_mutex_lock(&writer->lock);
    rc_report_merge(report, &writer->failure);
    pthread_mutex_unlock(&writer->lock);
}

bool rc_save_writer_flush(rc_save_writer *writer, rc_buffer *rows, rowcast_report *report)
{
    pthread_mutex_lock(&writer->disk);
    bool done = store(writer);
    if (!done)
        rc_save_writer_status(writer, report);
    else if (rows)
        done = rc_save_file_read(writer->file, rows, report);
    pthread_mutex_unlock(&writer->disk);
    return done;
}

void rc_save_writer_suspend(rc_save_writer *writer, rowcast_report *report)
{
    set_and_wake(writer, &writer->suspended, true);
    if (!rc_save_writer_flush(writer, NULL, report))
        return;
    pthread_mutex_lock(&writer->disk);
    rc_save_file_settle(writer->file);
    pthread_mutex_unlock(&writer->disk);
}

void rc_save_writer_resume(rc_save_writer *writer)
{
    set_and_wake(writer, &writer->suspended, false);
}
