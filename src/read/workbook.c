/* Opening a workbook: following its relationships to the parts that hold its sheets and strings. */
#include <stdlib.h>

#include "read/workbook_parts.h"

#define NOT_A_WORKBOOK "the file is a zip archive, but not an xlsx workbook"

typedef struct relationship {
    rc_text id;
    rc_text kind; /**< The last word of its type, which Strict files share with the others. */
    const char *path;
    bool taken;
} relationship;

typedef struct outline outline;

/* Takes an element no deeper than the root's grandchildren. Returns whether to look inside it. */
typedef bool element_fn(outline *parse, const xmlChar *name, rc_attributes attributes);

struct outline {
    rc_markup markup;
    element_fn *element;
    rc_workbook *workbook;
    rc_text folder;          /**< Of the part whose relationships these are. */
    rc_buffer relationships; /**< Of relationship, in order of id once they are all read. */
    bool is_workbook;
};

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    outline *parse = context;
    if (rc_markup_enter(&parse->markup))
        parse->markup.known +=
            parse->element(parse, name, (rc_attributes){attributes, (size_t)attribute_count});
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    rc_markup_leave(context);
}

static bool read_outline(outline *parse, uint64_t part, element_fn *element)
{
    parse->markup.sax = (rc_sax){.start = on_start, .end = on_end};
    parse->element = element;
    return rc_archive_parse(&parse->workbook->archive, part, &parse->markup.sax);
}

static bool refuse(const outline *parse, const char *message)
{
    const rc_archive *archive = &parse->workbook->archive;
    return rc_report_error(archive->report, ROWCAST_CODE_SYNTAX, &archive->place, "%s", message);
}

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

static rc_text keep(rc_arena *arena, rc_text text)
{
    return (rc_text){rc_arena_text(arena, text.data, text.length), text.length};
}

static bool take_relationship(outline *parse, const xmlChar *name, rc_attributes attributes)
{
    if (!rc_is_name(name, "Relationship"))
        return parse->markup.depth == 1;
    rc_arena *arena = &parse->workbook->arena;
    relationship found = {
        .id = keep(arena, rc_attribute(attributes, "Id")),
        .kind = keep(arena, rc_path_name(rc_attribute(attributes, "Type"))),
        .path = resolve(arena, parse->folder, rc_attribute(attributes, "Target")),
    };
    if (!found.id.data || !found.kind.data || !found.path ||
        !rc_buffer_append(&parse->relationships, &found, sizeof found))
        rc_sax_out_of_memory(&parse->markup.sax);
    return false;
}

static size_t relationship_count(const outline *parse)
{
    return parse->relationships.size / sizeof(relationship);
}

static int compare_ids(const void *left, const void *right)
{
    rc_text a = ((const relationship *)left)->id;
    rc_text b = ((const relationship *)right)->id;
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return memcmp(a.data, b.data, a.length);
}

/* Reads the relationships of the part at `path`, or with "" those of the archive. */
static bool read_relationships(outline *parse, const char *path)
{
    rc_workbook *workbook = parse->workbook;
    rc_text name = rc_path_name(rc_text_of(path));
    parse->folder = (rc_text){path, strlen(path) - name.length};
    parse->relationships.size = 0;
    const char *list = rc_arena_printf(&workbook->arena, "%.*s_rels/%.*s.rels",
                                       RC_TEXT_ARGS(parse->folder), RC_TEXT_ARGS(name));
    if (!list)
        return rc_report_fail(workbook->archive.report, ROWCAST_ERROR_MEMORY);
    uint64_t part = rc_archive_find(&workbook->archive, list);
    if (part != RC_NO_PART && !read_outline(parse, part, take_relationship))
        return false;
    if (relationship_count(parse))
        qsort(parse->relationships.data, relationship_count(parse), sizeof(relationship),
              compare_ids);
    return true;
}

static relationship *find_by_id(const outline *parse, rc_text id)
{
    relationship wanted = {.id = id};
    if (!relationship_count(parse))
        return NULL;
    return bsearch(&wanted, parse->relationships.data, relationship_count(parse), sizeof wanted,
                   compare_ids);
}

static const char *path_of_kind(const outline *parse, const char *kind)
{
    const relationship *all = (const relationship *)parse->relationships.data;
    for (size_t i = 0; i < relationship_count(parse); i++) {
        if (rc_text_is(all[i].kind, kind))
            return all[i].path;
    }
    return NULL;
}

