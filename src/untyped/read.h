/* Reading with no schema, for a caller that has a file system of its own. */
#ifndef RC_UNTYPED_READ_H
#define RC_UNTYPED_READ_H

#include <rowcast/untyped.h>

#include "base/files.h"

/** As rowcast_untyped_read_source, but the arguments are sound, and a fault leaves half a tree. */
cJSON *rc_untyped_read(const char *data, const rowcast_source *source, rc_files *files,
                       rowcast_report *report);

#endif
