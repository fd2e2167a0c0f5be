/* Tables from a SQLite file or a MySQL server, as records or as plain rows. */
#ifndef RC_READ_SQL_H
#define RC_READ_SQL_H

#include "read/server.h"
#include "record/cell.h"
#include "record/job.h"

/** Reads `job` and its siblings in one transaction, from `job->server` or else its SQLite file. */
void rc_read_sql(rc_job *job);

/** One table or query to read. */
typedef struct rc_select {
    const char *name;  /**< A table, by the name rule. A lone query may have NULL. */
    const char *query; /**< Read instead of `name`, unless it is NULL. */
    const char *label; /**< The table that faults name, or NULL. */
    bool optional;     /**< It is no error if the table is not there. */
    /**
     * Row 0 names the columns, and the records count from 1. If a writer spoils the transaction,
     * the read starts over: row 0 comes again, and what came before it is void.
     */
    rc_row_fn *row;
    void (*end)(void *context, bool whole); /**< Follows the rows, unless it is NULL. */
    void *context;
    rowcast_report *report; /**< For its faults. Selects may share one. */
    bool is_in_package;     /**< Its file may be a stranger's, and gets only so much work. */
} rc_select;

/**
 * Runs one or more selects in one read transaction on `server`, or if that is NULL on the SQLite
 * file at `place`. It uses the heap, files and progress of `reading`. False if the database as a
 * whole failed: every report then has an error, and all rows are void.
 */
bool rc_sql_read(const rc_reading *reading, const rc_server *server, const rc_place *place,
                 const rc_select *selects, size_t count);

#endif
