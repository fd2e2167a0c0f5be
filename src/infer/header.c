/* Telling a grid's header from the titles, types and captions around it, and from its records. */
#include "infer/header.h"

#include "base/utf8.h"

#define TOP_ROWS 32
#define SAMPLE_ROWS 32

/** What records have in place of a number. */
#define STAND_INS "- -- ? ??? N/A n/a TBD TODO none None null NULL varies"

/** What a row is made of. */
typedef struct makeup {
    size_t values;
    size_t covered; /**< Those, and the cells that they are merged over. */
    size_t numbers;
    size_t misfits;          /**< Different texts in columns of numbers. */
    size_t names;            /**< Values that could be a field's name as they are. */
    bool has_foreign_misfit; /**< One of those is not ASCII, as a stand-in such as N/A would be. */
    bool is_types;
} makeup;

static makeup makeup_of(const rc_layout *self, const rc_datum *row)
{
    makeup found = {0};
    size_t types = 0;
    size_t evidence = 0;
    rc_text misfit = rc_text_of("");
    for (size_t i = 0; i < rc_row_length(row); i++) {
        const rc_datum *value = rc_row_value(row, i);
        found.covered += value != NULL;
        if (!value || value->cell.merged & RC_MERGED_FROM_LEFT)
            continue;
        rc_text text = found.values++ ? rc_row_text(row, i) : rc_without_mark(rc_row_text(row, i));
        bool is_number = rc_datum_is_number(value);
        found.numbers += is_number;
        if (!is_number && self->is_numeric[i] && !rc_text_equal(text, misfit) &&
            !rc_word_is_in(text, STAND_INS)) {
            found.misfits++;
            found.has_foreign_misfit |= rc_utf8_count(text) < text.length;
            misfit = text;
        }
        found.names += rc_is_identifier(text);
        rc_type_word word = found.numbers ? RC_NO_TYPE : rc_type_word_in(text);
        types += word != RC_NO_TYPE;
        evidence += word;
    }
    /* Some of the types may be the game's own. */
    found.is_types = !found.numbers && evidence >= RC_TYPE &&
                     (types == found.values || (found.misfits && 2 * types >= found.values) ||
                      rc_text_is(rc_row_text(row, 0), "##type"));
    return found;
}

void rc_layout_survey(rc_layout *self)
{
    rc_data rows = self->rows;
    self->width = self->fullest = 0;
    for (size_t i = 0; i < rows.count; i++)
        self->width = RC_MAX(self->width, rc_row_length(rows.items[i]));
    self->is_numeric = RC_MAKE(self->store, bool, self->width + 1);
    int *balance = RC_MAKE(self->store, int, self->width + 1);
    /* The first rows of a short grid are its header, and so the lower ones weigh more. */
    size_t start = rows.count > SAMPLE_ROWS ? rows.count - SAMPLE_ROWS : 1;
    for (size_t i = start; i < rows.count; i++) {
        int weight = (int)(i - start + 1) * (int)(i - start + 1);
        for (size_t at = 0; at < rc_row_length(rows.items[i]) && !rc_row_is_marked(rows.items[i]);
             at++)
            if (rc_row_value(rows.items[i], at))
                balance[at] +=
                    rc_datum_is_number(rc_row_value(rows.items[i], at)) ? weight : -weight;
    }
    for (size_t at = 0; at < self->width; at++)
        self->is_numeric[at] = balance[at] > 0;
    for (size_t i = 0; i < RC_MIN(rows.count, SAMPLE_ROWS); i++) {
        size_t values = rc_row_fill(rows.items[i]);
        self->fullest = RC_MAX(self->fullest, rc_row_is_marked(rows.items[i]) ? 0 : values);
    }
}

/* The header ------------------------------------------------------------------------------- */

static bool starts_with_key_name(const rc_layout *self, const rc_datum *row)
{
    return rc_word_is_in(rc_words_of(self->store, rc_row_text(row, rc_row_start(row))),
                         "id key name code index level");
}

static bool is_wide(const rc_layout *self, makeup row)
{
    return row.values >= RC_MIN(self->fullest, 2) && 2 * row.covered >= self->fullest;
}

static size_t count_like(const rc_datum *row, rc_text name)
{
    size_t count = 0;
    for (size_t i = 0; i < rc_row_length(row); i++)
        count += rc_text_equal(rc_row_text(row, i), name);
    return count;
}

