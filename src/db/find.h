/* What finding sources in the data and in packages have in common. */
#ifndef RC_DB_FIND_H
#define RC_DB_FIND_H

#include "base/glob.h"
#include "db/load.h"

/** A file with one of the known extensions. */
typedef struct rc_data_file {
    const char *path;
    struct rc_data_file *next;     /**< In its folder. */
    struct rc_data_file *namesake; /**< The next whose stem has the same loose form. */
} rc_data_file;

typedef struct rc_data_folder {
    const char *path;
    const rc_listing *listing;
    rc_data_file *files;
    rc_dict stems; /**< The first file of each loose stem. */
} rc_data_folder;

/** A file that a table is to read, or a fault that the search for its files met. */
typedef struct rc_find {
    const char *path;
    const rowcast_source *source; /**< NULL for a file that is found by its name. */
    uint32_t layer;               /**< In packages, it counts on from the data's last. */
    const char *fault;            /**< A message, or NULL. */
    rowcast_code code;            /**< Of the fault. Zero is ROWCAST_CODE_SOURCE. */
    const char *package;          /**< Or NULL. */
    bool is_whole; /**< It is a server, SQLite file or snapshot that the data path stands for. */
    struct rc_find *next;
} rc_find;

/** One table's, in the order in which they apply. */
typedef struct rc_finds {
    rc_find *first;
    rc_find *last;
    size_t count;
    uint32_t layer; /**< The last that was given out. */
} rc_finds;

/** A search. Its functions note in `report` that memory ran out, and then find nothing. */
typedef struct rc_finder {
    rc_load *load;
    rowcast_report *report;
    const char *folder;  /**< Where globs start. */
    const char *package; /**< The one that is being searched, or NULL. */
    rc_finds *finds;     /**< Those of the table in hand. */
} rc_finder;

/** Returns `pointer`, which is NULL if memory ran out. */
static inline void *rc_finder_got(const rc_finder *finder, void *pointer)
{
    if (!pointer)
        rc_report_fail(finder->report, ROWCAST_ERROR_MEMORY);
    return pointer;
}

/** A folder's data files, which are sought out once for a load. NULL on failure. */
const rc_data_folder *rc_data_folder_of(const rc_finder *finder, const char *path);

/** The first of the folder's data files whose stem is loosely `name`, or NULL. */
const rc_data_file *rc_data_folder_find(const rc_data_folder *folder, rc_text name);

void rc_finder_add(const rc_finder *finder, rc_find find);

/**
 * Adds what a source's glob matched, or why it failed. Each file of a patch gets a layer of its
 * own, and others get `layer`. False if there is nothing to add.
 */
bool rc_finder_add_matches(const rc_finder *finder, const rowcast_source *source,
                           rc_matches matches, uint32_t layer);

/** Sets `in_packages` and `strays`, for wanted tables and others. False after an error. */
bool rc_find_in_packages(rc_load *load, rowcast_report *report);

#endif
