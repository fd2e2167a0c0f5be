/* What `diff` and `watch` print. */
#ifndef RC_CLI_DIFFERENCES_H
#define RC_CLI_DIFFERENCES_H

#include "cli/command.h"

/**
 * Lists how the call's tables differ, as JSON under --json, and returns how often. `text` is on its
 * way to standard output, and a long list is drained as it grows.
 */
size_t rc_call_list_differences(const rc_call *call, const rowcast_db *old, const rowcast_db *new,
                                rc_buffer *text);

#endif
