/* Finding the data files among the operands, and recording what they hold. */
#include "base/path.h"
#include "base/utf8.h"
#include "infer/finding.h"
#include "read/read.h"
#include "read/sql.h"
#include "read/xml_walk.h"
#include "untyped/visit.h"
#include "untyped/xml_tree.h"

#define DEEPEST_FOLDER 32
#define UNNAMED_SHEETS "sheet tabelle feuil hoja list foglio data 工作 シート 시트"

typedef struct recorder {
    rc_visitor visitor;
    const char *encoding;
    rowcast_report *report;
    rc_dict seen; /**< The paths so far. */
    rc_findings found;

    /* For the file at hand. */
    rc_search search;
    rc_grid_head head;
    rc_data rows;
} recorder;

static void take_json(rc_visitor *visitor, rc_json *json, bool is_lines)
{
    recorder *self = (recorder *)visitor;
    char first = rc_json_peek(json);
    if (!is_lines && first && first != '[' && first != '{')
        rc_json_stop(json, ROWCAST_CODE_SYNTAX, "expected \"[\" or \"{\" at the start of the JSON");
    for (bool more = first; more;) {
        rc_tape_add_json(self->search.store, json, 0);
        char next = rc_json_peek(json);
        more = is_lines ? next != '\0' : first == '{' && next == '{';
    }
    if (!rc_json_finish(json))
        return;
    rc_data values = rc_tape_finish(self->search.store);
    self->search.place.syntax = ROWCAST_FORMAT_JSON;
    rc_search_json(&self->search, values, is_lines || values.count > 1);
}

/* XML -------------------------------------------------------------------------------------- */

typedef struct xml_recorder {
    rc_xml_walk walk;
    rc_store *store;
} xml_recorder;

static void close_element(rc_store *store, size_t place)
{
    bool has_text = ((const rc_datum *)store->tape.data)[place].cell.length > 0;
    rc_tape_close(store, place, has_text ? RC_IS_MIXED : RC_IS_ELEMENT);
}

static void add_node(rc_xml_walk *walk, rc_node *node)
{
    rc_store *store = ((xml_recorder *)walk)->store;
    rc_text name = node->kind == RC_NODE_SCHEMA_ATTRIBUTE ? rc_text_of("xsi:type")
                                                          : rc_xml_name(&store->arena, node);
    rc_require_memory(name.data);
    unsigned number = rc_name_number(store, name, node->kind != RC_NODE_ELEMENT);
    size_t place = rc_tape_add(store, number, &node->cell);
    for (rc_node *child = node->first; child; child = child->next)
        add_node(walk, child);
    if (node->first)
        close_element(store, place);
}

/** The root is entered, so that the reader holds only one of its children at a time. */
static rc_xml_choice choose(rc_xml_walk *walk, const rc_node *element, size_t depth)
{
    if (depth)
        return RC_XML_TAKE;
    add_node(walk, (rc_node *)element);
    return RC_XML_ENTER;
}

/** The root's own text comes in pieces, and matters only in that it needs a string to go to. */
static void take_root_text(rc_xml_walk *walk, rc_text text, rc_position position)
{
    (void)text, (void)position;
    rc_datum *root = (rc_datum *)((xml_recorder *)walk)->store->tape.data;
    root->cell = rc_cell_of(rc_text_of("text"), RC_FORM_TEXT);
}

static void take_xml(rc_visitor *visitor, rc_input *input)
{
    rc_search *search = &((recorder *)visitor)->search;
    xml_recorder xml = {{.choose = choose, .take = add_node, .stray = take_root_text},
                        search->store};
    if (!rc_xml_walk_input(&xml.walk, input))
        return;
    close_element(xml.store, 0);
    search->place.syntax = ROWCAST_FORMAT_XML;
    rc_search_xml(search, rc_tape_finish(xml.store));
}

/* Grids ------------------------------------------------------------------------------------ */

