/* What finding sources in the data and in packages have in common. */
#ifndef RC_DB_FIND_H
#define RC_DB_FIND_H

#include "db/load.h"

/** A file with one of the known extensions. */
typedef struct rc_data_file {
    const char *name;
    const char *path;
    struct rc_data_file *namesake; /**< The next whose stem has the same loose form. */
} rc_data_file;

typedef struct rc_folder {
    rowcast_status status;
    rc_entries entries;
    rc_dict stems; /**< The first rc_data_file of each loose stem. */
} rc_folder;

/** The search for one table's sources. */
typedef struct rc_finder {
    rc_load *load;
    size_t table;
    const rowcast_table_info *info;
    rc_buffer jobs; /**< Pointers to them. */
    uint32_t layer; /**< The last that was given out. */
    rowcast_report *report;
} rc_finder;

/** The options of a file that is found by its name. */
extern const rowcast_source rc_no_options;

/** A folder's listing, made once for a load. NULL if memory runs out. */
const rc_folder *rc_folder_of(rc_load *load, const char *path);

/** The first of the folder's data files whose stem is loosely `name`, or NULL. */
const rc_data_file *rc_folder_find(const rc_folder *folder, rc_text name);

/** Adds a job for a file. NULL after a failure. */
rc_job *rc_finder_add(rc_finder *finder, const char *path, const rowcast_source *source,
                      uint32_t layer);

/** Adds a job for each file in `folder` that a source matches, and returns how many. */
size_t rc_finder_add_matches(rc_finder *finder, const char *folder, const rowcast_source *source,
                             uint32_t layer);

/** Adds the jobs for a package's files. */
void rc_find_in_package(rc_finder *finder, const char *package);

/** Reports a package that is no folder. */
bool rc_check_package(rc_load *load, const char *package, rowcast_report *report);

/** Warns of the package's data files that nothing reads, and whose names are near a table's. */
void rc_warn_of_unread(rc_load *load, const char *package, rowcast_report *report);

#endif
