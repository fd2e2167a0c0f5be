/* How one version differs from another, in the form that listeners get. */
#ifndef RC_LIVE_CHANGES_H
#define RC_LIVE_CHANGES_H

#include <rowcast/live.h>

#include "table/db.h"

typedef struct rc_changes {
    rc_db *old; /**< Held. NULL until a table is compared. */
    struct rc_table_changes *tables;
    rc_arena arena;
} rc_changes;

/** Compares one table, unless that is done already against this `old`. False if memory runs out. */
bool rc_changes_find(rc_changes *changes, rc_db *old, const rc_db *new, size_t table,
                     unsigned threads);

/** Sets the three lists of a table that was compared. False if they are all empty. */
bool rc_changes_show(const rc_changes *changes, size_t table, rowcast_live_change *change);
void rc_changes_free(rc_changes *changes);

/** True if the tables are known to hold the same values without a look at them. */
bool rc_tables_surely_equal(const rc_table *old, const rc_table *new);

/** Whether two nodes of the index tree hold the same, in the same order. Either may be NULL. */
bool rc_nodes_equal(const cJSON *a, const cJSON *b);

#endif
