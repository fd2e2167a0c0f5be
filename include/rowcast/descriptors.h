/*
 * A schema as data: what the generator emits, and what the loader and reflection read.
 *
 * Zero and NULL always mean "none" or "the default". Lists of strings end with NULL.
 */
#ifndef ROWCAST_DESCRIPTORS_H
#define ROWCAST_DESCRIPTORS_H

#include <rowcast/rowcast.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rowcast_kind {
    ROWCAST_BOOL,
    ROWCAST_I8,
    ROWCAST_I16,
    ROWCAST_I32,
    ROWCAST_I64,
    ROWCAST_U8,
    ROWCAST_U16,
    ROWCAST_U32,
    ROWCAST_U64,
    ROWCAST_F32,
    ROWCAST_F64,
    ROWCAST_STRING,
    ROWCAST_DATETIME, /**< int64_t: milliseconds since 1970, UTC. */
    ROWCAST_JSON,     /**< const char *: compact JSON text. */
    ROWCAST_ENUM,
    ROWCAST_FLAGS,
    ROWCAST_REF, /**< A pointer to the target record. */
    ROWCAST_STRUCT,
    ROWCAST_UNION, /**< Laid out as rowcast_union. */
    ROWCAST_LIST,  /**< Laid out as rowcast_list. */
    ROWCAST_ARRAY,
    ROWCAST_MAP,     /**< A rowcast_list of entries, sorted by key (strings by their bytes). */
    ROWCAST_OPTIONAL /**< A pointer that may be NULL, or `{ bool present; T value; }`. */
} rowcast_kind;

/** The layout of every list and map. */
typedef struct rowcast_list {
    const void *items; /**< NULL when there are none. */
    size_t count;
} rowcast_list;

/** The layout of every union. */
typedef struct rowcast_union {
    int32_t kind;      /**< The member's position, from 0. */
    const void *value; /**< The member's struct. */
} rowcast_union;

typedef struct rowcast_type rowcast_type;

/** A member of an enum, flags or union. */
typedef struct rowcast_member {
    const char *name;
    const char *doc;
    const char *const *names; /**< `@name` */
    int64_t value;            /**< Its number, bit mask or position. A u64 keeps its bits. */
    const rowcast_type *type; /**< In a union: its struct. */
    /** The `i`th member in the order of `value` is `members[i + members[i].to_sorted]`. */
    int32_t to_sorted;
} rowcast_member;

enum {
    ROWCAST_FIELD_KEY = 1,
    ROWCAST_FIELD_VALUE = 2,
    ROWCAST_FIELD_PRESENT = 4, /**< Its implied `= false` is in `default_text`. */
    ROWCAST_FIELD_WEAK = 8,
    ROWCAST_FIELD_MULTIROW = 16,
    ROWCAST_FIELD_LENGTH = 32 /**< `length` holds bounds. */
};

typedef enum rowcast_from {
    ROWCAST_FROM_NONE,
    ROWCAST_FROM_FILE,
    ROWCAST_FROM_FOLDER,
    ROWCAST_FROM_SHEET,
    ROWCAST_FROM_NAME
} rowcast_from;

typedef struct rowcast_field {
    const char *name; /**< As in the schema, which may differ from the C member. */
    const char *doc;
    const rowcast_type *type;
    size_t offset;
    unsigned flags; /**< ROWCAST_FIELD_... */
    rowcast_from from;
    /**
     * The default as plain text: a number as JSON spells it, "true" or "false", a string's own
     * characters, an enum member's name, a flags mask in decimal, an ISO 8601 datetime, or compact
     * JSON. A ref's is its key's.
     */
    const char *default_text;
    const char *const *names;      /**< `@name` */
    const char *const *none;       /**< `@none`, each as plain text */
    const char *const *separators; /**< `@sep` */
    const char *format;            /**< `@format` */
    const char *entries[2];        /**< `@entries`: the names of the key and the value */
    const char *range[2];          /**< `@range`, as plain text that the checked type can hold */
    size_t length[2];              /**< `@length` */
    const char *pattern;           /**< `@pattern` */
    const char *file;              /**< `@file` */
} rowcast_field;

/**
 * One spelling of a field that `@only` left out. The name itself stays out of the binary.
 * A field with several spellings has several entries, with one position.
 */
typedef struct rowcast_omitted {
    size_t position; /**< Among all the struct's fields, before any was left out. Ascending. */
    uint64_t hash;   /**< 64-bit FNV-1a of the name in lower case, without `_`, `-` and spaces. */
} rowcast_omitted;

struct rowcast_type {
    rowcast_kind kind;
    const char *name; /**< As the schema spells it: "i32", "Item", "list<ref Item>". */
    const char *doc;
    size_t size;
    size_t alignment;
    /**
     * List, array and optional: the type inside. Enum and flags: the integer type that stores it.
     * Map: its entry, a struct of the two fields `key` and `value`. Ref: the target's struct.
     */
    const rowcast_type *element;
    size_t length;       /**< Array. */
    size_t value_offset; /**< Optional. 0 for a string, json, struct or ref, which use NULL. */
    const rowcast_field *fields; /**< Struct. */
    size_t field_count;
    const rowcast_omitted *omitted; /**< Struct. */
    size_t omitted_count;
    const rowcast_member *members; /**< Enum, flags and union, in declared order. */
    size_t member_count;
    const char *tag; /**< Union. */
    size_t table;    /**< Ref: the target's position in the schema's tables. */
    size_t target;   /**< Ref: the position of the key or unique field in the target's fields. */
};

