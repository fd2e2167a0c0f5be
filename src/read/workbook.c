/* Opening a workbook: following its relationships to the parts that hold its sheets and strings. */
#include "base/dict.h"
#include "base/path.h"
#include "read/workbook_parts.h"

#define NOT_A_WORKBOOK "the file is a zip archive, but not an xlsx workbook"

typedef struct outline {
    rc_sax sax;
    rc_workbook *workbook;
    rc_text folder; /**< Of the part whose relationships these are. */
    /** By id: the path of a sheet that is not yet taken, or "" for any other part. */
    rc_dict relationships;
    const char *sought_kind; /**< The last word of a type, which Strict files share with others. */
    const char *sought_path; /**< Of the first relationship of that kind, or NULL. */
    bool is_workbook;
} outline;

/* Relationships ------------------------------------------------------------------------------ */

/* The path in the archive that `target` names from `folder`, with no `.` or `..` left in it. */
static char *resolve(rc_arena *arena, rc_text folder, rc_text target)
{
    if (target.length && target.data[0] == '/')
        folder.length = 0;
    char *path = rc_arena_printf(arena, "%.*s/%.*s", RC_TEXT_ARGS(folder), RC_TEXT_ARGS(target));
    if (!path)
        return NULL;
    size_t length = 0;
    for (const char *at = path; *at;) {
        rc_text step = {at, strcspn(at, "/\\")};
        at += step.length + (at[step.length] != '\0');
        if (rc_text_is(step, "..")) {
            while (length && path[--length] != '/')
                continue;
        } else if (step.length && !rc_text_is(step, ".")) {
            if (length)
                path[length++] = '/';
            memmove(path + length, step.data, step.length);
            length += step.length;
        }
    }
    path[length] = '\0';
    return path;
}

static bool take_relationship(void *context, const xmlChar *name, rc_attributes attributes)
{
    outline *parse = context;
    if (!rc_is_name(name, "Relationship"))
        return parse->sax.depth == 1;
    rc_arena *arena = &parse->workbook->arena;
    rc_text kind = rc_path_name(rc_attribute(attributes, "Type"));
    char *path = resolve(arena, parse->folder, rc_attribute(attributes, "Target"));
    rc_dict_entry *entry =
        rc_dict_put(&parse->relationships, arena, rc_attribute(attributes, "Id"));
    if (!path || !entry) {
        rc_sax_out_of_memory(&parse->sax);
        return false;
    }
    entry->value = rc_text_is(kind, "worksheet") ? path : path + strlen(path);
    if (!parse->sought_path && rc_text_is(kind, parse->sought_kind))
        parse->sought_path = path;
    return false;
}

/* Reads the relationships of the part at `path`, or with "" those of the archive. */
static bool read_relationships(outline *parse, const char *path, const char *sought_kind)
{
    rc_workbook *workbook = parse->workbook;
    rc_text name = rc_path_name(rc_text_of(path));
    parse->folder = (rc_text){path, strlen(path) - name.length};
    parse->relationships = (rc_dict){0};
    parse->sought_kind = sought_kind;
    parse->sought_path = NULL;
    const char *list = rc_arena_printf(&workbook->arena, "%.*s_rels/%.*s.rels",
                                       RC_TEXT_ARGS(parse->folder), RC_TEXT_ARGS(name));
    if (!list)
        return rc_report_fail(workbook->archive.report, ROWCAST_ERROR_MEMORY);
    uint64_t part = rc_archive_find(&workbook->archive, list);
    parse->sax = (rc_sax){.enter = take_relationship};
    return part == RC_NO_PART || rc_archive_parse(&workbook->archive, part, &parse->sax);
}

/* The workbook part -------------------------------------------------------------------------- */

