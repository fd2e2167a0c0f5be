/* A SQLite VFS over real files, which fails on demand and knows what a power cut would leave. */
#include "disk.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "saves.h"

test_disk disk;

static sqlite3_vfs *system_vfs;

/** What lies behind the system's own part of an open file. */
typedef struct tail {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *system;
    const char *name;
} tail;

static tail *tail_of(sqlite3_file *file)
{
    return (void *)((char *)file + system_vfs->szOsFile);
}

typedef enum fate { WORKS, FAILS, KILLS } fate;

static fate next_fate(void)
{
    size_t call = ++disk.calls;
    return call == disk.kill_at ? KILLS : call == disk.fail_at ? FAILS : WORKS;
}

static bool goes_wrong(fate what)
{
    if (what == KILLS)
        (void)raise(SIGKILL);
    return what == FAILS;
}

static int write_file(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    const sqlite3_io_methods *system = tail_of(file)->system;
    sqlite3_int64 length;
    system->xFileSize(file, &length);
    if (disk.full && offset + size > length)
        return SQLITE_FULL;
    fate what = next_fate();
    disk.bytes += (size_t)size;
    int result = system->xWrite(file, data, what == WORKS ? size : size / 2, offset);
    return goes_wrong(what) ? SQLITE_IOERR_WRITE : result;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    return goes_wrong(next_fate()) ? SQLITE_IOERR_TRUNCATE
                                   : tail_of(file)->system->xTruncate(file, size);
}

static void synced_path(char *into, size_t size, const char *name)
{
    (void)snprintf(into, size, "%s%s", disk.synced, strrchr(name, '/'));
}

static int sync_file(sqlite3_file *file, int flags)
{
    (void)flags;
    for (; disk.stuck; disk_pause())
        disk.waiting = true;
    if (goes_wrong(next_fate()))
        return SQLITE_IOERR_FSYNC;
    if (!disk.synced)
        return SQLITE_OK;
    char path[4096];
    sqlite3_int64 size;
    synced_path(path, sizeof path, tail_of(file)->name);
    file->pMethods->xFileSize(file, &size);
    void *bytes = malloc((size_t)size + 1);
    FILE *copy = fopen(path, "wb");
    if (!bytes || !copy || (size && file->pMethods->xRead(file, bytes, (int)size, 0)) ||
        fwrite(bytes, 1, (size_t)size, copy) != (size_t)size || fclose(copy))
        abort();
    free(bytes);
    return SQLITE_OK;
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *given)
{
    (void)vfs;
    int result = system_vfs->xOpen(system_vfs, name, file, flags, given);
    if (result == SQLITE_OK && name) {
        tail *own = tail_of(file);
        *own = (tail){*file->pMethods, file->pMethods, name};
        own->methods.xWrite = write_file;
        own->methods.xTruncate = truncate_file;
        own->methods.xSync = sync_file;
        file->pMethods = &own->methods;
    }
    return result;
}

/** A deletion survives a power cut only if the folder is synced. */
static int delete_file(sqlite3_vfs *vfs, const char *name, int sync_folder)
{
    (void)vfs;
    if (disk.synced && sync_folder) {
        char path[4096];
        synced_path(path, sizeof path, name);
        unlink(path);
    }
    return system_vfs->xDelete(system_vfs, name, 0);
}

rowcast_save_options disk_options(unsigned delay_ms)
{
    static sqlite3_vfs vfs;
    if (!system_vfs) {
        system_vfs = sqlite3_vfs_find(NULL);
        vfs = *system_vfs;
        vfs.zName = "faulty";
        vfs.szOsFile += (int)sizeof(tail);
        vfs.xOpen = open_file;
        vfs.xDelete = delete_file;
        sqlite3_vfs_register(&vfs, 0);
    }
    memset(&disk, 0, sizeof disk);
    return (rowcast_save_options){.delay_ms = delay_ms, .vfs = vfs.zName};
}

const char *disk_copy(const char *path)
{
    static const char *const endings[] = {"", "-wal", "-journal", "-creating"};
    const char *folder = test_folder();
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        const char *name = test_format("%s%s", path, endings[i]);
        size_t size;
        const char *bytes = access(name, F_OK) == 0 ? test_read(name, &size) : NULL;
        if (bytes)
            test_write_bytes(folder, test_format("slot.db%s", endings[i]), bytes, size);
    }
    return test_format("%s/slot.db", folder);
}

void disk_pause(void)
{
    usleep(1000);
}
