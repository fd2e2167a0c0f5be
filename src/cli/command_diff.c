/* rowcast diff: the records that two sets of data differ in. */
#include "cli/differences.h"
#include "cli/progress.h"
#include "read/read.h"

static rc_exit open_side(rc_call *call, const char *path, rowcast_db **db)
{
    rc_request request = call->request;
    rowcast_format format;
    if (request.only && rc_format_of(path, &format) && format != ROWCAST_FORMAT_SQLITE)
        request.from = path;
    else
        request.path = path;
    rowcast_report *report = NULL;
    rowcast_status status = rc_open_with_bar(&request, db, &report);
    return rc_call_outcome(call, status, report);
}

static rc_exit run(rc_call *call)
{
    const char *table = rc_call_option(call, "table");
    if (!table && rc_call_option(call, "data"))
        return rc_call_wrong(call, "OLD and NEW say where the data is; --data needs --table");
    rc_exit outcome =
        table ? rc_call_table(call, table, &call->request.only) : rc_call_load_schema(call);
    if (outcome)
        return outcome;
    rowcast_db *old = NULL;
    rc_exit old_outcome = open_side(call, call->operands[1], &old);
    outcome = open_side(call, call->operands[2], &call->db);
    outcome = old_outcome ? old_outcome : outcome;
    rc_buffer text = {0};
    bool differs = !outcome && rc_call_list_differences(call, old, call->db, &text);
    rowcast_close(old);
    outcome = rc_call_deliver(call, NULL, outcome, &text);
    return differs ? RC_EXIT_FAULT : outcome;
}

static const rc_option options[] = {
    {.name = "json", .help = "print the changes as a JSON array"},
    {.name = "table",
     .value = "TABLE",
     .help = "compare only this table; OLD and NEW may then be files of it"},
    {0},
};

const rc_command rc_command_diff = {
    .name = "diff",
    .summary = "list the records and fields that two sets of data differ in",
    .operands = "SCHEMA OLD NEW",
    .details = "OLD and NEW are data paths. Records are paired by key, and values are compared "
               "once they are read, so format, spelling and order make no difference. In a table "
               "with no key, order counts. The exit status is 1 if they differ.",
    .options = options,
    .loads = true,
    .run = run,
};
