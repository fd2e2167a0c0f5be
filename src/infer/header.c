/* Telling a grid's header from the titles, types and captions around it, and from its records. */
#include "infer/header.h"

#include "base/loose.h"

#define TOP_ROWS 32
#define SAMPLE_ROWS 32

/** What records have in place of a number. */
#define STAND_INS "- -- ? ??? N/A n/a TBD TODO none None null NULL varies"

/** What one of the first rows is made of. */
typedef struct makeup {
    const rc_datum *row;
    size_t start;
    size_t values;
    size_t covered; /**< Those, and the cells that they are merged over. */
    size_t numbers;
    size_t names;   /**< Values that could be a field's name as they are. */
    size_t misfits; /**< Different texts in columns of numbers. */
    bool is_marked;
    bool is_types;
    bool is_wide;
} makeup;

typedef struct survey {
    rc_store *store;
    bool *is_numeric;          /**< For each column: whether the last rows have mostly numbers. */
    size_t fullest;            /**< The most values in one of the first rows. */
    makeup rows[TOP_ROWS + 1]; /**< The one at `end` is the next, or blank. */
    const makeup *end;
    const makeup *header;
    bool has_two_rows;
} survey;

static bool *find_numeric_columns(rc_store *store, rc_data rows, size_t width)
{
    bool *is_numeric = RC_MAKE(store, bool, width);
    size_t start = rows.count > SAMPLE_ROWS ? rows.count - SAMPLE_ROWS : 1;
    for (size_t column = 0; column < width; column++) {
        int balance = 0;
        for (size_t i = start; i < rows.count; i++) {
            /* The first rows of a short grid are its header, and so the lower ones weigh more. */
            int weight = (int)((i - start + 1) * (i - start + 1));
            const rc_datum *value = rc_row_value(rows.items[i], column);
            if (value != &rc_nothing && !rc_row_is_marked(rows.items[i]))
                balance += rc_looks_like_number(value) ? weight : -weight;
        }
        is_numeric[column] = balance > 0;
    }
    return is_numeric;
}

