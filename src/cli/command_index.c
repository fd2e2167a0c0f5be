/* rowcast index: one node of the index tree. */
#include "cli/command.h"
#include "untyped/index_tree.h"
#include "untyped/print.h"

static bool run(rc_call *call)
{
    if (!rc_call_open(call))
        return false;
    const char *path = call->operand_count > 1 ? call->operands[1] : "";
    if (!rowcast_index_get(call->db, ""))
        return rc_report_error(&call->faults, ROWCAST_CODE_MISSING, NULL,
                               "there is no \"%s\", as neither the data nor a package has an %s",
                               path, RC_INDEX_FILE);
    const cJSON *node = rowcast_index_get(call->db, path);
    if (!node)
        return rc_report_error(&call->faults, ROWCAST_CODE_MISSING, NULL,
                               "the index tree has no \"%s\"", path);
    return rc_untyped_print(&call->text, node, NULL, &call->faults) && rc_call_deliver(call);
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
