/* Where the records are in the files, and the source options that it takes to read just those. */
#ifndef RC_INFER_FINDING_H
#define RC_INFER_FINDING_H

#include "infer/data.h"
#include "infer/infer.h"
#include "infer/words.h"
#include "read/grid.h"
#include "read/workbook.h"

/** The generator's limit for one struct. */
#define RC_MOST_FIELDS 4096

/** More names than this are data, and not the names of fields. */
#define RC_MOST_NAMES 1024

/** What a grid says of a column. */
typedef struct rc_heading {
    rc_text name;
    rc_text caption; /**< From a further row of the header. */
    rc_text type;    /**< From a row of types, or a SQL table's declaration. */
    rc_text target;  /**< The SQL table that it is a foreign key to. */
    bool is_primary; /**< It is part of a SQL table's primary key. */
    bool is_marks;   /**< It is only there for comment marks. */
    bool is_merged;  /**< With the one to its left. */
} rc_heading;

/** Records that one `@source` would give. */
typedef struct rc_finding {
    const char *file;
    rowcast_source source;
    rowcast_format syntax; /**< JSON, XML, or TSV for any grid. */
    rc_text title;         /**< What the table might be called. */
    rc_data records;
    bool is_single;     /**< They are one record that is not part of a series. */
    bool is_named;      /**< Each record's member name or element name tells it from the rest. */
    rc_texts elsewhere; /**< Names in the record that other findings read. */
    rc_grid_kind grid;  /**< RC_GRID_TEXT for JSON and XML too. */
    rc_heading *headings;
    size_t width;
    const char *note; /**< Or "". */
} rc_finding;

typedef RC_LIST(rc_finding) rc_findings;

static inline bool rc_is_elsewhere(const rc_finding *finding, rc_text name)
{
    for (size_t i = 0; i < finding->elsewhere.count; i++)
        if (rc_text_equal(finding->elsewhere.items[i], name))
            return true;
    return false;
}

/** The search of one file. */
typedef struct rc_search {
    rc_store *store;
    rc_finding place; /**< What all that is found in the file has in common. */
    rc_findings found;
    rowcast_report *report;
} rc_search;

/* files.c */

/** Reads files and folders. A file that cannot be read is a fault in `report`. */
rc_findings rc_find_records(rc_store *store, const rc_inference *request, rowcast_report *report);

/* dates.c */

/** Gives the numbers that a sheet shows as dates their own sort. */
void rc_mark_dates(rc_store *store, rc_workbook *workbook, size_t sheet, rc_data rows);

/* trees.c, grids.c: these add to what the search has found. */

void rc_search_json(rc_search *search, rc_data values, bool is_lines);
void rc_search_xml(rc_search *search, rc_data root);
void rc_search_grid(rc_search *search, rc_finding grid, rc_data rows);

#endif
