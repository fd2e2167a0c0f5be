/* Finding the header of a grid, for grid.c. Every row has a value. */
#ifndef RC_INFER_HEADER_H
#define RC_INFER_HEADER_H

#include "infer/infer.h"

typedef struct rc_layout {
    rc_store *store;
    rc_finding *finding;
    rc_data rows;
    size_t width;     /**< Of the widest row. */
    bool *is_numeric; /**< For each column: whether the last rows have mostly numbers there. */
    size_t fullest;   /**< The most values in one of the first rows. */
    size_t top;       /**< The first row below any notes. */
    size_t header;    /**< Its place among the rows. */
    size_t body;      /**< The place of the first row that can be a record. */
} rc_layout;

/** Sets `width`, `is_numeric` and `fullest` from the rows. */
void rc_layout_survey(rc_layout *self);

/** Whether each row starts with a name, and its values agree with each other and not by column. */
bool rc_layout_is_transposed(const rc_layout *self);

/** Sets `header` and `body`. False if no row above the first record can be a header. */
bool rc_layout_find_header(rc_layout *self);

/** Fills in the finding's headings. */
void rc_layout_name_columns(const rc_layout *self);

static inline size_t rc_row_length(const rc_datum *row)
{
    return row->span - 1;
}

/** The first column with a value. */
static inline size_t rc_row_start(const rc_datum *row)
{
    size_t column = 0;
    while (column < rc_row_length(row) && !rc_row_value(row, column))
        column++;
    return column;
}

/** How many values a row has, counting a merged one once. */
static inline size_t rc_row_fill(const rc_datum *row)
{
    size_t count = 0;
    for (size_t i = 0; i < rc_row_length(row); i++)
        count += rc_row_value(row, i) && !(rc_row_value(row, i)->cell.merged & RC_MERGED_FROM_LEFT);
    return count;
}

static inline bool rc_row_is_marked(const rc_datum *row)
{
    return rc_cell_is_marked(&rc_row_value(row, rc_row_start(row))->cell);
}

static inline rc_text rc_row_text(const rc_datum *row, size_t column)
{
    const rc_datum *value = rc_row_value(row, column);
    return value && value->cell.form != RC_FORM_BROKEN ? rc_text_trim(rc_datum_text(value))
                                                       : rc_text_of("");
}

static inline rc_text rc_without_mark(rc_text text)
{
    while (rc_text_skip(&text, "#"))
        ;
    return rc_text_trim(text);
}

#endif
