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
#include "snapshot/frame.h"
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
    rc_plan *plan;        /**< NULL until rc_load_find needs it. */
    rc_buffer unread;     /**< Pointers to the jobs that rc_load_read is to read. */
    const rc_db *earlier; /**< Or NULL. A version of the same data, whose indexes may serve. */
    const struct rc_image *stored; /**< Or NULL. The origin, if it is a snapshot to convert. */
    rc_arena arena;
    rc_listings listings;
    rc_dict data_folders; /**< Of rc_data_folder, by path. */

    /* For each table: */
    bool *wanted;    /**< Whether the steps below concern it. */
    bool *on_server; /**< Whether it comes from `origin.server`. */
    rc_jobs *jobs;
    struct rc_finds *in_packages; /**< NULL until rc_load_find needs them. */
    rowcast_report *strays;       /**< Warnings of files in packages that were meant for it. */
    rowcast_report *faults;       /**< Those of reading and assembling it. */
} rc_load;

/** Whether the job reads `load->stored`. */
static inline bool rc_job_is_baked(const rc_load *load, const rc_job *job)
{
    return load->stored && job->place.file == load->origin.path;
}

/** The rank of a table's first source. Faults are ordered by table, then source, then sheet. */
#define RC_TABLE_RANK(table) ((uint64_t)((table) + 1) << 40)

/** The table that a rank lies in. It is past the last table for a rank that lies in none. */
static inline size_t rc_rank_table(uint64_t rank)
{
    return (size_t)(rank >> 40) - 1;
}

/**
 * Sets `report->heap`, which lasts as long as the load, and wants `request->only` or else every
 * table. NULL on failure.
 */
rc_load *rc_load_new(const rc_request *request, rowcast_report *report);
void rc_load_free(rc_load *load);

/** Frees the load, and ends a public call with its report. `load` may be NULL. */
rowcast_status rc_load_end(rc_load *load, rowcast_report *report, rowcast_report **out);

/** What a record depends on, at any depth, besides its own sources. */
typedef struct rc_needs {
    struct rc_target {
        struct rc_target *next;
        size_t table;
    } * targets;      /**< The tables that its refs point into. */
    bool names_files; /**< It has a `@file` check. */
} rc_needs;

/** Adds a record's needs, and with `past_refs` those of its targets. False if memory runs out. */
bool rc_needs_find(rc_needs *needs, const rowcast_type *record, bool past_refs, rc_arena *arena);

/** Makes the wanted tables this one and those that it reaches by refs. */
bool rc_load_want(rc_load *load, size_t table, rowcast_report *report);

/** Fills `jobs` and `unread`. It lists folders, but opens no source. False if that is the end. */
bool rc_load_find(rc_load *load, rowcast_report *report);

/** Reads the jobs in `unread`. Their faults stay with them. */
void rc_load_read(rc_load *load);

/**
 * Makes the wanted tables from their jobs' segments, with all their faults, and sets them in `db`.
 * Refs to other tables are linked to those that `db` has already. The segments are used up, unless
 * `copies` is set: then they stay as they are, and must outlast the tables, which point into them.
 * With `options.rules` the tables keep their drafts, which need the plan and the segments' jobs.
 */
void rc_load_assemble(rc_load *load, rc_db *db, bool copies, rowcast_report *report);

/** Completes an assembled db: its index tree, the warning of an unused variant, rules, `strict`. */
void rc_load_finish(rc_load *load, rc_db *db, rowcast_report *report);

/** Frees what reading gave the wanted tables' jobs, and the drafts that point to it. */
void rc_load_forget(rc_load *load, rc_db *db);

/** Takes all those steps, for a new db. With NULL, it reports that memory ran out. */
void rc_load_fill(rc_load *load, rc_db *db, rowcast_report *report);

/** The db that lies in a snapshot which fits the schema, still to be finished. Or NULL. */
rc_db *rc_load_image(const rc_load *load, const rc_snapshot *snapshot);

/** Returns `db`; but if `report` has an error, closes it and returns NULL. */
rc_db *rc_db_unless_failed(rc_db *db, const rowcast_report *report);

/* The ways to open a db with a new load. Each returns NULL after an error. ------------------ */

/** From the sources. */
rc_db *rc_load_all(rc_load *load, rowcast_report *report);

/** The same, by way of `options.cache_dir`. */
rc_db *rc_load_cached(rc_load *load, rowcast_report *report);

/** From an origin that is a snapshot, with any packages laid over it. */
rc_db *rc_load_snapshot(rc_load *load, rowcast_report *report);

/** Whichever of those three applies. */
rc_db *rc_load_open(rc_load *load, rowcast_report *report);

/** A db that loads each table when it is first used. It takes over `load`, unless it fails. */
rc_db *rc_load_lazily(rc_load *load, rowcast_report *report);

#endif
