/* Delivering a result to standard output or to a file, and noticing when that fails. */
#include <errno.h>

#include "cli/command.h"
#include "cli/system.h"

static rc_exit cannot_write(rc_call *call, const char *name)
{
    if (errno == EPIPE)
        return RC_EXIT_OK;
    return rc_call_fail(call, ROWCAST_CODE_SOURCE, name, "cannot write %s: %s",
                        name ? "the file" : "to standard output", strerror(errno));
}

rc_exit rc_result_open(rc_call *call, const char *name, rc_result *result)
{
    *result = (rc_result){.stream = stdout};
    /* Renaming over /dev/stdout would replace the file that the shell has opened. */
    if (!name || strcmp(name, "-") == 0 || strcmp(name, "/dev/stdout") == 0)
        return RC_EXIT_OK;
    result->name = name;
    result->stream = rc_system_draft_open(&call->arena, name, &result->permanent);
    return result->stream ? RC_EXIT_OK : cannot_write(call, name);
}

rc_exit rc_result_close(rc_call *call, rc_result *result, rc_exit outcome)
{
    if (!result->name)
        return outcome ? outcome : rc_call_flush(call);
    if (outcome) {
        rc_system_draft_discard(result->stream);
        return outcome;
    }
    if (!rc_system_draft_keep(result->stream, result->permanent))
        return cannot_write(call, result->name);
    return RC_EXIT_OK;
}

rc_exit rc_call_print(rc_call *call, rc_buffer *text)
{
    bool complete = !text->failed;
    if (complete && text->size)
        (void)fwrite(text->data, 1, text->size, stdout);
    rc_exit outcome =
        complete ? rc_call_flush(call) : rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    rc_buffer_free(text);
    return outcome;
}

rc_exit rc_call_flush(rc_call *call)
{
    if (!ferror(stdout) && fflush(stdout) == 0)
        return RC_EXIT_OK;
    rc_exit outcome = cannot_write(call, NULL);
    clearerr(stdout);
    return outcome;
}
