/* Converting a table to another format, with proof that nothing in it changes. */
#ifndef RC_CLI_CONVERT_H
#define RC_CLI_CONVERT_H

#include "write/writer.h"

/** Appends the table in the writer's format, with no proof. */
void rc_write_table(rc_writer *writer, rc_buffer *into);

/** Whether rc_write_table is enough. It finds out by reading back only the rows in doubt. */
bool rc_can_stream(const rowcast_schema *schema, rc_writer writer);

/**
 * Appends the table, which has been read back as the same records. Each value that the format
 * cannot hold is a fault in the writer's report. It chooses the styles.
 */
bool rc_write_proved(const rowcast_schema *schema, rc_writer writer, rc_buffer *into);

/** The same, but it tries rc_write_table first. For a format that is built in memory anyway. */
bool rc_write_held(const rowcast_schema *schema, rc_writer writer, rc_buffer *into);

#endif
