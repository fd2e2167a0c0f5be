/* Finding records. Generated headers wrap these in typed functions; all allocate nothing. */
#ifndef ROWCAST_LOOKUP_H
#define ROWCAST_LOOKUP_H

#include <rowcast/descriptors.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Hints that keep a loop of lookups short. */
#if defined(__GNUC__)
#define ROWCAST_PURE __attribute__((pure))
#define ROWCAST_LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define ROWCAST_PURE
#define ROWCAST_LIKELY(condition) (condition)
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

/** A stretch of a paged key map: `count` keys from `first` on, whose slots begin at `start`. */
typedef struct rowcast_key_page {
    uint32_t first; /**< The low half of its offset from the map's first key. */
    uint32_t count;
    uint32_t start;
} rowcast_key_page;

/** What the inline lookups read of a hashed key map. A cell holds a number, and a tag above it. */
typedef struct rowcast_hashed {
    const uint64_t *words; /**< Each group's key, exclusive or `word_of_zero`. */
    uint64_t word_of_zero;
    uint64_t factor;     /**< An integer key times this is its hash. */
    uint64_t home_count; /**< How many cells a search may begin at. */
    uint32_t tag_mask;
} rowcast_hashed;

/** Leads from a key to a number. Only the functions below read it. All zero, it finds nothing. */
typedef struct rowcast_key_map {
    uint64_t first; /**< The lowest integer key. */
    uint64_t span; /**< So many keys from `first` on fall in the pages, or else have a slot each. */
    const uint32_t *slots;         /**< NULL if each slot would hold its own position. */
    const rowcast_key_page *pages; /**< If not NULL, one for every 2 ^ `shift` keys. */
    /**
     * For other keys, and then `span` is 0. It may be read inline only if there are `slots`, which
     * are then the cells of an `@index` of one integer.
     */
    const rowcast_hashed *hashed;
    unsigned shift;
} rowcast_key_map;

/** A `@unique`, whose map gives rows; or an `@index`, whose map gives groups of equal rows. */
typedef struct rowcast_table_index {
    rowcast_key_map map;
    size_t group_count;
    const uint32_t *starts; /**< Where each group begins in `positions`, and the last one ends. */
    const uint32_t *positions;
} rowcast_table_index;

/** The records of one table, in source order. They last until their db is closed. */
typedef struct rowcast_table {
    const void *rows;
    size_t count;
    size_t stride; /**< The size of a record. */
    rowcast_key_map key;
    const rowcast_table_index *indexes;
    size_t index_count;
} rowcast_table;

/** What the inline lookups read of a db. */
struct rowcast_db {
    const rowcast_schema *ready; /**< The schema, unless tables may still have to be loaded. */
    const rowcast_table *const *tables;
};

/** The slow half of rowcast_table_of. */
ROWCAST_API ROWCAST_PURE const rowcast_table *
rowcast_table_fetch(const rowcast_db *db, const rowcast_schema *schema, size_t table);

/**
 * The table at this position in `schema`, loaded first if the db is lazy. Never NULL: it is empty
 * if `db` is NULL or of another schema, or if loading failed.
 */
static inline const rowcast_table *rowcast_table_of(const rowcast_db *db,
                                                    const rowcast_schema *schema, size_t table)
{
    if (ROWCAST_LIKELY(db && db->ready == schema))
        return db->tables[table];
    return rowcast_table_fetch(db, schema, table);
}

/* The halves of the lookups below. Each gives a number, which is out of range if there is none. */

ROWCAST_API ROWCAST_PURE size_t rowcast_hashed_find_int(const rowcast_table *table,
                                                        const rowcast_hashed *hashed, int64_t key);
ROWCAST_API ROWCAST_PURE size_t rowcast_hashed_find(const rowcast_table *table,
                                                    const rowcast_hashed *hashed,
                                                    const rowcast_key *key);

/** The cell where the search for a key with this hash begins, and the key's tag. */
static inline uint32_t rowcast_hashed_home(const rowcast_hashed *hashed, uint64_t hash,
                                           uint32_t *tag)
{
    uint64_t place = (hash >> 32) * hashed->home_count;
    *tag = (uint32_t)place & hashed->tag_mask;
    return (uint32_t)(place >> 32);
}

/** The number under `tag` in one of two cells. Any other tag leaves high bits set. */
static inline uint32_t rowcast_hashed_guess(const uint32_t *cells, uint32_t tag)
{
    uint32_t first = cells[0] ^ tag;
    uint32_t second = cells[1] ^ tag;
    return first < second ? first : second;
}

