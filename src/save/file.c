/* A save's SQLite file: its rows, their checksum, and transactions. */
#include "save/file.h"

#if ROWCAST_WITH_SQLITE
#include <sqlite3.h>
#include <xxhash.h>

#define QUOTE(number) #number
#define TEXT_OF(number) QUOTE(number)

/* Our own connection runs no triggers. They serve tools, whose edits must not pass for damage. */
#define ON_EDIT(event)                                                                             \
    "CREATE TRIGGER on_" event " AFTER " event " ON leaves"                                        \
    " BEGIN UPDATE save SET checksum = NULL; END;"

/* clang-format off */
static const char creation[] =
    "PRAGMA application_id = " TEXT_OF(RC_SAVE_APPLICATION_ID) ";"
    "PRAGMA user_version = " TEXT_OF(RC_SAVE_FORMAT) ";"
    "CREATE TABLE save (name TEXT NOT NULL, revision INTEGER NOT NULL, checksum INTEGER);"
    "CREATE TABLE leaves (path TEXT PRIMARY KEY, value) WITHOUT ROWID;"
    ON_EDIT("insert") ON_EDIT("update") ON_EDIT("delete");
/* clang-format on */

typedef enum statement { BEGIN, NAME, FIND, PUT, DROP, ERASE, SEAL, COMMIT } statement;

/* The function `tally` sees each row that goes. Paths below P lie from "P/" up to "P0". */
static const char *const statement_texts[RC_SAVE_STATEMENTS] = {
    "BEGIN IMMEDIATE",
    "INSERT INTO save VALUES (?1, 0, 0)",
    "SELECT tally(path, value) FROM leaves WHERE path = ?1",
    "REPLACE INTO leaves VALUES (?1, ?2)",
    "DELETE FROM leaves WHERE path = ?1 AND tally(path, value) ISNULL",
    "DELETE FROM leaves WHERE path >= ?1 || '/' AND path < ?1 || '0' AND tally(path, value) ISNULL",
    "UPDATE save SET revision = revision + 1, checksum = ?1",
    "COMMIT",
};

static bool execute(rc_save_file *file, const char *text)
{
    return sqlite3_exec(file->handle, text, NULL, NULL, NULL) == SQLITE_OK;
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
        return (rc_datum){.kind = RC_ROW_REAL, .real = sqlite3_value_double(value)};
    if (type == SQLITE_NULL)
        return (rc_datum){.kind = RC_ROW_NULL};
    /* Asking for a blob spares SQLite the copy that a NUL at the end would take. */
    const char *bytes = sqlite3_value_blob(value);
    return (rc_datum){type == SQLITE_TEXT ? RC_ROW_TEXT : RC_ROW_BLOB,
                      {(uint64_t)sqlite3_value_bytes(value)},
                      bytes};
}

/**
 * The SQL function `tally(path, value)`, which is always NULL. Taking rows through a function costs
 * about half of what stepping through them does.
 */
static void tally(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    rc_tally *seen = sqlite3_user_data(context);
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
}

bool rc_save_file_set_up(rc_save_file *file, bool locks)
{
    /* In this mode a lock is kept until the close, and the log needs no shared memory. A small
       cache makes the one pass over all rows quicker. */
    return sqlite3_create_function(file->handle, "tally", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                   &file->seen, tally, NULL, NULL) == SQLITE_OK &&
           execute(file,
                   "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON;"
                   "PRAGMA cache_size = 16; PRAGMA fullfsync = ON; PRAGMA synchronous = EXTRA") &&
           (!locks || execute(file, "BEGIN EXCLUSIVE; ROLLBACK"));
}

bool rc_save_file_read(rc_save_file *file, rc_buffer *log, rowcast_report *report)
{
    file->report = report;
    file->seen = (rc_tally){.log = log};
    bool read = execute(file, "SELECT 1 FROM leaves WHERE tally(path, value) ORDER BY path");
    file->seen.log = NULL;
    if (!read)
        return rc_save_file_fail(file, "read");
    if (file->has_checksum && file->seen.sum != file->checksum)
        return rc_save_file_damaged(file, "its rows do not match their checksum");
    file->checksum = file->seen.sum;
    file->has_checksum = true;
    return true;
}

/* Writing ---------------------------------------------------------------------------------- */

