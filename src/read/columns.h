/* What each column of a grid means, worked out once from its header. */
#ifndef RC_READ_COLUMNS_H
#define RC_READ_COLUMNS_H

#include "record/packed.h"
#include "record/route.h"

typedef enum rc_column_role {
    RC_COLUMN_NAMELESS,
    RC_COLUMN_REMARK, /**< Headed `#...` */
    RC_COLUMN_UNREAD,
    /* The rest are read, and are put in this order. */
    RC_COLUMN_TAG,
    RC_COLUMN_PLAIN,
    RC_COLUMN_IN_RUN, /**< A run holds all of a list or map, with a scalar in each column. */
    RC_COLUMN_ROUTED,
    RC_COLUMN_VARIANT,
    RC_COLUMN_ROLES
} rc_column_role;

typedef struct rc_column {
    const rc_slot *plain; /**< The slot, if the column is simply one of the record's. */
    rc_meaning *meaning;  /**< NULL if it has no name, or is a remark. */
    rc_packing *packing;  /**< If `plain` is a list or struct with a short way. */
    uint32_t index;
    uint32_t run_length; /**< For the first of a run. */
    uint8_t role;
    bool is_merged;   /**< Its header is merged with the one to its left. */
    bool is_multirow; /**< It may be filled in a row that continues a record. */
    bool minds_empty; /**< An empty cell in it may mean more than none at all. */
} rc_column;

/** Copies of some of the columns, in order. */
typedef struct rc_column_list {
    rc_column *items;
    size_t count;
} rc_column_list;

typedef struct rc_columns {
    rc_binder *binder;     /**< Its arena holds all this. */
    const uint32_t *lines; /**< If the grid is transposed: each column's line. */
    size_t line_count;
    bool is_padded; /**< The cells are text, and padded. */

    rc_column_list all;
    rc_column_list keys;
    rc_column_list by_role[RC_COLUMN_ROLES];
    const rc_column **chosen; /**< Room for a pointer to each plain column. */
    size_t first_read;
    bool has_multirow;
} rc_columns;

/** Where a cell is in the source. `line` is its row's. */
static inline rc_position rc_cell_position(const rc_columns *columns, uint32_t line, size_t index)
{
    if (!columns->lines)
        return (rc_position){line, (uint32_t)index + 1};
    return (rc_position){columns->lines[RC_MIN(index, columns->line_count - 1)], line};
}

/** The binder, told that it is at this cell. */
static inline rc_binder *rc_binder_at_cell(const rc_columns *columns, const rc_row *row,
                                           size_t index)
{
    columns->binder->at = rc_cell_position(columns, row->line, index);
    return columns->binder;
}

/** A row's cell. A short row has empty ones. */
static inline const rc_cell *rc_row_cell(const rc_row *row, size_t index)
{
    static const rc_cell empty = {.text = ""};
    return index < row->count ? &row->cells[index] : &empty;
}

/** The position of a row's first cell that is not empty, or else its count. */
static inline size_t rc_row_first_value(const rc_row *row)
{
    size_t index = 0;
    while (index < row->count && rc_cell_is_empty(&row->cells[index]))
        index++;
    return index;
}

/** How many fields a row names. Where that is `floor` or fewer, the count may fall short. */
size_t rc_header_score(rc_binder *binder, const rc_row *row, size_t floor);

/**
 * Gives each of `columns->all` its meaning and role from a header, and returns how many fields it
 * names. `lower` is NULL unless it has two rows.
 */
size_t rc_columns_name(rc_columns *columns, const rc_row *upper, const rc_row *lower);

/** The same with no header: the columns are the fields, in order. */
void rc_columns_name_in_order(rc_columns *columns);

/** Settles where the named columns go, and reports their faults. False if no row can be read. */
bool rc_columns_arrange(rc_columns *columns, uint32_t header_line);

/** Puts a row's cells into the record, or into its `@multirow` lists once it has been continued. */
void rc_columns_put(const rc_columns *columns, const rc_row *row);

/** The columns so far that lead to one place. */
typedef struct rc_column_uses {
    const rc_column *first;
    size_t count;
} rc_column_uses;

/** The entry of `all`, in the binder's scratch, for where `meaning` leads. NULL on failure. */
rc_column_uses *rc_column_uses_of(rc_binder *binder, rc_dict *all, const rc_meaning *meaning);

#endif
