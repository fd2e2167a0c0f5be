/* A save's SQLite file, as rows. docs/saves.md describes the format. */
#ifndef RC_SAVE_FILE_H
#define RC_SAVE_FILE_H

#include <rowcast/save.h>

#include "base/report.h"
#include "save/log.h"

/** One thread uses it at a time. */
typedef struct rc_save_file rc_save_file;

/** Opens and locks the file, or reports why not. `path` is borrowed. */
rc_save_file *rc_save_file_open(const char *path, const rowcast_save_options *options,
                                rowcast_report *report);

/** The name of the save that made the file, or NULL while the file is empty. */
const char *rc_save_file_name(const rc_save_file *file);

/** Makes an empty file into a save with these rows, all at once. */
bool rc_save_file_create(rc_save_file *file, const char *name, const rc_buffer *log,
                         rowcast_report *report);

/** Checks the rows, and appends them to `log`, if there is one, in the order of their paths. */
bool rc_save_file_read(rc_save_file *file, rc_buffer *log, rowcast_report *report);

/** Whether its path still leads to the file. If not, that is reported. */
bool rc_save_file_is_in_place(rc_save_file *file, rowcast_report *report);

/** Applies the whole log and syncs, or applies none of it. */
bool rc_save_file_write(rc_save_file *file, const rc_buffer *log, rowcast_report *report);

/** Tries to move the write-ahead log into the file, so that a copy of that alone is complete. */
void rc_save_file_settle(rc_save_file *file);

/** Unless the file was `accepted`, this changes nothing on the disk. NULL is fine. */
void rc_save_file_close(rc_save_file *file, bool accepted);

#endif
