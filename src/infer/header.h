/* Finding the header of a grid, for grids.c. Every row has a value. */
#ifndef RC_INFER_HEADER_H
#define RC_INFER_HEADER_H

#include "infer/finding.h"

/** Where the head of a grid is, among its rows. */
typedef struct rc_head {
    rc_data names;     /**< One row or two; none if there is no header. */
    rc_data body;      /**< The rows that can be records. */
    bool has_preamble; /**< Rows of several values above the names are passed over. */
} rc_head;

/** Fills the headings of `grid` too. */
rc_head rc_find_head(rc_store *store, const rc_finding *grid, rc_data rows);

/** The first column with a value. */
static inline size_t rc_row_start(const rc_datum *row)
{
    size_t column = 0;
    while (!rc_row_has(row, column))
        column++;
    return column;
}

/** How many values a row has, counting a merged one once. */
static inline size_t rc_row_fill(const rc_datum *row)
{
    size_t count = 0;
    for (RC_EACH_CHILD(value, row))
        count += rc_cell_has_own_value(&value->cell);
    return count;
}

static inline bool rc_row_is_marked(const rc_datum *row)
{
    return rc_cell_is_marked(&row[1 + rc_row_start(row)].cell);
}

static inline rc_text rc_row_text(const rc_datum *row, size_t column)
{
    const rc_datum *value = rc_row_value(row, column);
    return value->cell.form == RC_FORM_BROKEN ? rc_text_of("") : rc_text_trim(rc_datum_text(value));
}

static inline rc_text rc_without_mark(rc_text text)
{
    while (rc_text_skip(&text, "#"))
        ;
    return rc_text_trim(text);
}

#endif
