/* A save's SQLite file: locking it, telling a sound one from any other, and its transactions. */
#include "save/file.h"

#if ROWCAST_WITH_SQLITE
#include <sqlite3.h>
#include <xxhash.h>

#include "base/platform.h"

#define APPLICATION_ID 1380143958 /* "RCSV" */
#define FORMAT 1
#define QUOTE(number) #number
#define TEXT_OF(number) QUOTE(number)

/* Our own connection runs no triggers. They serve tools, whose edits must not pass for damage. */
#define ON_EDIT(event)                                                                             \
    "CREATE TRIGGER on_" event " AFTER " event " ON leaves"                                        \
    " BEGIN UPDATE save SET checksum = NULL; END;"

static const char creation[] =
    "PRAGMA application_id = " TEXT_OF(APPLICATION_ID) "; PRAGMA user_version = " TEXT_OF(
        FORMAT) "; CREATE TABLE save (name TEXT NOT NULL, revision INTEGER NOT NULL, checksum "
                "INTEGER);"
                "CREATE TABLE leaves (path TEXT PRIMARY KEY, value) WITHOUT ROWID;" ON_EDIT(
                    "insert") ON_EDIT("update") ON_EDIT("delete");

typedef enum statement { BEGIN, FIND, PUT, DROP, ERASE, SEAL, COMMIT, STATEMENT_COUNT } statement;

/* The function `tally` sees each row that goes. Paths below P lie from "P/" up to "P0". */
static const char *const statement_texts[STATEMENT_COUNT] = {
    "BEGIN IMMEDIATE",
    "SELECT tally(path, value) FROM leaves WHERE path = ?1",
    "REPLACE INTO leaves VALUES (?1, ?2)",
    "DELETE FROM leaves WHERE path = ?1 AND tally(path, value)",
    "DELETE FROM leaves WHERE path >= ?1 || '/' AND path < ?1 || '0' AND tally(path, value)",
    "UPDATE save SET revision = revision + 1, checksum = ?1",
    "COMMIT",
};

/** What some rows add up to. */
typedef struct tally {
    uint64_t sum;
    size_t count;
    rc_buffer *log; /**< Gets the rows themselves, unless it is NULL. */
} tally;

struct rc_save_file {
    rc_heap *heap;
    const char *path;
    sqlite3 *handle;
    sqlite3_stmt *statements[STATEMENT_COUNT]; /**< Each is prepared when it is first needed. */
    char *name;
    tally seen;
    uint64_t checksum;
    bool has_checksum;
    bool had_log; /**< A write-ahead log or a journal was there before us. */
    bool read_only;
    bool configured; /**< For writing. */
    bool unsure;     /**< The last write failed, and yet may lie whole in the write-ahead log. */
};

static bool refuse(const rc_save_file *file, rowcast_report *report, rowcast_code code,
                   const char *why)
{
    return rc_report_error(report, code, &(rc_place){.file = file->path}, "%s", why);
}

static bool is_damaged(const rc_save_file *file, rowcast_report *report, const char *sign)
{
    return rc_report_error(report, ROWCAST_CODE_SYNTAX, &(rc_place){.file = file->path},
                           "the save is damaged (%s); it is left as it is", sign);
}

/** Reports the connection's last error. `verb` is what could not be done. */
static bool fail(const rc_save_file *file, rowcast_report *report, const char *verb)
{
    int code = sqlite3_errcode(file->handle);
    int cause = sqlite3_system_errno(file->handle);
    switch (code) {
    case SQLITE_NOMEM: return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    case SQLITE_BUSY:
        return refuse(file, report, ROWCAST_CODE_SOURCE,
                      "the save is already open, in this program or another");
    case SQLITE_NOTADB:
        return refuse(file, report, ROWCAST_CODE_SYNTAX,
                      "this is not a save, or it is damaged; it is left as it is");
    case SQLITE_ERROR: /* Our statements fail only on tables that are not as we made them. */
    case SQLITE_CORRUPT: return is_damaged(file, report, sqlite3_errmsg(file->handle));
    default:
        return rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = file->path},
                               "cannot %s the save: %s", verb,
                               code == SQLITE_CANTOPEN && cause ? rc_os_error_text(cause).text
                                                                : sqlite3_errmsg(file->handle));
    }
}

