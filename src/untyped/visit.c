/* Choosing a reader, a separator, sheets and tables when there is no schema to go by. */
#include "untyped/visit.h"

#include "base/loose.h"
#include "read/columns.h"
#include "read/delimited.h"
#include "read/read.h"
#include "read/sql.h"
#include "read/workbook.h"

#define SAMPLE_ROWS 64

typedef struct visit {
    rc_visitor *visitor;
    const rowcast_source *source;
    rc_arena arena;
    rc_grid_head head;
    size_t width;      /**< Of the widest row so far. */
    rc_buffer selects; /**< For a database's tables, each of which has a visit of its own. */
} visit;

static bool is_sound(const visit *self)
{
    return self->visitor->report->status == ROWCAST_OK;
}

static bool take_row(void *context, const rc_row *row)
{
    visit *self = context;
    if (self->head.kind == RC_GRID_SQL && row->number == 0)
        self->visitor->begin(self->visitor, &self->head);
    else if (self->head.kind != RC_GRID_SQL && rc_row_first_value(row) == row->count)
        return true;
    return self->visitor->row(self->visitor, row);
}

static void end_grid(const visit *self)
{
    if (is_sound(self))
        self->visitor->end(self->visitor);
}

/* Text ------------------------------------------------------------------------------------- */

/** How the first rows of a file fall apart under one separator. */
typedef struct split {
    size_t rows;
    size_t parted; /**< Rows of two cells or more. */
    size_t steady; /**< Those as wide as the one before them. */
    size_t widest;
    bool is_headed; /**< The first row is parted, or could be a title. */
} split;

static split try_separator(rc_input *input, char separator, bool quotes)
{
    uint64_t begin = input->offset;
    rc_delimited reader;
    rc_delimited_open(&reader, input, separator, quotes);
    reader.quiet = true;
    split found = {0};
    size_t width = 0;
    for (rc_row row; found.rows < SAMPLE_ROWS && rc_delimited_next(&reader, &row);) {
        if (rc_row_first_value(&row) == row.count)
            continue;
        rc_text first = rc_cell_text(row.cells);
        if (!found.rows++)
            found.is_headed = row.count > 1 || rc_cell_is_marked(row.cells) ||
                              memchr(first.data, ' ', first.length) ||
                              memchr(first.data, '=', first.length);
        found.parted += row.count > 1;
        found.steady += row.count > 1 && row.count == width;
        found.widest = RC_MAX(found.widest, row.count);
        width = row.count > 1 ? row.count : width;
    }
    rc_delimited_close(&reader);
    rc_input_seek(input, begin, input->limit);
    return found;
}

static bool is_better(split found, split best)
{
    /* One word above rows with commas in them is the header of one column. */
    if (!found.is_headed && !best.parted && found.widest < 4)
        return false;
    if (found.parted != best.parted)
        return found.parted > best.parted && found.steady >= best.steady &&
               2 * found.parted > found.rows;
    return found.steady > best.steady ||
           (found.steady == best.steady && found.widest > best.widest);
}

static char choose_separator(rc_input *input, rowcast_format format, bool quotes)
{
    const char *candidates = format == ROWCAST_FORMAT_CSV ? ",;\t|" : "\t,;|";
    char chosen = candidates[0];
    split best = try_separator(input, chosen, quotes);
    /* Tabs are seldom in text by chance. */
    for (const char *other = candidates + 1; *other; other++) {
        if (chosen == '\t' && 2 * best.parted > best.rows)
            break;
        split found = try_separator(input, *other, quotes);
        if (is_better(found, best)) {
            best = found;
            chosen = *other;
        }
    }
    return chosen;
}

static bool take_text_row(void *context, const rc_row *row)
{
    visit *self = context;
    size_t swallower = self->head.kind == RC_GRID_TABS && row->count < self->width
                           ? rc_delimited_swallower(row, self->width)
                           : row->count;
    self->width = RC_MAX(self->width, row->count);
    if (swallower == row->count)
        return take_row(context, row);
    rc_place place = {.file = self->visitor->place.file, .line = row->line};
    place.column = (uint32_t)swallower + 1;
    return rc_report_error(self->visitor->report, ROWCAST_CODE_SYNTAX, &place, RC_SWALLOWED_CELLS);
}

static void visit_delimited(visit *self, rc_input *input, rowcast_format format)
{
    bool quotes = self->source->quotes != ROWCAST_NO;
    char separator = self->source->separator;
    if (!separator)
        separator = choose_separator(input, format, quotes);
    self->head = (rc_grid_head){rc_grid_kind_for(separator), .separator = separator};
    self->visitor->begin(self->visitor, &self->head);
    if (rc_delimited_read(input, separator, quotes, take_text_row, self))
        end_grid(self);
}

static void visit_json(visit *self, rc_input *input, bool is_lines)
{
    rc_visitor *visitor = self->visitor;
    rc_json json;
    rc_json_open(&json, input, &self->arena);
    if (!is_lines && !rc_json_peek(&json) && input->state == RC_INPUT_ENDED)
        rc_json_stop(&json, ROWCAST_CODE_SYNTAX, "the file is empty; write [] for no records");
    else
        visitor->json(visitor, &json, is_lines);
    if (is_sound(self))
        rc_json_finish(&json);
    rc_json_report(&json, visitor->report, &visitor->place);
}

