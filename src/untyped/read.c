/* rowcast_untyped_read: from a data path and a name to a source, and from that to a tree. */
#include <rowcast/untyped.h>

#include "base/json_tree.h"
#include "base/options.h"
#include "read/read.h"
#include "untyped/grid_tree.h"
#include "untyped/manifest.h"
#include "untyped/xml_tree.h"

typedef struct reader {
    rc_visitor visitor;
    rowcast_source source;
    rc_grid_tree grid;
    const char *grid_name;
    cJSON *parts; /**< An object of what was read, by sheet or table. */
} reader;

static void keep(reader *self, const char *name, cJSON *tree)
{
    if (!rc_json_tree_add(self->parts, rc_text_of(name ? name : ""), tree) &&
        self->visitor.report->status == ROWCAST_OK)
        rc_report_fail(self->visitor.report, ROWCAST_ERROR_MEMORY);
}

/** Objects that follow one another are JSON Lines, whatever the file's extension. */
static void take_json(rc_visitor *visitor, rc_json *json, bool is_lines)
{
    cJSON *tree = is_lines ? NULL : rc_json_tree_next(json);
    if (is_lines || (cJSON_IsObject(tree) && rc_json_peek(json) == '{')) {
        cJSON *lines = cJSON_CreateArray();
        bool is_whole = lines && (!tree || rc_json_tree_add(lines, (rc_text){0}, tree));
        if (!lines)
            cJSON_Delete(tree);
        while (is_whole && rc_json_peek(json))
            is_whole = rc_json_tree_add(lines, (rc_text){0}, rc_json_tree_next(json));
        tree = is_whole ? lines : NULL;
        if (!is_whole)
            cJSON_Delete(lines);
    }
    if (tree || !json->fault)
        keep((reader *)visitor, NULL, tree);
}

static void take_xml(rc_visitor *visitor, rc_input *input)
{
    reader *self = (reader *)visitor;
    keep(self, NULL, rc_xml_tree(input, self->source.path != NULL));
}

static void begin_grid(rc_visitor *visitor, const rc_grid_head *head)
{
    reader *self = (reader *)visitor;
    rc_grid_tree_clear(&self->grid);
    self->grid.kind = head->kind;
    self->grid.place = visitor->place;
    self->grid.place.sheet = head->kind == RC_GRID_SHEET ? head->name : NULL;
    self->grid_name = head->name;
}

static bool take_row(rc_visitor *visitor, const rc_row *row)
{
    return rc_grid_tree_add(&((reader *)visitor)->grid, row);
}

static void end_grid(rc_visitor *visitor)
{
    reader *self = (reader *)visitor;
    if (self->grid.rows.size || self->grid.kind != RC_GRID_SHEET || self->source.sheet)
        keep(self, self->grid_name, rc_grid_tree_build(&self->grid));
}

static bool check_source(const rowcast_source *source, rowcast_report *report)
{
    bool has_path = source->path && strcmp(source->path, ".") != 0;
    if (has_path || source->query || source->decimal || source->two_headers || source->transposed ||
        source->patch)
        return rc_report_error(report, ROWCAST_CODE_CALL, NULL,
                               "a path other than \".\", a query, decimal, two header rows, "
                               "transposed and patch need a schema");
    return true;
}

/** A SQL table goes by a file's stem too, so that it can move between a folder and a database. */
static const char *table_named(rc_arena *arena, const char *name)
{
    rowcast_format format;
    rc_text text = rc_text_of(name);
    text = rc_format_of(name, &format) ? rc_path_stem(text) : text;
    return rc_arena_text(arena, text.data, text.length);
}

/** The file called `name`, or else the one whose stem is like it. NULL if memory ran out. */
static const char *file_named(rc_files *files, rc_arena *arena, const char *folder,
                              const char *name)
{
    rowcast_format format;
    rc_entries entries = {0};
    const char *found = NULL;
    size_t count = 0;
    if (!rc_path_extension(rc_text_of(name)).length &&
        rc_files_list(files, folder, arena, &entries) == ROWCAST_ERROR_MEMORY)
        return NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const char *other = entries.items[i].name;
        if (strcmp(other, name) == 0 ||
            (!entries.items[i].is_folder && rc_format_of(other, &format) &&
             rc_names_match(rc_path_stem(rc_text_of(other)), rc_text_of(name)))) {
            found = other;
            count++;
        }
    }
    return rc_path_join(arena, folder, rc_text_of(count == 1 ? found : name));
}

