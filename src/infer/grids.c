/* The records of a grid, and the source options that it takes to read just those. */
#include "base/loose.h"
#include "infer/header.h"

typedef struct grid {
    rc_search *search;
    rc_finding *finding;
    rc_data rows;
    rc_head head;
    rc_data body;   /**< The rows below the head. */
    bool has_marks; /**< The first column is only there for comment marks. */
} grid;

static size_t width_of(rc_data rows)
{
    size_t width = 0;
    for (size_t i = 0; i < rows.count; i++)
        width = RC_MAX(width, rc_row_length(rows.items[i]));
    return width;
}

/** Whether no column but `column` has a heading that starts as `name` does. */
static bool is_only_heading(const rc_head *head, size_t column, rc_text name)
{
    for (size_t i = 0; i < head->width; i++) {
        rc_text other = head->headings[i].name;
        if (i != column &&
            (rc_names_match(other, name) || rc_names_match(rc_text_take_until(&other, '.'), name)))
            return false;
    }
    return true;
}

/** Takes the `#` from a first heading such as `#id`, where the reader would. */
static void drop_idle_mark(const grid *self)
{
    const rc_datum **names = &self->rows.items[self->head.names];
    size_t first = rc_row_start(*names);
    rc_text *name = &self->head.headings[first].name;
    if ((!self->head.has_two_rows || first <= rc_row_start(names[1])) &&
        rc_without_mark(*name).length && is_only_heading(&self->head, first, *name) &&
        is_only_heading(&self->head, first, rc_without_mark(*name)))
        *name = rc_without_mark(*name);
}

/** Whether the header's first cell, such as `#` or `##var`, heads nothing but comment marks. */
static bool has_mark_column(const grid *self)
{
    rc_text name = self->head.headings[0].name;
    if (name.length &&
        (name.data[0] != '#' || self->head.width == 1 || !is_only_heading(&self->head, 0, name)))
        return false;
    for (size_t i = 0; i < self->body.count; i++)
        if (rc_row_value(self->body.items[i], 0) && !rc_row_is_marked(self->body.items[i]))
            return false;
    return self->body.count || !rc_without_mark(name).length || rc_text_skip(&name, "##");
}

static bool holds_only_numbers(rc_data records, size_t column)
{
    bool has_number = false;
    for (size_t i = 0; i < records.count; i++) {
        const rc_datum *value = rc_row_value(records.items[i], column);
        if (value && !rc_datum_is_number(value))
            return false;
        has_number |= value != NULL;
    }
    return has_number;
}

/** Takes the rows that are records. Comments start no further right than `first_read`. */
static void take_records(const grid *self, size_t first_read)
{
    rc_finding *finding = self->finding;
    size_t named = 0;
    for (size_t i = 0; i < self->head.width; i++)
        named += self->head.headings[i].name.length > 0;
    bool has_doubt = false;
    bool has_data = false;
    finding->records = rc_data_new(self->search->store, self->body.count);
    for (size_t i = 0; i < self->body.count; i++) {
        const rc_datum *row = rc_data_at(self->body, i);
        size_t first = rc_row_start(row);
        if (first > first_read || !rc_row_is_marked(row)) {
            finding->records.items[finding->records.count++] = row;
        } else if (first == first_read &&
                   (rc_row_fill(row) > 1 || self->head.width == 1 || named == 1)) {
            rc_text text = rc_row_text(row, first);
            has_doubt = true;
            has_data |= text.length > 1 && !rc_text_skip(&text, "##") &&
                        !rc_text_skip(&text, "# ") && !rc_text_skip(&text, "// ");
        }
    }
    finding->source.comments = has_doubt ? ROWCAST_YES : ROWCAST_UNSET;
    finding->note = NULL;
    if (!has_doubt || self->has_marks || holds_only_numbers(finding->records, first_read))
        return;
    finding->note = "Rows that start with # or // are passed over as comments.";
    if (!has_data)
        return;
    finding->source.comments = ROWCAST_NO;
    finding->records = self->body;
    finding->note = "Rows that start with # or // are read as records. With comments: true they "
                    "would be passed over.";
}

/** The first column with values and no name. */
typedef struct nameless {
    size_t column;
    size_t count; /**< Of its values; 0 if there is no such column. */
    const rc_datum *first_row;
} nameless;

static nameless find_nameless(const grid *self, size_t from)
{
    rc_data records = self->finding->records;
    nameless found = {0};
    for (size_t at = from; at < self->head.width && !found.count; at++) {
        for (size_t i = records.count; i-- > 0 && !self->head.headings[at].name.length;) {
            const rc_datum *value = rc_row_value(records.items[i], at);
            if (value && rc_cell_has_own_value(&value->cell))
                found = (nameless){at, found.count + 1, records.items[i]};
        }
    }
    return found;
}

