/* Text on its way to a stream, through a buffer that is small enough to stay in cache. */
#ifndef RC_WRITE_OUTPUT_H
#define RC_WRITE_OUTPUT_H

#include "base/text.h"

/** A buffer that has grown this large is worth draining. */
#define RC_OUTPUT_BLOCK ((size_t)64 << 10)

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

/** Appends `text` between two pieces of punctuation, whose lengths the compiler knows. */
RC_ALWAYS_INLINE void rc_append_between(rc_buffer *into, const char *before, rc_text text,
                                        const char *after)
{
    rc_text lead = rc_text_of(before);
    rc_text trail = rc_text_of(after);
    char *at = rc_buffer_extend(into, lead.length + text.length + trail.length);
    if (!at)
        return;
    memcpy(at, lead.data, lead.length);
    memcpy(at + lead.length, text.data, text.length);
    memcpy(at + lead.length + text.length, trail.data, trail.length);
}

/** Passes on all that is in `text`, and empties it. False once memory or the stream has failed. */
static inline bool rc_drain(rc_buffer *text, FILE *stream)
{
    size_t size = text->size;
    text->size = 0;
    if (text->failed || ferror(stream))
        return false;
    return !size || fwrite(text->data, 1, size, stream) == size;
}

#endif
