/* Rows into records: the rules that text files, sheets and SQL results share. */
#ifndef RC_READ_GRID_H
#define RC_READ_GRID_H

#include "record/cell.h"
#include "record/job.h"

/** In the three kinds of text, cells with a value are padded: see RC_CELL_PADDING. */
typedef enum rc_grid_kind {
    RC_GRID_TEXT,
    RC_GRID_TABS,
    RC_GRID_SEMICOLONS, /**< Text from a place where a point may group digits. */
    RC_GRID_SHEET,
    RC_GRID_SQL /**< Row 0 names the columns, and every other row is a record. */
} rc_grid_kind;

static inline rc_grid_kind rc_grid_kind_for(char separator)
{
    if (separator == '\t')
        return RC_GRID_TABS;
    return separator == ';' ? RC_GRID_SEMICOLONS : RC_GRID_TEXT;
}

typedef struct rc_grid rc_grid;

/** Adds a segment to `job`, for the rows to come. `sheet` is copied, or NULL. NULL on failure. */
rc_grid *rc_grid_open(rc_job *job, rc_grid_kind kind, const char *sheet);

/**
 * A grid that reads only as far as the header, to see how well it fits. It reports nothing, and
 * heeds only a header that names more fields than `demand`.
 */
rc_grid *rc_grid_probe(rc_job *job, size_t demand);

/** An rc_row_fn. It returns false once it wants no more rows. */
bool rc_grid_row(void *grid, const rc_row *row);

typedef struct rc_grid_fit {
    size_t fields;   /**< How many fields the header names. */
    uint32_t titles; /**< How many rows lie above it; 0 if it is a column, or one was a fault. */
    bool perfect;    /**< No header could name more. */
    bool empty;      /**< No row held anything. */
} rc_grid_fit;

/** Ends the last record and frees the grid. `whole` is false if the reader stopped at a fault. */
rc_grid_fit rc_grid_close(rc_grid *grid, bool whole);

/* Judging cells and rows without a table. -------------------------------------------------- */

/** Whether a cell has a value that is not just spread from the cell to its left. */
static inline bool rc_cell_has_own_value(const rc_cell *cell)
{
    return !rc_cell_is_empty(cell) && !(cell->merged & RC_MERGED_FROM_LEFT);
}

static inline size_t rc_row_value_count(const rc_row *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        count += rc_cell_has_own_value(&row->cells[i]);
    return count;
}

/** Whether a cell starts as a comment does. */
static inline bool rc_cell_is_marked(const rc_cell *cell)
{
    rc_text text = rc_cell_text(cell);
    return cell->form == RC_FORM_CELL && (rc_text_skip(&text, "#") || rc_text_skip(&text, "//"));
}

typedef enum rc_type_word { RC_NO_TYPE, RC_TYPE_OR_WORD, RC_TYPE } rc_type_word;

/** Knows `int`, and also `int?`, `int[]` and `list<int>`. `long` may be just a word. */
rc_type_word rc_type_word_in(rc_text text);

#endif
