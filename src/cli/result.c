/* Delivering a result to standard output or to a file, and noticing when that fails. */
#include <errno.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/system.h"
#include "write/output.h"

static rc_exit cannot_write(rc_call *call, const char *name, int error)
{
    if (error == EPIPE)
        return RC_EXIT_OK;
    return rc_call_fail(call, ROWCAST_CODE_SOURCE, name, "cannot write %s: %s",
                        name ? "the file" : "to standard output", rc_os_error_text(error).text);
}

/** The stream gets a descriptor of its own, since the output closes the one that it has. */
static FILE *stream_to(const rc_os_output *output)
{
    int descriptor = dup(output->descriptor);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream && descriptor >= 0)
        close(descriptor);
    return stream;
}

rc_exit rc_result_open(rc_call *call, const char *name, rc_result *result)
{
    *result = (rc_result){.stream = stdout};
    if (!name || strcmp(name, "-") == 0)
        return RC_EXIT_OK;
    result->name = name;
    if (!rc_os_output_open(&result->output, name) ||
        !(result->stream = stream_to(&result->output))) {
        int error = result->output.error ? result->output.error : errno;
        rc_os_output_abandon(&result->output);
        return cannot_write(call, name, error);
    }
    rc_system_remove_on_interrupt(result->output.temporary);
    return RC_EXIT_OK;
}

rc_exit rc_result_close(rc_call *call, rc_result *result, rc_exit outcome)
{
    if (!outcome && result->text.failed)
        outcome = rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    if (!outcome)
        rc_drain(&result->text, result->stream);
    int error = errno;
    rc_buffer_free(&result->text);
    errno = error;
    if (!result->name)
        return outcome ? outcome : rc_call_flush(call);
    bool failed = ferror(result->stream);
    if (fclose(result->stream) != 0 || failed)
        result->output.error = errno ? errno : EIO;
    if (outcome)
        rc_os_output_abandon(&result->output);
    else if (!rc_os_output_commit(&result->output))
        outcome = cannot_write(call, result->name, result->output.error);
    rc_system_remove_on_interrupt(NULL);
    return outcome;
}

rc_exit rc_call_deliver(rc_call *call, const char *name, rc_exit outcome, rc_buffer *bytes)
{
    rc_result result;
    if (!outcome)
        outcome = rc_result_open(call, name, &result);
    if (outcome) {
        rc_buffer_free(bytes);
        return outcome;
    }
    result.text = *bytes;
    return rc_result_close(call, &result, RC_EXIT_OK);
}

rc_exit rc_call_print(rc_call *call, rc_buffer *text)
{
    return rc_call_deliver(call, NULL, RC_EXIT_OK, text);
}

rc_exit rc_call_flush(rc_call *call)
{
    if (!ferror(stdout) && fflush(stdout) == 0)
        return RC_EXIT_OK;
    rc_exit outcome = cannot_write(call, NULL, errno);
    clearerr(stdout);
    return outcome;
}
