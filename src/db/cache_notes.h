/* What a cache's file holds beside the snapshot: what it was made for, and the warnings. */
#ifndef RC_DB_CACHE_NOTES_H
#define RC_DB_CACHE_NOTES_H

#include "db/load.h"

/** Appends all but the schema and the sources that decides what a load gives. */
void rc_cache_key(rc_buffer *into, const rc_load *load);

/** Appends a report that has only warnings. */
void rc_warnings_write(rc_buffer *into, const rowcast_report *report);

/** Adds them to an empty report. False if the bytes are anything else, or memory runs out. */
bool rc_warnings_read(rc_text bytes, rowcast_report *report);

#endif
