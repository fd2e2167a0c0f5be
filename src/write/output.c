/* Text on its way to a stream, through a buffer that is small enough to stay in cache. */
#include "write/output.h"

bool rc_output_drain(rc_output *output)
{
    size_t size = output->text.size;
    output->text.size = 0;
    if (output->text.failed || ferror(output->stream))
        return false;
    return !size || fwrite(output->text.data, 1, size, output->stream) == size;
}

bool rc_output_finish(rc_output *output)
{
    rc_output_drain(output);
    bool complete = !output->text.failed;
    rc_buffer_free(&output->text);
    return complete;
}
