/* A report as JSON. */
#ifndef RC_CLI_FAULTS_JSON_H
#define RC_CLI_FAULTS_JSON_H

#include "base/report.h"

const char *rc_severity_name(rowcast_severity severity);

/** Appends the object that `check --json` prints. */
void rc_write_faults(rc_buffer *into, const rowcast_report *report, bool passed);

#endif
