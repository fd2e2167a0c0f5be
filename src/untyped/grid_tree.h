/* The rows of a grid as an array of objects. */
#ifndef RC_UNTYPED_GRID_TREE_H
#define RC_UNTYPED_GRID_TREE_H

#include <cjson/cJSON.h>

#include "untyped/visit.h"

/** Rows are kept until the last one has come, since any cell can make its column text. */
typedef struct rc_grid_tree {
    const rowcast_source *source;
    rowcast_report *report;
    rc_place place;
    rc_grid_kind kind;
    rc_buffer rows; /**< Of rc_row. */
    rc_arena arena;
} rc_grid_tree;

/** False if memory ran out. */
bool rc_grid_tree_add(rc_grid_tree *grid, const rc_row *row);

/** Fills `array`. False after a fault, or with none if memory ran out. */
bool rc_grid_tree_build(rc_grid_tree *grid, cJSON *array);

/** Forgets the rows, and frees their memory. */
void rc_grid_tree_clear(rc_grid_tree *grid);

#endif
