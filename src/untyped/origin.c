/* Tells the kinds of data path apart. */
#include "untyped/origin.h"

#include "base/path.h"
#include "read/read.h"

#define SNAPSHOT_MAGIC "\x89RCS\r\n\x1a\n"
#define SQLITE_MAGIC "SQLite format 3"

/** A manifest has this kind until it has been read, and unlike a server it then has a path. */
#define MANIFEST RC_ORIGIN_NONE

/** The name decides where it can: opening a database would drop this process's locks on it. */
static rc_origin_kind kind_by_name(const char *path)
{
    rowcast_format format = ROWCAST_FORMAT_AUTO;
    rc_format_of(path, &format);
    if (rc_text_is_caseless(rc_path_extension(rc_text_of(path)), "rcs"))
        return RC_ORIGIN_SNAPSHOT;
    if (format == ROWCAST_FORMAT_SQLITE)
        return RC_ORIGIN_SQLITE;
    return format == ROWCAST_FORMAT_JSON ? MANIFEST : RC_ORIGIN_FOLDER;
}

static bool report_missing(const char *path, rowcast_report *report)
{
    if (rc_may_hold_password(path))
        rc_report_error(report, ROWCAST_CODE_SOURCE, NULL,
                        "the data path does not exist; a server's address has the form "
                        "mysql://user:password@host:port/database");
    else
        rc_report_error(report, ROWCAST_CODE_SOURCE, NULL, "there is no folder or file \"%s\"",
                        path);
    return rc_report_fail(report, ROWCAST_ERROR_NOT_FOUND);
}

static bool kind_by_content(const char *path, rc_files *files, rc_origin_kind *kind,
                            rowcast_report *report)
{
    char head[sizeof SQLITE_MAGIC] = "";
    rc_file file;
    if (!rc_file_open_or_report(files, path, &file, report, NULL))
        return false;
    rowcast_status status = rc_file_read(&file, 0, head, (size_t)RC_MIN(file.size, sizeof head));
    rc_file_close(&file);
    if (status >= ROWCAST_ERROR_MEMORY)
        return rc_report_fail(report, status);
    if (status != ROWCAST_OK)
        return rc_report_error(report, ROWCAST_CODE_SOURCE, NULL, "cannot read \"%s\"", path);
    bool is_sqlite = memcmp(head, SQLITE_MAGIC, sizeof head) == 0;
    *kind = is_sqlite ? RC_ORIGIN_SQLITE : RC_ORIGIN_SNAPSHOT;
    if (is_sqlite || memcmp(head, SNAPSHOT_MAGIC, strlen(SNAPSHOT_MAGIC)) == 0)
        return true;
    return rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = path},
                           "the data path must be a folder, a manifest (.json), a snapshot, a "
                           "SQLite file or a mysql:// address");
}

static bool find_kind(const char *path, rc_files *files, rc_origin_kind *kind,
                      rowcast_report *report)
{
    rc_arena scratch = {.heap = report->heap};
    rc_entries entries;
    rowcast_status listed = rc_files_list(files, path, &scratch, &entries);
    rc_arena_free(&scratch);
    *kind = RC_ORIGIN_FOLDER;
    if (listed == ROWCAST_OK && entries.count)
        return true;
    rowcast_status found = listed >= ROWCAST_ERROR_MEMORY ? listed : rc_file_find(files, path);
    if (found >= ROWCAST_ERROR_MEMORY)
        return rc_report_fail(report, found);
    *kind = kind_by_name(path);
    if (found != ROWCAST_ERROR_NOT_FOUND)
        return *kind != RC_ORIGIN_FOLDER || kind_by_content(path, files, kind, report);
    /* It may still be a folder that is empty, or cannot be listed. */
    return (listed != ROWCAST_ERROR_NOT_FOUND && *kind == RC_ORIGIN_FOLDER) ||
           report_missing(path, report);
}

/** Fills in what follows from `origin->path`. */
static bool classify(rc_origin *origin, rc_files *files, rc_arena *arena, rowcast_report *report)
{
    const char *path = origin->path;
    if (rc_is_address(path)) {
        rc_server *server = RC_NEW(arena, rc_server, 1);
        *origin = (rc_origin){RC_ORIGIN_NONE, .folder = origin->folder, .server = server};
        return server ? rc_server_from_address(server, path, arena, report)
                      : rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    }
    if (!find_kind(path, files, &origin->kind, report))
        return false;
    rc_text folder = rc_text_of(path);
    if (origin->kind != RC_ORIGIN_FOLDER)
        folder = rc_path_folder(folder);
    origin->folder = folder.length ? rc_arena_text(arena, folder.data, folder.length) : ".";
    return origin->folder || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

static bool is_manifest(const rc_origin *origin)
{
    return origin->kind == MANIFEST && origin->path;
}

bool rc_origin_find(rc_origin *origin, const char *path, rowcast_options *options, rc_files *files,
                    rc_arena *arena, rowcast_report *report)
{
    *origin = (rc_origin){.path = path[0] ? path : ".", .folder = "."};
    if (!classify(origin, files, arena, report))
        return false;
    if (!is_manifest(origin))
        return true;
    if (!rc_manifest_read(origin, options, files, arena, report) ||
        (origin->path && !classify(origin, files, arena, report)))
        return false;
    return !is_manifest(origin) ||
           rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = path},
                           "\"data\" must name a folder, a snapshot or a SQLite file");
}

rc_text rc_table_name_in(const char *name)
{
    rowcast_format format;
    return rc_format_of(name, &format) ? rc_path_stem(rc_text_of(name)) : rc_text_of(name);
}
