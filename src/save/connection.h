/* The inside of a save's file, for a build with SQLite. */
#ifndef RC_SAVE_CONNECTION_H
#define RC_SAVE_CONNECTION_H

#include <sqlite3.h>

#include "base/platform.h"
#include "save/file.h"

#define RC_SAVE_APPLICATION_ID 1380143958 /* "RCSV" */
#define RC_SAVE_FORMAT 1

typedef enum rc_save_statement {
    RC_SAVE_BEGIN,
    RC_SAVE_FIND,
    RC_SAVE_PUT,
    RC_SAVE_DROP,
    RC_SAVE_ERASE,
    RC_SAVE_SEAL,
    RC_SAVE_COMMIT,
    RC_SAVE_STATEMENTS
} rc_save_statement;

/** What some rows add up to. */
typedef struct rc_tally {
    uint64_t sum;
    size_t count;
    rc_buffer *log; /**< Gets the rows themselves, unless it is NULL. */
} rc_tally;

struct rc_save_file {
    rc_heap *heap;
    sqlite3_vfs *vfs;
    const char *path;
    char full_path[RC_OS_PATH_SIZE];
    sqlite3 *handle;
    sqlite3_stmt *statements[RC_SAVE_STATEMENTS]; /**< Each is prepared when it is first needed. */
    char *name;
    int64_t revision; /**< When it was opened. */
    rc_tally seen;
    uint64_t checksum;
    bool has_checksum;
    bool had_log; /**< A write-ahead log or a journal was there before us. */
    bool read_only;
    bool configured; /**< For writing. */
    bool unsure;     /**< The last write failed, and yet may lie whole in the write-ahead log. */
};

static inline bool rc_save_file_execute(rc_save_file *file, const char *text)
{
    return sqlite3_exec(file->handle, text, NULL, NULL, NULL) == SQLITE_OK;
}

/**
 * The SQL function `tally(path, value)`, which is always NULL. Taking rows through a function costs
 * about half of what stepping through them does.
 */
void rc_tally_row(sqlite3_context *context, int count, sqlite3_value **values);

/** Removes the mark that says that the file is being made, unless an empty file still needs it. */
void rc_save_file_unmark(rc_save_file *file);

/** Reports the connection's last error. `verb` is what could not be done. Returns false. */
bool rc_save_file_fail(const rc_save_file *file, rowcast_report *report, const char *verb);

/** Reports damage, of which `sign` tells. Returns false. */
bool rc_save_file_damaged(const rc_save_file *file, rowcast_report *report, const char *sign);

#endif