static void visit_text(visit *self, const rc_file *file, rowcast_format format)
{
    rc_visitor *visitor = self->visitor;
    rc_input input;
    if (!rc_input_open(&input, file, self->source->encoding, NULL, visitor->report,
                       &visitor->place)) {
        /* The input has reported why. */
    } else if (format == ROWCAST_FORMAT_XML) {
        input.raw = !input.settled;
        visitor->xml(visitor, &input);
    } else if (format == ROWCAST_FORMAT_JSON || format == ROWCAST_FORMAT_JSONL ||
               (format == ROWCAST_FORMAT_AUTO && rc_starts_like_json(&input))) {
        visit_json(self, &input, format == ROWCAST_FORMAT_JSONL);
    } else if (input.state != RC_INPUT_FAILED) {
        visit_delimited(self, &input, format);
    }
    rc_input_close(&input);
}

/* Workbooks -------------------------------------------------------------------------------- */

static void visit_workbook(visit *self, const rc_file *file)
{
    rc_visitor *visitor = self->visitor;
    rc_workbook *workbook =
        rc_workbook_open(self->arena.heap, file, NULL, visitor->report, &visitor->place);
    const char *wanted = self->source->sheet;
    rc_suggestion suggestion = {.wrong = rc_text_of(wanted ? wanted : "")};
    bool is_found = !wanted;
    for (size_t i = 0; workbook && is_sound(self) && i < rc_workbook_sheet_count(workbook); i++) {
        const char *name = rc_workbook_sheet_name(workbook, i);
        rc_suggestion_offer(&suggestion, name);
        if (wanted && !rc_names_match(suggestion.wrong, rc_text_of(name)))
            continue;
        is_found = true;
        self->head = (rc_grid_head){RC_GRID_SHEET, name, .workbook = workbook, .sheet = i};
        do
            visitor->begin(visitor, &self->head);
        while (!rc_sheet_try(workbook, i, take_row, self));
        end_grid(self);
    }
    if (!is_found && is_sound(self))
        rc_report_error(visitor->report, ROWCAST_CODE_LAYOUT, &visitor->place,
                        "there is no sheet named %s%s", rc_quote(suggestion.wrong).text,
                        rc_suggestion_phrase(&suggestion).text);
    rc_workbook_close(workbook);
}

/* Databases -------------------------------------------------------------------------------- */

static void end_table(void *context, bool whole)
{
    if (whole)
        end_grid(context);
}

static bool add_table(visit *self, const char *name)
{
    rowcast_report *report = self->visitor->report;
    visit *table = name ? RC_NEW(&self->arena, visit, 1) : NULL;
    rc_select select = {name, .row = take_row, .end = end_table, .context = table,
                        .report = report};
    if (!table || !rc_buffer_append(&self->selects, &select, sizeof select))
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    *table = (visit){self->visitor, .head = {RC_GRID_SQL, .name = name}};
    return true;
}

static bool take_table_name(void *context, const rc_row *row)
{
    visit *self = context;
    return row->number == 0 ||
           add_table(self, rc_arena_text(&self->arena, row->cells->text, row->cells->length));
}

static void visit_database(visit *self, const rc_server *server)
{
    rc_visitor *visitor = self->visitor;
    rc_reading reading = {.heap = self->arena.heap, .files = visitor->files};
    rc_select list = {.query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT "
                               "GLOB 'sqlite_*' ORDER BY name",
                      .row = take_table_name,
                      .context = self,
                      .report = visitor->report};
    bool is_listed = self->source->table ? add_table(self, self->source->table)
                                         : rc_sql_read(&reading, server, &visitor->place, &list, 1);
    size_t count = self->selects.size / sizeof(rc_select);
    if (is_listed && is_sound(self) && count)
        rc_sql_read(&reading, server, &visitor->place, (const rc_select *)self->selects.data,
                    count);
}

/** Editors save XML under many extensions of their own, such as `.tmx`. */
static bool is_xml_by_content(const rc_file *file, const char *path)
{
    rowcast_format known;
    char bytes[8];
    rc_text start = {bytes, sizeof bytes};
    if (rc_format_of(path, &known) || file->size < sizeof bytes ||
        rc_file_read(file, 0, bytes, sizeof bytes) != ROWCAST_OK)
        return false;
    rc_text_skip(&start, "\uFEFF");
    return *start.data == '<';
}

static void visit_file(visit *self, rowcast_format format)
{
    rc_visitor *visitor = self->visitor;
    const char *path = visitor->place.file;
    rc_file file;
    if (!rc_source_open(visitor->files, path, &file, visitor->report, &visitor->place))
        return;
    if (rc_is_workbook(format, path))
        visit_workbook(self, &file);
    else if (format == ROWCAST_FORMAT_AUTO && is_xml_by_content(&file, path))
        visit_text(self, &file, ROWCAST_FORMAT_XML);
    else
        visit_text(self, &file, format);
    rc_file_close(&file);
}

bool rc_visit(rc_visitor *visitor, const rowcast_source *source, const rc_server *server)
{
    rc_heap *heap = visitor->report->heap;
    visit self = {visitor, source, .arena.heap = heap, .selects.heap = heap};
    rowcast_format format = source->format;
    if (!server && format == ROWCAST_FORMAT_AUTO)
        rc_format_of(visitor->place.file, &format);
    if (server || format == ROWCAST_FORMAT_SQLITE)
        visit_database(&self, server);
    else
        visit_file(&self, format);
    rc_buffer_free(&self.selects);
    rc_arena_free(&self.arena);
    return is_sound(&self);
}
