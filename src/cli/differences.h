/* What `diff` and `watch` print. */
#ifndef RC_CLI_DIFFERENCES_H
#define RC_CLI_DIFFERENCES_H

#include "cli/command.h"

/** Prints how the call's tables differ, as JSON under --json, and sets `*count` to how often. */
rc_exit rc_call_list_differences(rc_call *call, const rowcast_db *old, const rowcast_db *new,
                                 size_t *count);

#endif
