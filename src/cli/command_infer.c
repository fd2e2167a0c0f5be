/* rowcast infer: a schema for data that has none yet. */
#include "cli/command.h"
#include "infer/infer.h"

static const rc_option options[] = {
    {"namespace", .value = "NAME", .help = "what leads the C names; the default is game"},
    {"encoding", .value = "NAME", .help = "the encoding of the text files, if it is not UTF-8"},
    {0},
};

static bool run(rc_call *call)
{
    const char *prefix = rc_call_option(call, "namespace");
    rc_inference request = {call->operands, call->operand_count, rc_call_option(call, "encoding"),
                            prefix ? prefix : "game"};
    const char *complaint = rc_why_no_namespace(request.prefix);
    if (complaint)
        return rc_call_wrong(call, "%s", complaint);
    rc_infer(&request, &call->text, &call->faults);
    bool has_faults = call->faults.status != ROWCAST_OK;
    return rc_call_deliver(call) && !has_faults;
}

const rc_command rc_command_infer = {
    .name = "infer",
    .summary = "print a schema that loads these files",
    .operands = "FILE...",
    .details = "A FILE may be a folder, which stands for all the data files in and below it. Save "
               "the schema in the folder that you run this from, since its sources are named "
               "from there.\n"
               "A file that cannot be read is an error, and the schema for the rest is still "
               "printed.",
    .options = options,
    .run = run,
};
