/* Finding where a value stands in its file. Loading keeps only where each record starts. */
#ifndef RC_READ_LOCATE_H
#define RC_READ_LOCATE_H

#include "record/job.h"

typedef struct rc_sought {
    const char *sheet; /**< Or NULL. */
    rc_position record;
    const char *field; /**< A path, such as `drops[2].item`. */
    rc_position found; /**< Of that value or, failing that, the first inside it. Else unchanged. */
    bool is_found;
} rc_sought;

/**
 * Reads the job's file again to find these values. A database's have no place to find. Returns
 * ROWCAST_OK, whatever faults the data has, unless the file could not be read again.
 */
rowcast_status rc_locate(const rc_job *job, rc_sought *values, size_t count);

/** Moves the errors that were found in the job's records after reading to their values. */
void rc_locate_errors(const rc_job *job, rowcast_report *report);

#endif
