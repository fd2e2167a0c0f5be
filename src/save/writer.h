/* Gathers committed changes, and writes them on a thread of its own or on demand. */
#ifndef RC_SAVE_WRITER_H
#define RC_SAVE_WRITER_H

#include "base/monitor.h"
#include "save/file.h"

/** Where in `incoming` the row of a number lies. */
typedef struct rc_recent_row {
    const void *owner;
    uint64_t position; /**< Its offset, plus the writer's `passed` at the time. */
} rc_recent_row;

typedef struct rc_save_writer {
    rc_save_file *file;
    uint64_t delay; /**< In nanoseconds. */
    pthread_t thread;
    bool running;
    rc_recent_row *recent; /**< By the owner's hash, once changes have come in a burst. */

    pthread_mutex_t disk; /**< Guards the file and these two logs. It is taken before `monitor`. */
    rc_buffer taken;      /**< Changes on their way from `incoming` to `backlog`. */
    rc_buffer backlog;    /**< The oldest changes that are not yet stored. */
    size_t backlog_limit; /**< At this size it is compacted. */

    rc_monitor monitor; /**< Guards the rest. Nobody holds it while waiting for the disk. */
    rc_buffer incoming;
    uint64_t passed;        /**< The position of its start. */
    uint64_t barrier;       /**< The rows before this position cannot be amended. */
    size_t incoming_limit;  /**< At this size the thread has fallen behind. */
    bool crowded;           /**< The thread has been asked to take `incoming`. */
    uint64_t due;           /**< When to write, or 0 if nothing is pending. */
    rowcast_report failure; /**< Of the latest write. */
    bool suspended;
    bool stopping;
} rc_save_writer;

/** Starts the thread. Stop the writer even if this fails. */
bool rc_save_writer_start(rc_save_writer *writer, rc_save_file *file, unsigned delay_ms,
                          rowcast_report *report);

/** Ends the thread, and drops whatever is pending. A cleared writer is fine. */
void rc_save_writer_stop(rc_save_writer *writer);

/** Takes a copy of a log, which reaches the file whole or not at all. False without memory. */
bool rc_save_writer_submit(rc_save_writer *writer, const rc_buffer *log);

/** The same for the row of one number. `owner` is its address, which only a submitted log moves. */
bool rc_save_writer_put(rc_save_writer *writer, const void *owner, rc_text path, rc_datum datum);

/** Changes the row that was put for `owner`, which needs no path. False if it is out of reach. */
bool rc_save_writer_amend(rc_save_writer *writer, const void *owner, uint64_t bits);

/** Writes all that is pending, on this thread. With `rows`, then reads the file into that. */
bool rc_save_writer_flush(rc_save_writer *writer, bool settles, rc_buffer *rows,
                          rowcast_report *report);

/** Adds the failure of the latest write, if any, to `report`. */
void rc_save_writer_status(rc_save_writer *writer, rowcast_report *report);

/** Stops the timer, or starts it again. */
void rc_save_writer_suspend(rc_save_writer *writer, bool suspended);

#endif
