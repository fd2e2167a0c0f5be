/* rowcast dump: a table's records. */
#include "cli/command.h"
#include "write/json.h"

static rc_exit run(rc_call *call)
{
    call->request.from = rc_call_option(call, "from");
    rc_exit outcome = rc_call_table(call, call->operands[1], &call->request.only);
    if (!outcome)
        outcome = rc_call_open(call);
    rc_result result;
    if (!outcome)
        outcome = rc_result_open(call, rc_call_option(call, "output"), &result);
    if (outcome)
        return outcome;
    const rowcast_table_info *table = call->request.only;
    rc_output output = {.stream = result.stream};
    rc_write_json_table(&output, table, rc_call_rows(call, call->db, table));
    if (!rc_output_finish(&output))
        outcome = rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    return rc_result_close(call, &result, outcome);
}

static const char *const formats[] = {"json", NULL};

static const rc_option options[] = {
    {.name = "from", .value = "FILE", .help = "read this file in place of the table's own"},
    {.name = "as", .value = "FORMAT", .choices = formats, .help = "the format to write"},
    {.name = "output", .letter = 'o', .value = "FILE", .help = "write to this file"},
    {0},
};

const rc_command rc_command_dump = {
    .name = "dump",
    .summary = "print a table's records",
    .operands = "SCHEMA TABLE",
    .options = options,
    .loads = true,
    .run = run,
};
