/* Opens a SQLite file read-only: by its path among the system's files, else from a copy. */
#include "base/path.h"
#include "base/platform.h"

#if ROWCAST_WITH_SQLITE
#include "read/sqlite_file.h"

#define LOCK_WAIT_MS 3000
#define LOCK_POLL_MS 5

/* Steps of SQLite's machine: between looks at the load, and the most that a package may take. */
#define STEPS_A_LOOK 10000
#define STEPS_A_PACKAGE 50000000
#define STEPS_A_BYTE 100

/* In the file's header. The version and the byte before it say how changes are journalled. */
enum { PAGE_SIZE_AT = 16, VERSION_AT = 19, VERSION_ROLLBACK = 1, VERSION_WAL = 2 };

#define LARGEST_PAGE 65536
#define JOURNAL_MARK 0xD9

#define CUT_SHORT                                                                                  \
    "a write to the file was cut short; open it once for writing, so that SQLite rolls that back"

int rc_sqlite_disk_error(sqlite3 *db)
{
    int error = 0;
    sqlite3_file *log = NULL;
    if (sqlite3_errcode(db) != SQLITE_CORRUPT)
        return 0;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_LAST_ERRNO, &error);
    sqlite3_file_control(db, "main", SQLITE_FCNTL_JOURNAL_POINTER, (void *)&log);
    if (!error && log && log->pMethods)
        log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &error);
    return error ? rc_os_error_of(error) : 0;
}

bool rc_sqlite_fail(rc_sqlite_file *file)
{
    rc_sql_session *session = file->session;
    int code = sqlite3_errcode(file->db);
    if (code == SQLITE_NOMEM)
        return rc_sql_got(session, false);
    if (rc_sql_cancelled(session))
        return false;
    if (code == SQLITE_INTERRUPT)
        return rc_sql_fail(session, ROWCAST_CODE_LIMIT,
                           "a view or query goes past the limit of steps for a package; store "
                           "its rows in a table");
    if (code == SQLITE_CANTOPEN && sqlite3_system_errno(file->db))
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE, "cannot open the file: %s",
                           rc_os_error_text(rc_os_error_of(sqlite3_system_errno(file->db))).text);
    if (code == SQLITE_NOTADB)
        return rc_sql_fail(session, ROWCAST_CODE_SYNTAX,
                           "the file is not a SQLite database, or is encrypted");
    if (rc_sqlite_disk_error(file->db))
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE, "cannot read the file: %s",
                           rc_os_error_text(rc_sqlite_disk_error(file->db)).text);
    if (code == SQLITE_CORRUPT)
        return rc_sql_fail(session, ROWCAST_CODE_SYNTAX, "the file is damaged (%s)",
                           sqlite3_errmsg(file->db));
    if (sqlite3_extended_errcode(file->db) == SQLITE_READONLY_ROLLBACK)
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE, CUT_SHORT);
    return rc_sql_fail(session, ROWCAST_CODE_SOURCE, "%s", sqlite3_errmsg(file->db));
}

/** Closing a descriptor of our own would drop every lock that this process has on the file. */
static void find_handle(rc_sqlite_file *file)
{
    sqlite3_file *handle = NULL;
    sqlite3_file_control(file->db, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&handle);
    file->handle = handle && handle->pMethods ? handle : NULL;
}

static bool open_uri(rc_sqlite_file *file, const char *uri, int access)
{
    int flags = access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
    sqlite3_close(file->db);
    if (sqlite3_open_v2(uri, &file->db, flags, NULL) != SQLITE_OK)
        return rc_sqlite_fail(file);
    find_handle(file);
    return true;
}

void rc_sqlite_uri(rc_buffer *into, const char *path, bool immutable)
{
    rc_buffer_puts(into, rc_path_root(rc_text_of(path)).length ? "file:" : "file:./");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        const char escape[] = {'%', "0123456789ABCDEF"[*at >> 4], "0123456789ABCDEF"[*at & 15]};
        rc_buffer_append(into, escape, sizeof escape);
    }
    rc_buffer_puts(into, immutable ? "?immutable=1" : "");
}