/** The types of the kinds from ROWCAST_BOOL to ROWCAST_JSON, as an initializer for an array. */
/* clang-format off */
#define ROWCAST_SCALAR_TYPE(k, n, c) {.kind = (k), .name = (n), .size = sizeof(c), .alignment = _Alignof(c)}
#define ROWCAST_SCALAR_TYPES {                                     \
    ROWCAST_SCALAR_TYPE(ROWCAST_BOOL, "bool", bool),               \
    ROWCAST_SCALAR_TYPE(ROWCAST_I8, "i8", int8_t),                 \
    ROWCAST_SCALAR_TYPE(ROWCAST_I16, "i16", int16_t),              \
    ROWCAST_SCALAR_TYPE(ROWCAST_I32, "i32", int32_t),              \
    ROWCAST_SCALAR_TYPE(ROWCAST_I64, "i64", int64_t),              \
    ROWCAST_SCALAR_TYPE(ROWCAST_U8, "u8", uint8_t),                \
    ROWCAST_SCALAR_TYPE(ROWCAST_U16, "u16", uint16_t),             \
    ROWCAST_SCALAR_TYPE(ROWCAST_U32, "u32", uint32_t),             \
    ROWCAST_SCALAR_TYPE(ROWCAST_U64, "u64", uint64_t),             \
    ROWCAST_SCALAR_TYPE(ROWCAST_F32, "f32", float),                \
    ROWCAST_SCALAR_TYPE(ROWCAST_F64, "f64", double),               \
    ROWCAST_SCALAR_TYPE(ROWCAST_STRING, "string", const char *),   \
    ROWCAST_SCALAR_TYPE(ROWCAST_DATETIME, "datetime", int64_t),    \
    ROWCAST_SCALAR_TYPE(ROWCAST_JSON, "json", const char *)}
/* clang-format on */

typedef enum rowcast_format {
    ROWCAST_FORMAT_AUTO, /**< By the file's extension. */
    ROWCAST_FORMAT_JSON,
    ROWCAST_FORMAT_JSONL,
    ROWCAST_FORMAT_XML,
    ROWCAST_FORMAT_TSV,
    ROWCAST_FORMAT_CSV,
    ROWCAST_FORMAT_XLSX,
    ROWCAST_FORMAT_SQLITE
} rowcast_format;

typedef enum rowcast_choice { ROWCAST_UNSET, ROWCAST_YES, ROWCAST_NO } rowcast_choice;

/** `header: false` */
#define ROWCAST_NO_HEADER (-1)

/** One `@source`. */
typedef struct rowcast_source {
    const char *glob;
    rowcast_format format;
    const char *encoding;
    const char *path;
    const char *sheet;
    const char *table;
    const char *query;
    char separator; /**< An ASCII character. */
    char decimal;
    rowcast_choice quotes;
    rowcast_choice comments;
    int32_t header;   /**< Its first row, from 1; or ROWCAST_NO_HEADER; or 0 to find it. */
    bool two_headers; /**< The row below `header` joins it. */
    uint32_t skip;
    bool transposed;
    bool patch;
} rowcast_source;

/** A table's key, or one `@unique` or `@index`. */
typedef struct rowcast_index_info {
    const size_t *fields; /**< Positions in the record's fields. */
    size_t field_count;
    bool unique;
} rowcast_index_info;

enum {
    ROWCAST_TABLE_SINGLETON = 1,
    ROWCAST_TABLE_PARTIAL = 2,
    ROWCAST_TABLE_SPARSE = 4,
    ROWCAST_TABLE_LENIENT = 8
};

typedef struct rowcast_table_info {
    const rowcast_type *type; /**< The record's struct, with the table's name and doc comment. */
    unsigned flags;           /**< ROWCAST_TABLE_... */
    rowcast_index_info key;   /**< With no fields, the table is a plain list. */
    const rowcast_index_info *indexes;
    size_t index_count;
    const rowcast_source *sources;
    size_t source_count;
    const char *const *ignore; /**< `@ignore` */
} rowcast_table_info;

struct rowcast_schema {
    int abi;          /**< ROWCAST_ABI */
    const char *name; /**< The namespace. */
    const rowcast_table_info *tables;
    size_t table_count;
    const rowcast_type *const *saves; /**< The struct of each `save`. */
    size_t save_count;
    const rowcast_type *const *types; /**< Every declared enum, flags, struct and union. */
    size_t type_count;
    const char *const *compiled; /**< The compiled schema, as pieces of one JSON text. */
};

#ifdef __cplusplus
}
#endif

#endif
