/*
 * Reading the header of the `-shm` file, which is `WalIndexHdr` in SQLite's wal.c. It
 * goes through SQLite, since to close that file ourselves would drop the process's locks on it.
 */
#include "base/wal_index.h"

#if ROWCAST_WITH_SQLITE

#include <sqlite3.h>
#include <stddef.h>

#include "base/checksum.h"

#define REGION_SIZE 32768

/** The last visible frame, the page count, that frame's checksum and the log's salt. */
#define STATE_AT 16
#define STATE_SIZE 24

static uint64_t read_state(sqlite3 *db)
{
    sqlite3_file *file = NULL;
    volatile void *region = NULL;
    /* The first read attaches the index. */
    if (sqlite3_exec(db, "PRAGMA schema_version", NULL, NULL, NULL) != SQLITE_OK ||
        sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file) != SQLITE_OK ||
        !file->pMethods || file->pMethods->iVersion < 2 || !file->pMethods->xShmMap)
        return 0;
    file->pMethods->xShmMap(file, 0, REGION_SIZE, 0, &region);
    char state[STATE_SIZE] = {0};
    for (size_t i = 0; region && i < sizeof state; i++)
        state[i] = ((volatile const char *)region)[STATE_AT + i];
    return rc_checksum(state, sizeof state, 0);
}

uint64_t rc_wal_visible(const char *path)
{
    sqlite3 *db = NULL;
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
    uint64_t state = sqlite3_open_v2(path, &db, flags, NULL) == SQLITE_OK ? read_state(db) : 0;
    sqlite3_close(db);
    return state;
}

#else

uint64_t rc_wal_visible(const char *path)
{
    (void)path;
    return 0;
}

#endif
