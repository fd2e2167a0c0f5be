/* rowcast diff: the records that two sets of data differ in. */
#include "cli/command.h"
#include "read/read.h"

static bool open_side(rc_call *call, const char *path)
{
    rc_request usual = call->request;
    rowcast_format format;
    if (usual.only && rc_format_of(path, &format) && format != ROWCAST_FORMAT_SQLITE)
        call->request.from = path;
    else
        call->request.path = path;
    bool is_open = rc_call_open(call);
    call->request = usual;
    return is_open;
}

static bool run(rc_call *call)
{
    const char *table = rc_call_option(call, "table");
    if (!table && rc_call_option(call, "data"))
        return rc_call_wrong(call, "OLD and NEW say where the data is; --data needs --table");
    if (!(table ? rc_call_choose_table(call, table) : rc_call_load_schema(call)))
        return false;
    rowcast_db *old = open_side(call, call->operands[1]) ? call->db : NULL;
    call->db = NULL;
    bool has_both = open_side(call, call->operands[2]) && old;
    size_t count = has_both ? rc_call_list_differences(call, old, call->db) : 0;
    rowcast_close(old);
    return has_both && rc_call_deliver(call) && !count;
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
