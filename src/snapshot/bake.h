/* Making a whole snapshot of a db. */
#ifndef RC_SNAPSHOT_BAKE_H
#define RC_SNAPSHOT_BAKE_H

#include "table/db.h"

/**
 * Fills the empty buffer `into`. Tables that the db has not set are left out. `extra` is further
 * sections, from rc_section_add. False after a fault, which goes in `report` at `place`.
 */
bool rc_bake(const rc_db *db, rc_text extra, rc_buffer *into, const rc_place *place,
             rowcast_report *report);

#endif
