/*
 * `rowcast infer`: a schema for data that has none yet.
 *
 * Files are recorded as data (data.h), in which the records are found (finding.h). Each finding
 * becomes the sketch of a table, which gets its fields, key, refs and names in turn (sketch.h).
 */
#ifndef RC_INFER_INFER_H
#define RC_INFER_INFER_H

#include "base/report.h"

typedef struct rc_inference {
    const char *const *paths; /**< Files and folders. */
    size_t path_count;
    const char *encoding; /**< Of the text files, or NULL. */
    const char *prefix;   /**< The schema's namespace. */
} rc_inference;

/** Why `prefix` cannot be a namespace, or NULL. */
const char *rc_why_no_namespace(const char *prefix);

/**
 * Appends the schema for all that can be read, and reports what cannot. If memory runs out, it may
 * end the process with a message.
 */
void rc_infer(const rc_inference *request, rc_buffer *schema, rowcast_report *report);

#endif
