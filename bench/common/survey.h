/* The checksum and the size of a loaded db, for any schema. */
#ifndef BENCH_SURVEY_H
#define BENCH_SURVEY_H

#include "measure.h"

#include <rowcast/rowcast.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Adds every field of every record to `sum`, as the peers do, finding each record by its key.
 *
 * Returns the bytes that the data needs: the records, their text and lists, and an index of 8
 * bytes for an integer key or 16 for a string. Every table must have a key of one field.
 */
size_t bench_survey(const rowcast_schema *schema, const rowcast_db *db, bench_sum *sum);

#ifdef __cplusplus
}
#endif

#endif
