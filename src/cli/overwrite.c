/*
 * Keeping a result from replacing a file that it is made from, which may hold much that the
 * result lacks: comments, unknown columns, variants, and other sheets or tables.
 *
 * The call reads everything through `call->files`, which tells of each file that it opens.
 */
#include "cli/command.h"

static void notice(void *context, const char *path)
{
    rc_call *call = context;
    char real[RC_OS_PATH_SIZE];
    rc_text rest = rc_text_of(call->replaced);
    /* SQLite also reads the log beside a database. */
    if (rc_os_real_path(path, real) && rc_text_skip(&rest, real) &&
        (!rest.length || rc_text_is(rest, "-wal")))
        atomic_store(&call->reads_output, true);
}

void rc_call_notice_inputs(rc_call *call)
{
    if (call->output && rc_os_find(call->output) == ROWCAST_OK &&
        rc_os_real_path(call->output, call->replaced))
        rc_files_observe(call->files, notice, call);
}

bool rc_call_spare_inputs(rc_call *call)
{
    return !atomic_load(&call->reads_output) ||
           rc_call_wrong(call,
                         "%s is read by this call, and may hold more than the result; write to "
                         "another file",
                         call->output);
}
