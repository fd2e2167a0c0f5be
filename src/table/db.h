/* A db: a counted set of tables. Every rowcast_db is one of these. */
#ifndef RC_TABLE_DB_H
#define RC_TABLE_DB_H

#include "base/dict.h"
#include "base/report.h"
#include "table/table.h"

/** What loads the tables of a lazy db. */
typedef struct rc_lazy {
    /** Makes sure that a table is loaded, and adds its faults to `report`, unless that is NULL. */
    void (*load)(struct rc_lazy *lazy, size_t table, rowcast_report *report);
    void (*release)(struct rc_lazy *lazy);
} rc_lazy;

typedef struct rc_db {
    rowcast_db view; /**< Its tables are rc_empty_table until they are set. */
    const rowcast_schema *schema;
    rc_heap *heap;
    atomic_size_t holders;
    struct cJSON *index; /**< The index tree, which the db owns, or NULL. */
    rc_dict wide_nodes;  /**< For finding the members of the index tree's wide nodes. */
    rc_arena arena;      /**< Holds that, and the variant. */
    char *variant;       /**< The one that its records were read under, or NULL. */
    rc_lazy *lazy;       /**< Or NULL. */
} rc_db;

/** A db with one holder and empty tables, or NULL. rowcast_close frees it. */
rc_db *rc_db_new(rc_heap *heap, const rowcast_schema *schema);

static inline rc_db *rc_db_of(const rowcast_db *db)
{
    return (rc_db *)db;
}

/** A table as it is now: a lazy db does not load it. Its `info` is NULL if it is not set. */
static inline rc_table *rc_db_table(const rc_db *db, size_t table)
{
    return (rc_table *)db->view.tables[table];
}

/** Gives a db that has no variant a copy of this one, unless it is empty. */
bool rc_db_set_variant(rc_db *db, rc_text variant, rowcast_report *report);

/** Drops the table that was there, and takes over the caller's hold on `table`, or on NULL. */
void rc_db_set_table(rc_db *db, size_t position, rc_table *table);

#endif
