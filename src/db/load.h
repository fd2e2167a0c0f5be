/*
 * The steps of a load: find each table's sources, read them, and assemble the tables.
 *
 * A plain open takes each step once. A lazy db takes them for a few tables at a time, and live data
 * keeps what was read, to assemble it again. Faults go to the report that a step is given.
 */
#ifndef RC_DB_LOAD_H
#define RC_DB_LOAD_H

#include "base/listing.h"
#include "db/open.h"
#include "record/plan.h"
#include "table/db.h"
#include "untyped/origin.h"

/** One table's jobs, in the order in which they apply. */
typedef struct rc_jobs {
    rc_job **items;
    size_t count;
} rc_jobs;

typedef struct rc_load {
    rc_request request; /**< A deep copy, with the manifest's options filled in. */
    rc_origin origin;
    rc_heap *heap;
    rc_reading reading;
    rc_plan *plan;          /**< NULL until rc_load_find needs it. */
    rc_jobs *jobs;          /**< For each table. */
    rowcast_report *faults; /**< For each table: those of reading and assembling it. */
    bool *wanted;           /**< For each table: whether the steps below concern it. */
    bool *on_server;        /**< For each table: whether it comes from `origin.server`. */
    const rc_db *earlier;   /**< Or NULL. A version of the same data, whose indexes may serve. */
    rc_arena arena;
    rc_listings listings;
    rc_dict data_folders;         /**< Of rc_data_folder, by path. */
    struct rc_finds *in_packages; /**< For each table, once rc_load_find has needed them. */

    /* For a snapshot that goes through the binder: it gives each table one job in the first layer.
     */
    void (*read_base)(void *context, rc_job *job);
    void *base_context;
    struct cJSON *base_index; /**< Stands in for the data folder's index tree. The load owns it. */
} rc_load;

/** Whether `read_base` reads the job. */
static inline bool rc_job_is_baked(const rc_load *load, const rc_job *job)
{
    return load->read_base && job->place.file == load->origin.path;
}

/** The rank of a table's first source. Faults are ordered by table, then source, then sheet. */
#define RC_TABLE_RANK(table) ((uint64_t)((table) + 1) << 40)

/** The table that a rank lies in. It is past the last table for a rank that lies in none. */
static inline size_t rc_rank_table(uint64_t rank)
{
    return (size_t)(rank >> 40) - 1;
}

/**
 * Sets `report->heap`, and wants `request->only` or else every table. It takes over `files`, or
 * makes its own if that is NULL. NULL on failure. The heap lasts as long as the load.
 */
rc_load *rc_load_new(const rc_request *request, rc_files *files, rowcast_report *report);
void rc_load_free(rc_load *load);

/** Frees the load, and ends a public call with its report. `load` may be NULL. */
rowcast_status rc_load_end(rc_load *load, rowcast_report *report, rowcast_report **out);

/** Fills `on_server`, for rc_load_new. False if the manifest lists what is no table. */
bool rc_load_mark_served(rc_load *load, rowcast_report *report);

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
 * With `options.rules` the tables keep their drafts, which need the plan and the segments' jobs.
 */
void rc_load_assemble(rc_load *load, rc_db *db, bool copies, rowcast_report *report);

/** Frees what reading gave the wanted tables' jobs, and the drafts that point to it. */
void rc_load_forget(rc_load *load, rc_db *db);

/** Completes an assembled db: its index tree, the warning of an unused variant, rules, `strict`. */
void rc_load_finish(rc_load *load, rc_db *db, rowcast_report *report);

/** All those steps. NULL after an error. */
rc_db *rc_load_all(rc_load *load, rowcast_report *report);

/** All that rc_open does with a new load, but for `lazy`: it opens snapshots and uses the cache. */
rc_db *rc_load_open(rc_load *load, rowcast_report *report);

/** A db that loads each table when it is first used. It takes over `load`, unless it fails. */
rc_db *rc_load_lazily(rc_load *load, rowcast_report *report);

#endif
