/* Reporting a patch's fault once, though it reaches every row with its key. */
#ifndef RC_PATCH_FAULT_H
#define RC_PATCH_FAULT_H

#include "table/draft.h"

/** rc_spot_report for a spot with a `giver`. Of a patch, only the first such row reports. */
void rc_patch_report(const rc_spot *spot, rowcast_report *report, rowcast_severity severity,
                     rowcast_code code, const char *format, ...) RC_PRINTF(5, 6) RC_COLD;

#endif
