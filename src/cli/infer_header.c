/* The layout of a grid: its header, the rows of types and captions around it, and comments. */
#include "cli/infer.h"

#define TOP_ROWS 32
#define SAMPLE_ROWS 64

typedef struct layout {
    rc_store *store;
    rc_finding *finding;
    rc_data rows;
    size_t width;     /**< Of the widest row. */
    bool *is_numeric; /**< For each column: whether the last rows have mostly numbers there. */
    size_t fullest;   /**< The most values in one of the first rows. */
    size_t header;    /**< Its place among the rows. */
    size_t body;      /**< The place of the first row that can be a record. */
} layout;

static size_t length_of(const rc_datum *row)
{
    return row->span - 1;
}

static size_t first_value(const rc_datum *row)
{
    size_t column = 0;
    while (column < length_of(row) && !rc_row_value(row, column))
        column++;
    return column;
}

static bool is_marked(const rc_datum *row)
{
    return rc_cell_is_marked(&rc_row_value(row, first_value(row))->cell);
}

static rc_text text_at(const rc_datum *row, size_t column)
{
    const rc_datum *value = rc_row_value(row, column);
    return value && value->cell.form != RC_FORM_BROKEN ? rc_text_trim(rc_datum_text(value))
                                                       : rc_text_of("");
}

static rc_text without_mark(rc_text text)
{
    while (rc_text_skip(&text, "#"))
        ;
    return rc_text_trim(text);
}

/** What a row is made of. */
typedef struct makeup {
    size_t values;
    size_t covered; /**< Those, and the cells that they are merged over. */
    size_t numbers;
    size_t misfits; /**< Different texts in columns of numbers. */
    size_t names;   /**< Values that could be a field's name as they are. */
    bool is_types;
} makeup;

static makeup makeup_of(const layout *self, const rc_datum *row)
{
    makeup found = {0};
    size_t types = 0;
    size_t evidence = 0;
    rc_text misfit = rc_text_of("");
    for (size_t i = 0; i < length_of(row); i++) {
        const rc_datum *value = rc_row_value(row, i);
        found.covered += value != NULL;
        if (!value || value->cell.merged & RC_MERGED_FROM_LEFT)
            continue;
        rc_text text = found.values++ ? text_at(row, i) : without_mark(text_at(row, i));
        bool is_number = rc_datum_is_number(value);
        found.numbers += is_number;
        if (!is_number && self->is_numeric[i] && !rc_text_equal(text, misfit)) {
            found.misfits++;
            misfit = text;
        }
        found.names += rc_is_identifier(text);
        types += rc_type_word_in(text) != RC_NO_TYPE;
        evidence += rc_type_word_in(text);
    }
    /* Some of the types may be the game's own. */
    found.is_types = !found.numbers && evidence >= RC_TYPE &&
                     (types == found.values || (found.misfits && 2 * types >= found.values) ||
                      rc_text_is(text_at(row, 0), "##type"));
    return found;
}

static void survey(layout *self)
{
    rc_data rows = self->rows;
    self->width = self->fullest = 0;
    for (size_t i = 0; i < rows.count; i++)
        self->width = RC_MAX(self->width, length_of(rows.items[i]));
    self->is_numeric = RC_MAKE(self->store, bool, self->width + 1);
    int *balance = RC_MAKE(self->store, int, self->width + 1);
    /* The first rows of a short grid are its header, and so the lower ones weigh more. */
    size_t start = rows.count > SAMPLE_ROWS ? rows.count - SAMPLE_ROWS : 1;
    for (size_t i = start; i < rows.count; i++) {
        int weight = (int)(i - start + 1) * (int)(i - start + 1);
        for (size_t at = 0; at < length_of(rows.items[i]) && !is_marked(rows.items[i]); at++)
            if (rc_row_value(rows.items[i], at))
                balance[at] +=
                    rc_datum_is_number(rc_row_value(rows.items[i], at)) ? weight : -weight;
    }
    for (size_t at = 0; at < self->width; at++)
        self->is_numeric[at] = balance[at] > 0;
    for (size_t i = 0; i < RC_MIN(rows.count, SAMPLE_ROWS); i++) {
        size_t values = makeup_of(self, rows.items[i]).values;
        self->fullest = RC_MAX(self->fullest, is_marked(rows.items[i]) ? 0 : values);
    }
}

/* The header ------------------------------------------------------------------------------- */