static void begin_grid(rc_visitor *visitor, const rc_grid_head *head)
{
    ((recorder *)visitor)->head = *head;
    ((recorder *)visitor)->rows = (rc_data){0};
}

static bool take_row(rc_visitor *visitor, const rc_row *row)
{
    recorder *self = (recorder *)visitor;
    rc_data_add(self->search.store, &self->rows, rc_row_new(self->search.store, row));
    return true;
}

static void end_grid(rc_visitor *visitor)
{
    recorder *self = (recorder *)visitor;
    rc_store *store = self->search.store;
    const rc_grid_head *head = &self->head;
    if (!self->rows.count)
        return;
    if (head->workbook)
        rc_mark_dates(store, head->workbook, head->sheet, self->rows);
    rc_finding grid = self->search.place;
    rc_text name = rc_store_text(store, rc_text_of(head->name ? head->name : ""));
    grid.syntax = ROWCAST_FORMAT_TSV;
    grid.grid = head->kind;
    grid.source.sheet = head->kind == RC_GRID_SHEET ? name.data : NULL;
    grid.source.table = head->kind == RC_GRID_SQL ? name.data : NULL;
    bool is_csv = rc_text_is_caseless(rc_path_extension(rc_text_of(grid.file)), "csv");
    if (head->separator != (is_csv ? ',' : '\t'))
        grid.source.separator = head->separator;
    /* A sheet names its table, unless its name says nothing. */
    rc_text words = rc_without_number(rc_words_of(store, name));
    if (head->kind == RC_GRID_SQL || (words.length && !rc_word_is_in(words, UNNAMED_SHEETS)))
        grid.title = name;
    rc_search_grid(&self->search, grid, self->rows);
}

static bool take_declaration(void *context, const rc_row *row)
{
    enum { TABLE, COLUMN, TYPE, TARGET, PRIMARY };
    const rc_search *search = context;
    for (size_t i = 0; i < search->found.count && row->number; i++) {
        const rc_finding *table = &search->found.items[i];
        bool is_table = rc_text_is(rc_cell_text(&row->cells[TABLE]), table->source.table);
        for (size_t at = 0; is_table && at < table->width; at++) {
            rc_heading *heading = &table->headings[at];
            if (!rc_text_equal(heading->name, rc_cell_text(&row->cells[COLUMN])))
                continue;
            heading->type = rc_store_text(search->store, rc_cell_text(&row->cells[TYPE]));
            heading->target = rc_store_text(search->store, rc_cell_text(&row->cells[TARGET]));
            heading->is_primary = !rc_cell_is_empty(&row->cells[PRIMARY]);
        }
    }
    return true;
}

/** Adds to the headings what a database declares of its columns. */
static void read_declarations(recorder *self)
{
    rc_select select = {.query = "SELECT t.name, c.name AS c, c.type, f.[table], nullif(c.pk, 0) "
                                 "FROM sqlite_master t, pragma_table_info(t.name) c "
                                 "LEFT JOIN pragma_foreign_key_list(t.name) f ON f.[from] = c.name "
                                 "WHERE t.type = 'table'",
                        .row = take_declaration,
                        .context = &self->search,
                        .report = self->search.report};
    rc_sql_read(&(rc_reading){.files = self->visitor.files}, NULL, &self->visitor.place, &select,
                1);
}

/* Files ------------------------------------------------------------------------------------ */

