/* The guard that keeps a stranger's package to its own folder. */
#ifndef RC_BASE_INSIDE_H
#define RC_BASE_INSIDE_H

#include "base/files.h"

/**
 * Whether `path` is `folder` or lies below it. Both are as they would be opened. Among the system's
 * own files, symbolic links are resolved first. Elsewhere, and for a path that does not exist, the
 * spelling decides.
 */
bool rc_path_is_inside(const rc_files *files, const char *folder, const char *path);

#endif