static void read_from(reader *self, const char *data, rowcast_options options, rc_arena *arena)
{
    rc_visitor *visitor = &self->visitor;
    const char *name = self->source.glob;
    rc_manifest manifest;
    if (!data && rc_is_address(name)) {
        rc_report_error(visitor->report, ROWCAST_CODE_CALL, NULL,
                        "a server is a data path, and needs the name of a table with it");
        return;
    }
    if (!data) {
        visitor->place.file = name;
        rc_visit(visitor, &self->source, NULL);
        return;
    }
    if (!rc_manifest_find(&manifest, data, &options, visitor->files, arena, visitor->report))
        return;
    const rc_server *server = rc_manifest_serves(&manifest, name) ? manifest.server : NULL;
    bool is_sql = server || manifest.kind == RC_ORIGIN_SQLITE;
    if (!is_sql && manifest.kind == RC_ORIGIN_SNAPSHOT) {
        rc_report_error(visitor->report, ROWCAST_CODE_CALL, &(rc_place){.file = manifest.path},
                        "a snapshot holds typed records; read it with its schema");
        return;
    }
    visitor->place.file = server   ? server->name
                          : is_sql ? manifest.path
                                   : file_named(visitor->files, arena, manifest.folder, name);
    if (is_sql) {
        self->source.format = ROWCAST_FORMAT_SQLITE;
        self->source.table = self->source.table ? self->source.table : table_named(arena, name);
    }
    if (!visitor->place.file || (is_sql && !self->source.table))
        rc_report_fail(visitor->report, ROWCAST_ERROR_MEMORY);
    else
        rc_visit(visitor, &self->source, server);
}

static cJSON *read_tree(const char *data, const rowcast_source *source,
                        const rowcast_options *options, rowcast_report *report)
{
    rc_arena arena = {.heap = report->heap};
    reader self = {.visitor = {.files = rc_files_new(report->heap, options->files),
                               .report = report,
                               .json = take_json,
                               .xml = take_xml,
                               .begin = begin_grid,
                               .row = take_row,
                               .end = end_grid},
                   .source = *source,
                   .grid = {.source = source, .report = report},
                   .parts = cJSON_CreateObject()};
    if (self.visitor.files && self.parts)
        read_from(&self, data, *options, &arena);
    else
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_grid_tree_clear(&self.grid);
    rc_files_free(self.visitor.files);
    rc_arena_free(&arena);
    if (report->status == ROWCAST_OK && cJSON_GetArraySize(self.parts) != 1)
        return self.parts;
    cJSON *only = report->status == ROWCAST_OK ? cJSON_DetachItemFromArray(self.parts, 0) : NULL;
    cJSON_Delete(self.parts);
    if (only) {
        cJSON_free(only->string);
        only->string = NULL;
    }
    return only;
}

rowcast_status rowcast_untyped_read_source(const char *data, const rowcast_source *source,
                                           const rowcast_options *options, cJSON **tree,
                                           rowcast_report **report)
{
    rowcast_options settings = rc_options_of(options);
    rowcast_report faults = {0};
    cJSON *made = NULL;
    if (!tree || !source || !source->glob) {
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "reading needs a name and a tree to set");
    } else if (rc_options_check(&settings, &faults) && check_source(source, &faults)) {
        if (rc_heap_new(settings.allocator, &faults.heap))
            made = read_tree(data, source, &settings, &faults);
        else
            rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
    }
    if (settings.strict)
        rc_report_harden(&faults);
    rc_heap *heap = faults.heap;
    rowcast_status status = rc_report_deliver(&faults, report);
    rc_heap_drop(heap);
    if (status != ROWCAST_OK)
        cJSON_Delete(made);
    if (tree)
        *tree = status == ROWCAST_OK ? made : NULL;
    return status;
}

rowcast_status rowcast_untyped_read(const char *data, const char *name,
                                    const rowcast_options *options, cJSON **tree,
                                    rowcast_report **report)
{
    return rowcast_untyped_read_source(data, &(rowcast_source){.glob = name}, options, tree,
                                       report);
}
