/* Tells the kinds of data path apart. */
#include "untyped/origin.h"

#include "base/path.h"
#include "read/read.h"
#include "untyped/manifest.h"

#define SNAPSHOT_MAGIC "\x89RCS\r\n\x1a\n"
#define SQLITE_MAGIC "SQLite format 3"

static bool has_extension(const char *path, const char *extension)
{
    return rc_text_is_caseless(rc_path_extension(rc_text_of(path)), extension);
}

/** The name decides where it can: opening a database would drop this process's locks on it. */
static bool kind_by_name(const char *path, rc_origin_kind *kind)
{
    rowcast_format format = ROWCAST_FORMAT_AUTO;
    bool is_sqlite = rc_format_of(path, &format) && format == ROWCAST_FORMAT_SQLITE;
    *kind = is_sqlite ? RC_ORIGIN_SQLITE : RC_ORIGIN_SNAPSHOT;
    return is_sqlite || has_extension(path, "rcs");
}

static bool report_missing(const char *path, rowcast_report *report)
{
    const char *colon = strchr(path, ':');
    if (colon && strchr(colon, '@'))
        rc_report_error(report, ROWCAST_CODE_SOURCE, NULL,
                        "the data path does not exist; a server's address has the form "
                        "mysql://user:password@host:port/database");
    else
        rc_report_error(report, ROWCAST_CODE_SOURCE, NULL, "there is no folder or file \"%s\"",
                        path);
    return rc_report_fail(report, ROWCAST_ERROR_NOT_FOUND);
}

static bool kind_by_content(const char *path, rc_file *file, rc_origin_kind *kind,
                            rowcast_report *report)
{
    char head[sizeof SQLITE_MAGIC] = "";
    rowcast_status status =
        rc_file_read(file, 0, head, file->size < sizeof head ? (size_t)file->size : sizeof head);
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

/** ROWCAST_OK for a folder with something in it. `*may_be` is for one that is empty or unlisted. */
static rowcast_status probe_folder(rc_files *files, const char *path, rc_heap *heap, bool *may_be)
{
    rc_arena scratch = {.heap = heap};
    rc_entries entries;
    rowcast_status status = rc_files_list(files, path, &scratch, &entries);
    rc_arena_free(&scratch);
    *may_be = status != ROWCAST_ERROR_NOT_FOUND;
    return status == ROWCAST_OK && !entries.count ? ROWCAST_ERROR_NOT_FOUND : status;
}

static bool find_kind(const char *path, rc_files *files, rc_origin_kind *kind, bool *is_manifest,
                      rowcast_report *report)
{
    bool may_be_folder = false;
    rowcast_status status = probe_folder(files, path, report->heap, &may_be_folder);
    if (status >= ROWCAST_ERROR_MEMORY)
        return rc_report_fail(report, status);
    *kind = RC_ORIGIN_FOLDER;
    if (status == ROWCAST_OK)
        return true;
    status = rc_file_find(files, path);
    if (status >= ROWCAST_ERROR_MEMORY)
        return rc_report_fail(report, status);
    if (status == ROWCAST_ERROR_NOT_FOUND) {
        bool names_a_file = has_extension(path, "json") || kind_by_name(path, &(rc_origin_kind){0});
        return (may_be_folder && !names_a_file) || report_missing(path, report);
    }
    *is_manifest = has_extension(path, "json");
    if (*is_manifest || kind_by_name(path, kind))
        return true;
    rc_file file;
    bool known = rc_file_open_or_report(files, path, &file, report, NULL) &&
                 kind_by_content(path, &file, kind, report);
    rc_file_close(&file);
    return known;
}

static bool take_address(rc_origin *origin, rc_arena *arena, rowcast_report *report)
{
    rc_server *server = RC_NEW(arena, rc_server, 1);
    if (!server)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    const char *address = origin->path;
    *origin = (rc_origin){RC_ORIGIN_NONE, .folder = origin->folder, .server = server};
    return rc_server_from_address(server, address, arena, report);
}

static bool set_folder(rc_origin *origin, rc_arena *arena, rowcast_report *report)
{
    rc_text folder = rc_text_of(origin->path);
    if (origin->kind != RC_ORIGIN_FOLDER)
        folder = rc_path_folder(folder);
    origin->folder = folder.length ? rc_arena_text(arena, folder.data, folder.length) : ".";
    return origin->folder || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

bool rc_origin_find(rc_origin *origin, const char *path, rowcast_options *options, rc_files *files,
                    rc_arena *arena, rowcast_report *report)
{
    *origin = (rc_origin){.path = path[0] ? path : ".", .folder = "."};
    for (int depth = 0; depth < 2; depth++) {
        bool is_manifest = false;
        if (rc_is_address(origin->path))
            return take_address(origin, arena, report);
        if (!find_kind(origin->path, files, &origin->kind, &is_manifest, report))
            return false;
        if (!is_manifest)
            return set_folder(origin, arena, report);
        if (depth)
            break;
        if (!rc_manifest_read(origin, path, options, files, arena, report))
            return false;
        origin->kind = RC_ORIGIN_NONE;
        if (!origin->path)
            return true;
    }
    return rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = path},
                           "\"data\" must name a folder, a snapshot or a SQLite file");
}

rc_text rc_table_name_in(const char *name)
{
    rowcast_format format;
    return rc_format_of(name, &format) ? rc_path_stem(rc_text_of(name)) : rc_text_of(name);
}
