/* Opening and locking a save's file, and telling a sound one from any other. */
#include "save/file.h"

#if ROWCAST_WITH_SQLITE
#include <errno.h>

#include "read/sqlite_file.h"

static bool cannot(const rc_save_file *file, const char *verb, const char *why)
{
    return rc_report_error(file->report, ROWCAST_CODE_SOURCE, &file->place,
                           "cannot %s the save: %s", verb, why);
}

bool rc_save_file_damaged(const rc_save_file *file, const char *sign)
{
    return rc_report_error(file->report, ROWCAST_CODE_SYNTAX, &file->place,
                           "the save is damaged (%s); it is left as it is", sign);
}

bool rc_save_file_fail(const rc_save_file *file, const char *verb)
{
    int code = sqlite3_errcode(file->handle);
    int cause = code == SQLITE_CANTOPEN ? sqlite3_system_errno(file->handle) : 0;
    int disk_error = rc_sqlite_disk_error(file->handle);
    if (disk_error)
        return cannot(file, verb, rc_os_error_text(disk_error).text);
    /* Where SQLite may not make a file it tries to read one, and tells only of that. */
    if (cause && rc_os_error_of(cause) == ENOENT && !file->read_only)
        return cannot(file, verb, "its folder is missing or read-only");
    switch (code) {
    case SQLITE_READONLY: return cannot(file, verb, "it or its folder is read-only");
    case SQLITE_NOMEM: return rc_report_fail(file->report, ROWCAST_ERROR_MEMORY);
    case SQLITE_BUSY:
        return rc_report_error(file->report, ROWCAST_CODE_SOURCE, &file->place,
                               "the save is already open, in this program or another");
    case SQLITE_NOTADB:
        return rc_report_error(file->report, ROWCAST_CODE_SYNTAX, &file->place,
                               "this is not a save, or it is damaged; it is left as it is");
    case SQLITE_ERROR: /* Our statements fail only on tables that are not as we made them. */
    case SQLITE_CORRUPT: return rc_save_file_damaged(file, sqlite3_errmsg(file->handle));
    default:
        return cannot(file, verb,
                      cause ? rc_os_error_text(rc_os_error_of(cause)).text
                            : sqlite3_errmsg(file->handle));
    }
}

/* The files beside it ---------------------------------------------------------------------- */

#define LOG "-wal"
#define JOURNAL "-journal"

/*
 * SQLite makes a file before it fills it, and a VFS cannot rename. So this mark is made first, and
 * stays until the first commit. An empty file that has no mark has lost its content.
 */
#define MARK "-creating"

typedef struct file_name {
    char text[RC_OS_PATH_SIZE + sizeof MARK];
} file_name;

static file_name name_with(const rc_save_file *file, const char *ending)
{
    file_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%s", file->full_path, ending);
    return name;
}

static bool has_content(const rc_save_file *file, const char *ending)
{
    int found = 0;
    /* To this question, an empty file does not exist. */
    return file->vfs->xAccess(file->vfs, name_with(file, ending).text, SQLITE_ACCESS_EXISTS,
                              &found) != SQLITE_OK ||
           found;
}

static bool exists(const rc_save_file *file, const char *ending)
{
    int found = 0;
    return has_content(file, ending) ||
           (file->vfs->xAccess(file->vfs, name_with(file, ending).text, SQLITE_ACCESS_READWRITE,
                               &found) == SQLITE_OK &&
            found);
}

void rc_save_file_unmark(rc_save_file *file)
{
    if (!file->read_only && exists(file, MARK) && (file->is_save || !exists(file, "")))
        file->vfs->xDelete(file->vfs, name_with(file, MARK).text, 0);
}

/* Opening ---------------------------------------------------------------------------------- */

#define TO_CREATE (SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)

