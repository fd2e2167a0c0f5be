/* From the rows of a grid to records. */
#include "read/grid_body.h"

#include "read/delimited.h"

static rc_column_role role_of(const rc_grid_body *body, size_t index)
{
    const rc_column_list *all = &body->columns.all;
    return index < all->count ? (rc_column_role)all->items[index].role : RC_COLUMN_NAMELESS;
}

/* Rows that are no records ----------------------------------------------------------------- */

static bool takes_any_text(const rc_column *column)
{
    const rc_slot *slot = rc_meaning_end(column->meaning)->slot;
    if (slot->kind == ROWCAST_LIST || slot->kind == ROWCAST_ARRAY)
        slot = slot->inner->slots;
    if (slot->kind == ROWCAST_STRUCT && rc_slot_fields(slot)->value)
        slot = rc_slot_fields(slot)->value;
    return rc_key_type(slot->type)->kind == ROWCAST_STRING;
}

static bool could_be_data(const rc_grid_body *body, const rc_row *row, size_t first)
{
    rc_column_role role = role_of(body, first);
    size_t named = body->columns.all.count - body->columns.by_role[RC_COLUMN_NAMELESS].count;
    return (rc_row_value_count(row) > 1 || named == 1) &&
           (role == RC_COLUMN_UNREAD ||
            (role > RC_COLUMN_UNREAD && takes_any_text(&body->columns.all.items[first])));
}

/** `first` is the row's first cell with a value. A row that may be a comment is an error. */
static bool is_comment(const rc_grid_body *body, const rc_row *row, size_t first)
{
    if (RC_LIKELY(!rc_cell_is_marked(&row->cells[first])) || first > body->columns.first_read)
        return false;
    rowcast_choice comments = body->columns.binder->job->source->comments;
    if (comments == ROWCAST_UNSET && could_be_data(body, row, first))
        rc_bad_source(rc_binder_at_cell(&body->columns, row, first), ROWCAST_ERROR,
                      ROWCAST_CODE_AMBIGUOUS,
                      "%s could start a comment or a record; give the source comments: true or "
                      "comments: false",
                      rc_quote(rc_cell_text(&row->cells[first])).text);
    return comments != ROWCAST_NO;
}

static bool is_among(rc_text word, const char *const *words)
{
    while (*words && !rc_text_is_caseless(word, *words))
        words++;
    return *words != NULL;
}

rc_type_word rc_type_word_in(rc_text text)
{
    static const char *const types[] = {
        "int",   "integer", "uint",  "ulong",   "ushort",   "sbyte",   "int8",
        "int16", "int32",   "int64", "uint8",   "uint16",   "uint32",  "uint64",
        "i8",    "i16",     "i32",   "i64",     "u8",       "u16",     "u32",
        "u64",   "f32",     "f64",   "float",   "float32",  "float64", "string",
        "str",   "varchar", "bool",  "boolean", "datetime", "enum",    NULL};
    static const char *const words[] = {"long", "short", "byte",  "char",    "double", "number",
                                        "text", "date",  "list",  "array",   "map",    "dict",
                                        "json", "ref",   "flags", "decimal", NULL};
    rc_text stem = {text.data, 0};
    while (stem.length < text.length && !strchr("?[<(", text.data[stem.length]))
        stem.length++;
    if (stem.length < text.length && !strchr("?]>)", text.data[text.length - 1]))
        return RC_NO_TYPE;
    if (is_among(stem, types))
        return RC_TYPE;
    return is_among(stem, words) ? RC_TYPE_OR_WORD : RC_NO_TYPE;
}

