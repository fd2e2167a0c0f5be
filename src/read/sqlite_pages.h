/* The quick way through an ordinary SQLite table: straight from its pages. */
#ifndef RC_READ_SQLITE_PAGES_H
#define RC_READ_SQLITE_PAGES_H

#include "read/sqlite_file.h"

/** What SQLite knows of a table's columns and its records do not say. */
typedef struct rc_sqlite_columns {
    size_t rowid;        /**< The INTEGER PRIMARY KEY's position, or SIZE_MAX. */
    const bool *is_real; /**< For each: it has REAL affinity, so whole values are stored short. */
} rc_sqlite_columns;

typedef enum rc_sqlite_walk {
    RC_SQLITE_WALKED,
    RC_SQLITE_STOPPED, /**< No more rows were wanted. */
    RC_SQLITE_UNUSUAL  /**< The rows so far are void, and SQLite must read the table. */
} rc_sqlite_walk;

/** Hands on the current table's rows, after its names. The file must have a `page_size`. */
rc_sqlite_walk rc_sqlite_walk_pages(const rc_sqlite_file *file, rc_sqlite_columns columns);

#endif