/* The workbook part -------------------------------------------------------------------------- */

static const char *keep_sheet_name(outline *parse, rc_text name)
{
    rc_buffer *text = &parse->markup.text;
    text->size = 0;
    if (!rc_buffer_append(text, name.data, name.length))
        return NULL;
    rc_text_unescape(text, 0);
    return rc_arena_text(&parse->workbook->arena, text->data, text->size);
}

static void add_sheet(outline *parse, rc_attributes attributes)
{
    rc_workbook *workbook = parse->workbook;
    rc_text name = rc_attribute(attributes, "name");
    rc_text id = rc_attribute(attributes, "id");
    relationship *found = find_by_id(parse, id);
    /* Charts and macros have tabs too. Excel gives a macro module's tab no relationship at all. */
    if (found ? !rc_text_is(found->kind, "worksheet")
              : !id.length && rc_text_is(rc_attribute(attributes, "state"), "veryHidden"))
        return;

    rc_sheet sheet = {
        .name = keep_sheet_name(parse, name),
        .part = found ? rc_archive_find(&workbook->archive, found->path) : RC_NO_PART,
        .merges = {.heap = workbook->archive.heap},
    };
    if (!found || found->taken || sheet.part == RC_NO_PART)
        rc_sax_fail(&parse->markup.sax, ROWCAST_CODE_SYNTAX, "the sheet %s is missing",
                    rc_quote(name).text);
    else if (!sheet.name || !rc_buffer_append(&workbook->sheets, &sheet, sizeof sheet))
        rc_sax_out_of_memory(&parse->markup.sax);
    else
        found->taken = true;
}

static bool is_set(rc_attributes attributes, const char *name)
{
    rc_text value = rc_text_trim(rc_attribute(attributes, name));
    return rc_text_is(value, "1") || rc_text_is_caseless(value, "true");
}

static bool take_workbook_element(outline *parse, const xmlChar *name, rc_attributes attributes)
{
    uint32_t depth = parse->markup.depth;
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
    if (!read_relationships(parse, ""))
        return false;
    const char *path = path_of_kind(parse, "officeDocument");
    if (!path)
        return refuse(parse, NOT_A_WORKBOOK);
    if (rc_text_is(rc_path_extension(rc_text_of(path)), "bin"))
        return refuse(parse, "this is a binary .xlsb workbook; save it as .xlsx");
    uint64_t part = rc_archive_find(&workbook->archive, path);
    if (part == RC_NO_PART)
        return refuse(parse, RC_DAMAGED "its list of sheets is missing");
    if (!read_relationships(parse, path) || !read_outline(parse, part, take_workbook_element))
        return false;
    const char *strings = path_of_kind(parse, "sharedStrings");
    workbook->strings_part = strings ? rc_archive_find(&workbook->archive, strings) : RC_NO_PART;
    return parse->is_workbook || refuse(parse, NOT_A_WORKBOOK);
}

rc_workbook *rc_workbook_open(rc_heap *heap, const rc_file *file, rc_progress *progress,
                              rowcast_report *report, const rc_place *place)
{
    rc_workbook *workbook = rc_allocate(heap, sizeof *workbook);
    if (!workbook) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    *workbook = (rc_workbook){
        .archive =
            {.heap = heap, .file = *file, .progress = progress, .report = report, .place = *place},
        .arena = {.heap = heap},
        .sheets = {.heap = heap},
    };
    outline parse = {
        .markup = {.text = {.heap = heap}}, .workbook = workbook, .relationships = {.heap = heap}};
    bool opened = rc_archive_open(&workbook->archive) && read_structure(&parse);
    rc_buffer_free(&parse.relationships);
    rc_buffer_free(&parse.markup.text);
    if (opened)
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
    rc_buffer_free(&workbook->strings.text);
    rc_buffer_free(&workbook->strings.ends);
    rc_arena_free(&workbook->arena);
    rc_archive_close(&workbook->archive);
    rc_release(workbook->archive.heap, workbook);
}

size_t rc_workbook_sheet_count(const rc_workbook *workbook)
{
    return workbook->sheets.size / sizeof(rc_sheet);
}

const char *rc_workbook_sheet_name(const rc_workbook *workbook, size_t sheet)
{
    return rc_workbook_sheet(workbook, sheet)->name;
}
