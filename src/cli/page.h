/* The page that `rowcast report` writes. */
#ifndef RC_CLI_PAGE_H
#define RC_CLI_PAGE_H

#include "cli/command.h"
#include "db/load.h"

/** All of the page but its data, which follows as JSON in script elements. */
extern const unsigned char rc_page_start[];

/** Writes the page for a db that may have failed to load. Its tables should still have drafts. */
void rc_page_write(rc_result *output, const rc_load *load, const rc_db *db,
                   const rowcast_report *report);

#endif
