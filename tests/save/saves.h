/* What the tests of saves share. */
#ifndef TESTS_SAVES_H
#define TESTS_SAVES_H

#include "support/support.h"
#include "t.rowcast.h"

#define OK(call) ck_assert_int_eq(call, ROWCAST_OK)

/** Whether a sanitizer makes forks and loops slow. */
#define SANITIZED (*TEST_SANITIZERS != 0)

/** The items 1 to 3: sword, shield and lamp. */
#define ALL_ITEMS "id\tcode\n1\tsword\n2\tshield\n3\tlamp\n"

/** A path in a new folder, where there is no file yet. */
const char *save_path(void);

/** A db of this schema with this items.tsv. */
rowcast_db *save_items(const rowcast_schema *schema, const char *items);

/** Opens a Player, which must draw no warning. */
rowcast_save *save_open(const char *path, const rowcast_db *db,
                        const rowcast_save_options *options);

/** A value of a save's view as JSON. `path` is as for rowcast_value_at. */
const char *save_json(const rowcast_save *save, const rowcast_type *type, const char *path);

/** The rows of a closed file whose paths match `glob`, as "path=value" with a space after each. */
const char *save_rows(const char *path, const char *glob);

/** Runs SQL on a closed file, as a tool would. */
void save_edit(const char *path, const char *sql);

/** A report's text. It frees the report. */
const char *save_said(rowcast_report *report);

#endif