static bool open_path(rc_sqlite_file *file, bool immutable)
{
    rc_sqlite_uri(&file->session->sql, file->session->place.file, immutable);
    const char *uri = rc_sql_take(file->session);
    return *uri && open_uri(file, uri, SQLITE_OPEN_READONLY);
}

/** -1 if it cannot be read. */
static int header_byte(const rc_sqlite_file *file, int offset)
{
    unsigned char byte = 0;
    sqlite3_file *handle = file->handle;
    return handle && handle->pMethods->xRead(handle, &byte, 1, offset) == SQLITE_OK ? byte : -1;
}

static bool has_log(const rc_sqlite_file *file)
{
    const char *path = sqlite3_filename_wal(sqlite3_db_filename(file->db, "main"));
    return rc_file_find(file->session->reading->files, path) != ROWCAST_ERROR_NOT_FOUND;
}

/*
 * A reader of a WAL database makes a log and leaves it behind, or fails in a folder that it cannot
 * write to. So one with no log is read as immutable. A writer that comes meanwhile makes a log, and
 * our shared lock keeps it from removing that again, so rc_sqlite_close will see it.
 */
static bool open_native(rc_sqlite_file *file)
{
    rc_files_note_database(file->session->reading->files, file->session->place.file);
    if (!open_path(file, false))
        return false;
    if (header_byte(file, VERSION_AT) != VERSION_WAL || has_log(file))
        return true;
    if (!open_path(file, true))
        return false;
    sqlite3_file *handle = file->handle;
    file->unlogged = handle && handle->pMethods->xLock(handle, SQLITE_LOCK_SHARED) == SQLITE_OK;
    return file->unlogged || open_path(file, false);
}

/**
 * A copy of the main file would lack the commits that are still in its log, or hold half of a write
 * that its journal is to undo. SQLite heeds a journal only if it starts with its mark.
 */
static bool check_log_is_idle(rc_sql_session *session, bool is_wal)
{
    const char *path =
        rc_sql_format(session, "%s-%s", session->place.file, is_wal ? "wal" : "journal");
    if (!*path)
        return false;
    rc_file log;
    unsigned char first = 0;
    rowcast_status status = rc_file_open(session->reading->files, path, &log);
    if (status == ROWCAST_OK && log.size)
        status = rc_file_read(&log, 0, &first, 1);
    rc_file_close(&log);
    if (status >= ROWCAST_ERROR_MEMORY)
        return rc_report_fail(&session->failure, status);
    if (status != ROWCAST_OK && status != ROWCAST_ERROR_NOT_FOUND)
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE, "cannot read \"%s\"", path);
    if (first && is_wal)
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE,
                           "its latest changes are in \"%s\"; run PRAGMA wal_checkpoint(TRUNCATE) "
                           "before packing it",
                           path);
    return first != JOURNAL_MARK || rc_sql_fail(session, ROWCAST_CODE_SOURCE, CUT_SHORT);
}

static bool open_copy(rc_sqlite_file *file)
{
    rc_sql_session *session = file->session;
    rc_file source;
    if (!rc_source_open(session->reading->files, session->place.file, &source, &session->failure,
                        &session->place))
        return false;
    rc_buffer *image = &file->image;
    image->heap = session->reading->heap;
    rowcast_status status = rc_file_read_all(&source, image);
    rc_file_close(&source);
    if (status == ROWCAST_ERROR_MEMORY || status == ROWCAST_CANCELLED)
        return rc_report_fail(&session->failure, status);
    if (status != ROWCAST_OK)
        return rc_sql_fail(session, ROWCAST_CODE_SOURCE, "reading the file failed");
    bool is_wal = image->size > VERSION_AT && image->data[VERSION_AT] == VERSION_WAL;
    if (!check_log_is_idle(session, is_wal))
        return false;
    if (is_wal)
        memset(image->data + VERSION_AT - 1, VERSION_ROLLBACK, 2);
    sqlite3_int64 size = (sqlite3_int64)image->size;
    return open_uri(file, ":memory:", SQLITE_OPEN_READWRITE) &&
           (sqlite3_deserialize(file->db, "main", (unsigned char *)image->data, size, size,
                                SQLITE_DESERIALIZE_READONLY) == SQLITE_OK ||
            rc_sqlite_fail(file));
}

