/* Cell references, ranges of merged cells, and spreading a merged value over its range. */
#ifndef RC_READ_SHEET_MERGES_H
#define RC_READ_SHEET_MERGES_H

#include "read/sax.h"
#include "record/cell.h"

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

/** Makes a row, a buffer of rc_cell, at least `count` cells long. */
bool rc_row_widen(rc_buffer *cells, size_t count);

/**
 * Fills the cells that merges cover in the row that `sax` is at. Rows come in order, and may be
 * left out if empty. False if merges hide every value that the row had, or after a fault.
 */
bool rc_spread_row(rc_spread *spread, rc_sax *sax, rc_buffer *cells);

#endif