static bool starts_with_key_name(const layout *self, const rc_datum *row)
{
    return rc_word_is_in(rc_words_of(self->store, text_at(row, first_value(row))),
                         "id key name code index level");
}

static bool is_wide(const layout *self, makeup row)
{
    return row.values >= RC_MIN(self->fullest, 2) && 2 * row.covered >= self->fullest;
}

static size_t count_like(const rc_datum *row, rc_text name)
{
    size_t count = 0;
    for (size_t i = 0; i < length_of(row); i++)
        count += rc_text_equal(text_at(row, i), name);
    return count;
}

/** Whether a row names the parts of what the row above it names. */
static bool is_lower_header(const layout *self, const rc_datum *upper, const rc_datum *lower)
{
    makeup below = makeup_of(self, lower);
    if (rc_row_number(lower) != rc_row_number(upper) + 1 || below.numbers || below.is_types ||
        makeup_of(self, upper).values < 2 || makeup_of(self, upper).numbers)
        return false;
    if (is_marked(lower))
        return below.values > 1 && rc_word_is_in(text_at(lower, 0), "##var ##+");
    const rc_datum *corner = rc_row_value(lower, first_value(upper));
    bool has_gap = !corner || corner->cell.merged & RC_MERGED_FROM_ABOVE;
    for (size_t i = 1; i < length_of(lower); i++) {
        const rc_datum *above = rc_row_value(upper, i);
        bool is_merged = above && above->cell.merged & RC_MERGED_FROM_LEFT;
        if ((above && !is_merged) || !rc_row_value(lower, i) || !rc_row_value(lower, i - 1))
            continue;
        if (has_gap || (below.misfits && (is_merged || count_like(lower, text_at(lower, i)) > 1)))
            return true;
    }
    return false;
}

/** Whether a row that follows a header is surely no record. A doubt makes it one. */
static bool is_part_of_head(const layout *self, const rc_datum *row, makeup found, makeup header)
{
    const rc_datum *names = self->rows.items[self->header];
    if (found.numbers)
        return false;
    if (is_marked(row) && is_marked(names))
        return true;
    size_t first = first_value(row);
    return found.is_types || found.misfits >= 2 ||
           (found.misfits && (found.values > header.values ||
                              (self->is_numeric[first] && first == first_value(names) &&
                               found.values == header.values)));
}

/** Whether a row makes a better header than the one above it, which is then a title or comment. */
static bool replaces(const layout *self, const rc_datum *row, makeup found, makeup header)
{
    if (self->finding->source.two_headers || found.numbers || found.is_types)
        return false;
    if (header.numbers)
        return found.misfits && found.covered >= header.covered;
    bool is_comment = is_marked(self->rows.items[self->header]) && !is_marked(row);
    if (is_comment && found.names > header.names && found.covered > header.covered)
        return true;
    if (!(is_comment && found.misfits) && !is_part_of_head(self, row, found, header))
        return false;
    return header.is_types || found.covered + found.names > header.covered + header.names;
}

/** False if no row above the first record can be a header. */
static bool find_header(layout *self)
{
    rc_data rows = self->rows;
    makeup header = {0};
    for (size_t at = 0; at < RC_MIN(rows.count, TOP_ROWS); at++) {
        const rc_datum *row = rows.items[at];
        makeup found = makeup_of(self, row);
        bool is_first = !header.values;
        bool has_lower =
            is_first && at + 1 < rows.count && is_lower_header(self, row, rows.items[at + 1]);
        bool is_record = found.numbers && !found.misfits && !starts_with_key_name(self, row);
        if (!has_lower && !is_wide(self, found) && (is_first || is_marked(row) || header.numbers))
            continue;
        if (is_first && is_record && (is_marked(row) || 3 * found.values <= 2 * self->fullest))
            continue;
        if (is_first ? !is_record : replaces(self, row, found, header)) {
            self->finding->source.two_headers = has_lower;
            self->header = at;
            header = found;
        } else if (is_first || !is_part_of_head(self, row, found, header)) {
            break;
        }
        at += has_lower;
        self->body = at + 1;
    }
    return header.values > 0;
}

static bool is_banner(const rc_datum *upper, const rc_datum *lower)
{
    const rc_datum *corner = rc_row_value(lower, first_value(upper));
    return corner && !corner->cell.merged && !is_marked(lower);
}