static inline size_t rowcast_key_map_find_int(const rowcast_table *table,
                                              const rowcast_key_map *map, int64_t key)
{
    uint64_t offset = (uint64_t)key - map->first;
    if (!ROWCAST_LIKELY(offset < map->span))
        return map->hashed ? rowcast_hashed_find_int(table, map->hashed, key) : SIZE_MAX;
    if (map->pages) {
        const rowcast_key_page *page = &map->pages[offset >> map->shift];
        uint32_t slot = (uint32_t)offset - page->first;
        if (!ROWCAST_LIKELY(slot < page->count))
            return SIZE_MAX;
        offset = slot + page->start;
    }
    return ROWCAST_LIKELY(map->slots) ? map->slots[offset] : (size_t)offset;
}

static inline size_t rowcast_key_map_find(const rowcast_table *table, const rowcast_key_map *map,
                                          const rowcast_key *key)
{
    return map->hashed ? rowcast_hashed_find(table, map->hashed, key)
                       : rowcast_key_map_find_int(table, map, key->integer);
}

/** Scattered integers are nearly always in the first two cells, and are then found with no call. */
static inline size_t rowcast_group_find(const rowcast_table *table,
                                        const rowcast_table_index *groups, const rowcast_key *key)
{
    const rowcast_hashed *hashed = groups->map.hashed;
    if (hashed && groups->map.slots) {
        uint32_t tag;
        uint32_t home = rowcast_hashed_home(hashed, (uint64_t)key->integer * hashed->factor, &tag);
        size_t group = rowcast_hashed_guess(groups->map.slots + home, tag);
        if (ROWCAST_LIKELY(group < groups->group_count &&
                           hashed->words[group] == ((uint64_t)key->integer ^ hashed->word_of_zero)))
            return group;
        return rowcast_hashed_find_int(table, hashed, key->integer);
    }
    return rowcast_key_map_find(table, &groups->map, key);
}

/** The record at this position in source order, or NULL past the end. */
static inline const void *rowcast_table_at(const rowcast_table *table, size_t row)
{
    return ROWCAST_LIKELY(row < table->count) ? (const char *)table->rows + row * table->stride
                                              : NULL;
}

/** Finds the record with this key, or NULL. The key is a single integer or enum. */
static inline const void *rowcast_table_find_int(const rowcast_table *table, int64_t key)
{
    return rowcast_table_at(table, rowcast_key_map_find_int(table, &table->key, key));
}

/** Finds the record with this key, or NULL. The key is a single string; NULL finds nothing. */
ROWCAST_API ROWCAST_PURE const void *rowcast_table_find_string(const rowcast_table *table,
                                                               const char *key);

/** Finds the record with this key, or NULL. `key` has a part for each of the key's fields. */
static inline const void *rowcast_table_find(const rowcast_table *table, const rowcast_key *key)
{
    return rowcast_table_at(table, rowcast_key_map_find(table, &table->key, key));
}

/** Some records of a table: the one at `i` is row `positions[i]`. */
typedef struct rowcast_matches {
    const void *rows;
    const uint32_t *positions;
    size_t count;
} rowcast_matches;

/* In the queries below, `index` is a position in rowcast_table_info.indexes, and a key has a part
   for each of that index's fields. Records in which one of them is absent are not in the index.
   A NULL string or a NaN finds nothing. */

/** The one record with these values under a `@unique`, or NULL. */
static inline const void *rowcast_table_find_unique(const rowcast_table *table, size_t index,
                                                    const rowcast_key *key)
{
    if (index >= table->index_count)
        return NULL;
    return rowcast_table_at(table, rowcast_key_map_find(table, &table->indexes[index].map, key));
}

/** All records with these values under an `@index`, in source order. */
static inline rowcast_matches rowcast_table_match(const rowcast_table *table, size_t index,
                                                  const rowcast_key *key)
{
    rowcast_matches matches = {table->rows, NULL, 0};
    if (ROWCAST_LIKELY(index < table->index_count)) {
        const rowcast_table_index *groups = &table->indexes[index];
        size_t group = rowcast_group_find(table, groups, key);
        if (group < groups->group_count) {
            matches.positions = groups->positions + groups->starts[group];
            matches.count = groups->starts[group + 1] - groups->starts[group];
        }
    }
    return matches;
}

/** All records from `low` to `high`, both included, by value and then in source order. */
ROWCAST_API ROWCAST_PURE rowcast_matches rowcast_table_range(const rowcast_table *table,
                                                             size_t index, const rowcast_key *low,
                                                             const rowcast_key *high);

/**
 * Among the records that equal `key` in all parts but the last, the first whose last part is
 * nearest to the key's; the lower value on a tie. For a string that is the first at or after it,
 * else the last before it. NULL if there is none.
 */
ROWCAST_API ROWCAST_PURE const void *rowcast_table_nearest(const rowcast_table *table, size_t index,
                                                           const rowcast_key *key);

/** The entry with this key in a map of the type `map`, or NULL. */
ROWCAST_API ROWCAST_PURE const void *rowcast_map_find(const rowcast_type *map, const void *entries,
                                                      size_t count, rowcast_key key);

#ifdef __cplusplus
}
#endif

#endif
