/* Reading one file of one table from memory, with no other table, package or check. */
#ifndef RC_CLI_READ_BACK_H
#define RC_CLI_READ_BACK_H

#include "write/writer.h"

/** Takes records that have their defaults, and refs that hold only their keys. */
typedef void rc_rows_fn(void *context, const rowcast_table *rows);

/** Reads the `bytes` that `writer` wrote. Calls `inspect` unless there is a fault. */
void rc_read_back(const rowcast_schema *schema, const rc_writer *writer, rc_text bytes,
                  rowcast_report *report, rc_rows_fn *inspect, void *context);

#endif