/** Whether a row names the parts of what the row above it names. */
static bool is_lower_header(const rc_layout *self, const rc_datum *upper, const rc_datum *lower)
{
    makeup below = makeup_of(self, lower);
    if (rc_row_number(lower) != rc_row_number(upper) + 1 || below.numbers || below.is_types ||
        makeup_of(self, upper).values < 2 || makeup_of(self, upper).numbers)
        return false;
    if (rc_row_is_marked(lower))
        return rc_row_is_marked(upper) && below.values > 1 &&
               rc_word_is_in(rc_row_text(lower, 0), "##var ##+");
    const rc_datum *corner = rc_row_value(lower, rc_row_start(upper));
    bool has_gap = !corner || corner->cell.merged & RC_MERGED_FROM_ABOVE;
    for (size_t i = 1; i < rc_row_length(lower); i++) {
        const rc_datum *above = rc_row_value(upper, i);
        bool is_merged = above && above->cell.merged & RC_MERGED_FROM_LEFT;
        if ((above && !is_merged) || !rc_row_value(lower, i) || !rc_row_value(lower, i - 1))
            continue;
        if (has_gap ||
            (below.misfits && (is_merged || count_like(lower, rc_row_text(lower, i)) > 1)))
            return true;
    }
    return false;
}

/** Whether the row at `at`, which follows a header, is surely no record. A doubt makes it one. */
static bool is_part_of_head(const rc_layout *self, size_t at, makeup found, makeup header)
{
    const rc_datum *names = self->rows.items[self->header];
    const rc_datum *row = self->rows.items[at];
    size_t first = rc_row_start(row);
    if (found.numbers)
        return false;
    if (found.is_types || (rc_row_is_marked(row) && rc_row_is_marked(names)))
        return true;
    if (!found.misfits || found.values < 2)
        return false;
    if (found.misfits >= 3 || found.values > header.values ||
        makeup_of(self, self->rows.items[RC_MIN(at + 1, self->rows.count - 1)]).is_types)
        return true;
    bool follows_types = makeup_of(self, self->rows.items[at - 1]).is_types;
    /* An id such as `boss` among numbers is a record's. */
    rc_text id = rc_row_text(row, first);
    bool captions_id =
        self->is_numeric[first] &&
        (follows_types || !rc_is_identifier(id) || rc_names_match(id, rc_row_text(names, first)) ||
         rc_has_any_word(rc_words_of(self->store, id),
                         "id identifier key code index no nr number level"));
    if (found.misfits == 2)
        return follows_types || found.has_foreign_misfit || captions_id;
    return captions_id && first == rc_row_start(names) && found.values == header.values &&
           starts_with_key_name(self, names);
}

/** Whether a row makes a better header than the one above it, which is then a title or comment. */
static bool replaces(const rc_layout *self, size_t at, makeup found, makeup header)
{
    if (self->finding->source.two_headers || found.numbers || found.is_types)
        return false;
    if (header.numbers)
        return found.misfits && found.covered >= header.covered;
    bool is_comment =
        rc_row_is_marked(self->rows.items[self->header]) && !rc_row_is_marked(self->rows.items[at]);
    if (is_comment && found.names > header.names && found.covered > header.covered)
        return true;
    if (!(is_comment && found.misfits) && !(found.misfits >= 2 && !header.names && found.names) &&
        !is_part_of_head(self, at, found, header))
        return false;
    return header.is_types || found.covered + found.names > header.covered + header.names;
}

/** Passes over narrow rows such as `Author,Bob`, if an empty row parts them from a full header. */
static size_t count_preamble(const rc_layout *self)
{
    const rc_datum **rows = self->rows.items;
    size_t at = 0;
    while (at + 1 < RC_MIN(self->rows.count, TOP_ROWS) && rc_row_fill(rows[at]) < self->fullest)
        at++;
    makeup found = makeup_of(self, rows[at]);
    bool is_header = at && rc_row_number(rows[at]) > rc_row_number(rows[at - 1]) + 1 &&
                     found.values == self->fullest && found.misfits && !found.numbers &&
                     !found.is_types && rc_row_length(rows[0]) < rc_row_length(rows[at]);
    return is_header ? at : 0;
}

