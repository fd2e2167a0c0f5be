/* A snapshot's body in memory: read or mapped, and verified. */
#ifndef RC_SNAPSHOT_IMAGE_H
#define RC_SNAPSHOT_IMAGE_H

#include <stdatomic.h>

#include "base/progress.h"
#include "record/job.h"
#include "snapshot/frame.h"
#include "snapshot/pools.h"
#include "table/db.h"

/** Counted, since every table that lies in it holds it. */
typedef struct rc_image {
    atomic_size_t holders;
    char *bytes; /**< The start of the file. */
    size_t size;
    rc_buffer memory; /**< Has no data if the file is mapped. */
    rc_pools pools;
    const rowcast_schema *schema; /**< That of the request. */
    uint64_t address;             /**< What its pointers count from, as they were stored. */
} rc_image;

typedef struct rc_image_request {
    const rowcast_schema *schema; /**< The snapshot's own, laid out for its platform. */
    const bool *wanted;           /**< For each table, whether it must be there; NULL for all. */
    bool map;
    bool keeps_pointers; /**< They stay as stored, and are not made ready for use. */
    unsigned threads;
    rc_progress *progress;
} rc_image_request;

/** NULL after a fault. */
rc_image *rc_image_load(const rc_snapshot *snapshot, const rc_image_request *request);
void rc_image_drop(rc_image *image);

/** Reads the job's table, by its name, from an image that keeps its pointers. */
void rc_image_read(const rc_image *image, rc_job *job);

/** A db whose tables lie in the image of a snapshot that fits the schema. NULL after a fault. */
rc_db *rc_image_open(const rc_snapshot *snapshot, const rc_image_request *request);

/** Sets `*tree` to the index tree, or to NULL if there is none. False after a fault. */
bool rc_snapshot_tree(const rc_snapshot *snapshot, struct cJSON **tree);

#endif
