/* The rows below a grid's header: comments, records, and rows that continue a record. */
#ifndef RC_READ_GRID_BODY_H
#define RC_READ_GRID_BODY_H

#include "read/columns.h"
#include "read/grid.h"

typedef struct rc_grid_body {
    rc_columns columns;
    rc_grid_kind kind;
    bool is_open;     /**< The last record may still be continued. */
    bool is_past_top; /**< It has had a row that is no comment, so any row may come next. */
} rc_grid_body;

static inline bool rc_grid_is_text(rc_grid_kind kind)
{
    return kind < RC_GRID_SHEET;
}

/** False if reading should stop. */
bool rc_grid_body_row(rc_grid_body *body, const rc_row *row);

/** Ends a record that could still have been continued. False if reading should stop. */
bool rc_grid_body_end(rc_grid_body *body);

/** Checks a row above the header. False, after an error, if it looks like a record. */
bool rc_grid_body_title(rc_grid_body *body, const rc_row *row);

/* For a reader that splits its source among threads, once the grid is past its top. -------- */

/** Its columns then stay the same. */
rc_grid_body *rc_grid_body_of(rc_grid *grid);

/** Another grid on `job`, for later rows of one that may be reading meanwhile. */
rc_grid *rc_grid_fork(const rc_grid *grid, rc_job *job);

/** Whether a row of text is sure to start a record. It reports nothing. */
bool rc_grid_body_starts_record(const rc_grid_body *body, const rc_row *row);

#endif
