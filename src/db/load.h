/*
 * The steps of a load: find each table's sources, read them, and assemble the tables.
 *
 * A plain open takes each step once. A lazy db takes them for a few tables at a time, and live data
 * keeps what was read, to assemble it again. Faults go to the report that a step is given.
 */
#ifndef RC_DB_LOAD_H
#define RC_DB_LOAD_H

#include "db/open.h"
#include "db/origin.h"
#include "record/plan.h"
#include "table/db.h"

/** One table's jobs, in the order in which they apply. */
typedef struct rc_jobs {
    rc_job **items;
    size_t count;
} rc_jobs;

typedef struct rc_load {
    rc_request request; /**< A deep copy, with the manifest's options and `threads` filled in. */
    rc_origin origin;
    rc_heap *heap;
    rc_reading reading;
    rc_plan *plan; /**< NULL until rc_load_find needs it. */
    rc_jobs *jobs; /**< For each table. */
    bool *wanted;  /**< For each table: whether the steps below concern it. All start true. */
    rc_arena arena;
    rc_dict folders; /**< The listings that finding has needed. */
} rc_load;

/** Sets `report->heap`. It takes over `files`, or makes its own if that is NULL. NULL on failure.
 */
rc_load *rc_load_new(const rc_request *request, rc_files *files, rowcast_report *report);
void rc_load_free(rc_load *load);

/** Makes the wanted tables this one and those that it reaches by refs. */
bool rc_load_want(rc_load *load, size_t table, rowcast_report *report);

/** Fills `jobs`. It opens no source, but lists folders. False if the load cannot go on. */
bool rc_load_find(rc_load *load, rowcast_report *report);

/** Reads the jobs that have neither segments nor a failure. Their faults stay with them. */
void rc_load_read(rc_load *load);

/**
 * Makes the wanted tables from their jobs' segments, with all their faults, and sets them in `db`.
 * Refs to other tables are linked to those that `db` has already. The segments are used up, unless
 * `copies` is set: then they stay as they are, and must outlast the tables, which point into them.
 */
void rc_load_assemble(rc_load *load, rc_db *db, bool copies, rowcast_report *report);

/** All three steps, with the index tree and `strict`. NULL after an error. */
rc_db *rc_load_all(rc_load *load, rowcast_report *report);

#endif
