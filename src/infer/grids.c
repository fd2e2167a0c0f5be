/* The records of a grid, and the source options that it takes to read just those. */
#include "base/loose.h"
#include "infer/header.h"

static size_t width_of(rc_data rows)
{
    size_t width = 0;
    for (size_t i = 0; i < rows.count; i++)
        width = RC_MAX(width, rc_row_length(rows.items[i]));
    return width;
}

/* Rows that are no records ----------------------------------------------------------------- */

/** Whether no column but `column` has a heading that starts as `name` does. */
static bool is_only_heading(const rc_finding *grid, size_t column, rc_text name)
{
    for (size_t i = 0; i < grid->width; i++) {
        rc_text other = grid->headings[i].name;
        if (i != column &&
            (rc_names_match(other, name) || rc_names_match(rc_text_take_until(&other, '.'), name)))
            return false;
    }
    return true;
}

/** Whether the reader might take a first heading such as `#id` for another column's field. */
static bool is_like_another(rc_store *store, const rc_finding *grid)
{
    rc_text words = rc_words_of(store, grid->headings[0].name);
    rc_text stem = rc_without_number(rc_text_take_until(&words, '_'));
    for (size_t i = 1; i < grid->width && stem.length; i++) {
        words = rc_words_of(store, grid->headings[i].name);
        /* A name that cannot be spelled gives way to one of these. */
        if (grid->headings[i].name.length && !rc_is_spelled(words) &&
            rc_word_is_in(stem, "id number mark field"))
            return true;
        if (rc_text_equal(rc_without_number(rc_text_take_until(&words, '_')), stem))
            return true;
    }
    return !is_only_heading(grid, 0, grid->headings[0].name) ||
           (stem.length && !is_only_heading(grid, 0, rc_without_mark(grid->headings[0].name)));
}

/** Whether the header's first cell, such as `#` or `##var`, heads nothing but comment marks. */
static bool has_mark_column(rc_store *store, const rc_finding *grid, rc_data body)
{
    rc_text name = grid->headings[0].name;
    if (name.length && (name.data[0] != '#' || grid->width == 1 || is_like_another(store, grid)))
        return false;
    for (size_t i = 0; i < body.count; i++)
        if (rc_row_has(body.items[i], 0) && !rc_row_is_marked(body.items[i]))
            return false;
    return body.count || !rc_without_mark(name).length || rc_text_skip(&name, "##");
}

/** Takes the `#` from a first heading such as `#id`, where the reader would. */
static void drop_idle_mark(const rc_finding *grid, rc_data names)
{
    size_t first = rc_row_start(names.items[0]);
    rc_text *name = &grid->headings[first].name;
    if (first <= rc_row_start(names.items[names.count - 1]) && rc_without_mark(*name).length &&
        is_only_heading(grid, first, *name) && is_only_heading(grid, first, rc_without_mark(*name)))
        *name = rc_without_mark(*name);
}

static bool holds_only_numbers(rc_data records, size_t column)
{
    bool has_number = false;
    for (size_t i = 0; i < records.count; i++) {
        const rc_datum *value = rc_row_value(records.items[i], column);
        if (value != &rc_nothing && !rc_looks_like_number(value))
            return false;
        has_number |= value != &rc_nothing;
    }
    return has_number;
}

/** Takes the rows that are records. Comments start no further right than `first_read`. */
static void take_records(rc_store *store, rc_finding *grid, rc_data body, size_t first_read)
{
    size_t named = 0;
    for (size_t i = 0; i < grid->width; i++)
        named += grid->headings[i].name.length > 0;
    bool has_doubt = false;
    bool has_data = false;
    grid->records = (rc_data){0};
    for (size_t i = 0; i < body.count; i++) {
        const rc_datum *row = rc_data_at(body, i);
        size_t first = rc_row_start(row);
        if (first > first_read || !rc_row_is_marked(row)) {
            rc_data_add(store, &grid->records, row);
        } else if (first == first_read &&
                   (rc_row_fill(row) > 1 || grid->width == 1 || named == 1)) {
            rc_text text = rc_row_text(row, first);
            has_doubt = true;
            has_data |= text.length > 1 && !rc_text_skip(&text, "##") &&
                        !rc_text_skip(&text, "# ") && !rc_text_skip(&text, "// ");
        }
    }
    grid->source.comments = has_doubt ? ROWCAST_YES : ROWCAST_UNSET;
    grid->note = "";
    if (!has_doubt || grid->headings[0].is_marks || holds_only_numbers(grid->records, first_read))
        return;
    grid->note = "Rows that start with # or // are passed over as comments.";
    if (!has_data)
        return;
    grid->source.comments = ROWCAST_NO;
    grid->records = body;
    grid->note = "Rows that start with # or // are read as records. With comments: true they would "
                 "be passed over.";
}

