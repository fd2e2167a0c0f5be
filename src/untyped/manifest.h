/* Reading a manifest. */
#ifndef RC_UNTYPED_MANIFEST_H
#define RC_UNTYPED_MANIFEST_H

#include "untyped/origin.h"

/**
 * Reads the manifest at `path`. It sets the server and its tables, `folder`, and `path` to the
 * value of `data`, or to NULL if every table is on the server.
 */
bool rc_manifest_read(rc_origin *origin, const char *path, rowcast_options *options,
                      rc_files *files, rc_arena *arena, rowcast_report *report);

#endif
