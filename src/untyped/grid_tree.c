/* Finding a grid's header and comments without a schema, and typing its columns. */
#include "untyped/grid_tree.h"

#include "base/json_tree.h"
#include "read/columns.h"
#include "record/scalar.h"

typedef struct column {
    rc_text name;
    struct column *leader; /**< The first one with its name. */
    bool repeats;
    bool has_text;
    bool has_number;
    bool has_truth;
    cJSON *array; /**< For a leader that repeats: its member in the newest object. */
} column;

typedef struct layout {
    rc_grid_tree *grid;
    rc_row *rows; /**< Those below the header. */
    size_t count;
    column *columns;
    size_t width;
} layout;

bool rc_grid_tree_add(rc_grid_tree *grid, const rc_row *row)
{
    rc_cell *cells = RC_NEW(&grid->arena, rc_cell, row->count + 1);
    for (size_t i = 0; cells && i < row->count; i++) {
        char digits[RC_NUMBER_SIZE];
        cells[i] = rc_cell_with_text(&row->cells[i], digits);
        cells[i].text = rc_arena_text(&grid->arena, cells[i].text, cells[i].length);
        if (!cells[i].text)
            return false;
    }
    rc_row copy = {cells, row->count, row->number, row->line};
    return cells && rc_buffer_append(&grid->rows, &copy, sizeof copy);
}

void rc_grid_tree_clear(rc_grid_tree *grid)
{
    rc_buffer_free(&grid->rows);
    rc_arena_free(&grid->arena);
    grid->rows = (rc_buffer){.heap = grid->report->heap};
    grid->arena = (rc_arena){.heap = grid->report->heap};
}

static bool refuse(const rc_grid_tree *grid, rowcast_code code, const rc_row *row, size_t index,
                   const char *message)
{
    rc_place place = grid->place;
    place.line = row->line;
    place.column = (uint32_t)index + 1;
    const rc_cell *cell = &row->cells[index];
    if (!message)
        return rc_report_error(grid->report, code, &place, "%s", cell->text);
    return rc_report_error(grid->report, code, &place, "%s %s", rc_quote(rc_cell_text(cell)).text,
                           message);
}

static bool is_json_number(rc_text text)
{
    rc_text_skip(&text, "-");
    rc_text whole = rc_text_take_digits(&text);
    if (!whole.length || (whole.length > 1 && whole.data[0] == '0'))
        return false;
    if (rc_text_skip(&text, ".") && !rc_text_take_digits(&text).length)
        return false;
    if (!rc_text_skip(&text, "e") && !rc_text_skip(&text, "E"))
        return !text.length;
    if (!rc_text_skip(&text, "-"))
        rc_text_skip(&text, "+");
    return rc_text_take_digits(&text).length && !text.length;
}

/* The header ------------------------------------------------------------------------------- */

static bool is_marked(const rc_grid_tree *grid, const rc_row *row)
{
    return grid->kind != RC_GRID_SQL && grid->source->comments != ROWCAST_NO &&
           rc_cell_is_marked(&row->cells[rc_row_first_value(row)]);
}

/** Excel's `sep=;` line. */
static bool names_the_separator(const rc_row *row)
{
    rc_text text = rc_cell_text(row->cells);
    return row->number == 1 && rc_row_value_count(row) == 1 && rc_text_skip(&text, "sep=") &&
           text.length <= 1;
}

/** The header's place among `rows`, or `count` if there is none. */
static size_t find_header(const rc_grid_tree *grid, const rc_row *rows, size_t count)
{
    size_t at = 0;
    if (grid->kind == RC_GRID_SQL)
        return 0;
    if (grid->source->header > 0) {
        while (at < count && rows[at].number != (uint32_t)grid->source->header)
            at++;
        return at;
    }
    while (at < count && (is_marked(grid, &rows[at]) || names_the_separator(&rows[at])))
        at++;
    /* If that row has a number in it, a full row such as `#id,name` above it is the header. */
    bool has_number = false;
    for (size_t i = 0; at < count && i < rows[at].count; i++)
        has_number |= is_json_number(rc_cell_text(&rows[at].cells[i]));
    for (size_t above = 0; has_number && above < at; above++)
        if (rows[above].count >= rows[at].count &&
            rc_row_value_count(&rows[above]) >= RC_MAX(rc_row_value_count(&rows[at]), 2))
            return above;
    return at;
}

static bool name_columns(layout *self, const rc_row *header)
{
    rc_grid_tree *grid = self->grid;
    self->width = header ? header->count : 0;
    for (size_t i = 0; i < self->count && (!header || grid->kind == RC_GRID_SHEET); i++)
        self->width = RC_MAX(self->width, self->rows[i].count);
    self->columns = RC_NEW(&grid->arena, column, self->width + 1);
    if (!self->columns)
        return false;
    for (size_t i = 0; header && i < header->count; i++) {
        rc_text name = rc_text_trim(rc_cell_text(&header->cells[i]));
        if (grid->kind != RC_GRID_SQL && i == rc_row_first_value(header) && !grid->source->header)
            while (is_marked(grid, header) && rc_text_skip(&name, "#"))
                name = rc_text_trim(name);
        self->columns[i].name = name;
    }
    return true;
}

