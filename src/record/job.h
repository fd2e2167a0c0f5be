/* One source to read for one table, and the segments that reading it gives. */
#ifndef RC_RECORD_JOB_H
#define RC_RECORD_JOB_H

#include <rowcast/descriptors.h>

#include "base/json.h"

typedef struct rc_table_plan rc_table_plan;
typedef struct rc_segment rc_segment;

/** Hears of every value that is read: where its record starts, its field path, and where it is. */
typedef void rc_trace_fn(void *user, const rc_place *record, const char *field,
                         const rc_place *value);

/** What all the jobs of one load share. */
typedef struct rc_reading {
    rc_heap *heap;
    rc_files *files;
    const char *variant;   /**< Or NULL. */
    unsigned threads;      /**< How many one source may be split among. 0: one a core. */
    size_t part_size;      /**< Tests force splits with it: about how long a part is. Else 0. */
    rc_progress *progress; /**< Or NULL. */
    rc_trace_fn *trace;    /**< Or NULL. Reading is slower with it. */
    /** Picks the records for `trace` by where they start. NULL picks all. */
    bool (*is_traced)(void *user, rc_position record);
    void *trace_user;
} rc_reading;

typedef struct rc_job {
    const rc_reading *reading;
    const rc_table_plan *plan;
    const rowcast_table_info *table;
    const rowcast_source *source;   /**< Its options; all unset for a file found by name. */
    rowcast_format format;          /**< AUTO for a `.txt` file, whose first character decides. */
    rc_place place;                 /**< `file` is the path to open. */
    const struct rc_server *server; /**< Or else the table comes from here. */
    const char *package;            /**< The package's folder, or NULL for the data itself. */
    uint32_t layer;                 /**< 0 for the data itself; patches apply in this order. */
    /** The next job on the same workbook or database. The first one's reader does them all. */
    struct rc_job *sibling;

    rc_segment *segments;  /**< One, or one for each sheet. */
    rowcast_report report; /**< Faults of the source as a whole. Any error means lost records. */
} rc_job;

/** Frees the job's newest segment, so that it can be read again. */
void rc_job_discard_last(rc_job *job);

/** Frees the job's segments and faults. It can then be read again. */
void rc_job_clear(rc_job *job);

#endif
