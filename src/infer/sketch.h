/* The sketch of a schema, and the steps that fill it in. */
#ifndef RC_INFER_SKETCH_H
#define RC_INFER_SKETCH_H

#include "infer/finding.h"
#include "record/scalar.h"

typedef struct rc_sketch rc_sketch;
typedef struct rc_sketch_field rc_sketch_field;

/** A hash table of rc_filed_hash, with 0 in its free slots. */
typedef RC_LIST(uint64_t) rc_value_set;

typedef struct rc_sketch_type {
    rowcast_kind kind; /**< Never optional, a ref, an array, flags or a union. */
    bool is_optional;
    struct rc_sketch_type *element; /**< Of a list or map. */
    rowcast_kind key;               /**< Of a map. */
    rc_sketch *sketch;              /**< An enum or struct. */
    const rc_sketch *ref;           /**< The table that it is a ref to, in spite of its `kind`. */
    const rc_sketch_field *by;      /**< The field that a ref goes by, unless that is the key. */
    rc_data values;                 /**< Of a scalar: all that the data has, none of them empty. */
    char decimal;                   /**< Their decimal mark, if the source names it. */
} rc_sketch_type;

struct rc_sketch_field {
    rc_text spelling; /**< What the data calls it; or, if `is_unspelled`, what it might. */
    rc_text words;
    bool is_unspelled; /**< Its value is found by position, or by an attribute. */
    rc_heading heading;
    bool is_counted;
    rc_value_set set; /**< Once it is counted: its values, if they all differ. */
    bool is_target;   /**< A ref goes by it; or, if it is a key, another key does. */

    /* What is printed. */
    const char *note;
    const char *name;
    rc_sketch_type *type; /**< NULL for an enum's member. */
    const char *extra;    /**< A default or a further attribute. */
    bool is_key;
    bool is_value;
    bool is_multirow;
    bool needs_spelling;    /**< Its name alone would not find it. */
    const char *separators; /**< A character each. "" never splits. */
};

typedef RC_LIST(rc_sketch_field *) rc_sketch_fields;

typedef enum rc_sketch_kind {
    RC_SKETCH_ENUM,
    RC_SKETCH_STRUCT,
    RC_SKETCH_TABLE,
    RC_SKETCH_SINGLETON
} rc_sketch_kind;

/** A declaration. */
struct rc_sketch {
    rc_sketch_kind kind;
    rc_text words; /**< What it might be called. */
    const char *name;
    rc_sketch_fields fields;
    bool is_printed;

    /* For a table. */
    rc_findings sources;
    const char *glob; /**< One pattern for the files of all its sources, or NULL. */
    rc_data records;  /**< Without the rows that continue one. */
    char decimal;
    rc_texts ignored;
    rc_texts losses;    /**< What no schema can load, and why. */
    bool is_unloadable; /**< Its losses cannot be passed over, so it is not printed. */
};

typedef RC_LIST(rc_sketch *) rc_sketches;

/** What is known while the fields of one table are typed. */
typedef struct rc_typing {
    rc_store *store;
    rc_sketch *table;
    rc_grid_kind grid;
    unsigned depth;
    bool met_ambiguous; /**< A column holds numbers, if only the decimal mark were known. */
    bool met_point;     /**< Some number shows that the mark is a point. */
    bool met_comma;
} rc_typing;

/* sketch.c */

rc_sketch_type *rc_type_new(rc_store *store, rowcast_kind kind, rc_sketch_type *element);

/** A struct or enum with no fields yet. */
rc_sketch_type *rc_type_declare(rc_store *store, rowcast_kind kind, rc_text words);

/** The type of values that name records. */
rc_sketch_type *rc_type_of_names(rc_store *store, rc_data names);

/** The scalar or struct inside any lists and maps. */
rc_sketch_type *rc_type_innermost(rc_sketch_type *type);

static inline bool rc_type_is_integer(const rc_sketch_type *type)
{
    return type->kind >= ROWCAST_I8 && type->kind <= ROWCAST_U64;
}

/** Whether a key or ref can have this type. */
static inline bool rc_type_can_name(const rc_sketch_type *type)
{
    return rc_type_is_integer(type) || type->kind == ROWCAST_STRING || type->kind == ROWCAST_ENUM;
}

