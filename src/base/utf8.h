/* Checking, counting and writing UTF-8. */
#ifndef RC_BASE_UTF8_H
#define RC_BASE_UTF8_H

#include "base/text.h"

/**
 * How many bytes at the start of `text` are whole, valid characters other than NUL.
 * It reads nothing outside `text`.
 */
size_t rc_utf8_valid_prefix(rc_text text);

/** How many characters valid text has. */
size_t rc_utf8_count(rc_text text);

/** Writes a code point as 1 to 4 bytes, and returns how many. */
size_t rc_utf8_encode(uint32_t code_point, char *into);

typedef enum rc_conversion {
    RC_CONVERTED,
    RC_UNKNOWN_ENCODING,
    RC_INVALID_BYTES, /**< What came before them has been converted. */
    RC_CONVERSION_NO_MEMORY
} rc_conversion;

/** Appends `bytes`, which are in `encoding`, to `into` as UTF-8, through iconv. */
rc_conversion rc_utf8_convert(rc_text bytes, const char *encoding, rc_buffer *into);

#endif