static void add_sheet(outline *parse, rc_attributes attributes)
{
    rc_workbook *workbook = parse->workbook;
    rc_text name = rc_attribute(attributes, "name");
    rc_text id = rc_attribute(attributes, "id");
    const char *path = rc_dict_get(&parse->relationships, id);
    /* Charts and macros have tabs too. Excel gives a macro module's tab no relationship at all. */
    if (path ? !*path : !id.length && rc_text_is(rc_attribute(attributes, "state"), "veryHidden"))
        return;

    char *copy = rc_arena_text(&workbook->arena, name.data, name.length);
    rc_sheet sheet = {copy, path ? rc_archive_find(&workbook->archive, path) : RC_NO_PART,
                      .merges.heap = workbook->arena.heap};
    if (sheet.part == RC_NO_PART) {
        rc_sax_fail(&parse->sax, ROWCAST_CODE_SYNTAX, "the sheet %s is missing",
                    rc_quote(name).text);
    } else if (!copy || !rc_buffer_append(&workbook->sheets, &sheet, sizeof sheet)) {
        rc_sax_out_of_memory(&parse->sax);
    } else {
        copy[rc_text_unescape(copy, name.length)] = '\0';
        rc_dict_probe(&parse->relationships, id)->value = NULL;
    }
}

static bool is_set(rc_attributes attributes, const char *name)
{
    rc_text value = rc_text_trim(rc_attribute(attributes, name));
    return rc_text_is(value, "1") || rc_text_is_caseless(value, "true");
}

static bool take_workbook_element(void *context, const xmlChar *name, rc_attributes attributes)
{
    outline *parse = context;
    uint32_t depth = parse->sax.depth;
    if (depth == 1) {
        parse->is_workbook = rc_is_name(name, "workbook");
        return parse->is_workbook;
    }
    if (rc_is_name(name, "workbookPr"))
        parse->workbook->epoch_1904 = is_set(attributes, "date1904");
    else if (rc_is_name(name, "calcPr"))
        parse->workbook->uncalculated = is_set(attributes, "fullCalcOnLoad");
    else if (rc_is_name(name, "sheet"))
        add_sheet(parse, attributes);
    return depth == 2 && rc_is_name(name, "sheets");
}

static bool read_structure(outline *parse)
{
    rc_workbook *workbook = parse->workbook;
    rc_archive *archive = &workbook->archive;
    if (!read_relationships(parse, "", "officeDocument"))
        return false;
    const char *path = parse->sought_path;
    if (!path)
        return rc_archive_refuse(archive, NOT_A_WORKBOOK);
    if (rc_text_is(rc_path_extension(rc_text_of(path)), "bin"))
        return rc_archive_refuse(archive, "this is a binary .xlsb workbook; save it as .xlsx");
    uint64_t part = rc_archive_find(archive, path);
    if (part == RC_NO_PART)
        return rc_archive_refuse(archive, RC_DAMAGED "its list of sheets is missing");
    if (!read_relationships(parse, path, "sharedStrings"))
        return false;
    parse->sax = (rc_sax){.enter = take_workbook_element};
    if (!rc_archive_parse(archive, part, &parse->sax))
        return false;
    const char *strings = parse->sought_path;
    workbook->strings_part = strings ? rc_archive_find(archive, strings) : RC_NO_PART;
    return parse->is_workbook || rc_archive_refuse(archive, NOT_A_WORKBOOK);
}

rc_workbook *rc_workbook_open(rc_heap *heap, const rc_file *file, rc_progress *progress,
                              rowcast_report *report, const rc_place *place)
{
    rc_workbook *workbook = rc_allocate(heap, sizeof *workbook);
    if (!workbook) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    *workbook = (rc_workbook){{heap, *file, progress, report, .place = *place},
                              .arena.heap = heap,
                              .sheets.heap = heap,
                              .strings.heap = heap,
                              .string_ends.heap = heap};
    if (rc_archive_open(&workbook->archive) && read_structure(&(outline){.workbook = workbook}))
        return workbook;
    rc_workbook_close(workbook);
    return NULL;
}

void rc_workbook_close(rc_workbook *workbook)
{
    if (!workbook)
        return;
    for (size_t i = 0; i < rc_workbook_sheet_count(workbook); i++)
        rc_buffer_free(&rc_workbook_sheet(workbook, i)->merges);
    rc_buffer_free(&workbook->sheets);
    rc_buffer_free(&workbook->strings);
    rc_buffer_free(&workbook->string_ends);
    rc_arena_free(&workbook->arena);
    rc_archive_close(&workbook->archive);
    rc_release(workbook->arena.heap, workbook);
}

size_t rc_workbook_sheet_count(const rc_workbook *workbook)
{
    return workbook->sheets.size / sizeof(rc_sheet);
}

const char *rc_workbook_sheet_name(const rc_workbook *workbook, size_t sheet)
{
    return rc_workbook_sheet(workbook, sheet)->name;
}
