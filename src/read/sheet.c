/* Streaming the rows of one sheet. */
#include "base/datetime.h"
#include "base/number.h"
#include "read/sheet_merges.h"
#include "read/workbook_parts.h"

#define RECALCULATE "open the workbook in a spreadsheet program, recalculate it and save it"

/* How deep each element lies. Merges lie as deep as rows do. */
enum { ROOT_DEPTH = 1, LIST_DEPTH, ROW_DEPTH, CELL_DEPTH, VALUE_DEPTH };

typedef enum pass_kind {
    PASS_PEEK,   /**< Ends when no more rows are wanted. */
    PASS_WHOLE,  /**< Goes on to the end of the sheet. */
    PASS_HOPEFUL /**< The same, with no merges known, but it ends if a header looks merged. */
} pass_kind;

#define TEXT_TYPE '\1'

/** What is known of the current cell. Its stored text is in the markup's. */
typedef struct stored_cell {
    char type; /**< The letter of its `t` attribute, TEXT_TYPE, or 0 if that is unknown. */
    bool has_formula;
    bool has_value; /**< It has a `v` or an `is`, though perhaps an empty one. */
    bool is_rich;   /**< It has an `is`, whose escapes are decoded already. */
} stored_cell;

typedef struct sheet_pass {
    /** Its `sax.place` is the current row and cell. */
    rc_markup markup;
    pass_kind kind;
    rc_row_fn *take;
    void *context;
    bool wanted;    /**< `take` wants more rows. */
    bool in_merges; /**< The open list is the merges and not the rows. */
    bool numbered;  /**< The current row's number was given, and not just assumed. */
    uint32_t last_row;
    size_t header_width;
    stored_cell stored;
    rc_buffer cells;
    rc_arena text; /**< Of the current row's cells, but for shared strings. */
    rc_spread spread;
    rc_buffer merges; /**< Those that this pass has met. */
} sheet_pass;

static RC_COLD void fail(sheet_pass *pass, const char *message, rc_text text)
{
    rc_sax_fail(&pass->markup.sax, ROWCAST_CODE_SYNTAX, "%s %s", rc_quote(text).text, message);
}

/* Values. Unless it is a shared string, a cell's text lasts only as long as the markup's. ---- */

static char type_of(rc_text name)
{
    if (name.length <= 1)
        return (char)(name.length ? name.data[0] : 'n');
    return rc_text_is(name, "inlineStr") || rc_text_is(name, "str") ? TEXT_TYPE : 0;
}

static rc_text stored_text(const rc_markup *markup)
{
    return (rc_text){markup->text.size ? markup->text.data : "", markup->text.size};
}

static rc_cell replaced(rc_markup *markup, rc_form form, const char *lead, const char *text)
{
    markup->text.size = 0;
    rc_buffer_printf(&markup->text, "%s%s", lead, text);
    return rc_cell_of(stored_text(markup), form);
}

static rc_cell broken(const char *message)
{
    return rc_cell_of(rc_text_of(message), RC_FORM_BROKEN);
}

static rc_cell text_cell(rc_markup *markup, bool has_escapes)
{
    if (has_escapes)
        markup->text.size = rc_text_unescape(markup->text.data, markup->text.size);
    rc_form form = rc_text_finish(&markup->text, 0);
    return rc_cell_of(stored_text(markup), form);
}

static rc_cell shared_cell(sheet_pass *pass, rc_text number)
{
    rc_workbook *workbook = pass->markup.workbook;
    if (RC_UNLIKELY(workbook->strings_part != RC_NO_PART) && !rc_strings_read(workbook))
        rc_sax_stop(&pass->markup.sax);
    const uint32_t *ends = (const uint32_t *)workbook->string_ends.data;
    uint64_t index = rc_read_index(number);
    if (RC_UNLIKELY(index + 1 >= workbook->string_ends.size / sizeof *ends)) {
        rc_sax_fail(&pass->markup.sax, ROWCAST_CODE_SYNTAX, "there is no shared string %s",
                    rc_quote(number).text);
        return RC_EMPTY_CELL;
    }
    uint32_t start = ends[index] & ~RC_BROKEN_STRING;
    uint32_t end = ends[index + 1] & ~RC_BROKEN_STRING;
    rc_text text = {end > start ? workbook->strings.data + start : "", end - start};
    __builtin_prefetch(text.data); /* It is wanted at the end of the row. */
    return rc_cell_of(text, ends[index + 1] & RC_BROKEN_STRING ? RC_FORM_BROKEN : RC_FORM_CELL);
}