/* Rows ------------------------------------------------------------------------------------- */

static uint64_t hash_of(rc_text path, rc_datum datum)
{
    size_t length = rc_datum_length(datum);
    uint64_t value = length ? XXH3_64bits(datum.text, length) : datum.bits;
    return XXH3_64bits_withSeed(path.data, path.length, value) * (2 * (uint64_t)datum.kind + 1);
}

/** Text or a blob has no `text` if it is empty, or memory ran out. */
static rc_datum datum_of(sqlite3_value *value)
{
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER)
        return (rc_datum){.kind = RC_ROW_INTEGER, .bits = (uint64_t)sqlite3_value_int64(value)};
    if (type == SQLITE_FLOAT)
        return rc_datum_of_real(sqlite3_value_double(value));
    if (type == SQLITE_NULL)
        return (rc_datum){.kind = RC_ROW_NULL};
    /* Asking for a blob spares SQLite the copy that a NUL at the end would take. */
    const char *bytes = sqlite3_value_blob(value);
    return (rc_datum){type == SQLITE_TEXT ? RC_ROW_TEXT : RC_ROW_BLOB,
                      (uint64_t)sqlite3_value_bytes(value), bytes};
}

/**
 * The SQL function `tally(path, value)`, which is always true. Taking rows through a function costs
 * about half of what stepping through them does.
 */
static void tally_row(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    tally *seen = sqlite3_user_data(context);
    rc_datum name = datum_of(values[0]);
    rc_datum datum = datum_of(values[1]);
    rc_text path = {name.text ? name.text : "", rc_datum_length(name)};
    if ((path.length && !name.text) || (rc_datum_length(datum) && !datum.text) ||
        (seen->log && name.kind == RC_ROW_TEXT && !rc_log_add(seen->log, path, datum))) {
        sqlite3_result_error_nomem(context);
        return;
    }
    seen->sum += hash_of(path, datum);
    seen->count++;
    sqlite3_result_int(context, 1);
}

static bool execute(rc_save_file *file, const char *text)
{
    return sqlite3_exec(file->handle, text, NULL, NULL, NULL) == SQLITE_OK;
}

bool rc_save_file_read(rc_save_file *file, rc_buffer *log, rowcast_report *report)
{
    file->seen = (tally){.log = log};
    bool read = execute(file, "SELECT 1 FROM leaves WHERE NOT tally(path, value)");
    file->seen.log = NULL;
    if (!read)
        return fail(file, report, "read");
    if (file->has_checksum && file->seen.sum != file->checksum)
        return is_damaged(file, report, "its rows do not match their checksum");
    file->checksum = file->seen.sum;
    file->has_checksum = true;
    return true;
}

/* Writing ---------------------------------------------------------------------------------- */

static int bind(sqlite3_stmt *prepared, int position, rc_datum datum)
{
    switch (datum.kind) {
    case RC_ROW_INTEGER: return sqlite3_bind_int64(prepared, position, (int64_t)datum.bits);
    case RC_ROW_REAL: return sqlite3_bind_double(prepared, position, rc_datum_real(datum));
    case RC_ROW_TEXT:
        return sqlite3_bind_text(prepared, position, datum.text, (int)datum.bits, SQLITE_STATIC);
    case RC_ROW_BLOB:
        return sqlite3_bind_blob(prepared, position, datum.text, (int)datum.bits, SQLITE_STATIC);
    default: return sqlite3_bind_null(prepared, position);
    }
}

