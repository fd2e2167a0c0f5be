/* The records of a grid, and the source options that it takes to read just those. */
#include "infer/header.h"

/** Whether no column but `column` has a heading that starts as `name` does. */
static bool is_only_heading(const rc_layout *self, size_t column, rc_text name)
{
    for (size_t i = 0; i < self->width; i++) {
        rc_text other = self->finding->headings[i].name;
        if (i != column &&
            (rc_names_match(other, name) || rc_names_match(rc_text_take_until(&other, '.'), name)))
            return false;
    }
    return true;
}

/** Whether the `#` of a first heading such as `#id` is no part of the field's name. */
static bool has_idle_mark(const rc_layout *self, size_t first)
{
    rc_text name = self->finding->headings[first].name;
    bool leads = !self->finding->source.two_headers ||
                 first <= rc_row_start(self->rows.items[self->header + 1]);
    return leads && rc_without_mark(name).length && is_only_heading(self, first, name) &&
           is_only_heading(self, first, rc_without_mark(name));
}

/** Whether the header's first cell, such as `#` or `##var`, heads nothing but comment marks. */
static bool has_mark_column(const rc_layout *self)
{
    rc_text name = self->finding->headings[0].name;
    if (name.length && (name.data[0] != '#' || self->width == 1 || !is_only_heading(self, 0, name)))
        return false;
    for (size_t i = self->body; i < self->rows.count; i++)
        if (rc_row_value(self->rows.items[i], 0) && !rc_row_is_marked(self->rows.items[i]))
            return false;
    return !name.length || self->body < self->rows.count || !rc_without_mark(name).length ||
           (name.length > 1 && name.data[1] == '#');
}

static bool holds_only_numbers(const rc_layout *self, size_t column)
{
    for (size_t i = self->body; i < self->rows.count && self->is_numeric[column]; i++) {
        const rc_datum *value = rc_row_value(self->rows.items[i], column);
        if (value && !rc_row_is_marked(self->rows.items[i]) && !rc_datum_is_number(value))
            return false;
    }
    return self->is_numeric[column];
}

/** Takes the rows that are records. Comments start no further right than `first_read`. */
static void take_records(const rc_layout *self, size_t first_read, bool has_marks)
{
    rc_finding *finding = self->finding;
    size_t named = 0;
    for (size_t i = 0; i < self->width; i++)
        named += finding->headings[i].name.length > 0;
    bool has_doubt = false;
    bool has_data = false;
    finding->records = rc_data_new(self->store, self->rows.count);
    for (size_t i = self->body; i < self->rows.count; i++) {
        const rc_datum *row = self->rows.items[i];
        size_t first = rc_row_start(row);
        if (first > first_read || !rc_row_is_marked(row)) {
            finding->records.items[finding->records.count++] = row;
        } else if (first == first_read &&
                   (rc_row_fill(row) > 1 || self->width == 1 || named == 1)) {
            rc_text text = rc_datum_text(rc_row_value(row, first));
            has_doubt = true;
            has_data |= text.length > 1 && !rc_text_skip(&text, "##") &&
                        !rc_text_skip(&text, "# ") && !rc_text_skip(&text, "// ");
        }
    }
    finding->source.comments = has_doubt ? ROWCAST_YES : ROWCAST_UNSET;
    finding->note = NULL;
    if (!has_doubt || has_marks || holds_only_numbers(self, first_read))
        return;
    finding->note = "Rows that start with # or // are passed over as comments.";
    if (!has_data)
        return;
    finding->source.comments = ROWCAST_NO;
    finding->records = (rc_data){self->rows.items + self->body, self->rows.count - self->body};
    finding->note = "Rows that start with # or // are read as records. With comments: true they "
                    "would be passed over.";
}

/** The first row with a value in a column that has no name, or NULL. */
static const rc_datum *find_nameless(const rc_layout *self, size_t from, size_t *column,
                                     size_t *count)
{
    const rc_finding *finding = self->finding;
    const rc_datum *found = NULL;
    for (size_t at = from; at < self->width && !found; at++) {
        for (size_t i = 0; i < finding->records.count && !finding->headings[at].name.length; i++) {
            const rc_datum *value = rc_row_value(finding->records.items[i], at);
            if (!value || value->cell.merged & RC_MERGED_FROM_LEFT)
                continue;
            found = found ? found : finding->records.items[i];
            *column = at;
            ++*count;
        }
    }
    return found;
}

static void read_by_position(const rc_layout *self, bool has_marks, const char *why)
{
    rc_finding *finding = self->finding;
    take_records(self, 0, has_marks);
    finding->source.header = ROWCAST_NO_HEADER;
    finding->source.two_headers = false;
    finding->source.skip = self->body ? rc_row_number(self->rows.items[self->body - 1]) : 0;
    finding->note = finding->note ? rc_store_printf(self->store, "%s %s", why, finding->note) : why;
}

