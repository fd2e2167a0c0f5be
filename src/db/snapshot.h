/* Opening a snapshot as a db. */
#ifndef RC_DB_SNAPSHOT_H
#define RC_DB_SNAPSHOT_H

#include "db/load.h"
#include "snapshot/image.h"

/** For an origin that is a snapshot, with any packages laid over it. NULL after an error. */
rc_db *rc_open_snapshot(rc_load *load, rowcast_report *report);

/** How `load` would have a snapshot that fits its schema opened. */
rc_image_request rc_image_request_of(const rc_load *load);

#endif
