/* What the command, unlike the library, needs from the operating system. Failure sets errno. */
#ifndef RC_CLI_SYSTEM_H
#define RC_CLI_SYSTEM_H

#include "base/memory.h"

/** Makes a closed pipe or a full quota fail the write, and an interrupt remove a draft. */
void rc_system_start(void);

bool rc_system_is_terminal(FILE *stream);
bool rc_system_exists(const char *path);

/** The real path of the running program, or NULL. */
const char *rc_system_program(rc_arena *arena, const char *argument_zero);

/**
 * Runs a program, found on PATH, with no shell. Its output and its errors are appended to the
 * buffers, or with NULL go where ours do. Returns its exit status, 128 + the signal that ended it,
 * or -1 if it could not be run.
 */
int rc_system_run(const char *const *arguments, rc_buffer *output, rc_buffer *errors);

/**
 * Opens a draft beside the file that `path` leads to, with that file's permissions. `*permanent`
 * is that file's path. A device or pipe is opened in place, and `*permanent` is NULL. Only one
 * draft exists at a time.
 */
FILE *rc_system_draft_open(rc_arena *arena, const char *path, const char **permanent);

/** Opens a private draft among the temporary files, for a library that only writes to a `*path`. */
FILE *rc_system_draft_scratch(rc_arena *arena, const char **path);

/** Closes the draft, and renames it to `permanent` once it is on disk. On failure it is removed. */
bool rc_system_draft_keep(FILE *stream, const char *permanent);

void rc_system_draft_discard(FILE *stream);

#endif