static bool arrange_body(const rc_layout *self, rowcast_report *report)
{
    rc_finding *finding = self->finding;
    rc_heading *headings = finding->headings;
    const rc_datum *names = self->rows.items[self->header];
    bool has_marks = has_mark_column(self);
    size_t first = rc_row_start(names);
    if (has_marks)
        headings[0] = (rc_heading){rc_text_of(""), rc_text_of("Marks the rows that are comments."),
                                   rc_text_of("string"), false};
    else if (has_idle_mark(self, first))
        headings[first].name = rc_without_mark(headings[first].name);
    size_t first_read = 0;
    while (first_read < self->width && !headings[first_read].name.length)
        first_read++;
    take_records(self, first_read, has_marks);

    size_t column = 0;
    size_t count = 0;
    size_t width = rc_row_length(names);
    if (finding->source.two_headers)
        width = RC_MAX(width, rc_row_length(self->rows.items[self->header + 1]));
    const rc_datum *row = find_nameless(self, width, &column, &count);
    if (row && finding->grid < RC_GRID_SHEET && !finding->source.transposed &&
        (2 * count <= finding->records.count || finding->records.count < 3)) {
        rc_place place = {finding->file, NULL, rc_row_line(row), (uint32_t)column + 1, 0};
        return rc_report_error(report, ROWCAST_CODE_LAYOUT, &place,
                               "%s lies past the header's last column; a value with the separator "
                               "in it needs quotes",
                               rc_quote(rc_row_text(row, column)).text);
    }
    if (find_nameless(self, 0, &column, &count) || first_read == self->width) {
        read_by_position(self, has_marks,
                         rc_store_printf(self->store,
                                         "Column %zu has values and no name, so the fields go by "
                                         "position.",
                                         column + 1));
        return true;
    }
    uint32_t last = rc_row_number(names) + finding->source.two_headers;
    finding->source.header = last > 1 ? (int32_t)rc_row_number(names) : 0;
    finding->source.skip = rc_row_number(self->rows.items[self->body - 1]) - last;
    return true;
}

/* Grids on their side ---------------------------------------------------------------------- */

static rc_data transpose(const rc_layout *self)
{
    rc_buffer tape = {0};
    size_t count = rc_row_number(self->rows.items[self->rows.count - 1]);
    rc_cell *cells = RC_MAKE(self->store, rc_cell, count);
    for (uint32_t column = 0; column < self->width; column++) {
        rc_row row = {cells, count, column + 1, column + 1};
        for (size_t i = 0; i < count; i++)
            cells[i] = RC_EMPTY_CELL;
        for (size_t i = 0; i < self->rows.count; i++) {
            const rc_datum *value = rc_row_value(self->rows.items[i], column);
            rc_cell *cell = &cells[rc_row_number(self->rows.items[i]) - 1];
            *cell = value ? value->cell : RC_EMPTY_CELL;
            cell->merged = (uint8_t)((cell->merged & RC_MERGED_FROM_LEFT) << 1 | cell->merged >> 1);
        }
        if (!rc_row_value_count(&row))
            continue;
        rc_tape_add_row(self->store, &tape, &row);
        rc_datum *added = (rc_datum *)(tape.data + tape.size) - count;
        for (size_t i = 0; i < self->rows.count; i++) {
            const rc_datum *value = rc_row_value(self->rows.items[i], column);
            added[rc_row_number(self->rows.items[i]) - 1].shows_date = value && value->shows_date;
        }
    }
    return rc_tape_finish(self->store, &tape);
}

void rc_locate_in_grid(rc_store *store, const rc_finding *place, rc_data rows, rc_findings *found,
                       rowcast_report *report)
{
    rc_finding *finding = RC_MAKE(store, rc_finding, 1);
    *finding = *place;
    rc_layout self = {
        .store = store, .finding = finding, .rows = rows, .width = rc_row_length(*rows.items)};
    if (place->grid != RC_GRID_SQL) {
        rc_layout_survey(&self);
        finding->source.transposed = rc_layout_is_transposed(&self);
    }
    if (finding->source.transposed) {
        self.rows = transpose(&self);
        rc_layout_survey(&self);
    }
    if (self.width > RC_MOST_FIELDS) {
        rc_report_error(report, ROWCAST_CODE_LIMIT,
                        &(rc_place){place->file, .sheet = place->source.sheet},
                        "its rows are past the limit of %d fields", RC_MOST_FIELDS);
        return;
    }
    finding->width = self.width;
    finding->headings = RC_MAKE(store, rc_heading, self.width + 1);
    if (place->grid == RC_GRID_SQL) {
        rc_layout_name_columns(&self);
        finding->records = (rc_data){rows.items + 1, rows.count - 1};
    } else if (!rc_layout_find_header(&self)) {
        self.body = 0;
        read_by_position(&self, false, "No row looks like a header, so the fields go by position.");
    } else {
        rc_layout_name_columns(&self);
        if (!arrange_body(&self, report))
            return;
    }
    finding->is_single = finding->source.transposed && finding->records.count == 1;
    *RC_PUSH(store, *found) = finding;
}
