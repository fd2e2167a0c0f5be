/* What the command, unlike the library, needs from the operating system. Failure sets errno. */
#ifndef RC_CLI_SYSTEM_H
#define RC_CLI_SYSTEM_H

#include "base/memory.h"

/** Makes a closed pipe or a full quota fail the write. */
void rc_system_start(void);

/** Names the one unfinished file that an interrupt removes. The path is borrowed, or NULL. */
void rc_system_remove_on_interrupt(const char *path);

/** The folder for temporary files, or NULL if memory has run out. */
const char *rc_system_scratch_folder(rc_arena *arena);

bool rc_system_is_terminal(FILE *stream);

/** Writes the real path of the running program into RC_OS_PATH_SIZE bytes. */
bool rc_system_program(const char *argument_zero, char *into);

/**
 * Runs a program, found on PATH, with no shell. Its output is appended to `output`, and so are its
 * errors if `with_errors`. Returns its exit status, 128 + the signal that ended it, or -1 if it
 * could not be run.
 */
int rc_system_run(const char *const *arguments, rc_buffer *output, bool with_errors);

#endif
