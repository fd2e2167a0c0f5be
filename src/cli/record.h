/* Finding the record that a command's operands name. */
#ifndef RC_CLI_RECORD_H
#define RC_CLI_RECORD_H

#include "cli/command.h"

/** The last step of rc_call_open_record, which leaves it out when its `record` is NULL. */
rc_exit rc_call_find_record(rc_call *call, const rowcast_db *db, const void **record);

#endif