/** In a text file, a few values past the header are more likely a slip than a column. */
static bool check_row_lengths(const grid *self)
{
    const rc_finding *finding = self->finding;
    rc_data names = {self->rows.items + self->head.names, 1U + self->head.has_two_rows};
    nameless past = find_nameless(self, width_of(names));
    if (!past.count || finding->grid == RC_GRID_SHEET || finding->source.transposed ||
        (2 * past.count > finding->records.count && finding->records.count >= 3))
        return true;
    rc_place place = {finding->file, .line = rc_row_line(past.first_row),
                      .column = (uint32_t)past.column + 1};
    return rc_report_error(self->search->report, ROWCAST_CODE_LAYOUT, &place,
                           "%s lies past the header's last column; a value with the separator in "
                           "it needs quotes",
                           rc_quote(rc_row_text(past.first_row, past.column)).text);
}

static uint32_t rows_above_body(const grid *self)
{
    return self->head.body ? rc_row_number(self->body.items[-1]) : 0;
}

static void read_by_position(const grid *self, const char *why)
{
    rc_finding *finding = self->finding;
    take_records(self, 0);
    finding->source.header = ROWCAST_NO_HEADER;
    finding->source.skip = rows_above_body(self);
    finding->note = rc_store_printf(self->search->store, "%s, so the fields go by position. %s",
                                    why, finding->note ? finding->note : "")
                        .data;
}

static bool read_by_name(grid *self)
{
    rc_heading *headings = self->head.headings;
    self->has_marks = has_mark_column(self);
    if (self->has_marks)
        headings[0] = (rc_heading){rc_text_of(""), rc_text_of("Marks the rows that are comments."),
                                   .type = rc_text_of("string")};
    else
        drop_idle_mark(self);
    size_t first_read = 0;
    while (first_read < self->head.width && !headings[first_read].name.length)
        first_read++;
    take_records(self, first_read);
    if (!check_row_lengths(self))
        return false;
    nameless found = find_nameless(self, 0);
    if (found.count || first_read == self->head.width) {
        read_by_position(self,
                         rc_store_printf(self->search->store, "Column %zu has values and no name",
                                         found.column + 1)
                             .data);
        return true;
    }
    rowcast_source *source = &self->finding->source;
    uint32_t first = rc_row_number(self->rows.items[self->head.names]);
    uint32_t last = first + self->head.has_two_rows;
    source->two_headers = self->head.has_two_rows;
    source->header = last > 1 ? (int32_t)first : 0;
    source->skip = rows_above_body(self) - last;
    if (self->head.has_preamble && !self->finding->note)
        self->finding->note = "The rows above the header are passed over as notes.";
    return true;
}

static rc_data transpose(rc_store *store, rc_data rows)
{
    rc_data columns = {0};
    size_t height = rc_row_number(rows.items[rows.count - 1]);
    size_t width = width_of(rows);
    rc_row blank = {RC_MAKE(store, rc_cell, height), .count = height};
    for (size_t at = 0; at < width; at++) {
        blank.number = blank.line = (uint32_t)at + 1;
        rc_datum *column = rc_row_new(store, &blank);
        for (size_t i = 0; i < rows.count; i++) {
            const rc_datum *value = rc_row_value(rows.items[i], at);
            if (!value)
                continue;
            rc_datum *turned = &column[rc_row_number(rows.items[i])];
            *turned = *value;
            turned->cell.merged =
                (value->cell.merged & RC_MERGED_FROM_LEFT ? RC_MERGED_FROM_ABOVE : 0) |
                (value->cell.merged & RC_MERGED_FROM_ABOVE ? RC_MERGED_FROM_LEFT : 0);
        }
        if (rc_row_fill(column))
            *RC_PUSH(store, columns) = column;
    }
    return columns;
}

static rc_head head_of_table(rc_store *store, const rc_datum *names)
{
    rc_head head = {rc_row_length(names), .body = 1};
    head.headings = RC_MAKE(store, rc_heading, head.width);
    for (size_t i = 0; i < head.width; i++)
        head.headings[i].name = rc_row_text(names, i);
    return head;
}

void rc_search_grid(rc_search *search, rc_data rows)
{
    rc_store *store = search->store;
    rc_finding *finding = RC_MAKE(store, rc_finding, 1);
    *finding = search->place;
    bool is_sql = finding->grid == RC_GRID_SQL;
    finding->source.transposed = !is_sql && rc_is_transposed(rows);
    if (finding->source.transposed)
        rows = transpose(store, rows);
    size_t width = width_of(rows);
    if (width > RC_MOST_FIELDS) {
        rc_report_error(search->report, ROWCAST_CODE_LIMIT,
                        &(rc_place){finding->file, .sheet = finding->source.sheet},
                        "its rows are past the limit of %d fields", RC_MOST_FIELDS);
        return;
    }
    rc_head head = is_sql ? head_of_table(store, *rows.items) : rc_find_head(store, rows, width);
    grid self = {search, finding, rows, head,
                 .body = {rows.items + head.body, rows.count - head.body}};
    finding->headings = head.headings;
    finding->width = head.width;
    if (is_sql)
        finding->records = self.body;
    else if (!head.has_names)
        read_by_position(&self, "No row looks like a header");
    else if (!read_by_name(&self))
        return;
    finding->is_single = finding->source.transposed && finding->records.count == 1;
    *RC_PUSH(store, search->found) = finding;
}
