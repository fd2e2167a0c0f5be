/* Reading a source with no table to fill: the right reader, and what it finds. */
#ifndef RC_UNTYPED_VISIT_H
#define RC_UNTYPED_VISIT_H

#include "read/grid.h"
#include "read/server.h"
#include "read/workbook.h"

/** A text file, a sheet or a SQL table. */
typedef struct rc_grid_head {
    rc_grid_kind kind;
    const char *name;      /**< Of the sheet or table, or NULL. It lasts for the visit. */
    char separator;        /**< Of a text file. */
    rc_workbook *workbook; /**< Of a sheet, which is number `sheet` in it. */
    size_t sheet;
} rc_grid_head;

/** Put it first in a struct of your own. The callbacks report their faults in `report`. */
typedef struct rc_visitor {
    rc_files *files;
    rowcast_report *report; /**< Its heap is the visit's. */
    rc_place place;         /**< Its `file` is read. */

    /** Reads the values of a JSON file. Faults that it leaves in `json` are reported for it. */
    void (*json)(struct rc_visitor *visitor, rc_json *json, bool is_lines);
    void (*xml)(struct rc_visitor *visitor, rc_input *input);

    /** Starts a grid. If one has begun and not ended, its rows so far are void. */
    void (*begin)(struct rc_visitor *visitor, const rc_grid_head *head);
    /** Takes a row that has a value, or any row of a SQL table. False after a fault. */
    bool (*row)(struct rc_visitor *visitor, const rc_row *row);
    /** Follows the last row of a grid that was read without a fault. */
    void (*end)(struct rc_visitor *visitor);
} rc_visitor;

/**
 * Reads the file, or with a `server` the table that `source` names there. Unless `source` names a
 * sheet or table, all of a file's are read. False after a fault.
 */
bool rc_visit(rc_visitor *visitor, const rowcast_source *source, const rc_server *server);

#endif
