/* Finding records. Generated headers wrap these in typed functions; all allocate nothing. */
#ifndef ROWCAST_LOOKUP_H
#define ROWCAST_LOOKUP_H

#include <rowcast/descriptors.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * One field's part of a key. Integers, bools, enums, flags and datetimes are `integer` (a u64
 * keeps its bits), floats `real`, and strings `text`. A ref is the key that it goes by.
 */
typedef union rowcast_key {
    int64_t integer;
    double real;
    const char *text;
} rowcast_key;

/** The records of one table, in source order. They last until their db is closed. */
typedef struct rowcast_table {
    const void *rows;
    size_t count;
    size_t stride; /**< The size of a record. */
} rowcast_table;

/** What the inline lookups read of a db. */
struct rowcast_db {
    const rowcast_schema *ready; /**< The schema, unless tables may still have to be loaded. */
    const rowcast_table *const *tables;
};

/** The slow half of rowcast_table_of. */
ROWCAST_API const rowcast_table *rowcast_table_fetch(const rowcast_db *db,
                                                     const rowcast_schema *schema, size_t table);

/**
 * The table at this position in `schema`, loaded first if the db is lazy. Never NULL: it is empty
 * if `db` is NULL or of another schema, or if loading failed.
 */
static inline const rowcast_table *rowcast_table_of(const rowcast_db *db,
                                                    const rowcast_schema *schema, size_t table)
{
    return db && db->ready == schema ? db->tables[table] : rowcast_table_fetch(db, schema, table);
}

/** Finds the record with this key, or NULL. The key is a single integer or enum. */
ROWCAST_API const void *rowcast_table_find_int(const rowcast_table *table, int64_t key);

/** Finds the record with this key, or NULL. The key is a single string. */
ROWCAST_API const void *rowcast_table_find_string(const rowcast_table *table, const char *key);

/** Finds the record with this key, or NULL. `key` has a part for each of the key's fields. */
ROWCAST_API const void *rowcast_table_find(const rowcast_table *table, const rowcast_key *key);

/** Some records of a table: the one at `i` is row `positions[i]`. */
typedef struct rowcast_matches {
    const void *rows;
    const uint32_t *positions;
    size_t count;
} rowcast_matches;

/* In the queries below, `index` is a position in rowcast_table_info.indexes, and a key has a part
   for each of that index's fields. Records in which one of them is absent are not in the index. */

/** The one record with these values under a `@unique`, or NULL. */
ROWCAST_API const void *rowcast_table_find_unique(const rowcast_table *table, size_t index,
                                                  const rowcast_key *key);

/** All records with these values under an `@index`, in source order. */
ROWCAST_API rowcast_matches rowcast_table_match(const rowcast_table *table, size_t index,
                                                const rowcast_key *key);

/** All records from `low` to `high`, both included, by value and then in source order. */
ROWCAST_API rowcast_matches rowcast_table_range(const rowcast_table *table, size_t index,
                                                const rowcast_key *low, const rowcast_key *high);

/**
 * Among the records that equal `key` in all parts but the last, the first whose last part is
 * nearest to the key's; the lower value on a tie. For a string that is the first at or after it,
 * else the last before it. NULL if there is none.
 */
ROWCAST_API const void *rowcast_table_nearest(const rowcast_table *table, size_t index,
                                              const rowcast_key *key);

/** The entry with this key in a map of the type `map`, or NULL. */
ROWCAST_API const void *rowcast_map_find(const rowcast_type *map, const void *entries, size_t count,
                                         rowcast_key key);

#ifdef __cplusplus
}
#endif

#endif