static int bind(sqlite3_stmt *prepared, int position, rc_datum datum)
{
    switch (datum.kind) {
    case RC_ROW_INTEGER: return sqlite3_bind_int64(prepared, position, (int64_t)datum.bits);
    case RC_ROW_REAL: return sqlite3_bind_double(prepared, position, datum.real);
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
static bool apply(rc_save_file *file, const rc_log_entry *entry, rc_tally *now)
{
    const rc_datum row[] = {rc_datum_of_text(rc_entry_path(entry)), rc_entry_datum(entry)};
    file->seen = (rc_tally){0};
    if (entry->kind == RC_ENTRY_DROP || entry->kind == RC_ENTRY_ERASE) {
        if (!run(file, DROP, row) || (entry->kind == RC_ENTRY_ERASE && !run(file, ERASE, row)))
            return false;
        now->count += file->seen.count;
    } else if (entry->kind <= RC_ROW_BLOB) {
        uint64_t hash = hash_of(rc_entry_path(entry), row[1]);
        if (file->is_save && !run(file, FIND, row))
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
    rc_tally now = {.sum = file->checksum};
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

/** Whether no transaction is open. A rollback can fail too, so the next write calls this again. */
static bool roll_back(rc_save_file *file)
{
    return sqlite3_get_autocommit(file->handle) || execute(file, "ROLLBACK");
}

/** Ends an attempt to write. */
static bool conclude(rc_save_file *file, bool written)
{
    if (!written) {
        rc_save_file_fail(file, "write");
        roll_back(file);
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
                                     "PRAGMA journal_size_limit = 524288; PRAGMA cache_size = 1024;"
                                     "PRAGMA user_version");
    return file->configured;
}

static bool create(rc_save_file *file, const rc_buffer *log)
{
    const rc_datum name = rc_datum_of_text(rc_text_of(file->name));
    /* The first commit uses a rollback journal, so that a crash in it leaves an empty file. */
    if (!conclude(file, run(file, BEGIN, NULL) && execute(file, creation) &&
                            run(file, NAME, &name) && finish(file, log)))
        return false;
    /* The save exists from here on, whatever happens. A write tries to configure it again. */
    file->is_save = file->has_checksum = true;
    rc_save_file_unmark(file);
    configure(file);
    return true;
}

static void settle(rc_save_file *file)
{
    sqlite3_wal_checkpoint_v2(file->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
}

bool rc_save_file_write(rc_save_file *file, const rc_buffer *log, bool settles,
                        rowcast_report *report)
{
    file->report = report;
    if (!file->is_save)
        return create(file, log);
    /* With a write-ahead log, SQLite itself would go on writing to a file that nobody can find. */
    int has_moved = 0;
    sqlite3_file_control(file->handle, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (has_moved) {
        /* The log belongs to the file that went, and would spoil one that has taken its place. */
        settle(file);
        return rc_report_error(
            report, ROWCAST_CODE_SOURCE, &file->place,
            "cannot write the save: it was deleted, moved or replaced while open");
    }
    /* Changes that failed may since have been undone, and the file must still hear of that. */
    if ((log->size || file->unsure) &&
        !conclude(file, roll_back(file) && configure(file) && run(file, BEGIN, NULL) &&
                            finish(file, log)))
        return false;
    if (settles)
        settle(file);
    return true;
}

#else

/* No file can be opened, so only the first of these is ever of use. */

bool rc_save_file_open(rc_save_file *file, const char *path, const char *name,
                       const rowcast_save_options *options, rowcast_report *report)
{
    (void)file, (void)name, (void)options;
    return rc_report_error(report, ROWCAST_CODE_UNSUPPORTED, &(rc_place){.file = path},
                           "saves need a build with ROWCAST_WITH_SQLITE");
}

bool rc_save_file_read(rc_save_file *file, rc_buffer *log, rowcast_report *report)
{
    return rc_save_file_write(file, log, false, report);
}

bool rc_save_file_write(rc_save_file *file, const rc_buffer *log, bool settles,
                        rowcast_report *report)
{
    (void)file, (void)log, (void)settles;
    return rc_report_fail(report, ROWCAST_ERROR_UNSUPPORTED);
}

void rc_save_file_close(rc_save_file *file, bool accepted)
{
    (void)file, (void)accepted;
}

#endif
