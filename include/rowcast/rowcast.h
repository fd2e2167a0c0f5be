/* Opening game data as typed records, and the faults found on the way. */
#ifndef ROWCAST_ROWCAST_H
#define ROWCAST_ROWCAST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define ROWCAST_VERSION "0.1.2"

/** Rises when generated code must be generated again. A generated header refuses any other. */
#define ROWCAST_ABI 1

#if defined(_WIN32) && defined(ROWCAST_BUILDING_SHARED)
#define ROWCAST_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ROWCAST_API __attribute__((visibility("default")))
#else
#define ROWCAST_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** A set of loaded tables. It never changes, and any number of threads may read it. */
typedef struct rowcast_db rowcast_db;

/** Describes the tables. The generator emits one as `NAMESPACE_schema`. */
typedef struct rowcast_schema rowcast_schema;

/** The errors and warnings of one call, in source order. */
typedef struct rowcast_report rowcast_report;

typedef enum rowcast_status {
    ROWCAST_OK,
    ROWCAST_ERROR_DATA,        /**< The data has faults. */
    ROWCAST_ERROR_NOT_FOUND,   /**< No such file, table or key. */
    ROWCAST_ERROR_IO,          /**< A file or server could not be read or written. */
    ROWCAST_ERROR_SCHEMA,      /**< The schema is faulty, or for another version of rowcast. */
    ROWCAST_ERROR_UNSUPPORTED, /**< The library was built without what this needs. */
    ROWCAST_ERROR_ARGUMENT,    /**< The call itself is wrong. */
    ROWCAST_ERROR_MEMORY,
    ROWCAST_CANCELLED
} rowcast_status;

/** A few English words for a status. Never NULL. */
ROWCAST_API const char *rowcast_status_text(rowcast_status status);

/* Reports ---------------------------------------------------------------------------------- */

typedef enum rowcast_severity { ROWCAST_WARNING, ROWCAST_ERROR } rowcast_severity;

/** What kind of fault a diagnostic tells of. */
typedef enum rowcast_code {
    ROWCAST_CODE_SOURCE,      /**< A file or server is missing, or cannot be read or written. */
    ROWCAST_CODE_ENCODING,    /**< Bytes that are not text. */
    ROWCAST_CODE_SYNTAX,      /**< Malformed or damaged input. */
    ROWCAST_CODE_LAYOUT,      /**< The header, columns or records are not where they should be. */
    ROWCAST_CODE_LIMIT,       /**< Input past a stated limit. */
    ROWCAST_CODE_NAME,        /**< A name that matches no field, or a field that no name matches. */
    ROWCAST_CODE_VALUE,       /**< A value that its type cannot hold. */
    ROWCAST_CODE_AMBIGUOUS,   /**< Something that could be read in two ways. */
    ROWCAST_CODE_MISSING,     /**< A required value is not there. */
    ROWCAST_CODE_DUPLICATE,   /**< A key, unique value or field is there twice. */
    ROWCAST_CODE_REF,         /**< A ref or `_base` that names no record. */
    ROWCAST_CODE_CHECK,       /**< A check of the schema, or one of the game's own rules, failed. */
    ROWCAST_CODE_PATCH,       /**< A patch that cannot apply, or does nothing. */
    ROWCAST_CODE_SCHEMA,      /**< A fault in the schema. */
    ROWCAST_CODE_UNSUPPORTED, /**< A feature that this build of the library lacks. */
    ROWCAST_CODE_CALL         /**< A wrong argument. */
} rowcast_code;

/** One fault. What is unknown or does not apply is NULL or 0. */
typedef struct rowcast_diagnostic {
    rowcast_severity severity;
    rowcast_code code;
    const char *file;
    const char *sheet; /**< In a workbook; `line` and `column` are then the cell's. */
    uint32_t line;     /**< From 1. */
    uint32_t column;   /**< From 1. In a grid, the cell's number. */
    const char *table;
    const char *key;
    const char *field; /**< A path such as `drops[2].item`. */
    const char *message;
} rowcast_diagnostic;

/** How many diagnostics the report holds: the first 100 errors and warnings each. NULL has 0. */
ROWCAST_API size_t rowcast_report_count(const rowcast_report *report);

/** The diagnostic at `index`, or NULL past the end. It lasts as long as the report. */
ROWCAST_API const rowcast_diagnostic *rowcast_report_at(const rowcast_report *report, size_t index);

/** How many faults of this severity were found, those past the first 100 included. */
ROWCAST_API size_t rowcast_report_total(const rowcast_report *report, rowcast_severity severity);

/** Prints the report as a compiler would, a line for each diagnostic. NULL prints nothing. */
ROWCAST_API void rowcast_report_print(const rowcast_report *report, FILE *stream);

/** Frees a report. NULL is fine. */
ROWCAST_API void rowcast_report_free(rowcast_report *report);

/** A short, stable name for a code, such as "duplicate". */
ROWCAST_API const char *rowcast_code_name(rowcast_code code);

/* Hooks ------------------------------------------------------------------------------------ */

/**
 * Replaces malloc, realloc and free for rowcast's own memory; the libraries below it keep theirs.
 *
 * The struct is copied. Calls on behalf of one db may come from any thread, but never two at once.
 */