/** SQLite would read the missing end of the last page as zeros. It needs the transaction's lock. */
static bool check_size(rc_sqlite_file *file)
{
    sqlite3_int64 size = 0;
    if (!file->handle || file->handle->pMethods->xFileSize(file->handle, &size) != SQLITE_OK)
        return true;
    file->size = file->session->expected = (uint64_t)size;
    if (file->session->reading->progress)
        atomic_fetch_add(&file->session->reading->progress->total, file->size);
    int page = size ? header_byte(file, PAGE_SIZE_AT) * 256 : 0;
    if (page < 0)
        return rc_sql_fail(file->session, ROWCAST_CODE_SOURCE, "reading the file failed");
    return size % (page ? page : LARGEST_PAGE) == 0 ||
           rc_sql_fail(file->session, ROWCAST_CODE_SYNTAX,
                       "the file is damaged (it ends within a page)");
}

static bool is_in_package(const rc_sqlite_file *file)
{
    return file->session->tasks->select->is_in_package;
}

/** A stranger's view could run without end, and give no row. */
static int should_stop(void *context)
{
    rc_sqlite_file *file = context;
    file->steps += STEPS_A_LOOK;
    return !rc_progress_step(file->session->reading->progress, 0) ||
           (is_in_package(file) && file->steps > STEPS_A_PACKAGE + STEPS_A_BYTE * file->size);
}

static int wait_for_lock(void *progress, int tries)
{
    if (tries >= LOCK_WAIT_MS / LOCK_POLL_MS || !rc_progress_step(progress, 0))
        return 0;
    sqlite3_sleep(LOCK_POLL_MS);
    return 1;
}

/** Rows that depend on the clock or on chance must not be cached. */
static int watch_functions(void *files, int action, const char *unused, const char *function,
                           const char *database, const char *view)
{
    static const char *const fickle[] = {
        "random",    "randomblob", "date",     "time",         "datetime",     "julianday",
        "unixepoch", "strftime",   "timediff", "current_date", "current_time", "current_timestamp"};
    (void)unused, (void)database, (void)view;
    for (size_t i = 0; action == SQLITE_FUNCTION && i < RC_COUNT(fickle); i++)
        if (sqlite3_stricmp(function, fickle[i]) == 0)
            rc_files_note_chance(files);
    return SQLITE_OK;
}

bool rc_sqlite_open(rc_sqlite_file *file)
{
    const rc_reading *reading = file->session->reading;
    if (!(rc_files_are_native(reading->files) ? open_native(file) : open_copy(file)))
        return false;
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    /* The file may be a stranger's. */
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_set_authorizer(file->db, watch_functions, reading->files);
    sqlite3_busy_handler(file->db, wait_for_lock, reading->progress);
    sqlite3_progress_handler(file->db, STEPS_A_LOOK, should_stop, file);
    return true;
}

bool rc_sqlite_begin(rc_sqlite_file *file)
{
    /* Reading the version takes the lock. A scan needs each page once, so its cache is small. */
    const char *opening =
        "BEGIN; PRAGMA schema_version; PRAGMA cache_size = 16; PRAGMA cell_size_check = ON";
    if (sqlite3_exec(file->db, opening, NULL, NULL, NULL) != SQLITE_OK)
        return rc_sqlite_fail(file);
    find_handle(file);
    if (!check_size(file))
        return false;
    /* A stranger's view could fill memory in one step, with a value longer than the file holds. */
    uint64_t longest = RC_MAX(file->size, 2 * RC_MAX_VALUE);
    if (is_in_package(file))
        sqlite3_limit(file->db, SQLITE_LIMIT_LENGTH, (int)RC_MIN(longest, INT32_MAX));
    return true;
}

void rc_sqlite_close(rc_sqlite_file *file)
{
    if (file->unlogged && has_log(file)) {
        file->session->spoiled = true;
        rc_sql_fail(file->session, ROWCAST_CODE_SOURCE, "the file changed while it was read");
    }
    sqlite3_close(file->db);
    rc_buffer_free(&file->image);
}
#endif
