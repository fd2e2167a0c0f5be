/* Delivering a result to standard output or to a file, and noticing when that fails. */
#include <errno.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/system.h"
#include "write/output.h"

static bool cannot_write(rc_call *call, int error)
{
    return rc_report_error(&call->faults, ROWCAST_CODE_SOURCE, &(rc_place){.file = call->output},
                           "cannot write %s: %s", call->output ? "the file" : "to standard output",
                           rc_os_error_text(error).text);
}

FILE *rc_call_stream(rc_call *call)
{
    if (!call->stream && !call->output)
        call->stream = stdout;
    if (call->stream)
        return call->stream;
    if (!rc_call_spare_inputs(call))
        return NULL;
    /* The stream gets a descriptor of its own, since the draft closes the one that it has. */
    int descriptor =
        rc_os_output_open(&call->draft, call->output) ? dup(call->draft.descriptor) : -1;
    call->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (call->stream) {
        rc_system_remove_on_interrupt(call->draft.temporary);
        return call->stream;
    }
    cannot_write(call, call->draft.error ? call->draft.error : errno);
    if (descriptor >= 0)
        close(descriptor);
    rc_os_output_abandon(&call->draft);
    return NULL;
}

bool rc_call_deliver(rc_call *call)
{
    FILE *stream = call->text.failed ? NULL : rc_call_stream(call);
    if (!stream)
        return false;
    bool is_written = rc_drain(&call->text, stream);
    is_written &= (call->output ? fclose(stream) : fflush(stream)) == 0;
    int error = is_written ? 0 : errno ? errno : EIO;
    call->stream = NULL;
    if (call->output) {
        call->draft.error = error;
        error = rc_os_output_commit(&call->draft) ? 0 : call->draft.error;
        rc_system_remove_on_interrupt(NULL);
    }
    return !error || error == EPIPE || cannot_write(call, error);
}

void rc_call_discard(rc_call *call)
{
    if (!call->output || !call->stream)
        return;
    (void)fclose(call->stream);
    rc_os_output_abandon(&call->draft);
    rc_system_remove_on_interrupt(NULL);
}
