/*
 * The steps of `rowcast infer`, and the sketch of a schema that they build.
 *
 * files -> data -> findings (where records are) -> tables of typed fields -> keys -> refs -> names
 * -> text
 */
#ifndef RC_INFER_H
#define RC_INFER_H

#include "infer/data.h"
#include "read/grid.h"
#include "read/workbook.h"

/** The generator's limit for one struct. */
#define RC_MOST_FIELDS 4096

typedef struct rc_key_set rc_key_set;
typedef struct rc_sketch rc_sketch;
typedef struct rc_sketch_field rc_sketch_field;

typedef struct rc_sketch_type {
    rowcast_kind kind; /**< Never optional, a ref, flags or a union. */
    bool is_optional;
    struct rc_sketch_type *element; /**< Of a list, array or map. */
    rowcast_kind key;               /**< Of a map. */
    size_t length;                  /**< Of an array. */
    rc_sketch *sketch;              /**< An enum or struct. */
    const rc_sketch *ref;           /**< The table that it is a ref to, in spite of its `kind`. */
    const rc_sketch_field *by;      /**< The field that a ref goes by, unless that is the key. */
    rc_data values;                 /**< Of a scalar: all that the data has, none of them empty. */
} rc_sketch_type;

struct rc_sketch_field {
    rc_text spelling;  /**< What the data calls it; or, if `is_unspelled`, what it might. */
    bool is_unspelled; /**< Its value is found by position, or by an attribute. */
    const char *name;
    bool needs_spelling; /**< Its name alone would not find it. */
    rc_sketch_type *type;
    bool is_key;
    bool is_unique;
    bool is_target; /**< Another table's key is a ref to it, so it cannot be one itself. */
    bool is_value;
    bool is_multirow;
    const char *separators[2];
    const char *extra; /**< A default and further attributes, as they are printed. */
    const char *note;
    rc_text doc;
    rc_text declared;      /**< The type that the data itself gives it, such as `float`. */
    const rc_key_set *set; /**< Its values, once they are known to be all different. */
    bool has_duplicates;
};

typedef struct rc_sketch_fields {
    rc_sketch_field **items;
    size_t count;
} rc_sketch_fields;

typedef enum rc_syntax { RC_SYNTAX_JSON, RC_SYNTAX_XML, RC_SYNTAX_GRID } rc_syntax;

typedef struct rc_heading {
    rc_text name;
    rc_text caption; /**< What a further row of the header says of the column. */
    rc_text type;    /**< What a row of types says of it. */
    bool is_merged;  /**< With the one to its left. */
} rc_heading;

/** A column that a SQL table declares to be part of its primary key, or a foreign key. */
typedef struct rc_constraint {
    rc_text column;
    rc_text target; /**< The table that it refers to, or "" in a primary key. */
} rc_constraint;

typedef struct rc_constraints {
    rc_constraint *items;
    size_t count;
} rc_constraints;

/** Records that one `@source` would give. */
typedef struct rc_finding {
    const char *file;
    rowcast_source source;
    rc_syntax syntax;
    rc_text title; /**< What the table might be called. */
    rc_data records;
    bool is_single;     /**< They are one record that is not part of a series. */
    bool is_named;      /**< Each record's member name or element name tells it from the rest. */
    rc_texts elsewhere; /**< Names in the record that other findings read. */
    rc_grid_kind grid;
    rc_heading *headings;
    size_t width;
    rc_constraints constraints;
    const char *note;
} rc_finding;

typedef struct rc_findings {
    rc_finding **items;
    size_t count;
} rc_findings;

typedef enum rc_sketch_kind {
    RC_SKETCH_ENUM,
    RC_SKETCH_STRUCT,
    RC_SKETCH_TABLE,
    RC_SKETCH_SINGLETON
} rc_sketch_kind;

/** A declaration. */
struct rc_sketch {
    rc_sketch_kind kind;
    rc_text title;
    const char *name;
    rc_sketch_fields fields; /**< Or an enum's members, which have no type. */
    bool is_printed;

