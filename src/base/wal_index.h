/* How much of a SQLite database's write-ahead log its readers can see. */
#ifndef RC_BASE_WAL_INDEX_H
#define RC_BASE_WAL_INDEX_H

#include <stdint.h>

/**
 * A checksum that changes as a commit becomes visible, or 0 if SQLite cannot tell. That is later
 * than the log's bytes change, by as long as the disk takes. `path` is absolute, and has a log.
 */
uint64_t rc_wal_visible(const char *path);

#endif
