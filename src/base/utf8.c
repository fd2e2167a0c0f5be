/* Checking, counting and writing UTF-8. */
#include "base/utf8.h"

#include "base/vector.h"

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/** The size of the valid character of several bytes that starts `text`, or 0. */
RC_ALWAYS_INLINE size_t sequence_size(rc_text text)
{
    unsigned char lead = (unsigned char)text.data[0];
    if (lead < 0xC2 || text.length < 2 || !is_continuation(text.data[1]))
        return 0;
    if (lead < 0xE0)
        return 2;
    if (text.length < 3 || !is_continuation(text.data[2]))
        return 0;
    /* The first two bytes show overlong forms, surrogates and what lies past U+10FFFF. */
    unsigned start = (unsigned)lead << 8 | (unsigned char)text.data[1];
    if (lead < 0xF0)
        return start >= 0xE0A0 && (start & 0xFFE0) != 0xEDA0 ? 3 : 0;
    if (text.length < 4 || !is_continuation(text.data[3]))
        return 0;
    return start >= 0xF090 && start <= 0xF48F ? 4 : 0;
}

/** Sets the top bit of each byte that is NUL or not ASCII. */
RC_ALWAYS_INLINE rc_vector unusual_bytes(const char *at)
{
    rc_vector bytes = rc_vector_load(at);
    return rc_vector_or(bytes, rc_vector_is(bytes, 0));
}

/** How many bytes at the start are ASCII other than NUL. */
RC_ALWAYS_INLINE size_t ascii_prefix(rc_text text)
{
    size_t done = 0;
    for (; text.length - done >= 64; done += 64) {
        const char *at = text.data + done;
        if (rc_vector_mask(
                rc_vector_or(rc_vector_or(unusual_bytes(at), unusual_bytes(at + 16)),
                             rc_vector_or(unusual_bytes(at + 32), unusual_bytes(at + 48)))))
            break;
    }
    for (; text.length - done >= RC_VECTOR_SIZE; done += RC_VECTOR_SIZE) {
        uint32_t mask = rc_vector_mask(unusual_bytes(text.data + done));
        if (mask)
            return done + (size_t)__builtin_ctz(mask);
    }
    while (done < text.length && (signed char)text.data[done] > 0)
        done++;
    return done;
}

size_t rc_utf8_portable_prefix(rc_text text)
{
    rc_text rest = text;
    while (rest.length) {
        size_t size = (signed char)rest.data[0] > 0 ? ascii_prefix(rest) : sequence_size(rest);
        if (!size)
            break;
        rest = rc_text_after(rest, size);
    }
    return text.length - rest.length;
}

size_t rc_utf8_valid_prefix(rc_text text)
{
    size_t done = rc_utf8_avx2_prefix(text);
    return done + rc_utf8_portable_prefix(done ? rc_text_after(text, done) : text);
}

size_t rc_utf8_count(rc_text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !is_continuation(text.data[i]);
    return count;
}

uint32_t rc_utf8_take_sequence(rc_text *text)
{
    uint32_t code = (unsigned char)text->data[0];
    size_t size = sequence_size(*text);
    code = size ? code & (0x7FU >> size) : RC_UTF8_STRAY + code;
    for (size_t i = 1; i < size; i++)
        code = code << 6 | ((unsigned char)text->data[i] & 0x3F);
    *text = rc_text_after(*text, size ? size : 1);
    return code;
}

size_t rc_utf8_encode(uint32_t code_point, char *into)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t last = (size_t)(code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t i = last; i > 0; i--, code_point >>= 6)
        into[i] = (char)(0x80 | (code_point & 0x3F));
    into[0] = (char)(leads[last] | code_point);
    return last + 1;
}
