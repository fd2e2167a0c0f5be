/* The help texts, made from the commands' descriptors. */
#ifndef RC_CLI_HELP_H
#define RC_CLI_HELP_H

#include "cli/command.h"

/* Paragraphs that the help and the manual page share. */
#define RC_HELP_PURPOSE "load game data into typed C structs, by a schema"
#define RC_HELP_SCHEMA                                                                             \
    "SCHEMA is a schema file. One that 'rowcast gen --compiled' wrote, or a snapshot, also "       \
    "serves, "                                                                                     \
    "and needs no Python."
#define RC_HELP_STATUS                                                                             \
    "The exit status is 0 on success; 1 for a fault in the schema or the data, a file that "       \
    "cannot be read or written, or a key that is not there; and 2 for a wrong call."

/** Appends the list of commands. */
void rc_help_overview(rc_buffer *into);

/** Appends one command's usage and options. */
void rc_help_command(rc_buffer *into, const rc_command *command);

/** Appends what an option does, with its choices. */
void rc_help_option(rc_buffer *into, const rc_option *option);

#endif
