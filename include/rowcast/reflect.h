/*
 * Reading a db with no generated code: for editors, consoles and script bindings.
 *
 * Tables, fields, members, defaults, checks and doc comments are listed by the structs of
 * descriptors.h. Names here are the schema's own, matched exactly. Every function takes NULL for a
 * schema, db, type or name and then finds nothing, and is safe from any number of threads.
 */
#ifndef ROWCAST_REFLECT_H
#define ROWCAST_REFLECT_H

#include <rowcast/lookup.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Schemas ---------------------------------------------------------------------------------- */

/**
 * Builds descriptors from the `size` bytes of JSON that `rowcast gen --compiled` wrote, which may
 * be freed after the call. Records get the layout that generated code would give them.
 *
 * On failure `*schema` is NULL. `allocator` and `report` may be NULL.
 */
ROWCAST_API rowcast_status rowcast_schema_load(const char *json, size_t size,
                                               const rowcast_allocator *allocator,
                                               rowcast_schema **schema, rowcast_report **report);

/** Frees what rowcast_schema_load gave, after every db of it is closed. NULL is fine. */
ROWCAST_API void rowcast_schema_free(rowcast_schema *schema);

/** The table or singleton with this name, or NULL. */
ROWCAST_API const rowcast_table_info *rowcast_schema_table(const rowcast_schema *schema,
                                                           const char *name);

/** The enum, flags, struct or union with this name, or a table's or save's struct; or NULL. */
ROWCAST_API const rowcast_type *rowcast_schema_type(const rowcast_schema *schema, const char *name);

/** A struct's field with this name, or NULL. */
ROWCAST_API const rowcast_field *rowcast_type_field(const rowcast_type *type, const char *name);

/** The member of an enum, flags or union with this name, or NULL. */
ROWCAST_API const rowcast_member *rowcast_type_member(const rowcast_type *type, const char *name);

/* Values ----------------------------------------------------------------------------------- */

/**
 * A typed view of a record or a part of one, which lasts as long as its db.
 *
 * The functions below open optionals, so `type` is never one. An absent value has its `type` and
 * no `data`. With no `type` either, there is no such value. Both may be passed on safely.
 */
typedef struct rowcast_value {
    const rowcast_type *type;
    const void *data;
} rowcast_value;

/** The schema that a db was opened with. */
ROWCAST_API const rowcast_schema *rowcast_db_schema(const rowcast_db *db);

/** The records of the table with this name, loaded first if the db is lazy; or NULL. */
ROWCAST_API const rowcast_table *rowcast_db_table(const rowcast_db *db, const char *table);

/** The record at this position in a table, in source order. A singleton's is at 0. */
ROWCAST_API rowcast_value rowcast_db_record(const rowcast_db *db, const char *table, size_t index);

/**
 * The record with this key. `key` has `count` texts, one for each of the key's fields, spelled as
 * in data: "7", "0x10", "epic". Where the table has no such record, the value is absent.
 */
ROWCAST_API rowcast_value rowcast_db_find(const rowcast_db *db, const char *table,
                                          const char *const *key, size_t count);

/**
 * Follows a path such as `drops[0].item.name` or `stats.hp`, through optionals, refs and unions.
 *
 * A step is `.name`, `[name]`, or `["name"]` for one that holds a `]`. It names a field, a union's
 * tag (which is a string), a position or a map's key. The result is absent if this value lacks
 * what another of its type could have, and has no `type` if none could.
 */
ROWCAST_API rowcast_value rowcast_value_at(rowcast_value value, const char *path);

/** How many elements a list or array has, entries a map, or fields a struct. Else 0. */
ROWCAST_API size_t rowcast_value_count(rowcast_value value);

/** One of those, by position. A map's entry is a struct with the fields `key` and `value`. */
ROWCAST_API rowcast_value rowcast_value_part(rowcast_value value, size_t index);

/** The record that a ref points to, or the struct that a union holds. Others stay as they are. */
ROWCAST_API rowcast_value rowcast_value_target(rowcast_value value);

/**
 * Reads an integer, bool, enum, flags or datetime, or a ref's key. False, with `*integer`
 * untouched, if the value is absent, of another kind, or a u64 past INT64_MAX.
 */
ROWCAST_API bool rowcast_value_int(rowcast_value value, int64_t *integer);

/** The same, but false for a negative value. */
ROWCAST_API bool rowcast_value_uint(rowcast_value value, uint64_t *integer);

/** Reads a float, or an integer as the nearest double. False for anything else. */
ROWCAST_API bool rowcast_value_real(rowcast_value value, double *real);

/** A string, a json field's text, an enum's or union's member name, or a ref's key. Else NULL. */
ROWCAST_API const char *rowcast_value_text(rowcast_value value);

/**
 * Writes a value as compact JSON, as `rowcast get` does, with a NUL after it.
 *
 * Like snprintf, it returns the whole length, which is `size` or more if `into` was too small; but
 * then `into` is left empty. It returns 0 if there is no such value, or memory ran out.
 */
ROWCAST_API size_t rowcast_value_json(rowcast_value value, char *into, size_t size);

#ifdef __cplusplus
}
#endif

#endif
