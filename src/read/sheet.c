/* Streaming the rows of one sheet. */
#include "read/sheet_cell.h"
#include "read/sheet_merges.h"

/* How deep each element lies. Merges lie as deep as rows do. */
enum { ROOT_DEPTH = 1, LIST_DEPTH, ROW_DEPTH, CELL_DEPTH, VALUE_DEPTH };

typedef enum pass_kind {
    PASS_PEEK,   /**< Ends when no more rows are wanted. */
    PASS_WHOLE,  /**< Goes on to the end of the sheet. */
    PASS_HOPEFUL /**< The same, with no merges known, but it ends if a header looks merged. */
} pass_kind;

typedef struct sheet_pass {
    /** Its `sax.place` is the current row and cell. */
    rc_markup markup;
    rc_workbook *workbook;
    pass_kind kind;
    rc_row_fn *take;
    void *context;
    bool wanted;    /**< `take` wants more rows. */
    bool ended;     /**< The pass stopped early, with no fault. */
    bool in_merges; /**< The open list is the merges and not the rows. */
    bool numbered;  /**< The current row's number was given, and not just assumed. */
    uint32_t last_row;
    size_t header_width;
    rc_stored stored;
    rc_buffer cells;
    rc_arena text; /**< Of the current row's cells, but for shared strings. */
    rc_spread spread;
    rc_buffer merges; /**< Those that this pass has met. */
} sheet_pass;

static RC_COLD void fail(sheet_pass *pass, const char *message, rc_text text)
{
    rc_sax_fail(&pass->markup.sax, ROWCAST_CODE_SYNTAX, "%s %s", rc_quote(text).text, message);
}

static void end_early(sheet_pass *pass)
{
    pass->ended = true;
    rc_sax_stop(&pass->markup.sax);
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
    pass->stored = (rc_stored){.type = RC_STORED_NUMBER};
    pass->markup.text.size = 0;
    pass->markup.sax.place.column++;
    for (size_t i = 0; i < attributes.count; i++) {
        const xmlChar **attribute = &attributes.items[5 * i];
        if (rc_is_letter_name(attribute[0], 'r'))
            move_to(pass, rc_attribute_value(attribute));
        else if (rc_is_letter_name(attribute[0], 't'))
            pass->stored.type = rc_stored_type_of(rc_attribute_value(attribute));
    }
}

static bool start_value(sheet_pass *pass, const xmlChar *name)
{
    rc_stored *stored = &pass->stored;
    if (rc_is_letter_name(name, 'v') && !stored->has_value) {
        pass->markup.collecting = true;
    } else if (rc_is_name(name, "is")) {
        pass->markup.text.size = 0;
        stored->type = RC_STORED_INLINE;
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
    rc_markup *markup = &pass->markup;
    rc_cell cell = rc_stored_cell(pass->workbook, markup, &pass->stored);
    if (cell.length == 0)
        return;
    if (pass->stored.type != RC_STORED_SHARED)
        cell.text = rc_arena_text(&pass->text, cell.text, cell.length);
    rc_cell *into = place_for_cell(pass);
    if (into && cell.text)
        *into = cell;
    else
        rc_sax_out_of_memory(&markup->sax);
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
        end_early(pass);
        return;
    }
    pass->wanted = pass->take(pass->context, &row);
    if (!pass->wanted && pass->kind == PASS_PEEK)
        end_early(pass);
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
    uint32_t depth = pass->markup.depth;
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
    uint32_t depth = pass->markup.depth;
    if (depth == CELL_DEPTH && rc_is_letter_name(name, 'c')) {
        start_cell(pass, attributes);
        return true;
    }
    if (depth > VALUE_DEPTH)
        return rc_rich_text_enter(&pass->markup, name, depth - VALUE_DEPTH);
    return depth == VALUE_DEPTH ? start_value(pass, name) : start_outer(pass, name, attributes);
}

static void leave(void *context, uint32_t depth)
{
    sheet_pass *pass = context;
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

/*
 * Makes one pass. `*stale` is the last row that may have been given with the wrong merges: 0 if
 * none was, and UINT32_MAX if the pass ended before it could tell.
 */
static bool make_pass(rc_workbook *workbook, rc_sheet *sheet, pass_kind kind, rc_row_fn *take,
                      void *context, uint32_t *stale)
{
    rc_buffer empty = {.heap = workbook->archive.heap};
    sheet_pass pass = {
        .markup = {.enter = enter, .leave = leave, .text = empty},
        .workbook = workbook,
        .kind = kind,
        .take = take,
        .context = context,
        .wanted = true,
        .cells = empty,
        .text.heap = empty.heap,
        .spread = {.merges = &sheet->merges, .open = empty, .text = {.heap = empty.heap}},
        .merges = empty,
    };
    bool whole = rc_markup_parse(&pass.markup, &workbook->archive, sheet->part, sheet->name);
    *stale = UINT32_MAX;
    if (whole) {
        rc_buffer used = sheet->merges;
        rc_merges_sort(&pass.merges);
        bool same = used.size == pass.merges.size &&
                    (!used.size || memcmp(used.data, pass.merges.data, used.size) == 0);
        *stale = same ? 0 : RC_MAX(rc_merges_last_row(&used), rc_merges_last_row(&pass.merges));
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
    return whole || pass.ended;
}

bool rc_sheet_read(rc_workbook *workbook, size_t sheet, rc_row_fn *row, rc_restart_fn *restart,
                   void *context)
{
    rc_sheet *found = rc_workbook_sheet(workbook, sheet);
    for (;;) {
        uint32_t stale;
        pass_kind kind = found->merges_known ? PASS_WHOLE : PASS_HOPEFUL;
        if (!make_pass(workbook, found, kind, row, context, &stale))
            return false;
        if (!stale || !restart(context, stale))
            return true;
        if (!rc_sheet_find_merges(workbook, sheet))
            return false;
    }
}

bool rc_sheet_peek(rc_workbook *workbook, size_t sheet, rc_row_fn *row, void *context)
{
    uint32_t stale;
    return make_pass(workbook, rc_workbook_sheet(workbook, sheet), PASS_PEEK, row, context, &stale);
}