static rc_text heading_at(const layout *self, size_t column, rc_text *upper)
{
    const rc_datum *row = self->rows.items[self->header];
    rc_text name = text_at(row, column);
    if (!self->finding->source.two_headers)
        return name;
    const rc_datum *below = rc_row_value(self->rows.items[self->header + 1], column);
    rc_text lower = below && (column || !rc_cell_is_marked(&below->cell)) &&
                            !(below->cell.merged & RC_MERGED_FROM_ABOVE)
                        ? text_at(self->rows.items[self->header + 1], column)
                        : rc_text_of("");
    if (name.length || !lower.length)
        *upper = name;
    if (!upper->length || !lower.length)
        return upper->length ? *upper : lower;
    /* Over a lower row that names every column, the upper one only tells twins apart. */
    const rc_datum *lowers = self->rows.items[self->header + 1];
    if (is_banner(row, lowers) && count_like(lowers, lower) == 1)
        return lower;
    return rc_text_of(
        rc_store_printf(self->store, "%.*s.%.*s", RC_TEXT_ARGS(*upper), RC_TEXT_ARGS(lower)));
}

static void name_columns(const layout *self)
{
    rc_finding *finding = self->finding;
    rc_text upper = rc_text_of("");
    const rc_datum *names = self->rows.items[self->header];
    for (size_t i = 0; i < self->width; i++) {
        const rc_datum *value = rc_row_value(names, i);
        finding->headings[i].caption = finding->headings[i].type = rc_text_of("");
        finding->headings[i].name = heading_at(self, i, &upper);
        finding->headings[i].is_merged =
            value && value->cell.merged & RC_MERGED_FROM_LEFT &&
            rc_text_equal(finding->headings[i].name, finding->headings[i ? i - 1 : 0].name);
    }
    for (size_t at = 0; at < self->body; at++) {
        makeup found = makeup_of(self, self->rows.items[at]);
        if (at - self->header <= finding->source.two_headers || !is_wide(self, found) ||
            (at < self->header && !found.misfits && !found.is_types))
            continue;
        for (size_t i = 0; i < self->width; i++) {
            rc_text caption = text_at(self->rows.items[at], i);
            if (found.is_types)
                finding->headings[i].type = caption;
            else if (!finding->headings[i].caption.length &&
                     !rc_text_equal(caption, finding->headings[i].name))
                finding->headings[i].caption = caption;
        }
    }
}

/* The body --------------------------------------------------------------------------------- */

/** Whether the header's first cell, such as `#` or `##var`, heads nothing but comment marks. */
static bool has_mark_column(const layout *self)
{
    rc_text name = self->finding->headings[0].name;
    if (name.length && (name.data[0] != '#' || self->width == 1))
        return false;
    for (size_t i = self->body; i < self->rows.count; i++)
        if (rc_row_value(self->rows.items[i], 0) && !is_marked(self->rows.items[i]))
            return false;
    return !name.length || self->body < self->rows.count || !without_mark(name).length ||
           (name.length > 1 && name.data[1] == '#');
}

/** Takes the rows that are records. Marked rows start no further right than `first_read`. */
static void take_records(const layout *self, size_t first_read, bool has_marks)
{
    rc_finding *finding = self->finding;
    bool has_doubt = false;
    bool has_data = false;
    finding->records = rc_data_new(self->store, self->rows.count);
    for (size_t i = self->body; i < self->rows.count; i++) {
        const rc_datum *row = self->rows.items[i];
        size_t first = first_value(row);
        if (first > first_read || !is_marked(row)) {
            finding->records.items[finding->records.count++] = row;
            continue;
        }
        rc_text text = rc_datum_text(rc_row_value(row, first));
        bool is_plain = text.length < 2 || text.data[1] == '#' ||
                        (text.data[0] == '#' && text.data[1] == ' ') || rc_text_skip(&text, "// ");
        if ((has_marks && first < first_read) || self->is_numeric[first] ||
            (makeup_of(self, row).values == 1 && self->width > 1))
            continue;
        has_doubt = true;
        has_data |= !is_plain && !has_marks;
    }
    finding->source.comments = has_data ? ROWCAST_NO : has_doubt ? ROWCAST_YES : ROWCAST_UNSET;
    if (has_data) {
        finding->records = (rc_data){self->rows.items + self->body, self->rows.count - self->body};
        finding->note = "Rows that start with # or // are read as records. With comments: true "
                        "they would be passed over.";
    } else if (has_doubt) {
        finding->note = "Rows that start with # or // are passed over as comments.";
    }
}

