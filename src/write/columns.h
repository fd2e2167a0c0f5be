/* Choosing the columns of a table, such as `pos.x` and `drops[0]`, and finding their values. */
#ifndef RC_WRITE_COLUMNS_H
#define RC_WRITE_COLUMNS_H

#include "write/cell.h"

/** A step on the way from a record to a cell. A column is the last one. */
typedef struct rc_column {
    const struct rc_column *parent; /**< NULL for a field of the table. */
    const char *name;               /**< The whole path. */
    const rowcast_field *field;     /**< The innermost field on the path. */
    const rowcast_type *type;
    size_t owner;    /**< The position of the table's field that it lies in. */
    size_t position; /**< In a list or array. */
    rowcast_key key; /**< In a map. */
    /** The next to share this column: another member of a union has the name with another type. */
    const struct rc_column *namesake;
} rc_column;

typedef struct rc_columns {
    const rc_column **items;
    size_t count;
} rc_columns;

/** Lays out every field by its style, in the writer's arena. False after a fault. */
bool rc_columns_choose(rc_writer *writer, rc_columns *columns);

/** The half of rc_column_datum for a column that has a parent. */
rc_datum rc_column_inner_datum(const rc_column *column, const void *record);

static inline rc_datum rc_column_datum(const rc_column *column, const void *record)
{
    if (column->parent)
        return rc_column_inner_datum(column, record);
    return (rc_datum){column->field, column->type, (const char *)record + column->field->offset};
}

#endif
