/* Reading a snapshot through the binder, as a source like any other. */
#ifndef RC_SNAPSHOT_CONVERT_H
#define RC_SNAPSHOT_CONVERT_H

#include "record/job.h"
#include "snapshot/image.h"

/** A verified snapshot whose pointers are as they were stored. */
typedef struct rc_stored {
    const rowcast_schema *schema; /**< Its own, laid out for `model`. */
    rc_data_model model;
    const rc_image *image;
    uint64_t address;
} rc_stored;

/** Reads the job's table from the stored one of that name. Faults go to the job. */
void rc_stored_read(const rc_stored *stored, rc_job *job);

#endif
