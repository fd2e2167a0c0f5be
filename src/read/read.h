/* The readers, one for each format, and the choice among them. */
#ifndef RC_READ_READ_H
#define RC_READ_READ_H

#include "record/job.h"

/** The format of a path's extension, in any letter case. False if it is none of ours. */
bool rc_format_of(const char *path, rowcast_format *format);

/** Excel's other formats count too, since the workbook reader can say what is wrong with them. */
bool rc_is_workbook(rowcast_format format, const char *path);

/** Looks at the first character that is no space, and leaves the input as it was. */
bool rc_starts_like_json(rc_input *input);

/** Opens the job's file and reads it, for its siblings too. Faults go to the jobs. */
void rc_read(rc_job *job);

/** The same, but it leaves a text file unread, and returns false, if threads could split it. */
bool rc_read_unless_large(rc_job *job);

void rc_read_json(rc_job *job, rc_input *input);
void rc_read_xml(rc_job *job, rc_input *input);
void rc_read_delimited(rc_job *job, rc_input *input);

/** Reads for `job` and all its siblings. A fault of the whole file fails each of them. */
void rc_read_xlsx(rc_job *job, const rc_file *file);

/** Notes whether a name matched the step of `path:` that has `index` steps before it. */
void rc_note_path_step(rc_segment *segment, size_t index, bool matches);

/** Whether one of the table's sources names a file like the job's, in any folder and format. */
bool rc_shares_file(const rowcast_table_info *table, const rc_job *job);

#endif