static rc_cell boolean_cell(rc_markup *markup, rc_text text)
{
    if (rc_text_is(text, "1") || rc_text_is(text, "true"))
        return rc_cell_of(rc_text_of("true"), RC_FORM_BOOLEAN);
    if (rc_text_is(text, "0") || rc_text_is(text, "false"))
        return rc_cell_of(rc_text_of("false"), RC_FORM_BOOLEAN);
    return replaced(markup, RC_FORM_BROKEN, "the cell is neither true nor false, but ",
                    rc_quote(text).text);
}

static rc_cell error_cell(rc_markup *markup, rc_text text)
{
    rc_phrase quoted = rc_quote(text);
    quoted.text[strlen(quoted.text) - 1] = '\0';
    return replaced(markup, RC_FORM_BROKEN, "the cell holds the error ", quoted.text + 1);
}

/* A time was a fraction of a day before it was text, so it may end in `59.99999999997`. */
static rc_cell date_cell(rc_markup *markup, rc_text text)
{
    const size_t to_milliseconds = strlen("2024-01-31T08:00:00.000");
    size_t end = to_milliseconds;
    while (end < text.length && rc_is_digit(text.data[end]))
        end++;
    int64_t milliseconds;
    if (end > to_milliseconds && text.data[to_milliseconds - 4] == '.' &&
        (end == text.length || rc_text_is(rc_text_after(text, end), "Z")) &&
        rc_read_datetime((rc_text){text.data, to_milliseconds}, NULL, &milliseconds) ==
            RC_DATETIME_OK) {
        char rounded[RC_NUMBER_SIZE];
        rc_write_datetime(milliseconds + (text.data[to_milliseconds] >= '5'), rounded);
        return replaced(markup, RC_FORM_CELL, "", rounded);
    }
    return text_cell(markup, false);
}

static rc_cell value_of(sheet_pass *pass)
{
    const stored_cell *stored = &pass->stored;
    rc_markup *markup = &pass->markup;
    rc_text text = rc_text_trim(stored_text(markup));
    if (stored->has_formula && (!stored->has_value || (!text.length && stored->type != TEXT_TYPE)))
        return broken("the formula has no stored result; " RECALCULATE);
    /* A library that cannot calculate stores one of these, and asks to be recalculated. */
    if (stored->has_formula && pass->markup.workbook->uncalculated &&
        (!text.length || (stored->type == 'n' && rc_text_is(text, "0"))))
        return broken("the formula has no stored result, only a placeholder; " RECALCULATE);
    if (!text.length)
        return stored->type == 'e' ? broken("the cell holds an error") : RC_EMPTY_CELL;

    switch (stored->type) {
    case 'n':
        return rc_cell_of(text, pass->markup.workbook->epoch_1904 ? RC_FORM_SERIAL_1904
                                                                  : RC_FORM_SERIAL_1900);
    case 's': return shared_cell(pass, text);
    case TEXT_TYPE: return text_cell(markup, !stored->is_rich);
    case 'b': return boolean_cell(markup, text);
    case 'd': return date_cell(markup, text);
    case 'e': return error_cell(markup, text);
    default: return broken("the cell has an unknown type");
    }
}

/* Cells -------------------------------------------------------------------------------------- */

static void move_to(sheet_pass *pass, rc_text reference)
{
    rc_place *place = &pass->markup.sax.place;
    rc_text digits = reference;
    uint32_t column = rc_take_column(&digits);
    uint32_t row = rc_read_index(digits);
    if (RC_UNLIKELY(!column || (row != place->line && (pass->numbered || row == UINT32_MAX)))) {
        fail(pass, "is not a cell of this row", reference);
        return;
    }
    place->line = row;
    place->column = column;
    pass->numbered = true;
}

static void start_cell(sheet_pass *pass, rc_attributes attributes)
{
    pass->stored = (stored_cell){.type = 'n'};
    pass->markup.text.size = 0;
    pass->markup.sax.place.column++;
    for (size_t i = 0; i < attributes.count; i++) {
        const xmlChar **attribute = attributes.items + i * RC_ATTRIBUTE_PARTS;
        if (rc_is_letter_name(attribute[0], 'r'))
            move_to(pass, rc_attribute_value(attribute));
        else if (rc_is_letter_name(attribute[0], 't'))
            pass->stored.type = type_of(rc_attribute_value(attribute));
    }
}

static bool start_value(sheet_pass *pass, const xmlChar *name)
{
    stored_cell *stored = &pass->stored;
    if (rc_is_letter_name(name, 'v') && !stored->has_value) {
        pass->markup.collecting = true;
    } else if (rc_is_name(name, "is")) {
        pass->markup.text.size = 0;
        stored->type = TEXT_TYPE;
        stored->is_rich = true;
    } else {
        stored->has_formula |= rc_is_letter_name(name, 'f');
        return false;
    }
    stored->has_value = true;
    return true;
}