/** The first row with a value in a column that has no name, or NULL. */
static const rc_datum *find_nameless(const layout *self, size_t from, size_t *column, size_t *count)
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

static void read_by_position(const layout *self, bool has_marks, const char *why)
{
    rc_finding *finding = self->finding;
    take_records(self, 0, has_marks);
    finding->source.header = ROWCAST_NO_HEADER;
    finding->source.two_headers = false;
    finding->source.skip = self->body ? rc_row_number(self->rows.items[self->body - 1]) : 0;
    finding->note = finding->note ? rc_store_printf(self->store, "%s %s", why, finding->note) : why;
}

static bool arrange_body(const layout *self, rowcast_report *report)
{
    rc_finding *finding = self->finding;
    rc_heading *headings = finding->headings;
    const rc_datum *names = self->rows.items[self->header];
    bool has_marks = has_mark_column(self);
    size_t first = first_value(names);
    if (has_marks)
        headings[0] = (rc_heading){rc_text_of(""), rc_text_of("Marks the rows that are comments."),
                                   rc_text_of("string"), false};
    else if (without_mark(headings[first].name).length)
        headings[first].name = without_mark(headings[first].name);
    size_t first_read = 0;
    while (first_read < self->width && !headings[first_read].name.length)
        first_read++;
    take_records(self, first_read, has_marks);

    size_t column = 0;
    size_t count = 0;
    size_t width = length_of(names);
    if (finding->source.two_headers)
        width = RC_MAX(width, length_of(self->rows.items[self->header + 1]));
    const rc_datum *row = find_nameless(self, width, &column, &count);
    if (row && finding->grid < RC_GRID_SHEET && !finding->source.transposed &&
        (2 * count <= finding->records.count || finding->records.count < 3)) {
        rc_place place = {finding->file, NULL, rc_row_line(row), (uint32_t)column + 1, 0};
        return rc_report_error(report, ROWCAST_CODE_LAYOUT, &place,
                               "%s lies past the header's last column; a value with the separator "
                               "in it needs quotes",
                               rc_quote(text_at(row, column)).text);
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

/** Whether each row starts with a name, and its values agree with each other and not by column. */
static bool is_transposed(const layout *self)
{
    rc_text corner = text_at(self->rows.items[0], 0);
    if (rc_text_skip(&corner, "##") && (rc_text_find(corner, rc_text_of("column")) ||
                                        rc_text_find(corner, rc_text_of("vertical"))))
        return true;
    size_t numeric = 0;
    for (size_t i = 0; i < self->rows.count; i++) {
        makeup found = makeup_of(self, self->rows.items[i]);
        if (!rc_is_identifier(text_at(self->rows.items[i], 0)) || (!i && !found.numbers) ||
            (found.numbers && found.numbers + 1 != found.values))
            return false;
        numeric += found.numbers > 0;
    }
    return numeric < self->rows.count;
}

static rc_data transpose(const layout *self)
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
        if (rc_row_value_count(&row))
            rc_tape_add_row(self->store, &tape, &row);
    }
    return rc_tape_finish(self->store, &tape);
}

void rc_locate_in_grid(rc_store *store, const rc_finding *place, rc_data rows, rc_findings *found,
                       rowcast_report *report)
{
    rc_finding *finding = RC_MAKE(store, rc_finding, 1);
    *finding = *place;
    layout self = {
        .store = store, .finding = finding, .rows = rows, .width = length_of(*rows.items)};
    if (place->grid != RC_GRID_SQL) {
        survey(&self);
        finding->source.transposed = is_transposed(&self);
    }
    if (finding->source.transposed) {
        self.rows = transpose(&self);
        survey(&self);
    }
    finding->width = self.width;
    finding->headings = RC_MAKE(store, rc_heading, self.width + 1);
    if (place->grid == RC_GRID_SQL) {
        name_columns(&self);
        finding->records = (rc_data){rows.items + 1, rows.count - 1};
    } else if (!find_header(&self)) {
        self.body = 0;
        read_by_position(&self, false, "No row looks like a header, so the fields go by position.");
    } else {
        name_columns(&self);
        if (!arrange_body(&self, report))
            return;
    }
    finding->is_single = finding->source.transposed && finding->records.count == 1;
    *RC_PUSH(store, *found) = finding;
}