    /* For a table. */
    rc_findings sources;
    const char *glob; /**< One pattern for the files of all its sources, or NULL. */
    rc_data records;
    size_t record_count; /**< Less than that of `records` if some are rows that continue one. */
    char decimal;
    rc_texts ignored;
    bool is_unloadable; /**< Its losses cannot be passed over, so it is not printed. */
    rc_texts losses;    /**< What no schema can load, and why. */
};

typedef struct rc_sketchs {
    rc_sketch **items;
    size_t count;
} rc_sketchs;

/** What is known while the fields of one table are typed. */
typedef struct rc_typing {
    rc_store *store;
    rc_sketch *table;
    rc_grid_kind grid; /**< RC_GRID_TEXT for JSON and XML too. */
    unsigned depth;
    bool met_ambiguous; /**< A column holds numbers, if only the decimal mark were known. */
    bool met_point;     /**< Some number shows that the mark is a point. */
    bool met_comma;
} rc_typing;

/* files.c */

/** Reads files and folders. A file that cannot be read is a fault in `report`. */
rc_findings rc_infer_read(rc_store *store, rc_files *files, rc_texts paths, const char *encoding,
                          rowcast_report *report);

/* styles.c */

/** Sets `shows_date` in the cells of a sheet's rows. */
void rc_mark_dates(rc_store *store, rc_workbook *workbook, size_t sheet, rc_data rows);

/* locate.c, grid.c: these add what they find, with `place`'s file and source. */

void rc_locate_in_json(rc_store *store, const rc_finding *place, rc_data values, bool is_lines,
                       rc_findings *found);
void rc_locate_in_xml(rc_store *store, const rc_finding *place, const rc_datum *root,
                      rc_findings *found);
void rc_locate_in_grid(rc_store *store, const rc_finding *place, rc_data rows, rc_findings *found,
                       rowcast_report *report);

/* tables.c */

/** Makes the tables, with their fields and keys. Files that belong together share one. */
rc_sketchs rc_infer_tables(rc_store *store, rc_files *files, rc_findings findings,
                           rowcast_report *report);

/* sketch.c */

rc_sketch_type *rc_type_new(rc_store *store, rowcast_kind kind, rc_sketch_type *element);

/** A struct or enum with no fields yet. */
rc_sketch_type *rc_type_declare(rc_store *store, rowcast_kind kind, rc_text title);

/** The scalar or struct inside any lists and maps. */
rc_sketch_type *rc_type_innermost(rc_sketch_type *type);

static inline bool rc_type_is_integer(const rc_sketch_type *type)
{
    return type->kind >= ROWCAST_I8 && type->kind <= ROWCAST_U64;
}

/** Adds a field with no type yet. */
rc_sketch_field *rc_field_add(rc_store *store, rc_sketch *owner, rc_text spelling);

/** Adds a field that the data has no name for, before the others. */
rc_sketch_field *rc_field_add_first(rc_store *store, rc_sketch *owner, rc_text title,
                                    rc_sketch_type *type);

/** Lets a field be missing. A list or map is then empty, and all else is absent. */
void rc_field_may_lack(rc_sketch_field *field);

void rc_field_remove(rc_sketch *owner, size_t position);

/** Notes that the reading rules cannot load the values under a name. */
void rc_table_lose(rc_store *store, rc_sketch *table, rc_text name, const char *why);

/** Takes back the owner's last field, whose values the reading rules cannot load, and says so. */
void rc_field_leave_out(rc_typing *typing, rc_sketch *owner, const char *why);

/* json.c, xml.c, columns.c: these give a table its fields. */

void rc_type_json_records(rc_typing *typing, const rc_finding *all);
void rc_type_xml_records(rc_typing *typing, const rc_finding *all);
void rc_type_rows(rc_typing *typing, const rc_finding *all);

/** The type of JSON values in `field`, or in its elements. Nulls are passed over. */
rc_sketch_type *rc_type_of_json(rc_typing *typing, rc_sketch_field *field, rc_data values);

/* scalar.c, numbers.c, packed.c */