/** Words such as `long` and `text` are as likely to be data, so one of them alone is no proof. */
static RC_COLD bool is_type_row(const rc_grid_body *body, const rc_row *row)
{
    size_t evidence = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (role_of(body, i) <= RC_COLUMN_UNREAD || rc_cell_is_empty(&row->cells[i]))
            continue;
        rc_type_word word = rc_type_word_in(rc_text_trim(rc_cell_text(&row->cells[i])));
        if (word == RC_NO_TYPE)
            return false;
        evidence += word;
    }
    if (evidence < RC_TYPE)
        return false;
    rc_bad_source(rc_binder_at_cell(&body->columns, row, body->columns.first_read), ROWCAST_ERROR,
                  ROWCAST_CODE_LAYOUT,
                  "this row holds the names of types, not a record; pass over it with the "
                  "source's skip: option");
    return true;
}

bool rc_grid_body_title(rc_grid_body *body, const rc_row *row)
{
    size_t first = rc_row_first_value(row);
    if (rc_row_value_count(row) < 2 ||
        (rc_cell_is_marked(&row->cells[first]) && first <= body->columns.first_read))
        return true;
    for (size_t i = 0; i < body->columns.keys.count; i++) {
        const rc_column *key = &body->columns.keys.items[i];
        rc_text text = rc_text_trim(rc_cell_text(rc_row_cell(row, key->index)));
        rc_integer number;
        if (!rc_is_integer_kind(rc_key_type(key->plain->type)->kind) || !text.length ||
            rc_read_integer(text, (rc_number_style){0}, &number) != RC_NUMBER_OK)
            continue;
        return rc_bad_source(
            rc_binder_at_cell(&body->columns, row, key->index), ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
            "this row looks like a record, but stands above the header; move it down, "
            "or give the source the header's row with header:");
    }
    return true;
}

/* Cells outside the named columns ---------------------------------------------------------- */

static RC_COLD void warn_of_nameless(const rc_grid_body *body, const rc_row *row, size_t index)
{
    rc_binder *binder = rc_binder_at_cell(&body->columns, row, index);
    rc_warn_unknown(binder, binder->table->shape->slots, rc_text_of(""));
}

/** False, after an error, if the row's cells may not lie under their own columns. */
static bool check_width(const rc_grid_body *body, const rc_row *row)
{
    size_t width = body->columns.all.count;
    bool is_text = rc_grid_is_text(body->kind) && !body->columns.lines;
    size_t swallower =
        is_text && body->kind == RC_GRID_TABS ? rc_delimited_swallower(row, width) : row->count;
    if (swallower < row->count)
        return rc_bad_source(rc_binder_at_cell(&body->columns, row, swallower), ROWCAST_ERROR,
                             ROWCAST_CODE_SYNTAX, RC_SWALLOWED_CELLS);
    for (size_t i = width; i < row->count; i++) {
        if (!rc_cell_has_own_value(&row->cells[i]))
            continue;
        if (is_text)
            return rc_bad_source(rc_binder_at_cell(&body->columns, row, i), ROWCAST_ERROR,
                                 ROWCAST_CODE_LAYOUT,
                                 "%s lies past the last of the %zu columns; a value with the "
                                 "separator in it needs quotes",
                                 rc_quote(rc_cell_text(&row->cells[i])).text, width);
        warn_of_nameless(body, row, i);
        break;
    }
    return true;
}

static void check_nameless(const rc_grid_body *body, const rc_row *row)
{
    const rc_column_list *nameless = &body->columns.by_role[RC_COLUMN_NAMELESS];
    for (size_t i = 0; i < nameless->count && nameless->items[i].index < row->count; i++) {
        if (rc_cell_has_own_value(&row->cells[nameless->items[i].index])) {
            warn_of_nameless(body, row, nameless->items[i].index);
            return;
        }
    }
}

/** Whether a row has more than notes at the side. `first` is its first cell with a value. */
static bool has_named_value(const rc_grid_body *body, const rc_row *row, size_t first)
{
    for (size_t i = first; i < RC_MIN(row->count, body->columns.all.count); i++)
        if (role_of(body, i) >= RC_COLUMN_UNREAD && !rc_cell_is_empty(&row->cells[i]))
            return true;
    return false;
}

/* Records ---------------------------------------------------------------------------------- */

