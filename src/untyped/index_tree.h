/* Merging the files that each `indexes.json` lists into one tree. */
#ifndef RC_UNTYPED_INDEX_TREE_H
#define RC_UNTYPED_INDEX_TREE_H

#include <rowcast/index.h>

#include "base/files.h"

#define RC_INDEX_FILE "indexes.json"

/**
 * Merges into `*tree` the index of the data `folder`, unless that is NULL, and then those of the
 * packages in `options`, with its variables. `*tree` is NULL or a snapshot's tree, and stays NULL
 * if no folder has an index. The caller frees it, after an error too. False after an error.
 */
bool rc_index_tree_merge(cJSON **tree, const char *folder, const rowcast_options *options,
                         rc_files *files, rowcast_report *report);

/** rowcast_index_get on a tree, which may be NULL. */
const cJSON *rc_index_tree_find(const cJSON *tree, const char *path);

#endif