/** The narrowest scalar that loses nothing. It may leave a note or attribute on `field`. */
rc_sketch_type *rc_type_of_scalars(rc_typing *typing, rc_sketch_field *field, rc_data values);

/** The same, or the list or struct that each text holds. */
rc_sketch_type *rc_type_of_texts(rc_typing *typing, rc_sketch_field *field, rc_data values);

/** The type of values that name records or entries: an integer if all are plain, or a string. */
rc_sketch_type *rc_type_of_names(rc_store *store, rc_data names);

/** Why no field can take this cell, or NULL. */
const char *rc_why_unreadable(const rc_sketch_type *type, const rc_datum *value);

bool rc_datum_is_number(const rc_datum *datum);

/* keys.c */

void rc_choose_key(rc_store *store, rc_sketch *table);

bool rc_has_key(const rc_sketch *table);

/** The only key field, or NULL. */
rc_sketch_field *rc_single_key(const rc_sketch *table);

/** The values of a table's field, or NULL if it cannot be a key. */
const rc_key_set *rc_unique_values(rc_store *store, const rc_sketch *table, rc_sketch_field *field);

/* set.c */

#define RC_NO_PLACE SIZE_MAX

/** The set of a type's values, or NULL if one is empty or there twice. */
const rc_key_set *rc_key_set_new(rc_store *store, const rc_sketch *table,
                                 const rc_sketch_type *type);

/** The place among those values of the one that is filed under `text`, or RC_NO_PLACE. */
size_t rc_key_set_find(const rc_key_set *set, rc_text text);

/** What a value is filed under. It may lie in `digits`, of RC_NUMBER_SIZE bytes. */
rc_text rc_filed_text(const rc_sketch *table, const rc_sketch_type *type, const rc_datum *value,
                      char *digits);

/* refs.c */

/** The fields besides its key that a ref may find a record by. */
#define RC_UNIQUE_NAMES "code name identifier slug key"

void rc_find_refs(rc_store *store, rc_sketchs tables);

/* glossary.c */

/** Takes the longest known word from the start of `text`. Returns its English, or NULL. */
const char *rc_take_english(rc_text *text);

/* words.c */

/** Whether a character is a letter, or could be one of a script that is not known here. */
bool rc_is_letter(uint32_t code);

/** A name as lower-case ASCII words joined by `_`. It is "" if the name has no such letters. */
rc_text rc_words_of(rc_store *store, rc_text name);

/** Whether `word` is in `list`, whose words are parted by spaces. */
bool rc_word_is_in(rc_text word, const char *list);
bool rc_has_any_word(rc_text words, const char *list);
rc_text rc_first_word(rc_text words);
rc_text rc_last_word(rc_text words);

/** The words with the last one in the singular, as far as English spelling tells. */
rc_text rc_singular(rc_store *store, rc_text words);
bool rc_is_plural(rc_store *store, rc_text name);

/** Whether the text is ASCII letters, digits and `_`, and starts with a letter. */
bool rc_is_identifier(rc_text text);

/* names.c */

/** Start from zeroes. */
typedef struct rc_naming {
    rc_store *store;
    rc_dict symbols; /**< The loose forms of the C names so far. */
    rc_dict shapes;  /**< Enums and structs, by what is in them. */
    rc_dict counts;  /**< For a name that was taken: the last number that it got. */
} rc_naming;

/** Names the tables and their own fields. */
void rc_name_tables(rc_store *store, rc_sketchs tables, rc_naming *naming);

/** Names the enums and structs that are left once refs are known. Equal ones become one. */
void rc_name_types(rc_sketchs tables, rc_naming *naming);

/* print.c */

void rc_print_schema(rc_store *store, rc_buffer *into, const char *name, rc_sketchs tables);

/** The options of a source, each after a comma. */
void rc_print_options(rc_buffer *into, const rowcast_source *source);

/** A field as it is declared, without its comments. */
void rc_print_field(rc_buffer *into, const rc_sketch_field *field);

/** `text` as a glob that matches only itself. */
const char *rc_glob_of(rc_store *store, rc_text text);

#endif
