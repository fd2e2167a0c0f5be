/* Turning refs from keys into pointers. */
#ifndef RC_TABLE_LINK_H
#define RC_TABLE_LINK_H

#include "table/db.h"
#include "table/draft.h"

/** The record that a ref of this type and key leads to, or NULL. It loads no table of a lazy db. */
const void *rc_ref_target(const rowcast_db *db, const rowcast_type *ref, const rowcast_key *key);

/** Before linking: finds what these drafts have lost, and what their refs miss there. */
void rc_losses_weigh(rc_draft *const *drafts, size_t count, const rc_db *db);

/** Links the refs in some rows to the tables of `db`, whose key and unique indexes are built. */
void rc_link(rc_stretch *stretch, const rc_db *db);

/** Moves the refs in copies of finished rows to the tables of `db`. False if one misses. */
bool rc_link_again(const rc_db *db, const rc_shape *shape, const rc_table *table, size_t begin,
                   size_t end);

/** Whether linking changes a field that refs are looked up by, so that one thread must do it. */
bool rc_link_changes_targets(const rowcast_table_info *table);

/** Whether linking can change what an index holds, as it removes weak refs. */
bool rc_link_changes_index(const rowcast_table_info *table, const rowcast_index_info *index);

#endif
