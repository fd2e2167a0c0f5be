/* The options of a public call. */
#ifndef RC_BASE_OPTIONS_H
#define RC_BASE_OPTIONS_H

#include "base/report.h"

/** The caller's options, or for NULL the defaults. */
static inline rowcast_options rc_options_of(const rowcast_options *options)
{
    return options ? *options : (rowcast_options)ROWCAST_OPTIONS_INIT;
}

/** Reports a NULL where a hook, a package or a variable must be. */
bool rc_options_check(const rowcast_options *options, rowcast_report *report);

#endif