/** A connection that only reads takes no lock, and sees the file without its log. */
static bool connect(rc_save_file *file, const char *path, int flags)
{
    rc_buffer uri = {.heap = file->report->heap};
    rc_sqlite_uri(&uri, path, flags == SQLITE_OPEN_READONLY);
    flags |= SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
    sqlite3_close(file->handle);
    file->handle = NULL;
    file->is_save = false;
    bool connected = !uri.failed && sqlite3_open_v2(rc_buffer_text(&uri), &file->handle, flags,
                                                    file->vfs->zName) == SQLITE_OK;
    rc_buffer_free(&uri);
    if (!connected)
        return rc_save_file_fail(file, "open");
    sqlite3_db_config(file->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(file->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(file->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, file->had_log, NULL);
    return true;
}

/** SQLite takes one byte for none, and its first read of an empty file deletes the log. */
static bool refuse_empty(rc_save_file *file)
{
    sqlite3_file *raw = NULL;
    char bytes[2];
    sqlite3_file_control(file->handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&raw);
    int result = raw->pMethods->xRead(raw, bytes, sizeof bytes, 0);
    if (result == SQLITE_IOERR_SHORT_READ)
        return rc_report_error(
            file->report, ROWCAST_CODE_SYNTAX, &file->place,
            "the save is empty, and is left as it is; restore a copy of it, or delete it "
            "to start a new game");
    return result == SQLITE_OK || cannot(file, "read", sqlite3_errstr(SQLITE_IOERR));
}

/** Runs a query that gives one row, or else gives NULL. */
static sqlite3_stmt *ask(rc_save_file *file, const char *text)
{
    sqlite3_stmt *row = NULL;
    int result = sqlite3_prepare_v2(file->handle, text, -1, &row, NULL);
    if (result == SQLITE_OK && (result = sqlite3_step(row)) == SQLITE_ROW)
        return row;
    if (result == SQLITE_DONE)
        rc_save_file_damaged(file, "a row is missing");
    else
        rc_save_file_fail(file, "read");
    sqlite3_finalize(row);
    return NULL;
}

static bool identify(rc_save_file *file)
{
    static const char *const questions[] = {"PRAGMA page_count", "PRAGMA application_id",
                                            "PRAGMA user_version"};
    int answers[RC_COUNT(questions)];
    for (size_t i = 0; i < RC_COUNT(questions); i++) {
        sqlite3_stmt *row = ask(file, questions[i]);
        if (!row)
            return false;
        answers[i] = sqlite3_column_int(row, 0);
        sqlite3_finalize(row);
    }
    if (!answers[0] && !file->read_only)
        return true;
    if (answers[1] != RC_SAVE_APPLICATION_ID)
        return rc_report_error(file->report, ROWCAST_CODE_SYNTAX, &file->place,
                               "this is not a save; it is left as it is");
    if (answers[2] != RC_SAVE_FORMAT)
        return rc_report_error(file->report, ROWCAST_CODE_UNSUPPORTED, &file->place,
                               "the save has format %d, and this rowcast knows only format %d",
                               answers[2], RC_SAVE_FORMAT);
    sqlite3_stmt *row = ask(file, "SELECT name, checksum, revision FROM save");
    if (!row)
        return false;
    const char *name = (const char *)sqlite3_column_text(row, 0);
    bool is_ours = name && strcmp(name, file->name) == 0;
    file->other_name = is_ours ? (rc_phrase){""} : rc_quote(rc_text_of(name ? name : ""));
    file->is_save = true;
    file->has_checksum = sqlite3_column_type(row, 1) != SQLITE_NULL;
    file->checksum = (uint64_t)sqlite3_column_int64(row, 1);
    file->revision = sqlite3_column_int64(row, 2);
    sqlite3_finalize(row);
    return true;
}

/** Connects to the file, locks it unless `flags` are only to read, and finds out what it is. */
static bool attach(rc_save_file *file, int flags)
{
    bool locks = flags != SQLITE_OPEN_READONLY;
    if (!connect(file, file->place.file, flags))
        return false;
    if (locks && sqlite3_db_readonly(file->handle, "main"))
        return cannot(file, "open", "it is read-only");
    if (flags != TO_CREATE && !refuse_empty(file))
        return false;
    return rc_save_file_set_up(file, locks) ? identify(file) : rc_save_file_fail(file, "open");
}

/** Attaches the file and checks its rows. Returns its revision, or -1 if that fails. */
static int64_t examine(rc_save_file *file, int flags, rowcast_report *report)
{
    rowcast_report *outer = file->report;
    file->report = report;
    bool is_sound = attach(file, flags) && rc_save_file_read(file, NULL, report);
    file->report = outer;
    return is_sound ? file->revision : -1;
}

/** Goes on without the log. It is emptied under the lock, and only by one who may write. */
static bool drop_log(rc_save_file *file)
{
    sqlite3_file *log = NULL;
    sqlite3_file_control(file->handle, "main", SQLITE_FCNTL_JOURNAL_POINTER, (void *)&log);
    if (!file->read_only && log && log->pMethods && log->pMethods->xTruncate(log, 0) != SQLITE_OK)
        return cannot(file, "open", sqlite3_errstr(SQLITE_IOERR));
    rc_report_add(file->report,
                  &(rc_fault){ROWCAST_WARNING, ROWCAST_CODE_SOURCE, .place = file->place},
                  "the " LOG " file beside the save is from another copy of it, and is ignored");
    return attach(file, file->read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
}

/**
 * SQLite lays any log over any file, such as one that a cloud sync has put there since the crash.
 * The file's own log never damages it or takes it back. But the file alone may well be damaged, by
 * a crash while the log was moving into it.
 */
static bool attach_after_crash(rc_save_file *file)
{
    rowcast_report alone = {.heap = file->report->heap};
    rowcast_report together = {.heap = file->report->heap};
    int64_t own = examine(file, SQLITE_OPEN_READONLY, &alone);
    int64_t logged = examine(file, SQLITE_OPEN_READWRITE, &together);
    bool attached = false;
    if (logged < 0 && (own < 0 || together.status != ROWCAST_ERROR_DATA))
        rc_report_merge(file->report, &together);
    else if (own < 0 && alone.status != ROWCAST_ERROR_DATA)
        rc_report_merge(file->report, &alone);
    else
        attached = logged >= own || drop_log(file);
    rc_report_clear(&alone);
    rc_report_clear(&together);
    return attached;
}

static bool start(rc_save_file *file)
{
    bool has_journal = exists(file, JOURNAL);
    file->had_log = has_journal || exists(file, LOG);
    if (!file->read_only && !exists(file, ""))
        return connect(file, name_with(file, MARK).text, TO_CREATE) && attach(file, TO_CREATE);
    if (has_content(file, LOG))
        return attach_after_crash(file);
    /* Only the making of a file uses a journal, so that is as good as a mark. */
    if (!file->read_only && (has_journal || exists(file, MARK)))
        return attach(file, TO_CREATE);
    /* Reading a log takes the lock, which takes the right to write. */
    bool locks = !file->read_only || file->had_log;
    return attach(file, locks ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
}

bool rc_save_file_open(rc_save_file *file, const char *path, const char *name,
                       const rowcast_save_options *options, rowcast_report *report)
{
    sqlite3_vfs *vfs = sqlite3_vfs_find(options->vfs);
    *file = (rc_save_file){options->read_only, .place.file = path, .name = name, .report = report,
                           .vfs = vfs};
    if (!vfs)
        return options->vfs
                   ? rc_report_error(report, ROWCAST_CODE_CALL, NULL, "SQLite has no VFS %s",
                                     rc_quote(rc_text_of(options->vfs)).text)
                   : rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    /* The higher bits of the result tell of symbolic links. */
    if ((vfs->xFullPathname(vfs, path, sizeof file->full_path, file->full_path) & 0xFF) !=
        SQLITE_OK)
        return cannot(file, "open", rc_os_error_text(errno).text);
    bool started = start(file);
    rc_save_file_unmark(file);
    return started;
}

void rc_save_file_close(rc_save_file *file, bool accepted)
{
    for (size_t i = 0; i < RC_SAVE_STATEMENTS; i++)
        sqlite3_finalize(file->statements[i]);
    if (accepted && !file->read_only)
        sqlite3_db_config(file->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    sqlite3_close(file->handle);
}

#endif
