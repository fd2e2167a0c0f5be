/* Text on its way to a stream, through a buffer that is small enough to stay in cache. */
#ifndef RC_WRITE_OUTPUT_H
#define RC_WRITE_OUTPUT_H

#include "base/text.h"

#define RC_OUTPUT_BLOCK ((size_t)64 << 10)

/** Start from `{.stream = stream}`, append to `text`, and end with rc_output_finish. */
typedef struct rc_output {
    rc_buffer text;
    FILE *stream;
} rc_output;

static inline void rc_append_byte(rc_buffer *into, char byte)
{
    char *at = rc_buffer_extend(into, 1);
    if (at)
        *at = byte;
}

static inline void rc_append_text(rc_buffer *into, rc_text text)
{
    rc_buffer_append(into, text.data, text.length);
}

/** Passes on all that is buffered. False once memory or the stream has failed. */
bool rc_output_drain(rc_output *output);

/** Call this between records. False once there is no point in going on. */
static inline bool rc_output_step(rc_output *output)
{
    return output->text.size < RC_OUTPUT_BLOCK || rc_output_drain(output);
}

/** Drains and frees the buffer. False if memory ran out; the stream keeps its own errors. */
bool rc_output_finish(rc_output *output);

#endif