typedef struct rowcast_allocator {
    void *(*allocate)(void *user, size_t size);
    void *(*reallocate)(void *user, void *block, size_t size); /**< `block` is never NULL. */
    void (*release)(void *user, void *block);                  /**< `block` is never NULL. */
    void *user;
} rowcast_allocator;

/** Takes one entry of a folder. `name` has no folder part, and need not outlive the call. */
typedef void rowcast_entry_fn(void *context, const char *name, bool is_folder);

/**
 * Replaces the operating system's files, so that data can live in a pak. Paths are UTF-8 with `/`.
 *
 * rowcast keeps a package to its folder by the spelling of paths. Hooks that follow symbolic links
 * must refuse those that lead out of one.
 *
 * The struct is copied. Calls on behalf of one db may come from any thread, but never two at once.
 */
typedef struct rowcast_files {
    /** Opens a regular file. Returns ROWCAST_ERROR_NOT_FOUND if there is none at `path`. */
    rowcast_status (*open)(void *user, const char *path, void **file, uint64_t *size);
    /** Reads exactly `size` bytes at `offset`. They always lie inside the file. */
    rowcast_status (*read)(void *user, void *file, uint64_t offset, void *into, size_t size);
    void (*close)(void *user, void *file);
    /** Calls `each` for every entry, in any order. The top folder is ".". */
    rowcast_status (*list)(void *user, const char *folder, rowcast_entry_fn *each, void *context);
    void *user;
} rowcast_files;

/** Where the game's own rules report their faults. */
typedef struct rowcast_rules rowcast_rules;

/** Checks the game's own rules on a complete, linked db, before anyone else sees it. */
typedef void rowcast_rules_fn(const rowcast_db *db, rowcast_rules *rules, void *user);

/**
 * Reports a fault in `record`, which is a record of the db being checked, with its file and line.
 * `field` is a field's path, or NULL. The message is formatted as by printf. An error fails the
 * load.
 */
ROWCAST_API void rowcast_rules_report(rowcast_rules *rules, rowcast_severity severity,
                                      const void *record, const char *field, const char *format,
                                      ...);

/* Opening ---------------------------------------------------------------------------------- */

/** A value for `$(name)` in the index tree. */
typedef struct rowcast_variable {
    const char *name;
    const char *value;
} rowcast_variable;

/** Start from ROWCAST_OPTIONS_INIT. Zero means the default, and all is copied during the call. */
typedef struct rowcast_options {
    unsigned threads;    /**< At most this many; 0 is one for each core that the process may use. */
    bool lazy;           /**< Load each table when it is first used. `rules` turns this off. */
    bool strict;         /**< Warnings are errors. */
    bool map;            /**< Map a snapshot instead of reading it. It must not change in place. */
    const char *variant; /**< `name@VARIANT` in data replaces `name`. */
    const char *cache_dir;       /**< Keep a snapshot here, and use it while nothing changes. */
    const char *const *packages; /**< Folders laid over the data; a later one wins. */
    size_t package_count;
    const rowcast_variable *variables;
    size_t variable_count;
    const rowcast_allocator *allocator;
    const rowcast_files *files;
    rowcast_rules_fn *rules;
    void *rules_user;
} rowcast_options;

/* clang-format off */
#ifdef __cplusplus
#define ROWCAST_OPTIONS_INIT {}
#else
#define ROWCAST_OPTIONS_INIT {0}
#endif
/* clang-format on */

/**
 * Loads the tables of `schema` from `path`: a data folder, a manifest, a snapshot, a SQLite file
 * or a `mysql://` address.
 *
 * On failure `*db` is NULL and nothing is left to free but the report. `options` and `report` may
 * be NULL. `*report` is NULL when there is nothing to say. The schema must outlive the db.
 */
ROWCAST_API rowcast_status rowcast_open(const rowcast_schema *schema, const char *path,
                                        const rowcast_options *options, rowcast_db **db,
                                        rowcast_report **report);

/** A file in memory. Its name is its path in the data folder, such as "monsters/wolf.xml". */
typedef struct rowcast_buffer {
    const char *name;
    const void *data;
    size_t size;
} rowcast_buffer;

/**
 * Like rowcast_open, on a data folder made of `buffers`. They may be freed after the call, so
 * `lazy` is ignored, as is `files`.
 */
ROWCAST_API rowcast_status rowcast_open_memory(const rowcast_schema *schema,
                                               const rowcast_buffer *buffers, size_t count,
                                               const rowcast_options *options, rowcast_db **db,
                                               rowcast_report **report);

/**
 * Loads a table of a lazy db now, with those that it reaches by refs, and returns their faults.
 * A table loads once: later calls give the same status and faults. Safe from any thread.
 */
ROWCAST_API rowcast_status rowcast_load(const rowcast_db *db, const char *table,
                                        rowcast_report **report);

/** Adds a holder, who must call rowcast_close. Returns `db`. Safe from any thread. */
ROWCAST_API rowcast_db *rowcast_retain(const rowcast_db *db);

/** Drops a holder. The last one frees the db and all its records. NULL is fine. */
ROWCAST_API void rowcast_close(rowcast_db *db);

#ifdef __cplusplus
}
#endif

#endif