bool rc_layout_find_header(rc_layout *self)
{
    rc_data rows = self->rows;
    makeup header = {0};
    self->top = count_preamble(self);
    for (size_t at = self->top; at < RC_MIN(rows.count, TOP_ROWS); at++) {
        const rc_datum *row = rows.items[at];
        makeup found = makeup_of(self, row);
        bool is_first = !header.values;
        bool has_lower =
            is_first && at + 1 < rows.count && is_lower_header(self, row, rows.items[at + 1]);
        bool is_record = found.numbers && !found.misfits && !starts_with_key_name(self, row);
        if (!has_lower && !is_wide(self, found) &&
            (is_first || rc_row_is_marked(row) || header.numbers))
            continue;
        rc_text text = rc_row_text(row, 0);
        if (found.values == 1 && at + 1 < rows.count && rc_text_skip(&text, "# "))
            continue;
        if (is_first && is_record &&
            (rc_row_is_marked(row) || 3 * found.values <= 2 * self->fullest))
            continue;
        if (is_first ? !is_record : replaces(self, at, found, header)) {
            self->finding->source.two_headers = has_lower;
            self->header = at;
            header = found;
        } else if (is_first || !is_part_of_head(self, at, found, header)) {
            break;
        }
        at += has_lower;
        self->body = at + 1;
    }
    /* The reader refuses a first record of nothing but types, even below comments. */
    for (size_t at = self->body; header.values && at < RC_MIN(rows.count, TOP_ROWS); at++) {
        if (makeup_of(self, rows.items[at]).is_types && !rc_row_is_marked(rows.items[at]))
            self->body = at + 1;
        else if (!rc_row_is_marked(rows.items[at]))
            break;
    }
    return header.values > 0;
}

static bool is_banner(const rc_datum *upper, const rc_datum *lower)
{
    const rc_datum *corner = rc_row_value(lower, rc_row_start(upper));
    return corner && !corner->cell.merged && !rc_row_is_marked(lower);
}

static rc_text heading_at(const rc_layout *self, size_t column, rc_text *upper)
{
    const rc_datum *row = self->rows.items[self->header];
    rc_text name = rc_row_text(row, column);
    if (!self->finding->source.two_headers)
        return name;
    const rc_datum *below = rc_row_value(self->rows.items[self->header + 1], column);
    rc_text lower = below && !(below->cell.merged & RC_MERGED_FROM_ABOVE)
                        ? rc_row_text(self->rows.items[self->header + 1], column)
                        : rc_text_of("");
    if (name.length || !lower.length)
        *upper = name;
    if (!upper->length || !lower.length)
        return upper->length ? *upper : lower;
    /* Over a lower row that names every column, the upper one only tells twins apart. */
    const rc_datum *lowers = self->rows.items[self->header + 1];
    if (is_banner(row, lowers) && *upper->data != '#' && count_like(lowers, lower) == 1)
        return lower;
    return rc_text_of(
        rc_store_printf(self->store, "%.*s.%.*s", RC_TEXT_ARGS(*upper), RC_TEXT_ARGS(lower)));
}

void rc_layout_name_columns(const rc_layout *self)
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
    for (size_t at = self->top; at < self->body; at++) {
        makeup found = makeup_of(self, self->rows.items[at]);
        if (at - self->header <= finding->source.two_headers || !is_wide(self, found) ||
            (at < self->header && !found.misfits && !found.is_types))
            continue;
        for (size_t i = 0; i < self->width; i++) {
            rc_text caption = rc_row_text(self->rows.items[at], i);
            if (found.is_types)
                finding->headings[i].type = caption;
            else if (!finding->headings[i].caption.length &&
                     !rc_text_equal(caption, finding->headings[i].name))
                finding->headings[i].caption = caption;
        }
    }
}

bool rc_layout_is_transposed(const rc_layout *self)
{
    rc_text corner = rc_row_text(self->rows.items[0], 0);
    if (rc_row_number(self->rows.items[self->rows.count - 1]) > RC_MOST_FIELDS)
        return false;
    if (rc_text_skip(&corner, "##") && (rc_text_find(corner, rc_text_of("column")) ||
                                        rc_text_find(corner, rc_text_of("vertical"))))
        return true;
    size_t numeric = 0;
    for (size_t i = 0; i < self->rows.count; i++) {
        makeup found = makeup_of(self, self->rows.items[i]);
        if (!rc_is_identifier(rc_row_text(self->rows.items[i], 0)) || (!i && !found.numbers) ||
            (found.numbers && found.numbers + 1 != found.values))
            return false;
        numeric += found.numbers > 0;
    }
    return numeric < self->rows.count;
}
