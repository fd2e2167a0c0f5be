/* Opening and locking a save's file, and telling a sound one from any other. */
#include "save/file.h"

#if ROWCAST_WITH_SQLITE
#include "base/platform.h"
#include "read/sqlite_file.h"
#include "save/connection.h"

static bool refuse(const rc_save_file *file, rowcast_report *report, rowcast_code code,
                   const char *why)
{
    return rc_report_error(report, code, &(rc_place){.file = file->path}, "%s", why);
}

bool rc_save_file_damaged(const rc_save_file *file, rowcast_report *report, const char *sign)
{
    return rc_report_error(report, ROWCAST_CODE_SYNTAX, &(rc_place){.file = file->path},
                           "the save is damaged (%s); it is left as it is", sign);
}

bool rc_save_file_fail(const rc_save_file *file, rowcast_report *report, const char *verb)
{
    int code = sqlite3_errcode(file->handle);
    int cause = sqlite3_system_errno(file->handle);
    int disk_error = rc_sqlite_disk_error(file->handle);
    if (disk_error)
        return rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = file->path},
                               "cannot %s the save: %s", verb, rc_os_error_text(disk_error).text);
    switch (code) {
    case SQLITE_NOMEM: return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    case SQLITE_BUSY:
        return refuse(file, report, ROWCAST_CODE_SOURCE,
                      "the save is already open, in this program or another");
    case SQLITE_NOTADB:
        return refuse(file, report, ROWCAST_CODE_SYNTAX,
                      "this is not a save, or it is damaged; it is left as it is");
    case SQLITE_ERROR: /* Our statements fail only on tables that are not as we made them. */
    case SQLITE_CORRUPT: return rc_save_file_damaged(file, report, sqlite3_errmsg(file->handle));
    default:
        return rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = file->path},
                               "cannot %s the save: %s", verb,
                               code == SQLITE_CANTOPEN && cause
                                   ? rc_os_error_text(rc_os_error_of(cause)).text
                                   : sqlite3_errmsg(file->handle));
    }
}

static bool connect(rc_save_file *file, const char *vfs, bool immutable, rowcast_report *report)
{
    rc_buffer uri = {.heap = file->heap};
    rc_sqlite_uri(&uri, file->path, immutable);
    int flags = (immutable ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) |
                (file->read_only ? 0 : SQLITE_OPEN_CREATE) | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                SQLITE_OPEN_PRIVATECACHE;
    sqlite3_close(file->handle);
    file->handle = NULL;
    bool connected = !uri.failed &&
                     sqlite3_open_v2(rc_buffer_text(&uri), &file->handle, flags, vfs) == SQLITE_OK;
    rc_buffer_free(&uri);
    return connected || rc_save_file_fail(file, report, "open");
}

static bool has_beside(rc_save_file *file, const char *(*name_of)(const char *))
{
    sqlite3_vfs *vfs = NULL;
    int found = 0;
    sqlite3_file_control(file->handle, "main", SQLITE_FCNTL_VFS_POINTER, (void *)&vfs);
    const char *name = name_of(sqlite3_db_filename(file->handle, "main"));
    /* To the first question, an empty file does not exist. */
    return vfs->xAccess(vfs, name, SQLITE_ACCESS_EXISTS, &found) != SQLITE_OK || found ||
           (vfs->xAccess(vfs, name, SQLITE_ACCESS_READWRITE, &found) == SQLITE_OK && found);
}

/** SQLite would take a file of one byte for an empty one, and write over it. */
static bool refuse_one_byte(rc_save_file *file, rowcast_report *report)
{
    sqlite3_file *raw = NULL;
    char bytes[2];
    sqlite3_file_control(file->handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&raw);
    if (raw->pMethods->xRead(raw, bytes, 2, 0) != SQLITE_IOERR_SHORT_READ ||
        raw->pMethods->xRead(raw, bytes, 1, 0) != SQLITE_OK ||
        has_beside(file, sqlite3_filename_journal))
        return true;
    return rc_save_file_damaged(file, report, "it has one byte");
}

/** Runs a query that gives one row, or else gives NULL. */
static sqlite3_stmt *ask(rc_save_file *file, const char *text, rowcast_report *report)
{
    sqlite3_stmt *row = NULL;
    int result = sqlite3_prepare_v2(file->handle, text, -1, &row, NULL);
    if (result == SQLITE_OK && (result = sqlite3_step(row)) == SQLITE_ROW)
        return row;
    if (result == SQLITE_DONE)
        rc_save_file_damaged(file, report, "a row is missing");
    else
        rc_save_file_fail(file, report, "read");
    sqlite3_finalize(row);
    return NULL;
}