/** Runs a statement with as many of `arguments` as it takes. */
static bool run(rc_save_file *file, statement which, const rc_datum *arguments)
{
    sqlite3_stmt **prepared = &file->statements[which];
    if (!*prepared && sqlite3_prepare_v3(file->handle, statement_texts[which], -1,
                                         SQLITE_PREPARE_PERSISTENT, prepared, NULL) != SQLITE_OK)
        return false;
    for (int i = 0; arguments && i < sqlite3_bind_parameter_count(*prepared); i++)
        if (bind(*prepared, i + 1, arguments[i]) != SQLITE_OK)
            return false;
    sqlite3_step(*prepared);
    return sqlite3_reset(*prepared) == SQLITE_OK;
}

/** Applies one entry, and keeps `now` as the sum of the rows and a count of those it changed. */
static bool apply(rc_save_file *file, const rc_log_entry *entry, tally *now)
{
    const rc_datum row[] = {rc_datum_of_text(rc_entry_path(entry)), rc_entry_datum(entry)};
    file->seen = (tally){0};
    if (entry->kind == RC_ENTRY_DROP || entry->kind == RC_ENTRY_ERASE) {
        if (!run(file, DROP, row) || (entry->kind == RC_ENTRY_ERASE && !run(file, ERASE, row)))
            return false;
        now->count += file->seen.count;
    } else if (entry->kind <= RC_ROW_BLOB) {
        uint64_t hash = hash_of(rc_entry_path(entry), row[1]);
        if (file->name && !run(file, FIND, row))
            return false;
        if (file->seen.count && file->seen.sum == hash)
            return true;
        if (!run(file, PUT, row))
            return false;
        now->sum += hash;
        now->count++;
    }
    now->sum -= file->seen.sum;
    return true;
}

/** Applies the log inside the transaction that is open, and commits. */
static bool finish(rc_save_file *file, const rc_buffer *log)
{
    tally now = {.sum = file->checksum};
    rc_log_span all = rc_log_entries(log);
    for (const rc_log_entry *entry = all.first; entry != all.end; entry = rc_entry_next(entry))
        if (!apply(file, entry, &now))
            return false;
    /* After a failure something must be written, or a crash could bring that write back. */
    const rc_datum checksum = {.kind = RC_ROW_INTEGER, .bits = now.sum};
    if (((now.count || file->unsure) && !run(file, SEAL, &checksum)) || !run(file, COMMIT, NULL))
        return false;
    file->checksum = now.sum;
    return true;
}

/** Ends an attempt to write. */
static bool conclude(rc_save_file *file, bool written, rowcast_report *report)
{
    if (!written) {
        fail(file, report, "write");
        if (!sqlite3_get_autocommit(file->handle))
            execute(file, "ROLLBACK");
    }
    file->unsure = !written;
    return written;
}

/**
 * The write-ahead log costs a commit one sync, and is kept to about half a megabyte. The read at
 * the end makes the log's file, by which a reader knows that it must take the lock.
 */
static bool configure(rc_save_file *file)
{
    file->configured = file->configured ||
                       execute(file, "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 100;"
                                     "PRAGMA journal_size_limit = 524288; PRAGMA user_version");
    return file->configured;
}

bool rc_save_file_write(rc_save_file *file, const rc_buffer *log, rowcast_report *report)
{
    return conclude(file, configure(file) && run(file, BEGIN, NULL) && finish(file, log), report);
}

bool rc_save_file_create(rc_save_file *file, const char *name, const rc_buffer *log,
                         rowcast_report *report)
{
    char *own = sqlite3_mprintf("%s", name);
    char *naming = sqlite3_mprintf("INSERT INTO save VALUES (%Q, 0, 0)", name);
    /* The first commit uses a rollback journal, so that a crash in it leaves an empty file. */
    bool made = own && naming ? conclude(file,
                                         run(file, BEGIN, NULL) && execute(file, creation) &&
                                             execute(file, naming) && finish(file, log),
                                         report)
                              : rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    sqlite3_free(naming);
    file->name = own;
    file->has_checksum = true;
    /* The save exists from here on, whatever happens. A write tries this again. */
    if (made)
        configure(file);
    return made;
}

