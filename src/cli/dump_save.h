/* rowcast dump, for a save. */
#ifndef RC_CLI_DUMP_SAVE_H
#define RC_CLI_DUMP_SAVE_H

#include "cli/command.h"

/** The save with this name in the call's schema, or NULL. */
const rowcast_type *rc_call_save(const rc_call *call, const char *name);

/** Appends the save in `file` as JSON. It loads the tables that the save refers to, if any. */
rc_exit rc_dump_save(rc_call *call, const rowcast_type *type, const char *file, rc_buffer *into);

#endif
