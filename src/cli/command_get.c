/* rowcast get: one record, by its key. */
#include "cli/command.h"
#include "write/json.h"

static bool run(rc_call *call)
{
    const void *record = rc_call_open_keyed(call) ? rc_call_find_record(call, call->db) : NULL;
    if (!record)
        return false;
    rc_write_json(&call->text, call->request.only->type, record);
    rc_buffer_puts(&call->text, "\n");
    return rc_call_deliver(call);
}

const rc_command rc_command_get = {
    .name = "get",
    .summary = "print the record with a key, as JSON",
    .operands = "SCHEMA TABLE [KEY...]",
    .details = "Give one KEY for each field of the table's key, and none for a singleton. Put -- "
               "before a text key that starts with a dash. Only TABLE and the tables that it "
               "refers to are loaded.",
    .loads = true,
    .run = run,
};
