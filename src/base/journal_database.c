/*
 * Telling whether a SQLite database has changed, without opening its file.
 *
 * To close that file would drop every lock that the process holds on it, the game's own too. So its
 * stamp stands for it, and SQLite is asked about its write-ahead log.
 */
#include "base/checksum.h"
#include "base/journal.h"
#include "base/platform.h"

#if ROWCAST_WITH_SQLITE
#include <sqlite3.h>

/* The header of the `-shm` file, from sqlite.org/walformat.html. At STATE_AT are the last visible
   frame, the page count, a checksum of the log up to that frame, and the log's salt. */
#define REGION_SIZE 32768
#define STATE_AT 16
#define STATE_SIZE 24

/**
 * A checksum of the commits that readers see in the log, or 0 if SQLite cannot tell. The log's own
 * bytes would not do: a commit is in them before it is visible, by as long as the disk takes.
 */
static uint64_t visible_commits(const char *path)
{
    sqlite3 *db = NULL;
    sqlite3_file *file = NULL;
    volatile void *region = NULL;
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
    /* The first read attaches the `-shm` file. */
    if (sqlite3_open_v2(path, &db, flags, NULL) == SQLITE_OK &&
        sqlite3_exec(db, "PRAGMA schema_version", NULL, NULL, NULL) == SQLITE_OK &&
        sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK &&
        file->pMethods->iVersion >= 2 && file->pMethods->xShmMap)
        file->pMethods->xShmMap(file, 0, REGION_SIZE, 0, &region);
    char state[STATE_SIZE];
    for (size_t i = 0; region && i < sizeof state; i++)
        state[i] = ((volatile const char *)region)[STATE_AT + i];
    sqlite3_close(db);
    return region ? rc_checksum(state, sizeof state, 0) : 0;
}
#else
#define visible_commits(path) 0
#endif

rc_sight rc_sight_of_database(const char *path)
{
    const rc_sight unknown = {ROWCAST_ERROR_IO, 0};
    char real[RC_OS_PATH_SIZE];
    char log[RC_OS_PATH_SIZE + sizeof "-wal"];
    if (!rc_os_real_path(path, real))
        return (rc_sight){ROWCAST_ERROR_NOT_FOUND, 0};
    (void)snprintf(log, sizeof log, "%s-wal", real);
    uint64_t stamp = rc_os_stamp(real, true);

    /* SQLite takes no lock on the log. An empty one, as a reader leaves, is as good as none. */
    void *file;
    uint64_t size = 0;
    rowcast_status status = rc_os_files.open(NULL, log, &file, &size);
    if (status == ROWCAST_OK)
        rc_os_files.close(NULL, file);
    if (!stamp || (status != ROWCAST_OK && status != ROWCAST_ERROR_NOT_FOUND))
        return unknown;
    if (!size)
        return (rc_sight){ROWCAST_OK, stamp};
    uint64_t commits = visible_commits(real);
    commits = commits ? commits : rc_os_stamp(log, true);
    return commits ? (rc_sight){ROWCAST_OK, stamp ^ commits} : unknown;
}
