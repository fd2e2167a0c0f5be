/* The one tree that the files listed in each `indexes.json` merge into. */
#ifndef RC_UNTYPED_INDEX_TREE_H
#define RC_UNTYPED_INDEX_TREE_H

#include <rowcast/index.h>

#include "base/listing.h"
#include "table/db.h"

#define RC_INDEX_FILE "indexes.json"

/**
 * Merges into `*tree` the index of the data `folder`, unless that is NULL, and then those of the
 * packages in `options`, with its variables. `*tree` is NULL or a snapshot's tree, and stays NULL
 * if no folder has an index. The caller frees it, after an error too.
 */
void rc_index_tree_merge(cJSON **tree, const char *folder, const rowcast_options *options,
                         const rc_listings *listings, rowcast_report *report);

/** Lets rowcast_index_get step into a finished tree's wide nodes at once. False on failure. */
bool rc_index_tree_map(rc_db *db);

#endif
