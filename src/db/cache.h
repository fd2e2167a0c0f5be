/* The cache: a snapshot that stands in for a load while nothing that the load looked at changes. */
#ifndef RC_DB_CACHE_H
#define RC_DB_CACHE_H

#include "db/load.h"

/** rc_load_all, by way of `options.cache_dir`. NULL after an error. */
rc_db *rc_open_cached(rc_load *load, rowcast_report *report);

#endif
