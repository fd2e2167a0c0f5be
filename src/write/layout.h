/* Where the names and the records of a grid go, under the options that it will be read with. */
#ifndef RC_WRITE_LAYOUT_H
#define RC_WRITE_LAYOUT_H

#include "write/columns.h"

#define RC_NO_NAMES ((size_t)-1)

/** A line is a row, or a column if the grid is transposed. Lines count from 0. */
typedef struct rc_layout {
    rc_columns columns; /**< NULL stands for one that is kept for a field that @only left out. */
    size_t names;       /**< The line of the names, or RC_NO_NAMES. */
    size_t first;       /**< The line of the first record. */
    size_t height;
    size_t width;
    bool transposed;
} rc_layout;

/** False after a fault. */
bool rc_layout_choose(rc_writer *writer, rc_layout *layout);

/** What a cell holds: nothing if `column` is NULL, else that column's name or a record's value. */
typedef struct rc_grid_spot {
    const rc_column *column;
    bool is_name;
    size_t row; /**< The record's position in its table. */
} rc_grid_spot;

static inline rc_grid_spot rc_layout_at(const rc_layout *layout, size_t y, size_t x)
{
    size_t line = layout->transposed ? x : y;
    if (line < layout->first && line != layout->names)
        return (rc_grid_spot){0};
    return (rc_grid_spot){layout->columns.items[layout->transposed ? y : x], line == layout->names,
                          line - layout->first};
}

#endif
