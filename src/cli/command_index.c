/* rowcast index: one node of the index tree. */
#include "cli/command.h"
#include "untyped/index_tree.h"
#include "untyped/print.h"

static rc_exit run(rc_call *call)
{
    rc_exit outcome = rc_call_open(call);
    if (outcome)
        return outcome;
    const char *path = call->operand_count > 1 ? call->operands[1] : "";
    if (!rowcast_index_get(call->db, ""))
        return rc_call_fail(call, ROWCAST_CODE_MISSING, NULL,
                            "there is no \"%s\", as neither the data nor a package has an %s", path,
                            RC_INDEX_FILE);
    const cJSON *node = rowcast_index_get(call->db, path);
    if (!node)
        return rc_call_fail(call, ROWCAST_CODE_MISSING, NULL, "the index tree has no \"%s\"", path);
    rc_buffer text = {0};
    bool is_whole = rc_untyped_print(&text, node, NULL, &call->faults);
    return rc_call_deliver(call, NULL, is_whole ? RC_EXIT_OK : RC_EXIT_FAULT, &text);
}

const rc_command rc_command_index = {
    .name = "index",
    .summary = "print a node of the index tree, as JSON",
    .operands = "SCHEMA [PATH]",
    .details = "The tree is merged from the files that indexes.json lists, in the data folder and "
               "in each package. PATH has steps between slashes, as in monsters/wolf/drops/0. "
               "Without it, the whole tree is printed.",
    .loads = true,
    .run = run,
};