/* The place for the current cell in its row, or NULL after a fault. */
static rc_cell *place_for_cell(sheet_pass *pass)
{
    rc_sax *sax = &pass->markup.sax;
    size_t column = sax->place.column;
    if (RC_UNLIKELY(column > RC_MAX_COLUMNS)) {
        rc_sax_fail(sax, ROWCAST_CODE_LIMIT, "the row goes past the limit of 16,384 columns");
        return NULL;
    }
    if (RC_LIKELY(pass->cells.size == (column - 1) * sizeof(rc_cell)))
        return rc_buffer_extend(&pass->cells, sizeof(rc_cell));
    if (!rc_row_widen(&pass->cells, column))
        return NULL;
    rc_cell *cell = (rc_cell *)pass->cells.data + column - 1;
    if (cell->length == 0)
        return cell;
    rc_sax_fail(sax, ROWCAST_CODE_SYNTAX, "the cell is there twice");
    return NULL;
}

static void end_cell(sheet_pass *pass)
{
    rc_cell cell = value_of(pass);
    if (cell.length == 0)
        return;
    if (pass->stored.type != 's')
        cell.text = rc_arena_text(&pass->text, cell.text, cell.length);
    rc_cell *into = place_for_cell(pass);
    if (into && cell.text)
        *into = cell;
    else
        rc_sax_out_of_memory(&pass->markup.sax);
}

/* Rows --------------------------------------------------------------------------------------- */

static void start_row(sheet_pass *pass, rc_attributes attributes)
{
    rc_place *place = &pass->markup.sax.place;
    rc_text number = rc_attribute(attributes, "r");
    uint32_t row = number.length ? rc_read_index(number) : place->line + 1;
    if (row == UINT32_MAX)
        fail(pass, "is not the number of a row", number);
    pass->numbered = number.length != 0;
    place->line = row;
    place->column = 0;
    pass->cells.size = 0;
    rc_arena_reset(&pass->text);
}

/*
 * A merged header shows as a gap in the first row with several values, or as a wider row below it.
 * It is then quicker to find the merges first than to read the sheet twice.
 */
static bool looks_merged(sheet_pass *pass, const rc_row *row)
{
    if (pass->header_width) {
        pass->kind = PASS_WHOLE;
        return row->count > pass->header_width;
    }
    size_t first = 0;
    while (row->cells[first].length == 0)
        first++;
    for (size_t i = first + 1; i < row->count; i++) {
        if (row->cells[i].length == 0)
            return true;
        pass->header_width = row->count;
    }
    return false;
}

static void end_row(sheet_pass *pass)
{
    rc_sax *sax = &pass->markup.sax;
    uint32_t number = sax->place.line;
    sax->place.column = 0;
    if (pass->markup.text.failed)
        rc_sax_out_of_memory(sax);
    else if (pass->cells.size && number <= pass->last_row)
        rc_sax_fail(sax, ROWCAST_CODE_SYNTAX, "the rows are out of order");
    if (sax->stopped || !pass->cells.size)
        return;
    pass->last_row = number;
    if (!pass->wanted ||
        (pass->spread.merges->size && !rc_spread_row(&pass->spread, sax, &pass->cells)))
        return;

    rc_row row = {(const rc_cell *)pass->cells.data, pass->cells.size / sizeof(rc_cell), number,
                  number};
    if (pass->kind == PASS_HOPEFUL && looks_merged(pass, &row)) {
        rc_sax_stop(sax);
        return;
    }
    pass->wanted = pass->take(pass->context, &row);
    if (!pass->wanted && pass->kind == PASS_PEEK)
        rc_sax_stop(sax);
}

/* Elements ----------------------------------------------------------------------------------- */

static void add_merge(sheet_pass *pass, rc_text range)
{
    if (!rc_merges_add(&pass->merges, range))
        fail(pass, "is not a range of cells", range);
    else if (pass->merges.failed)
        rc_sax_out_of_memory(&pass->markup.sax);
}

