/* An xlsx workbook as sheets of rows. It knows nothing of tables. One thread uses it at a time. */
#ifndef RC_READ_WORKBOOK_H
#define RC_READ_WORKBOOK_H

#include "base/files.h"
#include "base/progress.h"
#include "record/cell.h"

typedef struct rc_workbook rc_workbook;

/**
 * Opens a workbook and lists its sheets, or returns NULL. The faults of this and every later call
 * go to `report`, at `place`. After a fault, nothing more is read. `progress` may be NULL.
 */
rc_workbook *rc_workbook_open(rc_heap *heap, const rc_file *file, rc_progress *progress,
                              rowcast_report *report, const rc_place *place);

/** NULL is fine. The file stays open. */
void rc_workbook_close(rc_workbook *workbook);

/** Sheets are numbered from 0 in tab order. Charts are not among them. */
size_t rc_workbook_sheet_count(const rc_workbook *workbook);
const char *rc_workbook_sheet_name(const rc_workbook *workbook, size_t sheet);

/**
 * Gives `row` each row that has a value of its own, and not just ones merged from above. The sheet
 * is checked to its end even if `row` wants no more.
 *
 * A sheet lists its merges after its rows. If the rows were given without them, this returns false:
 * forget them, and call it again. That happens twice at most.
 */
bool rc_sheet_try(rc_workbook *workbook, size_t sheet, rc_row_fn *row, void *context);

/** How many rows from the top the last rc_sheet_try may have given wrongly. The rest were right. */
uint32_t rc_sheet_rows_in_doubt(const rc_workbook *workbook, size_t sheet);

/** Reads only as far as `row` wants, and applies the merges that are known. */
void rc_sheet_peek(rc_workbook *workbook, size_t sheet, rc_row_fn *row, void *context);

/** Makes a sheet's merges known, far more quickly than reading it would. */
void rc_sheet_find_merges(rc_workbook *workbook, size_t sheet);

#endif
