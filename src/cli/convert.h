/* Converting a table to another format, with proof that nothing in it changes. */
#ifndef RC_CLI_CONVERT_H
#define RC_CLI_CONVERT_H

#include <rowcast/lookup.h>

#include "base/report.h"

/**
 * Appends the table as TSV, CSV, XML or xlsx that reads back as the same records under the options
 * of its first source. Each value that the format cannot hold is an error in `report`.
 */
bool rc_convert(const rowcast_schema *schema, const rowcast_table_info *table,
                const rowcast_table *rows, rowcast_format format, unsigned threads, rc_buffer *into,
                rowcast_report *report);

#endif