static void read_file(recorder *self, const char *path)
{
    rc_store *store = self->search.store;
    if (!rc_store_add(store, &self->seen, rc_text_of(path)))
        return;
    rowcast_report faults = {0};
    rc_place place = {.file = path, .rank = self->seen.count};
    rowcast_format format = ROWCAST_FORMAT_AUTO;
    bool is_known = rc_format_of(path, &format) || rc_is_workbook(format, path);
    bool is_text = format != ROWCAST_FORMAT_SQLITE && !rc_is_workbook(format, path);
    rowcast_source source = {.encoding = is_text ? self->encoding : NULL};
    self->visitor = (rc_visitor){
        store->listings.files, &faults, place, take_json, take_xml, begin_grid, take_row, end_grid};
    self->search = (rc_search){store,
                               {path, source, .title = rc_path_stem(rc_text_of(path)), .note = ""},
                               .report = &faults};
    if (rc_utf8_valid_prefix(rc_text_of(path)) != strlen(path))
        rc_report_error(&faults, ROWCAST_CODE_ENCODING, &place,
                        "a schema cannot name this file, since its name is not UTF-8");
    else if (rc_visit(&self->visitor, &source, NULL) && !self->search.found.count)
        rc_report_error(&faults, ROWCAST_CODE_LAYOUT, &place, "the file is empty");
    if (format == ROWCAST_FORMAT_SQLITE && faults.status == ROWCAST_OK)
        read_declarations(self);
    for (size_t i = 0; i < self->search.found.count && faults.status == ROWCAST_OK; i++) {
        rc_finding *each = &self->search.found.items[i];
        each->source.format = is_known ? ROWCAST_FORMAT_AUTO : each->syntax;
        *RC_PUSH(store, self->found) = *each;
    }
    store->tape.size = 0;
    rc_require_memory(faults.status != ROWCAST_ERROR_MEMORY);
    rc_report_merge(self->report, &faults);
    rc_report_clear(&faults);
}

/** Hidden files, editors' lock files, and the prose that often lies beside data. */
static bool is_passed_over(rc_store *store, const rc_entry *entry)
{
    rowcast_format format;
    rc_text name = rc_text_of(entry->name);
    if (entry->name[0] == '.' || rc_text_skip(&name, "~$"))
        return true;
    if (entry->is_folder)
        return false;
    return !rc_format_of(entry->name, &format) ||
           (format == ROWCAST_FORMAT_AUTO &&
            (rc_text_is(name, "CMakeLists.txt") ||
             rc_starts_with(rc_words_of(store, name),
                            "readme license licence copying changelog credits")));
}

/** Reads a file or a folder. False if it is a folder with no data file in or below it. */
static bool read_path(recorder *self, const char *path, unsigned depth)
{
    rc_store *store = self->search.store;
    rc_listing listing = *(const rc_listing *)rc_needed(rc_listing_of(&store->listings, path));
    rc_require_memory(listing.status != ROWCAST_ERROR_MEMORY);
    if (listing.status == ROWCAST_ERROR_NOT_FOUND) {
        read_file(self, path);
        return true;
    }
    if (listing.status != ROWCAST_OK || depth > DEEPEST_FOLDER)
        return !rc_report_error(self->report, ROWCAST_CODE_SOURCE, &(rc_place){.file = path},
                                "cannot list the folder");
    bool has_data = false;
    for (size_t i = 0; i < listing.entries.count; i++) {
        rc_text name = rc_text_of(listing.entries.items[i].name);
        if (!is_passed_over(store, &listing.entries.items[i]))
            has_data |=
                read_path(self, rc_needed(rc_path_join(&store->arena, path, name)), depth + 1);
    }
    return has_data;
}

rc_findings rc_find_records(rc_store *store, const rc_inference *request, rowcast_report *report)
{
    recorder self = {.encoding = request->encoding, .report = report, .search.store = store};
    for (size_t i = 0; i < request->path_count; i++) {
        rc_text text = rc_text_of(request->paths[i]);
        while (text.length > 2 && rc_text_skip(&text, "./"))
            ;
        while (text.length > 1 && text.data[text.length - 1] == '/')
            text.length--;
        const char *path = rc_store_text(store, text).data;
        if (rc_is_address(path))
            rc_report_error(report, ROWCAST_CODE_SOURCE, NULL, "infer reads files, not servers");
        else if (!read_path(&self, path, 0))
            rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = path},
                            "the folder holds no data file");
    }
    return self.found;
}
