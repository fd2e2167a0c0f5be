/* Which tables surely read back as they were written, and so need no proof. */
#ifndef RC_WRITE_PLAIN_H
#define RC_WRITE_PLAIN_H

#include "write/writer.h"

/**
 * Whether the writer, in its natural style, will neither refuse a value nor write one that reads
 * back as another. The text can then go straight to its stream. False means only that it might.
 */
bool rc_writes_plainly(const rc_writer *writer);

#endif