/* Starts any element down to a cell's depth but a cell. Returns whether to follow it. */
static bool start_outer(sheet_pass *pass, const xmlChar *name, rc_attributes attributes)
{
    uint32_t depth = pass->markup.sax.depth;
    if (depth == ROW_DEPTH && pass->in_merges) {
        if (rc_is_name(name, "mergeCell"))
            add_merge(pass, rc_attribute(attributes, "ref"));
        return false;
    }
    if (depth == ROW_DEPTH && rc_is_name(name, "row")) {
        start_row(pass, attributes);
        return true;
    }
    if (depth == LIST_DEPTH) {
        pass->in_merges = rc_is_name(name, "mergeCells");
        return pass->in_merges || rc_is_name(name, "sheetData");
    }
    if (depth == ROOT_DEPTH && rc_is_name(name, "worksheet"))
        return true;
    /* Anything else here might hold cells, which must not go missing. */
    if (depth == ROOT_DEPTH || !rc_is_name(name, "extLst"))
        fail(pass, "is an element that does not belong there", rc_text_of((const char *)name));
    return false;
}

static bool enter(void *context, const xmlChar *name, rc_attributes attributes)
{
    sheet_pass *pass = context;
    uint32_t depth = pass->markup.sax.depth;
    if (depth == CELL_DEPTH && rc_is_letter_name(name, 'c')) {
        start_cell(pass, attributes);
        return true;
    }
    if (depth > VALUE_DEPTH)
        return rc_rich_text_enter(&pass->markup, name, depth - VALUE_DEPTH);
    return depth == VALUE_DEPTH ? start_value(pass, name) : start_outer(pass, name, attributes);
}

static void leave(void *context)
{
    sheet_pass *pass = context;
    uint32_t depth = pass->markup.sax.depth;
    if (depth == VALUE_DEPTH)
        pass->markup.collecting = false;
    else if (depth == CELL_DEPTH)
        end_cell(pass);
    else if (depth == ROW_DEPTH)
        end_row(pass);
    else if (depth > VALUE_DEPTH)
        rc_rich_text_leave(&pass->markup);
    else if (depth == LIST_DEPTH)
        pass->markup.sax.place.line = 0;
}

/* Passes ------------------------------------------------------------------------------------- */

/** The last row that either list of merges reaches, or 0 if they are the same. */
static uint32_t last_row_in_doubt(const rc_buffer *used, const rc_buffer *met)
{
    if (used->size == met->size && (!met->size || memcmp(used->data, met->data, met->size) == 0))
        return 0;
    return RC_MAX(rc_merges_last_row(used), rc_merges_last_row(met));
}

/** Returns the last row that may have been given with the wrong merges, or not at all. */
static uint32_t make_pass(rc_workbook *workbook, rc_sheet *sheet, pass_kind kind, rc_row_fn *take,
                          void *context)
{
    rc_buffer empty = {.heap = workbook->arena.heap};
    sheet_pass pass = {
        .markup = {{enter, leave, .text = rc_markup_collect, .place.sheet = sheet->name},
                   workbook,
                   .text = empty},
        .kind = kind,
        .take = take,
        .context = context,
        .wanted = true,
        .cells = empty,
        .text.heap = empty.heap,
        .spread = {.merges = &sheet->merges, .open = empty, .text = {.heap = empty.heap}},
        .merges = empty,
    };
    uint32_t in_doubt = UINT32_MAX;
    if (rc_archive_parse(&workbook->archive, sheet->part, &pass.markup.sax)) {
        rc_buffer used = sheet->merges;
        rc_merges_sort(&pass.merges);
        in_doubt = last_row_in_doubt(&used, &pass.merges);
        sheet->merges = pass.merges;
        sheet->merges_known = true;
        pass.merges = used;
    }
    rc_buffer_free(&pass.markup.text);
    rc_buffer_free(&pass.cells);
    rc_arena_free(&pass.text);
    rc_buffer_free(&pass.spread.open);
    rc_arena_free(&pass.spread.text);
    rc_buffer_free(&pass.merges);
    return in_doubt;
}

bool rc_sheet_try(rc_workbook *workbook, size_t sheet, rc_row_fn *row, void *context)
{
    rc_sheet *found = rc_workbook_sheet(workbook, sheet);
    pass_kind kind = found->merges_known ? PASS_WHOLE : PASS_HOPEFUL;
    found->in_doubt = make_pass(workbook, found, kind, row, context);
    rc_sheet_find_merges(workbook, sheet);
    return !found->in_doubt || workbook->archive.report->status != ROWCAST_OK;
}

uint32_t rc_sheet_rows_in_doubt(const rc_workbook *workbook, size_t sheet)
{
    return rc_workbook_sheet(workbook, sheet)->in_doubt;
}

void rc_sheet_peek(rc_workbook *workbook, size_t sheet, rc_row_fn *row, void *context)
{
    make_pass(workbook, rc_workbook_sheet(workbook, sheet), PASS_PEEK, row, context);
}