/** Gives a column with values and no name its number, and ties together those of one name. */
static bool finish_names(const layout *self)
{
    rc_arena *arena = &self->grid->arena;
    rc_dict names = {0};
    for (size_t i = 0; i < self->width; i++) {
        column *each = &self->columns[i];
        if (!each->name.length && !each->has_text && !each->has_number && !each->has_truth)
            continue;
        const char *number = each->name.length ? "" : rc_arena_printf(arena, "#%zu", i + 1);
        if (number && !each->name.length)
            each->name = rc_text_of(number);
        rc_dict_entry *entry = number ? rc_dict_put(&names, arena, each->name) : NULL;
        if (!entry)
            return false;
        each->leader = entry->value = entry->value ? entry->value : each;
        each->leader->repeats = each->leader != each;
    }
    return true;
}

/* The body --------------------------------------------------------------------------------- */

static bool survey_row(const layout *self, const rc_row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        const rc_cell *cell = &row->cells[i];
        if (rc_cell_is_empty(cell))
            continue;
        if (cell->form == RC_FORM_BROKEN)
            return refuse(self->grid, ROWCAST_CODE_VALUE, row, i, NULL);
        if (i >= self->width)
            return refuse(self->grid, ROWCAST_CODE_LAYOUT, row, i,
                          "lies past the header's last column; a value with the separator in it "
                          "needs quotes, and a header below the first row needs its number");
        column *each = &self->columns[i];
        if (cell->form == RC_FORM_BOOLEAN)
            each->has_truth = true;
        else if (!each->has_text && is_json_number(rc_cell_text(cell)))
            each->has_number = true;
        else
            each->has_text = true;
    }
    return true;
}

/** Takes out the comments, and finds what each column holds. */
static bool survey(layout *self)
{
    size_t first_named = 0;
    while (first_named + 1 < self->width && !self->columns[first_named].name.length)
        first_named++;
    const column *under = &self->columns[first_named];
    rc_row doubt = {0}; /* The first row that starts like a comment, but has other values. */
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const rc_row *row = &self->rows[i];
        size_t first = rc_row_first_value(row);
        if (first > first_named || !is_marked(self->grid, row)) {
            if (!survey_row(self, row))
                return false;
            self->rows[kept++] = *row;
        } else if (!doubt.cells && first == first_named && under->name.length &&
                   (rc_row_value_count(row) > 1 || self->width == 1)) {
            doubt = *row;
        }
    }
    self->count = kept;
    if (!doubt.cells || self->grid->source->comments == ROWCAST_YES ||
        (under->has_number && !under->has_text))
        return true;
    return refuse(self->grid, ROWCAST_CODE_AMBIGUOUS, &doubt, first_named,
                  "could start a comment or a record; say which with the option comments");
}

static cJSON *node_of(const column *under, const rc_cell *cell)
{
    if (rc_cell_is_empty(cell))
        return cJSON_CreateNull();
    if (under->has_text || (under->has_number && under->has_truth))
        return rc_json_tree_string(rc_cell_text(cell));
    if (!under->has_truth)
        return rc_json_tree_number(rc_cell_text(cell));
    cJSON *truth = cJSON_CreateBool(cell->text[0] == 't');
    if (truth)
        truth->valueint = cJSON_IsTrue(truth); /* cJSON sets this only when it parses. */
    return truth;
}

static bool add_object(const layout *self, const rc_row *row, cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    bool is_whole = rc_json_tree_add(array, (rc_text){0}, object);
    for (size_t i = 0; is_whole && i < self->width; i++) {
        column *each = &self->columns[i];
        if (!each->leader)
            continue;
        if (each->repeats) {
            each->array = cJSON_CreateArray();
            is_whole = rc_json_tree_add(object, each->name, each->array);
        }
        cJSON *list = each->leader->array;
        is_whole =
            is_whole && rc_json_tree_add(list ? list : object, list ? (rc_text){0} : each->name,
                                         node_of(each, rc_row_cell(row, i)));
    }
    return is_whole;
}

bool rc_grid_tree_build(rc_grid_tree *grid, cJSON *array)
{
    layout self = {grid, (rc_row *)grid->rows.data, grid->rows.size / sizeof(rc_row), NULL, 0};
    const rc_row *header = NULL;
    if (grid->source->header != ROWCAST_NO_HEADER || grid->kind == RC_GRID_SQL) {
        size_t at = find_header(grid, self.rows, self.count);
        if (at == self.count)
            return rc_report_error(grid->report, ROWCAST_CODE_LAYOUT, &grid->place,
                                   "there is no header");
        header = &self.rows[at];
        self.rows += at + 1;
        self.count -= at + 1;
    }
    uint64_t last_skipped = (uint64_t)(header ? header->number : 0) + grid->source->skip;
    for (; self.count && grid->kind != RC_GRID_SQL && self.rows->number <= last_skipped;
         self.count--)
        self.rows++;
    bool is_whole = name_columns(&self, header) && survey(&self) && finish_names(&self);
    for (size_t i = 0; is_whole && i < self.count; i++)
        is_whole = add_object(&self, &self.rows[i], array);
    return is_whole;
}
