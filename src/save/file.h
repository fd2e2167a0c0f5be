/* A save's SQLite file, as rows. docs/saves.md describes the format. */
#ifndef RC_SAVE_FILE_H
#define RC_SAVE_FILE_H

#include <rowcast/save.h>

#include "base/platform.h"
#include "base/report.h"
#include "save/log.h"

#define RC_SAVE_APPLICATION_ID 1380143958 /* "RCSV" */
#define RC_SAVE_FORMAT 1
#define RC_SAVE_STATEMENTS 8

/** What some rows add up to. */
typedef struct rc_tally {
    uint64_t sum;
    size_t count;
    rc_buffer *log; /**< Gets the rows themselves, unless it is NULL. */
} rc_tally;

/** One thread uses it at a time. */
typedef struct rc_save_file {
    bool read_only;
    bool is_save; /**< False while the file is empty. */
    rc_place place;
    const char *name;       /**< Of the save that opens it. */
    rc_phrase other_name;   /**< Of the save that made it, quoted; or "" if that is the same. */
    rowcast_report *report; /**< Of the call at hand. */

    struct sqlite3_vfs *vfs;
    struct sqlite3 *handle;
    struct sqlite3_stmt *statements[RC_SAVE_STATEMENTS]; /**< Prepared when first needed. */
    int64_t revision;                                    /**< When it was opened. */
    rc_tally seen;
    uint64_t checksum;
    bool has_checksum;
    bool had_log;    /**< A write-ahead log or a journal was there before us. */
    bool configured; /**< For writing. */
    bool unsure;     /**< The last write failed, and yet may lie whole in the write-ahead log. */
    char full_path[RC_OS_PATH_SIZE];
} rc_save_file;

/** Opens and locks the file. `path` and `name` are borrowed. Close it even if this fails. */
bool rc_save_file_open(rc_save_file *file, const char *path, const char *name,
                       const rowcast_save_options *options, rowcast_report *report);

/** Checks the rows, and appends them to `log`, if there is one, in the order of their paths. */
bool rc_save_file_read(rc_save_file *file, rc_buffer *log, rowcast_report *report);

/**
 * Applies the whole log and syncs, or applies none of it. An empty file becomes a save. If it
 * `settles`, it then tries to move the write-ahead log into the file, so that a copy of that alone
 * is complete.
 */
bool rc_save_file_write(rc_save_file *file, const rc_buffer *log, bool settles,
                        rowcast_report *report);

/** Unless the file was `accepted`, this changes nothing on the disk. A cleared one is fine. */
void rc_save_file_close(rc_save_file *file, bool accepted);

/* For file.c and file_open.c alone. */

/** Gives a new connection its SQL function and its settings. */
bool rc_save_file_set_up(rc_save_file *file, bool locks);

/** Removes the mark that says that the file is being made, unless an empty file still needs it. */
void rc_save_file_unmark(rc_save_file *file);

/** Reports the connection's last error. `verb` is what could not be done. Returns false. */
bool rc_save_file_fail(const rc_save_file *file, const char *verb);

/** Reports damage, of which `sign` tells. Returns false. */
bool rc_save_file_damaged(const rc_save_file *file, const char *sign);

#endif
