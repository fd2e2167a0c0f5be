/* Splitting TSV and CSV text into rows of cells. It knows nothing of tables. */
#ifndef RC_READ_DELIMITED_H
#define RC_READ_DELIMITED_H

#include "base/input.h"
#include "record/cell.h"

typedef struct rc_delimited {
    rc_input *input;
    const char *at;  /**< Where the next row starts, in the input's window. */
    uint32_t number; /**< Of the next row. */
    uint32_t line;
    char separator; /**< A tab brings TSV's rules for quotes, and any other CSV's. */
    bool quotes;
    bool quiet;  /**< Faults are not reported. */
    bool failed; /**< It stopped at a fault. */

    rc_buffer cells;
    rc_arena text; /**< The row's cells that differ from their source. */
} rc_delimited;

/** Starts at the start of the input's window. Faults go to the input's report. */
void rc_delimited_open(rc_delimited *reader, rc_input *input, char separator, bool quotes);
void rc_delimited_close(rc_delimited *reader);

/** Reads a row, which may be empty, and lasts until the next call. False at the end or a fault. */
bool rc_delimited_next(rc_delimited *reader, rc_row *row);

/** Where the next row starts in the input. */
static inline uint64_t rc_delimited_offset(const rc_delimited *reader)
{
    return reader->input->offset + (uint64_t)(reader->at - reader->input->start);
}

/** Goes to the row at `offset`, which lies in the window or at its end. */
static inline void rc_delimited_move(rc_delimited *reader, uint64_t offset, uint32_t line)
{
    reader->at = reader->input->start + (offset - reader->input->offset);
    reader->line = line;
}

/** Gives `take` every row, empty ones too, until it wants no more. False after a fault. */
bool rc_delimited_read(rc_input *input, char separator, bool quotes, rc_row_fn *take,
                       void *context);

/**
 * In TSV a quoted cell with a tab in it may not leave its row short of `width`, which only the
 * caller knows. Returns the position of such a cell, or else the row's count.
 */
size_t rc_delimited_swallower(const rc_row *row, size_t width);

#define RC_SWALLOWED_CELLS                                                                         \
    "the quote that opens this cell would swallow the cells after it; if quotes are only text "    \
    "here, give the source quotes: false"

#endif