/** As the reader judges it, which sees merged cells, and no column that is left out for errors. */
static bool names_types(const rc_finding *grid, const rc_datum *row, uint32_t **last_errors)
{
    size_t evidence = 0;
    for (size_t i = 0; i < grid->width; i++) {
        if (!rc_row_has(row, i) || *last_errors[i] >= row->place.number ||
            (!grid->headings[i].name.length && grid->source.header != ROWCAST_NO_HEADER))
            continue;
        rc_type_word word = rc_type_word_in(rc_row_text(row, i));
        if (word == RC_NO_TYPE)
            return false;
        evidence += word;
    }
    return evidence >= RC_TYPE;
}

/** The reader refuses a first record of nothing but types. */
static void skip_types(rc_store *store, rc_finding *grid)
{
    rc_data *records = &grid->records;
    /* Columns of one name are left out together. */
    rc_dict by_name = {0};
    uint32_t **last_errors = RC_MAKE(store, uint32_t *, grid->width);
    for (size_t i = 0; i < grid->width; i++)
        last_errors[i] = RC_FILED(store, &by_name, grid->headings[i].name, uint32_t);
    for (size_t row = 0; row < records->count && grid->grid == RC_GRID_SHEET; row++)
        for (size_t i = 0; i < rc_row_length(records->items[row]); i++)
            if (rc_row_value(records->items[row], i)->cell.form == RC_FORM_BROKEN)
                *last_errors[i] = records->items[row]->place.number;
    while (records->count && names_types(grid, *records->items, last_errors)) {
        grid->source.skip = records->items[0]->place.number;
        if (grid->source.header != ROWCAST_NO_HEADER)
            grid->source.skip -=
                (uint32_t)RC_MAX(grid->source.header, 1) + grid->source.two_headers;
        *records = (rc_data){records->items + 1, .count = records->count - 1};
        if (!*grid->note)
            grid->note = "The first rows are passed over as the names of types.";
    }
}

/* By name or by position ------------------------------------------------------------------- */

/** Moves on to the first column with values and no name, and returns the records that fill it. */
static rc_data find_nameless(rc_store *store, const rc_finding *grid, size_t *column)
{
    rc_data users = {0};
    for (; *column < grid->width; ++*column) {
        for (size_t i = 0; i < grid->records.count && !grid->headings[*column].name.length; i++)
            if (rc_cell_has_own_value(&rc_row_value(grid->records.items[i], *column)->cell))
                rc_data_add(store, &users, grid->records.items[i]);
        if (users.count)
            break;
    }
    return users;
}

/** In a text file, a few values past the header are more likely a slip than a column. */
static bool check_row_lengths(const rc_search *search, const rc_finding *grid, size_t past)
{
    rc_data users = find_nameless(search->store, grid, &past);
    if (!users.count || grid->grid == RC_GRID_SHEET || grid->source.transposed ||
        (2 * users.count > grid->records.count && grid->records.count >= 3))
        return true;
    rc_place place = {grid->file, .line = users.items[0]->place.line, .column = (uint32_t)past + 1};
    return rc_report_error(search->report, ROWCAST_CODE_LAYOUT, &place,
                           "%s lies past the header's last column; a value with the separator in "
                           "it needs quotes",
                           rc_quote(rc_row_text(*users.items, past)).text);
}

static void read_by_position(rc_store *store, rc_finding *grid, rc_data body, const char *why)
{
    take_records(store, grid, body, 0);
    grid->source.header = ROWCAST_NO_HEADER;
    grid->note = RC_PRINT(store, "%s, so the fields go by position. %s", why, grid->note);
}

