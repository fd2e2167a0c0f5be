/* Finding the data files among the operands, and recording what they hold. */
#include "base/utf8.h"
#include "infer/infer.h"
#include "read/read.h"
#include "read/sql.h"
#include "read/xml_walk.h"
#include "untyped/visit.h"
#include "untyped/xml_tree.h"

#define DEEPEST_FOLDER 32

typedef struct recorder {
    rc_visitor visitor;
    rc_store *store;
    rc_buffer tape;
    rc_grid_head head;
    rc_finding place; /**< What all that is found in the file or grid has in common. */
    rc_findings found;
} recorder;

static void take_json(rc_visitor *visitor, rc_json *json, bool is_lines)
{
    recorder *self = (recorder *)visitor;
    char first = rc_json_peek(json);
    if (!is_lines && first && first != '[' && first != '{')
        rc_json_stop(json, ROWCAST_CODE_SYNTAX, "expected \"[\" or \"{\" at the start of the JSON");
    for (bool more = first; more;) {
        rc_tape_add_json(self->store, &self->tape, json, (rc_text){0});
        char next = rc_json_peek(json);
        more = is_lines ? next != '\0' : first == '{' && next == '{';
    }
    if (!rc_json_finish(json))
        return;
    rc_data values = rc_tape_finish(self->store, &self->tape);
    self->place.syntax = RC_SYNTAX_JSON;
    rc_locate_in_json(self->store, &self->place, values, is_lines || values.count > 1,
                      &self->found);
}

/* XML -------------------------------------------------------------------------------------- */

typedef struct xml_recorder {
    rc_xml_walk walk;
    recorder *whole;
    bool has_text; /**< The root has text of its own. */
} xml_recorder;

static size_t add_node(recorder *self, const rc_node *node)
{
    rc_text name = rc_xml_name(&self->store->arena, node);
    rc_needed((void *)name.data);
    rc_datum_kind kind = node->kind == RC_NODE_ELEMENT ? RC_DATUM_ELEMENT : RC_DATUM_ATTRIBUTE;
    size_t place = rc_tape_add(self->store, &self->tape, kind, name, &node->cell);
    for (const rc_node *child = node->first; child; child = child->next)
        if (child->kind != RC_NODE_SCHEMA_ATTRIBUTE)
            add_node(self, child);
    rc_tape_close(&self->tape, place);
    return place;
}

/** The root is entered, so that the reader holds only one of its children at a time. */
static rc_xml_choice choose(rc_xml_walk *walk, const rc_node *element, size_t depth)
{
    if (depth)
        return RC_XML_TAKE;
    add_node(((xml_recorder *)walk)->whole, element);
    return RC_XML_ENTER;
}

static void take_element(rc_xml_walk *walk, rc_node *element)
{
    add_node(((xml_recorder *)walk)->whole, element);
}

static void note_text(rc_xml_walk *walk, rc_text text, rc_position position)
{
    (void)text;
    (void)position;
    ((xml_recorder *)walk)->has_text = true;
}

static void take_xml(rc_visitor *visitor, rc_input *input)
{
    recorder *self = (recorder *)visitor;
    xml_recorder xml = {{.choose = choose, .take = take_element, .stray = note_text}, self, false};
    if (!rc_xml_walk_input(&xml.walk, input))
        return;
    /* It comes in pieces, and matters only in that it needs a string to go to. */
    if (xml.has_text)
        ((rc_datum *)self->tape.data)->cell = rc_cell_of(rc_text_of("text"), RC_FORM_TEXT);
    rc_tape_close(&self->tape, 0);
    self->place.syntax = RC_SYNTAX_XML;
    rc_locate_in_xml(self->store, &self->place, rc_tape_finish(self->store, &self->tape).items[0],
                     &self->found);
}

/* Grids ------------------------------------------------------------------------------------ */

