/* Making a version from the tables of the one before, the kept segments, and the files. */
#ifndef RC_LIVE_VERSION_H
#define RC_LIVE_VERSION_H

#include "live/builder.h"

/** rc_load_all, for a new load whose origin is no snapshot. NULL after an error. */
rc_db *rc_version_make(rc_builder *builder, rc_load *load, rowcast_report *report);

#endif
