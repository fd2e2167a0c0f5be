/* The game's own rules, and finding out for them where a record's values came from. */
#ifndef RC_TABLE_RULES_H
#define RC_TABLE_RULES_H

#include "table/db.h"
#include "table/draft.h"

struct rowcast_rules {
    const rc_db *db;
    rowcast_report *report;
};

/** The draft and row of one of the db's records. The draft is NULL if it has none. */
rc_spot rc_rules_spot(const rowcast_rules *rules, const void *record);

/** Calls `options->rules`, if that is set and nothing has failed. */
void rc_rules_run(const rowcast_options *options, const rc_db *db, rowcast_report *report);

#endif