static makeup makeup_of(const survey *self, const rc_datum *row)
{
    makeup found = {row, rc_row_start(row), .is_marked = rc_row_is_marked(row)};
    size_t types = 0;
    size_t evidence = 0;
    rc_text misfit = rc_text_of("");
    for (size_t i = 0; i < rc_row_length(row); i++) {
        const rc_datum *value = rc_row_value(row, i);
        found.covered += rc_row_has(row, i);
        if (!rc_cell_has_own_value(&value->cell))
            continue;
        rc_text text = found.values++ ? rc_row_text(row, i) : rc_without_mark(rc_row_text(row, i));
        bool is_number = rc_looks_like_number(value);
        found.numbers += is_number;
        if (!is_number && self->is_numeric[i] && !rc_text_equal(text, misfit) &&
            !rc_word_is_in(text, STAND_INS)) {
            found.misfits++;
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
    found.is_wide = found.values >= RC_MIN(self->fullest, 2) && 2 * found.covered >= self->fullest;
    return found;
}

/* The header ------------------------------------------------------------------------------- */

static bool starts_with_key_name(const survey *self, const makeup *one)
{
    return rc_word_is_in(rc_words_of(self->store, rc_row_text(one->row, one->start)),
                         "id key name code index level");
}

static size_t count_like(const rc_datum *row, rc_text name)
{
    size_t count = 0;
    for (size_t i = 0; i < rc_row_length(row); i++)
        count += rc_text_equal(rc_row_text(row, i), name);
    return count;
}

/** Whether a cell is empty, or merged with its neighbour. */
static bool is_blank(const makeup *one, size_t column, unsigned merged_from)
{
    return !rc_row_has(one->row, column) ||
           rc_row_value(one->row, column)->cell.merged & merged_from;
}

/** Whether the next row names the parts of what this one names. */
static bool has_lower_names(const makeup *upper)
{
    const makeup *lower = upper + 1;
    if (!lower->row || lower->row->place.number != upper->row->place.number + 1 || lower->numbers ||
        lower->is_types || upper->values < 2 || upper->numbers)
        return false;
    if (lower->is_marked)
        return upper->is_marked && lower->values > 1 &&
               rc_word_is_in(rc_row_text(lower->row, 0), "##var ##+");
    for (size_t i = 1; i < rc_row_length(lower->row); i++) {
        if (!is_blank(upper, i, RC_MERGED_FROM_LEFT) || !rc_row_has(lower->row, i) ||
            !rc_row_has(lower->row, i - 1))
            continue;
        if (is_blank(lower, upper->start, RC_MERGED_FROM_ABOVE) ||
            (lower->misfits &&
             (rc_row_has(upper->row, i) || count_like(lower->row, rc_row_text(lower->row, i)) > 1)))
            return true;
    }
    return false;
}

/** Whether a row below the header is surely no record. A doubt makes it one. */
static bool is_part_of_head(const survey *self, const makeup *one)
{
    const makeup *header = self->header;
    if (one->numbers)
        return false;
    if (one->is_types || (one->is_marked && header->is_marked))
        return true;
    if (!one->misfits || one->values < 2)
        return false;
    if (one->values > header->values || one[1].is_types)
        return true;
    /* The first cell tells: `boss` or `Crown` is a record's id, and `Item name` a caption. */
    rc_text id = rc_row_text(one->row, one->start);
    bool is_numeric = self->is_numeric[one->start];
    bool captions_id = one[-1].is_types || (is_numeric && !rc_is_identifier(id)) ||
                       rc_names_match(id, rc_row_text(header->row, one->start)) ||
                       rc_has_any_word(rc_words_of(self->store, id),
                                       "id identifier key name code index no nr number level");
    return captions_id && (one->misfits >= 2 ||
                           (is_numeric && one->start == header->start &&
                            one->values == header->values && starts_with_key_name(self, header)));
}

/** Whether a row makes a better header than the one above it, which is then a title or comment. */
static bool is_better_header(const survey *self, const makeup *one)
{
    const makeup *header = self->header;
    if (self->has_two_rows || one->numbers || one->is_types)
        return false;
    if (header->numbers)
        return one->misfits && one->covered >= header->covered;
    bool is_comment = header->is_marked && !one->is_marked;
    if (is_comment && one->names > header->names && one->covered > header->covered)
        return true;
    bool is_no_record = (is_comment && one->misfits) ||
                        (one->misfits >= 2 && !header->names && one->names) ||
                        is_part_of_head(self, one);
    return is_no_record &&
           (header->is_types || one->covered + one->names > header->covered + header->names);
}

/** Passes over narrow rows such as `Author,Bob`, if an empty row parts them from a full header. */
static const makeup *after_preamble(const survey *self)
{
    const makeup *one = self->rows;
    while (one + 1 < self->end && one->values < self->fullest)
        one++;
    bool is_header = one > self->rows && one->row->place.number > one[-1].row->place.number + 1 &&
                     one->values == self->fullest && one->misfits && !one->numbers &&
                     !one->is_types && rc_row_length(self->rows->row) < rc_row_length(one->row);
    /* Rows that start with a key's name are a table of their own. */
    return is_header && !starts_with_key_name(self, self->rows) ? one : self->rows;
}

static bool is_remark(const makeup *one)
{
    rc_text text = rc_row_text(one->row, 0);
    return one->values == 1 && one[1].row && rc_text_skip(&text, "# ");
}

/** The first row that is no title, or NULL if that is a record. */
static const makeup *first_header(const survey *self, const makeup *one)
{
    for (; one < self->end; one++) {
        if (is_remark(one) || !(one->is_wide || has_lower_names(one)))
            continue;
        if (!one->numbers || one->misfits || starts_with_key_name(self, one))
            return one;
        if (!one->is_marked && 3 * one->values > 2 * self->fullest)
            break;
    }
    return NULL;
}

/** Goes down from the header, which a better one may replace, to the first record. */
static const makeup *find_body(survey *self)
{
    const makeup *body = self->header + 1 + self->has_two_rows;
    for (const makeup *one = body; one < self->end; one++) {
        if (is_remark(one) || (!one->is_wide && (one->is_marked || self->header->numbers)))
            continue;
        if (is_better_header(self, one))
            self->header = one;
        else if (!is_part_of_head(self, one))
            break;
        body = one + 1;
    }
    /* The reader refuses a first record of nothing but types, even below comments. */
    for (const makeup *one = body; one < self->end && (one->is_marked || one->is_types); one++)
        body = one->is_marked ? body : one + 1;
    return body;
}

/* Headings --------------------------------------------------------------------------------- */

/** A column's name under a header of two rows. `*upper` goes on from the column before. */
static rc_text joined_name(const survey *self, size_t column, rc_text *upper)
{
    const makeup *lowers = self->header + 1;
    rc_text name = rc_row_text(self->header->row, column);
    rc_text lower = is_blank(lowers, column, RC_MERGED_FROM_ABOVE)
                        ? rc_text_of("")
                        : rc_row_text(lowers->row, column);
    if (name.length || !lower.length)
        *upper = name;
    if (!upper->length || !lower.length)
        return upper->length ? *upper : lower;
    /* Over a lower row that names every column, the upper one only tells twins apart. */
    if (!is_blank(lowers, self->header->start, RC_MERGED_FROM_ABOVE | RC_MERGED_FROM_LEFT) &&
        !lowers->is_marked && *upper->data != '#' && count_like(lowers->row, lower) == 1)
        return lower;
    return rc_text_of(
        RC_PRINT(self->store, "%.*s.%.*s", RC_TEXT_ARGS(*upper), RC_TEXT_ARGS(lower)));
}

/** Takes a further row of the head as the columns' types or captions. */
static void describe_columns(const makeup *one, const rc_finding *grid)
{
    for (size_t i = 0; i < grid->width; i++) {
        rc_heading *heading = &grid->headings[i];
        rc_text text = rc_row_text(one->row, i);
        if (one->is_types)
            heading->type = text;
        else if (!heading->caption.length && !rc_text_equal(text, heading->name))
            heading->caption = text;
    }
}

rc_head rc_find_head(rc_store *store, const rc_finding *grid, rc_data rows)
{
    survey self = {store, .is_numeric = find_numeric_columns(store, rows, grid->width)};
    for (size_t i = 0; i < RC_MIN(rows.count, TOP_ROWS); i++)
        if (!rc_row_is_marked(rows.items[i]))
            self.fullest = RC_MAX(self.fullest, rc_row_fill(rows.items[i]));
    for (size_t i = 0; i < RC_MIN(rows.count, TOP_ROWS + 1); i++)
        self.rows[i] = makeup_of(&self, rows.items[i]);
    self.end = self.rows + RC_MIN(rows.count, TOP_ROWS);

    const makeup *top = after_preamble(&self);
    self.header = first_header(&self, top);
    if (!self.header)
        return (rc_head){.body = rows};
    self.has_two_rows = has_lower_names(self.header);
    const makeup *body = find_body(&self);
    rc_text upper = rc_text_of("");
    for (size_t i = 0; i < grid->width; i++) {
        rc_heading *heading = &grid->headings[i];
        heading->name =
            self.has_two_rows ? joined_name(&self, i, &upper) : rc_row_text(self.header->row, i);
        heading->is_merged = rc_row_value(self.header->row, i)->cell.merged & RC_MERGED_FROM_LEFT &&
                             rc_text_equal(heading->name, heading[-1].name);
    }
    for (const makeup *one = top; one < body; one++)
        if (one->is_wide && (one < self.header ? one->misfits || one->is_types
                                               : one > self.header + self.has_two_rows))
            describe_columns(one, grid);
    size_t above = (size_t)(body - self.rows);
    return (rc_head){{rows.items + (self.header - self.rows), .count = 1U + self.has_two_rows},
                     {rows.items + above, .count = rows.count - above},
                     .has_preamble = top > self.rows + 1 && top[-1].values > 1};
}