static bool identify(rc_save_file *file, rowcast_report *report)
{
    static const char *const questions[] = {"PRAGMA page_count", "PRAGMA application_id",
                                            "PRAGMA user_version"};
    int answers[RC_COUNT(questions)];
    for (size_t i = 0; i < RC_COUNT(questions); i++) {
        sqlite3_stmt *row = ask(file, questions[i], report);
        if (!row)
            return false;
        answers[i] = sqlite3_column_int(row, 0);
        sqlite3_finalize(row);
    }
    if (!answers[0] && !file->read_only)
        return true;
    if (answers[1] != RC_SAVE_APPLICATION_ID)
        return refuse(file, report, ROWCAST_CODE_SYNTAX, "this is not a save; it is left as it is");
    if (answers[2] != RC_SAVE_FORMAT)
        return rc_report_error(report, ROWCAST_CODE_UNSUPPORTED, &(rc_place){.file = file->path},
                               "the save has format %d, and this rowcast knows only format %d",
                               answers[2], RC_SAVE_FORMAT);
    sqlite3_stmt *row = ask(file, "SELECT name, checksum FROM save", report);
    if (!row)
        return false;
    file->name = sqlite3_mprintf("%s", sqlite3_column_text(row, 0));
    file->has_checksum = sqlite3_column_type(row, 1) != SQLITE_NULL;
    file->checksum = (uint64_t)sqlite3_column_int64(row, 1);
    sqlite3_finalize(row);
    return file->name || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

static bool start(rc_save_file *file, const char *vfs, rowcast_report *report)
{
    if (!connect(file, vfs, file->read_only, report))
        return false;
    file->had_log =
        has_beside(file, sqlite3_filename_wal) || has_beside(file, sqlite3_filename_journal);
    /* Reading a log takes the lock, which takes the right to write. */
    if (file->read_only && file->had_log && !connect(file, vfs, false, report))
        return false;
    bool locks = !file->read_only || file->had_log;
    if (locks && sqlite3_db_readonly(file->handle, "main"))
        return refuse(file, report, ROWCAST_CODE_SOURCE, "cannot open the save: it is read-only");
    if (!refuse_one_byte(file, report))
        return false;
    sqlite3_db_config(file->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(file->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    /* In this mode a lock is kept until the close, and the log needs no shared memory. */
    if (sqlite3_create_function(file->handle, "tally", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                &file->seen, rc_tally_row, NULL, NULL) != SQLITE_OK ||
        !rc_save_file_execute(
            file, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON;"
                  "PRAGMA cache_size = 128; PRAGMA fullfsync = ON; PRAGMA synchronous = EXTRA") ||
        (locks && !rc_save_file_execute(file, "BEGIN EXCLUSIVE; ROLLBACK")))
        return rc_save_file_fail(file, report, "open");
    return identify(file, report);
}

rc_save_file *rc_save_file_open(const char *path, const rowcast_save_options *options,
                                rowcast_report *report)
{
    if (options->vfs && !sqlite3_vfs_find(options->vfs)) {
        rc_report_error(report, ROWCAST_CODE_CALL, NULL, "SQLite has no VFS %s",
                        rc_quote(rc_text_of(options->vfs)).text);
        return NULL;
    }
    rc_save_file *file = rc_allocate(report->heap, sizeof *file);
    if (!file) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    *file = (rc_save_file){.heap = report->heap, .path = path, .read_only = options->read_only};
    if (start(file, options->vfs, report))
        return file;
    rc_save_file_close(file, false);
    return NULL;
}

const char *rc_save_file_name(const rc_save_file *file)
{
    return file->name;
}

void rc_save_file_close(rc_save_file *file, bool accepted)
{
    if (!file)
        return;
    for (size_t i = 0; i < RC_SAVE_STATEMENTS; i++)
        sqlite3_finalize(file->statements[i]);
    if (file->had_log && (!accepted || file->read_only) && file->handle)
        sqlite3_db_config(file->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_close(file->handle);
    sqlite3_free(file->name);
    rc_release(file->heap, file);
}

#else

rc_save_file *rc_save_file_open(const char *path, const rowcast_save_options *options,
                                rowcast_report *report)
{
    (void)options;
    rc_report_error(report, ROWCAST_CODE_UNSUPPORTED, &(rc_place){.file = path},
                    "saves need a build with ROWCAST_WITH_SQLITE");
    return NULL;
}

const char *rc_save_file_name(const rc_save_file *file)
{
    (void)file;
    return NULL;
}

void rc_save_file_close(rc_save_file *file, bool accepted)
{
    (void)file, (void)accepted;
}

#endif
