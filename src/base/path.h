/* Taking paths apart, and joining them. */
#ifndef RC_BASE_PATH_H
#define RC_BASE_PATH_H

#include "base/text.h"

/** "/", and on Windows also "C:/", "C:" or the "//" before a server. Empty in a relative path. */
rc_text rc_path_root(rc_text path);

/** Takes what comes before the first slash, which on Windows may lean either way. */
rc_text rc_path_take_step(rc_text *path);

/* Parts of a path. For "a/b/c.tar.gz": "a/b", "c.tar.gz", "c.tar" and "gz". */
rc_text rc_path_folder(rc_text path);
rc_text rc_path_name(rc_text path);
rc_text rc_path_stem(rc_text path);
rc_text rc_path_extension(rc_text path);

/** `folder/name`; just `name` if that is absolute, or if `folder` is "" or ".". */
char *rc_path_join(rc_arena *arena, const char *folder, rc_text name);

#endif
