/* The index tree: the JSON files that the data folder and its packages list in `indexes.json`. */
#ifndef ROWCAST_INDEX_H
#define ROWCAST_INDEX_H

#include <cjson/cJSON.h>
#include <rowcast/rowcast.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Finds the node at a path such as "monsters/wolf/model". A step into an array is a position, from
 * 0, and "" is the whole tree.
 *
 * Returns NULL if there is none. The node belongs to `db`. Safe from any number of threads.
 */
ROWCAST_API const cJSON *rowcast_index_get(const rowcast_db *db, const char *path);

#ifdef __cplusplus
}
#endif

#endif
