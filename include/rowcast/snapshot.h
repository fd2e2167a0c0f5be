/* Writing a db as a snapshot: one file, which rowcast_open loads without parsing. */
#ifndef ROWCAST_SNAPSHOT_H
#define ROWCAST_SNAPSHOT_H

#include <rowcast/rowcast.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Writes the records, the indexes, the index tree and the schema to the operating system's file
 * `path`, by custom NAME.rcs. A lazy db loads all its tables first.
 *
 * The same records give the same bytes. The file appears by rename, so after a failure or a crash
 * the old one is whole, and a process that has mapped it goes on undisturbed. `report` may be NULL.
 * Safe while other threads read the db.
 */
ROWCAST_API rowcast_status rowcast_bake(const rowcast_db *db, const char *path,
                                        rowcast_report **report);

#ifdef __cplusplus
}
#endif

#endif