static bool read_by_name(const rc_search *search, rc_finding *grid, rc_head head)
{
    rc_store *store = search->store;
    if (has_mark_column(store, grid, head.body))
        grid->headings[0] =
            (rc_heading){rc_text_of(""), rc_text_of("Marks the rows that are comments."),
                         .type = rc_text_of("string"), .is_marks = true};
    else
        drop_idle_mark(grid, head.names);
    size_t first_read = 0;
    while (first_read < grid->width && !grid->headings[first_read].name.length)
        first_read++;
    take_records(store, grid, head.body, first_read);
    if (!check_row_lengths(search, grid, width_of(head.names)))
        return false;
    grid->source.skip = head.body.items[-1]->place.number;
    size_t nameless = 0;
    if (first_read == grid->width || find_nameless(store, grid, &nameless).count) {
        read_by_position(store, grid, head.body,
                         RC_PRINT(store, "Column %zu has values and no name", nameless + 1));
        return true;
    }
    uint32_t last = head.names.items[head.names.count - 1]->place.number;
    grid->source.two_headers = head.names.count == 2;
    grid->source.header = last > 1 ? (int32_t)head.names.items[0]->place.number : 0;
    grid->source.skip -= last;
    if (head.has_preamble && !*grid->note)
        grid->note = "The rows above the header are passed over as notes.";
    return true;
}

/* Whole grids ------------------------------------------------------------------------------ */

/** Whether each row starts with a name, and its values agree with each other and not by column. */
static bool is_transposed(rc_data rows)
{
    rc_text corner = rc_row_text(rows.items[0], 0);
    if (rows.items[rows.count - 1]->place.number > RC_MOST_FIELDS)
        return false;
    if (rc_text_skip(&corner, "##") && (rc_text_find(corner, rc_text_of("column")) ||
                                        rc_text_find(corner, rc_text_of("vertical"))))
        return true;
    bool has_text = false;
    for (size_t i = 0; i < rows.count; i++) {
        size_t numbers = 0;
        for (RC_EACH_CHILD(value, rows.items[i]))
            numbers += rc_cell_has_own_value(&value->cell) && rc_looks_like_number(value);
        if (!rc_is_identifier(rc_row_text(rows.items[i], 0)) ||
            (numbers ? numbers + 1 != rc_row_fill(rows.items[i]) : !i))
            return false;
        has_text |= !numbers;
    }
    return has_text;
}

static rc_data transpose(rc_store *store, rc_data rows)
{
    rc_data columns = {0};
    size_t height = rows.items[rows.count - 1]->place.number;
    size_t width = width_of(rows);
    rc_row blank = {RC_MAKE(store, rc_cell, height), .count = height};
    for (size_t at = 0; at < width; at++) {
        blank.number = blank.line = (uint32_t)at + 1;
        rc_datum *column = rc_row_new(store, &blank);
        for (size_t i = 0; i < rows.count; i++) {
            const rc_datum *value = rc_row_value(rows.items[i], at);
            if (value == &rc_nothing)
                continue;
            rc_datum *turned = &column[rows.items[i]->place.number];
            *turned = *value;
            turned->cell.merged =
                (value->cell.merged & RC_MERGED_FROM_LEFT ? RC_MERGED_FROM_ABOVE : 0) |
                (value->cell.merged & RC_MERGED_FROM_ABOVE ? RC_MERGED_FROM_LEFT : 0);
        }
        if (rc_row_fill(column))
            rc_data_add(store, &columns, column);
    }
    return columns;
}

void rc_search_grid(rc_search *search, rc_finding grid, rc_data rows)
{
    rc_store *store = search->store;
    grid.source.transposed = grid.grid != RC_GRID_SQL && is_transposed(rows);
    if (grid.source.transposed)
        rows = transpose(store, rows);
    grid.width = width_of(rows);
    if (grid.width > RC_MOST_FIELDS) {
        rc_report_error(search->report, ROWCAST_CODE_LIMIT,
                        &(rc_place){grid.file, .sheet = grid.source.sheet},
                        "its rows are past the limit of %d fields", RC_MOST_FIELDS);
        return;
    }
    grid.headings = RC_MAKE(store, rc_heading, grid.width);
    for (size_t i = 0; i < grid.width; i++)
        grid.headings[i].name =
            grid.grid == RC_GRID_SQL ? rc_row_text(*rows.items, i) : rc_text_of("");
    if (grid.grid == RC_GRID_SQL) {
        grid.records = (rc_data){rows.items + 1, .count = rows.count - 1};
    } else {
        rc_head head = rc_find_head(store, &grid, rows);
        if (!head.names.count)
            read_by_position(store, &grid, rows, "No row looks like a header");
        else if (!read_by_name(search, &grid, head))
            return;
        skip_types(store, &grid);
    }
    grid.is_single = grid.source.transposed && grid.records.count == 1;
    *RC_PUSH(store, search->found) = grid;
}