/** The first of these columns in which a row gives a value that is not for a `@multirow` list. */
static const rc_column *find_fresh_value(const rc_row *row, rc_column_list columns)
{
    for (const rc_column *column = columns.items; column < columns.items + columns.count;
         column++) {
        const rc_cell *cell = rc_row_cell(row, column->index);
        if (column->role > RC_COLUMN_UNREAD && !column->is_multirow && !rc_cell_is_empty(cell) &&
            !(cell->merged & RC_MERGED_FROM_ABOVE))
            return column;
    }
    return NULL;
}

/** With no key to go by, any value outside the lists starts a record. */
static bool continues(const rc_grid_body *body, const rc_row *row)
{
    const rc_columns *columns = &body->columns;
    if (columns->keys.count)
        return !find_fresh_value(row, columns->keys);
    return body->is_open && !find_fresh_value(row, columns->all);
}

bool rc_grid_body_starts_record(const rc_grid_body *body, const rc_row *row)
{
    const rc_columns *columns = &body->columns;
    if (!find_fresh_value(row, columns->keys.count ? columns->keys : columns->all))
        return false;
    size_t width = RC_MIN(row->count, columns->all.count);
    rc_row past = {.cells = row->cells + width, .count = row->count - width};
    return !rc_row_value_count(&past) &&
           rc_delimited_swallower(row, columns->all.count) == row->count &&
           (!rc_cell_is_marked(&row->cells[rc_row_first_value(row)]) ||
            columns->binder->job->source->comments == ROWCAST_NO);
}

static void continue_record(rc_grid_body *body, const rc_row *row)
{
    const rc_column *stray = find_fresh_value(row, body->columns.all);
    if (!body->is_open) {
        rc_bad_source(rc_binder_at_cell(&body->columns, row, body->columns.keys.items[0].index),
                      ROWCAST_ERROR, ROWCAST_CODE_MISSING,
                      "the key is missing, and there is no record above for this row to continue");
    } else if (stray) {
        rc_bad_source(rc_binder_at_cell(&body->columns, row, stray->index), ROWCAST_ERROR,
                      ROWCAST_CODE_LAYOUT,
                      "a row with no key continues the record above, so it can fill only "
                      "@multirow lists, and not %s",
                      rc_quote(stray->meaning->name).text);
    } else {
        body->columns.binder->part++;
        rc_columns_put(&body->columns, row);
    }
}

bool rc_grid_body_end(rc_grid_body *body)
{
    bool was_open = body->is_open;
    body->is_open = false;
    return !was_open || rc_record_end(body->columns.binder);
}

/** Whether a row of a file or sheet is to be passed over. */
static bool is_passed_over(rc_grid_body *body, const rc_row *row)
{
    size_t first = rc_row_first_value(row);
    if (first == row->count || is_comment(body, row, first))
        return true;
    bool fits = RC_LIKELY(row->count == body->columns.all.count) || check_width(body, row);
    if (body->columns.by_role[RC_COLUMN_NAMELESS].count)
        check_nameless(body, row);
    if (!fits || !has_named_value(body, row, first))
        return true;
    bool is_top = !body->is_past_top;
    body->is_past_top = true;
    return is_top && is_type_row(body, row);
}

bool rc_grid_body_row(rc_grid_body *body, const rc_row *row)
{
    const rc_columns *columns = &body->columns;
    if (body->kind != RC_GRID_SQL && is_passed_over(body, row))
        return true;
    if (columns->has_multirow && continues(body, row)) {
        continue_record(body, row);
        return columns->binder->segment->report.status < ROWCAST_ERROR_MEMORY;
    }
    if (!rc_grid_body_end(body) ||
        !rc_record_begin(columns->binder,
                         rc_cell_position(columns, row->line, columns->first_read)))
        return false;
    rc_columns_put(&body->columns, row);
    body->is_open = columns->has_multirow;
    return body->is_open || rc_record_end(columns->binder);
}
