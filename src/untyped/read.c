/* rowcast_untyped_read: from a data path and a name to a source, and from that to a tree. */
#include "untyped/read.h"

#include "base/json_tree.h"
#include "base/loose.h"
#include "base/options.h"
#include "base/path.h"
#include "read/read.h"
#include "untyped/grid_tree.h"
#include "untyped/origin.h"
#include "untyped/xml_tree.h"

typedef struct reader {
    rc_visitor visitor;
    rowcast_source source;
    rc_grid_tree grid;
    rc_text grid_name;
    /** An array of records, or an object by sheet or table. A lone part is the tree. */
    cJSON *parts;
} reader;

/** A step that failed with no fault to tell of has run out of memory. */
static void require(const reader *self, bool succeeded)
{
    if (!succeeded && self->visitor.report->status == ROWCAST_OK)
        rc_report_fail(self->visitor.report, ROWCAST_ERROR_MEMORY);
}

/** Objects that follow one another are JSON Lines, whatever the file's extension. */
static void take_json(rc_visitor *visitor, rc_json *json, bool is_lines)
{
    reader *self = (reader *)visitor;
    for (bool more = !is_lines || rc_json_peek(json); more;) {
        cJSON *value = rc_json_tree_next(json);
        require(self, rc_json_tree_add(self->parts, (rc_text){0}, value) || json->fault);
        is_lines |= cJSON_IsObject(value) && rc_json_peek(json) == '{';
        more = value && is_lines && rc_json_peek(json);
    }
    self->parts->type = is_lines ? cJSON_Array : cJSON_Object;
}

static void take_xml(rc_visitor *visitor, rc_input *input)
{
    reader *self = (reader *)visitor;
    require(self, rc_xml_tree(input, self->source.path != NULL, self->parts));
    self->parts->type = self->source.path ? cJSON_Object : cJSON_Array;
}

static void begin_grid(rc_visitor *visitor, const rc_grid_head *head)
{
    reader *self = (reader *)visitor;
    rc_grid_tree_clear(&self->grid);
    self->grid.kind = head->kind;
    self->grid.place = visitor->place;
    self->grid.place.sheet = head->kind == RC_GRID_SHEET ? head->name : NULL;
    self->grid_name = head->name ? rc_text_of(head->name) : (rc_text){0};
}

static bool take_row(rc_visitor *visitor, const rc_row *row)
{
    return rc_grid_tree_add(&((reader *)visitor)->grid, row) ||
           rc_report_fail(visitor->report, ROWCAST_ERROR_MEMORY);
}

static void end_grid(rc_visitor *visitor)
{
    reader *self = (reader *)visitor;
    if (!self->grid.rows.size && self->grid.kind == RC_GRID_SHEET && !self->source.sheet)
        return;
    cJSON *array = cJSON_CreateArray();
    require(self, rc_json_tree_add(self->parts, self->grid_name, array) &&
                      rc_grid_tree_build(&self->grid, array));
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

static bool is_served(const rc_origin *origin, rc_text table)
{
    for (size_t i = 0; i < origin->server_table_count; i++)
        if (rc_names_match(rc_table_name_in(origin->server_tables[i]), table))
            return true;
    return origin->kind == RC_ORIGIN_NONE;
}

/** Visits the file called `name`, or else the one data file whose stem is like it. */
static void visit_named(reader *self, const char *folder, const char *name, rc_arena *arena)
{
    rc_visitor *visitor = &self->visitor;
    const char *path = rc_path_join(arena, folder, rc_text_of(name));
    rc_entries entries = {0};
    if (path && !rc_path_extension(rc_text_of(name)).length &&
        rc_file_find(visitor->files, path) == ROWCAST_ERROR_NOT_FOUND)
        require(self,
                rc_files_list(visitor->files, folder, arena, &entries) != ROWCAST_ERROR_MEMORY);
    const char *found = NULL;
    const char *other = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const char *each = entries.items[i].name;
        if (!entries.items[i].is_folder && rc_format_of(each, &(rowcast_format){0}) &&
            rc_names_match(rc_table_name_in(each), rc_text_of(name)))
            *(found ? &other : &found) = each;
    }
    visitor->place.file = found ? rc_path_join(arena, folder, rc_text_of(found)) : path;
    require(self, visitor->place.file != NULL);
    if (other)
        rc_report_error(visitor->report, ROWCAST_CODE_AMBIGUOUS, &visitor->place,
                        "%s has this name too; give the name with its extension",
                        rc_quote(rc_text_of(other)).text);
    if (visitor->report->status == ROWCAST_OK)
        rc_visit(visitor, &self->source, NULL);
}

static void visit_table(reader *self, const char *path, const rc_server *server, rc_arena *arena)
{
    rc_text name = rc_table_name_in(self->source.glob);
    self->visitor.place.file = path;
    self->source.format = ROWCAST_FORMAT_SQLITE;
    if (!self->source.table)
        self->source.table = rc_arena_text(arena, name.data, name.length);
    require(self, self->source.table && rc_visit(&self->visitor, &self->source, server));
}

static void read_from(reader *self, const char *data, rc_arena *arena)
{
    rc_visitor *visitor = &self->visitor;
    const char *name = self->source.glob;
    rc_origin origin;
    rowcast_options unused = ROWCAST_OPTIONS_INIT; /* Packages and variants need a schema. */
    if (data && !rc_origin_find(&origin, data, &unused, visitor->files, arena, visitor->report))
        return;
    if (!data && rc_is_address(name)) {
        rc_report_error(visitor->report, ROWCAST_CODE_CALL, NULL,
                        "a server is a data path, and needs the name of a table with it");
    } else if (!data) {
        visitor->place.file = name;
        rc_visit(visitor, &self->source, NULL);
    } else if (is_served(&origin, rc_table_name_in(name))) {
        visit_table(self, origin.server->name, origin.server, arena);
    } else if (origin.kind == RC_ORIGIN_SQLITE) {
        visit_table(self, origin.path, NULL, arena);
    } else if (origin.kind == RC_ORIGIN_SNAPSHOT) {
        rc_report_error(visitor->report, ROWCAST_CODE_CALL, &(rc_place){.file = origin.path},
                        "a snapshot holds typed records; read it with its schema");
    } else {
        visit_named(self, origin.folder, name, arena);
    }
}

cJSON *rc_untyped_read(const char *data, const rowcast_source *source, rc_files *files,
                       rowcast_report *report)
{
    rc_arena arena = {.heap = report->heap};
    reader self = {.visitor = {.files = files,
                               .report = report,
                               .json = take_json,
                               .xml = take_xml,
                               .begin = begin_grid,
                               .row = take_row,
                               .end = end_grid},
                   .source = *source,
                   .grid = {.source = source, .report = report},
                   .parts = cJSON_CreateObject()};
    if (self.parts)
        read_from(&self, data, &arena);
    else
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_grid_tree_clear(&self.grid);
    rc_arena_free(&arena);
    cJSON *only = cJSON_IsObject(self.parts) ? self.parts->child : NULL;
    if (!only || only->next)
        return self.parts;
    cJSON_DetachItemViaPointer(self.parts, only);
    cJSON_Delete(self.parts);
    cJSON_free(only->string);
    only->string = NULL;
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
        bool has_heap = rc_heap_new(settings.allocator, &faults.heap);
        rc_files *files = has_heap ? rc_files_new(faults.heap, settings.files) : NULL;
        if (files)
            made = rc_untyped_read(data, source, files, &faults);
        else
            rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
        rc_files_free(files);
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
