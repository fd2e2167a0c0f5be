/* Cell references, ranges of merged cells, and spreading a merged value over its range. */
#ifndef RC_READ_SHEET_MERGES_H
#define RC_READ_SHEET_MERGES_H

#include "record/cell.h"

#define RC_MAX_COLUMNS 16384

/** Reads 1 to 9 digits that are all of `text`, or returns UINT32_MAX. */
RC_ALWAYS_INLINE uint32_t rc_read_index(rc_text text)
{
    if (text.length == 0 || text.length > 9)
        return UINT32_MAX;
    uint32_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!rc_is_digit(text.data[i]))
            return UINT32_MAX;
        value = value * 10 + (uint32_t)(text.data[i] - '0');
    }
    return value;
}

/** Takes the column's letters off a reference such as `AB12`. Returns it, from 1, or 0 if bad. */
RC_ALWAYS_INLINE uint32_t rc_take_column(rc_text *reference)
{
    uint32_t column = 0;
    while (reference->length && column <= RC_MAX_COLUMNS) {
        uint32_t letter = (uint32_t)(reference->data[0] | 0x20) - 'a';
        if (letter >= 26)
            break;
        column = column * 26 + letter + 1;
        *reference = rc_text_after(*reference, 1);
    }
    return column <= RC_MAX_COLUMNS ? column : 0;
}

/** Rows and columns count from 1, and both ends are included. */
typedef struct rc_range {
    uint32_t top, left, bottom, right;
} rc_range;

/** Adds the range that text such as `A1:C2` names to `merges`. False if it names none. */
bool rc_merges_add(rc_buffer *merges, rc_text text);

/** Puts ranges in reading order, and drops those that are there twice. */
void rc_merges_sort(rc_buffer *merges);

/** The last row that any of the ranges reaches. */
uint32_t rc_merges_last_row(const rc_buffer *merges);

/** The merges that a reader passes through on its way down a sheet. */
typedef struct rc_spread {
    const rc_buffer *merges; /**< Sorted. */
    size_t started;          /**< How many of them start above the next row. */
    rc_buffer open;
    rc_arena text; /**< The values of the open ones. */
} rc_spread;

typedef enum rc_spread_result {
    RC_SPREAD_ROW,
    RC_SPREAD_NOTHING_NEW, /**< Every value that the row had is hidden by a merge. */
    RC_SPREAD_OVERLAP,
    RC_SPREAD_NO_MEMORY
} rc_spread_result;

/** Makes a row, a buffer of rc_cell, at least `count` cells long. */
bool rc_row_widen(rc_buffer *cells, size_t count);

/** Fills the cells of a row that merges cover. Rows come in order, and may be left out if empty. */
rc_spread_result rc_spread_row(rc_spread *spread, uint32_t row, rc_buffer *cells);

#endif
