/*
 * What the stages of loading a compiled schema share: reading it, and settling what was read.
 *
 * The first fault is reported and sticks. Reading goes on after it with zeroes and NULLs, and
 * nothing is settled.
 */
#ifndef RC_SCHEMA_COMPILED_LOADER_H
#define RC_SCHEMA_COMPILED_LOADER_H

#include "base/json_tree.h"
#include "schema/compiled.h"
#include "schema/names.h"

/** Every type but a scalar is the first member of one of these. */
typedef struct rc_type_node {
    rowcast_type type;
    struct rc_type_node *next;
    cJSON *declaration;        /**< Or NULL. */
    bool is_record;            /**< It is a table's or a save's, so no field may hold it. */
    rowcast_table_info *table; /**< The table whose record this is. */
    const char *by;            /**< Ref: the name of the field that it goes by, unless the key. */
    size_t depth;              /**< How deeply a value nests. Known once `type.size` is set. */
} rc_type_node;

typedef struct rc_loader {
    rowcast_schema *schema;
    rc_data_model model;
    rc_arena *arena;  /**< The schema's. */
    rc_arena scratch; /**< Freed after the load. */
    const rc_place *place;
    rowcast_report *report;
    rowcast_status status;
    rowcast_type *subject; /**< The type at hand, which a fault is said to be in; or NULL. */
    rc_dict declared;      /**< From names to nodes. */
    rc_type_node *nodes;
    cJSON taken; /**< An array of the members that have been read. */
} rc_loader;

/** Reports that the schema is damaged. */
void rc_loader_fail(rc_loader *loader, const char *format, ...) RC_PRINTF(2, 3);

/** Returns `block`, and notes that memory ran out if it is NULL. */
void *rc_loader_got(rc_loader *loader, void *block);

/** Cleared objects in the schema's arena. NULL if `count` is 0, or after any fault. */
void *rc_loader_objects(rc_loader *loader, size_t count, size_t size);

/* Each of these takes a member out of `object`. One that is not there gives zero or NULL. */

cJSON *rc_take(rc_loader *loader, cJSON *object, const char *member);
const char *rc_take_text(rc_loader *loader, cJSON *object, const char *member);
bool rc_take_truth(rc_loader *loader, cJSON *object, const char *member);

/** A name of the schema language, which must be there. "" after a fault. */
const char *rc_take_name(rc_loader *loader, cJSON *object, const char *member);

/** The position, from 1, of a string in `words`, which end with NULL. */
size_t rc_take_word(rc_loader *loader, cJSON *object, const char *member, const char *const *words);

/** The first element of an array. */
cJSON *rc_take_array(rc_loader *loader, cJSON *object, const char *member, size_t *count);

/** A list of strings that ends with NULL. */
const char *const *rc_take_texts(rc_loader *loader, cJSON *object, const char *member);

typedef void rc_object_fn(rc_loader *loader, cJSON *object, void *into);

/** An array of descriptors of `size` bytes, each of which `read` fills from one object. */
void *rc_take_objects(rc_loader *loader, cJSON *object, const char *member, size_t size,
                      size_t *count, rc_object_fn *read);

/** The whole number from 0 to `most` in `node`, which may be NULL. */
uint32_t rc_loader_count(rc_loader *loader, const cJSON *node, uint32_t most);

/** Makes it a fault if `object` is none, or has a member that nothing took. */
void rc_loader_finish(rc_loader *loader, const cJSON *object);

/** Reads the declarations into the schema, and finds the fields that refs go by. */
void rc_loader_read(rc_loader *loader, cJSON *root);

/** Reads the rest of a table, once its record's fields have been read. */
void rc_loader_read_table(rc_loader *loader, cJSON *object, rowcast_table_info *table);

/** Finds the key or unique field that a ref goes by, once all tables have been read. */
void rc_loader_aim_ref(rc_loader *loader, rc_type_node *ref);

/** Refuses what would be misread, and sets all sizes, alignments and offsets. */
void rc_loader_settle(rc_loader *loader);

/* Sets of kinds. */
#define RC_KIND(name) (1U << ROWCAST_##name)
#define RC_KINDS(first, last) ((2U << ROWCAST_##last) - (1U << ROWCAST_##first))
#define RC_KEY_KINDS (RC_KINDS(I8, U64) | RC_KIND(STRING) | RC_KIND(ENUM) | RC_KIND(REF))

static inline bool rc_is_among(const rowcast_type *type, unsigned kinds)
{
    return (1U << type->kind & kinds) != 0;
}

#endif
