/* rowcast gen: C code, or the compiled schema, from a schema. */
#include "cli/command.h"

static bool run(rc_call *call)
{
    const char *folder = rc_call_option(call, "output");
    if (!folder && !rc_call_option(call, "compiled"))
        return rc_call_wrong(call, "gen needs -o DIR, --compiled FILE, or both");
    const char *arguments[] = {folder ? "-o" : NULL, folder, NULL};
    call->output = NULL; /* It is a folder, which the generator fills. */
    return rc_call_generator(call, arguments, &call->text) && rc_call_deliver(call);
}

static const rc_option options[] = {
    {.name = "output",
     .letter = 'o',
     .value = "DIR",
     .help = "write NAMESPACE.rowcast.h and NAMESPACE.rowcast.c into this folder"},
    {.name = "compiled",
     .value = "FILE",
     .help = "write the compiled schema, as JSON; - is standard output"},
    {.name = "check", .help = "write nothing, and fail if a file is missing or stale"},
    {0},
};

const rc_command rc_command_gen = {
    .name = "gen",
    .summary = "generate C structs and descriptors from a schema",
    .operands = "SCHEMA",
    .details = "Only files whose content would change are written. Of the options that choose the "
               "data, only --group has an effect here.",
    .options = options,
    .loads = true,
    .run = run,
};