static void begin_grid(rc_visitor *visitor, const rc_grid_head *head)
{
    recorder *self = (recorder *)visitor;
    rc_finding *place = &self->place;
    const char *name = head->name ? rc_store_text(self->store, rc_text_of(head->name)) : NULL;
    rowcast_format format = ROWCAST_FORMAT_AUTO;
    rc_format_of(place->file, &format);
    self->tape.size = 0;
    self->head = *head;
    place->syntax = RC_SYNTAX_GRID;
    place->grid = head->kind;
    place->source.sheet = head->kind == RC_GRID_SHEET ? name : NULL;
    place->source.table = head->kind == RC_GRID_SQL ? name : NULL;
    if (head->separator != (format == ROWCAST_FORMAT_CSV ? ',' : '\t'))
        place->source.separator = head->separator;
}

static bool take_row(rc_visitor *visitor, const rc_row *row)
{
    recorder *self = (recorder *)visitor;
    rc_tape_add_row(self->store, &self->tape, row);
    return true;
}

static void end_grid(rc_visitor *visitor)
{
    recorder *self = (recorder *)visitor;
    rc_data rows = rc_tape_finish(self->store, &self->tape);
    if (rows.count && self->head.workbook)
        rc_mark_dates(self->store, self->head.workbook, self->head.sheet, rows);
    if (rows.count)
        rc_locate_in_grid(self->store, &self->place, rows, &self->found, visitor->report);
}

/* What a database declares ----------------------------------------------------------------- */

static bool take_constraint(void *context, const rc_row *row)
{
    recorder *self = context;
    for (size_t i = 0; i < self->found.count; i++) {
        rc_finding *each = self->found.items[i];
        if (row->number == 0)
            each->constraints = (rc_constraints){0};
        else if (rc_text_is(rc_cell_text(&row->cells[0]), each->source.table))
            *RC_PUSH(self->store, each->constraints) = (rc_constraint){
                rc_text_of(rc_store_text(self->store, rc_cell_text(&row->cells[1]))),
                rc_text_of(rc_store_text(self->store, rc_cell_text(&row->cells[2])))};
    }
    return true;
}

/** They are only hints, which the values must bear out, so a failure to read them is no fault. */
static void read_constraints(recorder *self)
{
    rowcast_report faults = {0};
    rc_select select = {
        .query = "SELECT t.name, c.name AS c, '' FROM sqlite_master t, pragma_table_info(t.name) c "
                 "WHERE t.type = 'table' AND c.pk UNION ALL "
                 "SELECT t.name, f.[from], f.[table] FROM sqlite_master t, "
                 "pragma_foreign_key_list(t.name) f WHERE t.type = 'table'",
        .row = take_constraint,
        .context = self,
        .report = &faults};
    rc_sql_read(&(rc_reading){.files = self->visitor.files}, NULL, &self->visitor.place, &select,
                1);
    rc_report_clear(&faults);
}

/* Files ------------------------------------------------------------------------------------ */

typedef struct search {
    rc_store *store;
    rc_files *files;
    const char *encoding;
    rc_dict seen;
    size_t met; /**< How many files were come upon, those seen before included. */
    rc_findings found;
    rowcast_report *report;
} search;

/** A sheet names its table, unless the file's name says more. */
static void give_titles(rc_store *store, rc_findings found)
{
    for (size_t i = 0; i < found.count; i++) {
        rc_finding *each = found.items[i];
        const char *name = each->source.table ? each->source.table : each->source.sheet;
        if (!name)
            continue;
        rc_text words = rc_words_of(store, rc_text_of(name));
        while (words.length &&
               (rc_is_digit(words.data[words.length - 1]) || words.data[words.length - 1] == '_'))
            words.length--;
        if (each->source.table ||
            (words.length && !rc_word_is_in(words, "sheet tabelle feuil hoja list foglio data")))
            each->title = rc_text_of(name);
    }
}

