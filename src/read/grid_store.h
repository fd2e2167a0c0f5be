/* Rows kept for later, and only their cells that hold something: for a header, or to transpose. */
#ifndef RC_READ_GRID_STORE_H
#define RC_READ_GRID_STORE_H

#include "record/cell.h"

typedef struct rc_grid_store {
    rc_buffer cells;
    rc_arena text;
    rc_buffer lines; /**< Transposed: the line (uint32_t) that each column came from. */
} rc_grid_store;

rc_grid_store rc_grid_store_new(rc_heap *heap);
void rc_grid_store_free(rc_grid_store *store);

/* These return false if memory runs out. */

bool rc_grid_store_add(rc_grid_store *store, const rc_row *row);

/** Keeps a row as a column. Long runs of empty rows close up. */
bool rc_grid_store_add_column(rc_grid_store *store, const rc_row *row);

/** Gives `take` the rows in order, until it wants no more. Their text lasts as the store does. */
bool rc_grid_store_replay(rc_grid_store *store, rc_row_fn *take, void *context);

#endif
