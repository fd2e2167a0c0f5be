/* Checking, counting and writing UTF-8. */
#ifndef RC_BASE_UTF8_H
#define RC_BASE_UTF8_H

#include "base/text.h"

/**
 * How many bytes at the start of `text` are whole, valid characters other than NUL.
 * It reads nothing outside `text`.
 */
size_t rc_utf8_valid_prefix(rc_text text);

/** The same, as it runs on a processor without AVX2. */
size_t rc_utf8_portable_prefix(rc_text text);

/**
 * The part that AVX2 can vouch for: all but about the last 64 bytes before a fault or the end.
 * 0 on any other processor.
 */
size_t rc_utf8_avx2_prefix(rc_text text);

/** How many characters valid text has. */
size_t rc_utf8_count(rc_text text);

/** Added to a byte that belongs to no character, to set it apart from every code point. */
#define RC_UTF8_STRAY 0x110000U

uint32_t rc_utf8_take_sequence(rc_text *text);

/** Takes the first character, or stray byte, of text that is not empty. */
static inline uint32_t rc_utf8_take(rc_text *text)
{
    unsigned char byte = (unsigned char)text->data[0];
    if (byte >= 0x80)
        return rc_utf8_take_sequence(text);
    *text = rc_text_after(*text, 1);
    return byte;
}

/** Writes a code point as 1 to 4 bytes, and returns how many. */
size_t rc_utf8_encode(uint32_t code_point, char *into);

#endif
