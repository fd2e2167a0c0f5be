/* Which records surely read back as they were written, and so need no proof. */
#ifndef RC_WRITE_PLAIN_H
#define RC_WRITE_PLAIN_H

#include "write/writer.h"

/**
 * Some of the writer's rows, in its arena: if these read back in the natural style, all do. They
 * are the first few, which try the names and the layout, and each with a value that the format
 * might refuse or change. Where that is most of them, the result is the whole table.
 */
rowcast_table rc_rows_in_doubt(const rc_writer *writer);

#endif