/** Adds a field with no type yet. */
rc_sketch_field *rc_field_add(rc_store *store, rc_sketch *owner, rc_text spelling);

/** Adds a field that the data has no name for, before the others. */
rc_sketch_field *rc_field_add_first(rc_store *store, rc_sketch *owner, const char *name,
                                    rc_sketch_type *type);

/** Lets a field be missing. A list or map is then empty, and all else is absent. */
void rc_field_may_lack(rc_sketch_field *field);

/** Notes that the reading rules cannot load the values under a name, and passes them over. */
void rc_leave_out(rc_store *store, rc_sketch *table, rc_text name, const char *why);

/* tables.c */

/** Makes the tables, with their fields and keys. Files that belong together share one. */
rc_sketches rc_make_tables(rc_store *store, rc_findings findings, rowcast_report *report);

/* json.c, xml.c, columns.c: these give a table its fields. `first` is its first source. */

void rc_type_json_records(rc_typing *typing, const rc_finding *first);
void rc_type_xml_records(rc_typing *typing, const rc_finding *first);
void rc_type_rows(rc_typing *typing, const rc_finding *first);

/* json.c, packed.c, scalar.c, numbers.c: these may leave a note or attribute on `field`. */

/** Nulls are passed over. */
rc_sketch_type *rc_type_of_json(rc_typing *typing, rc_sketch_field *field, rc_data values);

/** A scalar, or the list or struct that each text holds. */
rc_sketch_type *rc_type_of_texts(rc_typing *typing, rc_sketch_field *field, rc_data values);

/** The narrowest scalar that loses nothing. */
rc_sketch_type *rc_type_of_scalars(rc_typing *typing, rc_sketch_field *field, rc_data values);

/** A number or bool; or ROWCAST_STRING, with a note if they only look like numbers. */
rowcast_kind rc_kind_of_numbers(rc_typing *typing, rc_sketch_field *field, rc_data values,
                                rowcast_kind declared);

static inline bool rc_reads_as(rowcast_kind kind, const rc_datum *value, rc_scalar_reader *reader,
                               rowcast_key *key)
{
    reader->type = &rc_scalar_types[kind];
    return rc_scalar_read(reader, &value->cell, key);
}

/* keys.c */

/** A value as the key that it would load as. It may lie in `digits`, of RC_NUMBER_SIZE bytes. */
rc_text rc_filed_text(const rc_sketch_type *type, size_t index, char *digits);
uint64_t rc_filed_hash(const rc_sketch_type *type, size_t index);

/** Stands for such a text in a set. */
uint64_t rc_hash_of(rc_text text);
bool rc_set_has(rc_value_set set, uint64_t hash);

/** Whether a table's field could be its key. If so, it has its `set`. */
bool rc_is_unique(rc_store *store, const rc_sketch *table, rc_sketch_field *field);

void rc_choose_key(rc_store *store, rc_sketch *table);
rc_sketch_fields rc_key_of(rc_store *store, const rc_sketch *table);

/* refs.c */

/** The fields besides its key that a ref may find a record by. */
#define RC_UNIQUE_NAMES "code name slug key"

void rc_find_refs(rc_store *store, rc_sketches tables);

/* names.c */

typedef struct rc_naming {
    rc_store *store;
    rc_dict symbols; /**< The loose forms of the C names so far. */
    rc_dict shapes;  /**< Enums and structs, by what is in them. */
    rc_dict counts;  /**< For a name that was taken: the last number that it got. */
} rc_naming;

/** Names the tables and their own fields. */
void rc_name_tables(rc_naming *naming, rc_sketches tables);

/** Names the enums and structs that are left once refs are known. Equal ones become one. */
void rc_name_types(rc_naming *naming, rc_sketches tables);

/* print.c */

void rc_print_schema(rc_store *store, rc_buffer *into, const char *prefix, rc_sketches tables);

/** The options of a source, each after a comma. */
void rc_print_options(rc_buffer *into, const rowcast_source *source);

/** A field as it is declared, without its comments. */
void rc_print_field(rc_buffer *into, const rc_sketch_field *field);

/** `text` as a glob that matches only itself. */
rc_text rc_glob_of(rc_store *store, rc_text text);

#endif