static void read_file(search *self, const char *path)
{
    static const rowcast_format formats[] = {[RC_SYNTAX_JSON] = ROWCAST_FORMAT_JSON,
                                             [RC_SYNTAX_XML] = ROWCAST_FORMAT_XML,
                                             [RC_SYNTAX_GRID] = ROWCAST_FORMAT_TSV};
    rc_dict_entry *entry = rc_store_entry(self->store, &self->seen, rc_text_of(path));
    self->met++;
    if (entry->value)
        return;
    entry->value = self;
    rowcast_report faults = {0};
    recorder file = {.visitor = {self->files,
                                 &faults,
                                 {.file = path, .rank = self->seen.count},
                                 take_json,
                                 take_xml,
                                 begin_grid,
                                 take_row,
                                 end_grid},
                     .store = self->store,
                     .place = {.file = path, .title = rc_path_stem(rc_text_of(path))}};
    rowcast_format format = ROWCAST_FORMAT_AUTO;
    bool is_known = rc_format_of(path, &format) || rc_is_workbook(format, path);
    if (format != ROWCAST_FORMAT_SQLITE && !rc_is_workbook(format, path))
        file.place.source.encoding = self->encoding;
    rowcast_source source = file.place.source;
    if (rc_utf8_valid_prefix(rc_text_of(path)) != strlen(path))
        rc_report_error(&faults, ROWCAST_CODE_ENCODING, &file.visitor.place,
                        "a schema cannot name this file, since its name is not UTF-8");
    else if (rc_visit(&file.visitor, &source, NULL) && !file.found.count)
        rc_report_error(&faults, ROWCAST_CODE_LAYOUT, &file.visitor.place, "the file is empty");
    if (format == ROWCAST_FORMAT_SQLITE)
        read_constraints(&file);
    give_titles(self->store, file.found);
    for (size_t i = 0; i < file.found.count && faults.status == ROWCAST_OK; i++) {
        rc_finding *each = file.found.items[i];
        each->source.format = is_known ? ROWCAST_FORMAT_AUTO : formats[each->syntax];
        *RC_PUSH(self->store, self->found) = each;
    }
    rc_buffer_free(&file.tape);
    rc_report_merge(self->report, &faults);
    rc_report_clear(&faults);
}

/** Hidden files, editors' lock files, and the prose that often lies beside data. */
static bool is_passed_over(search *self, const rc_entry *entry)
{
    rowcast_format format;
    rc_text name = rc_text_of(entry->name);
    if (entry->name[0] == '.' || rc_text_skip(&name, "~$"))
        return true;
    if (entry->is_folder)
        return false;
    rc_text word = rc_first_word(rc_words_of(self->store, rc_path_stem(name)));
    return !rc_format_of(entry->name, &format) ||
           (format == ROWCAST_FORMAT_AUTO &&
            (rc_word_is_in(word, "readme license licence copying changelog credits") ||
             rc_text_is(name, "CMakeLists.txt")));
}

/** False if `path` is no folder. */
static bool read_folder(search *self, const char *path, unsigned depth)
{
    rc_entries entries;
    rowcast_status status = rc_files_list(self->files, path, &self->store->arena, &entries);
    if (status == ROWCAST_ERROR_NOT_FOUND)
        return false;
    if (status != ROWCAST_OK || depth > DEEPEST_FOLDER) {
        rc_report_error(self->report, ROWCAST_CODE_SOURCE, &(rc_place){.file = path},
                        "cannot list the folder");
        return true;
    }
    for (size_t i = 0; i < entries.count; i++) {
        if (is_passed_over(self, &entries.items[i]))
            continue;
        const char *inside =
            rc_needed(rc_path_join(&self->store->arena, path, rc_text_of(entries.items[i].name)));
        if (entries.items[i].is_folder)
            read_folder(self, inside, depth + 1);
        else
            read_file(self, inside);
    }
    return true;
}

rc_findings rc_infer_read(rc_store *store, rc_files *files, rc_texts paths, const char *encoding,
                          rowcast_report *report)
{
    search self = {.store = store, .files = files, .encoding = encoding, .report = report};
    for (size_t i = 0; i < paths.count; i++) {
        rc_text text = paths.items[i];
        while (text.length > 2 && rc_text_skip(&text, "./"))
            ;
        while (text.length > 1 && text.data[text.length - 1] == '/')
            text.length--;
        const char *path = rc_store_text(store, text);
        size_t before = self.met;
        if (rc_is_address(path))
            rc_report_error(report, ROWCAST_CODE_SOURCE, NULL, "infer reads files, not servers");
        else if (!read_folder(&self, path, 0))
            read_file(&self, path);
        else if (self.met == before)
            rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = path},
                            "the folder holds no data file");
    }
    return self.found;
}