void rc_save_file_settle(rc_save_file *file)
{
    if (!file->read_only)
        sqlite3_wal_checkpoint_v2(file->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
}

/* Opening ---------------------------------------------------------------------------------- */

/** As a URI, so that no path means anything but a file. */
static bool connect(rc_save_file *file, const char *vfs, bool immutable, rowcast_report *report)
{
    rc_buffer uri = {.heap = file->heap};
    bool is_absolute = file->path[0] == '/' || (file->path[0] && file->path[1] == ':');
    rc_buffer_puts(&uri, is_absolute ? "file:" : "file:./");
    for (const char *c = file->path; *c; c++)
        rc_buffer_printf(&uri, "%%%02X", (unsigned char)*c);
    rc_buffer_puts(&uri, immutable ? "?immutable=1" : "");
    int flags = (immutable ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) |
                (file->read_only ? 0 : SQLITE_OPEN_CREATE) | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                SQLITE_OPEN_PRIVATECACHE;
    sqlite3_close(file->handle);
    file->handle = NULL;
    bool connected = !uri.failed &&
                     sqlite3_open_v2(rc_buffer_text(&uri), &file->handle, flags, vfs) == SQLITE_OK;
    rc_buffer_free(&uri);
    return connected || fail(file, report, "open");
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
    return is_damaged(file, report, "it has one byte");
}

/** Runs a query that gives one row, or else gives NULL. */
static sqlite3_stmt *ask(rc_save_file *file, const char *text, rowcast_report *report)
{
    sqlite3_stmt *row = NULL;
    int result = sqlite3_prepare_v2(file->handle, text, -1, &row, NULL);
    if (result == SQLITE_OK && (result = sqlite3_step(row)) == SQLITE_ROW)
        return row;
    if (result == SQLITE_DONE)
        is_damaged(file, report, "a row is missing");
    else
        fail(file, report, "read");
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
    if (answers[1] != APPLICATION_ID)
        return refuse(file, report, ROWCAST_CODE_SYNTAX, "this is not a save; it is left as it is");
    if (answers[2] != FORMAT)
        return rc_report_error(report, ROWCAST_CODE_UNSUPPORTED, &(rc_place){.file = file->path},
                               "the save has format %d, and this rowcast knows only format %d",
                               answers[2], FORMAT);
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
                                &file->seen, tally_row, NULL, NULL) != SQLITE_OK ||
        !execute(file,
                 "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON;"
                 "PRAGMA cache_size = 128; PRAGMA fullfsync = ON; PRAGMA synchronous = EXTRA") ||
        (locks && !execute(file, "BEGIN EXCLUSIVE; ROLLBACK")))
        return fail(file, report, "open");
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
    for (size_t i = 0; i < STATEMENT_COUNT; i++)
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

/* No file exists, so the rest have nothing to work on. */

const char *rc_save_file_name(const rc_save_file *file)
{
    (void)file;
    return NULL;
}

bool rc_save_file_create(rc_save_file *file, const char *name, const rc_buffer *log,
                         rowcast_report *report)
{
    (void)name;
    return rc_save_file_write(file, log, report);
}

bool rc_save_file_read(rc_save_file *file, rc_buffer *log, rowcast_report *report)
{
    return rc_save_file_write(file, log, report);
}

bool rc_save_file_write(rc_save_file *file, const rc_buffer *log, rowcast_report *report)
{
    (void)file, (void)log;
    return rc_report_fail(report, ROWCAST_ERROR_UNSUPPORTED);
}

void rc_save_file_settle(rc_save_file *file)
{
    (void)file;
}

void rc_save_file_close(rc_save_file *file, bool accepted)
{
    (void)file, (void)accepted;
}

#endif
