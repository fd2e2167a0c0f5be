/* Data without a schema: any source as a cJSON tree, an index over it, and exact writing. */
#ifndef ROWCAST_UNTYPED_H
#define ROWCAST_UNTYPED_H

#include <cjson/cJSON.h>
#include <rowcast/descriptors.h>
#include <rowcast/index.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Reads the file or SQL table called `name` from `data`, which is a folder, a manifest, a SQLite
 * file or a `mysql://` address. With a NULL `data`, `name` is the path of a file.
 *
 * Of `options`, which may be NULL, only `files`, `allocator` and `strict` count. The tree itself is
 * in cJSON's memory: free it with cJSON_Delete. On failure `*tree` is NULL. `report` may be NULL.
 */
ROWCAST_API rowcast_status rowcast_untyped_read(const char *data, const char *name,
                                                const rowcast_options *options, cJSON **tree,
                                                rowcast_report **report);

/**
 * The same, with the name in `source->glob`, where it is no pattern. The source's `format`,
 * `encoding`, `sheet`, `table`, `separator`, `quotes`, `comments`, `header` (one row) and `skip`
 * count as they do in a schema, and the `path` "." makes the root of XML the one record. Leave the
 * rest zero.
 */
ROWCAST_API rowcast_status rowcast_untyped_read_source(const char *data,
                                                       const rowcast_source *source,
                                                       const rowcast_options *options, cJSON **tree,
                                                       rowcast_report **report);

/**
 * Reads an integer, whether the node is a number or the raw digits of one past 2^53. False, with
 * `*value` unchanged, if the node is NULL, is no whole number, or does not fit.
 */
ROWCAST_API bool rowcast_untyped_int(const cJSON *node, int64_t *value);
ROWCAST_API bool rowcast_untyped_uint(const cJSON *node, uint64_t *value);

/** Finds the records of a tree by one member. Any number of threads may search it. */
typedef struct rowcast_untyped_index rowcast_untyped_index;

/**
 * Indexes the objects in `records`, an array or an object, by their integer or string `member`.
 *
 * Records that lack it, or where it is null, are left out. It is an error if two have the same
 * value, if one has another kind of value, or if there are records and none has the member. The
 * records must outlive the index. On failure `*index` is NULL. `report` may be NULL.
 */
ROWCAST_API rowcast_status rowcast_untyped_index_new(const cJSON *records, const char *member,
                                                     rowcast_untyped_index **index,
                                                     rowcast_report **report);

/** NULL is fine. */
ROWCAST_API void rowcast_untyped_index_free(rowcast_untyped_index *index);

/**
 * The record with this value, or NULL. An integer and the string that spells it are one value, so
 * 7 finds "7", though not "007". A NULL index finds nothing.
 */
ROWCAST_API const cJSON *rowcast_untyped_find_int(const rowcast_untyped_index *index,
                                                  int64_t value);
ROWCAST_API const cJSON *rowcast_untyped_find_uint(const rowcast_untyped_index *index,
                                                   uint64_t value);
ROWCAST_API const cJSON *rowcast_untyped_find_string(const rowcast_untyped_index *index,
                                                     const char *value);

/**
 * Writes any tree as JSON whose numbers read back exactly. The file appears by rename, whole or
 * not at all. What would not read back is an error: NaN, infinity, text that is not UTF-8, a raw
 * node that is not JSON, and nesting past 64 levels. `report` may be NULL.
 */
ROWCAST_API rowcast_status rowcast_untyped_write(const cJSON *tree, const char *path,
                                                 rowcast_report **report);

#ifdef __cplusplus
}
#endif

#endif
