/* Checking UTF-8 without a branch for each character, on processors that have AVX2. */
#ifndef RC_BASE_UTF8_AVX2_H
#define RC_BASE_UTF8_AVX2_H

#include "base/text.h"

/**
 * How many bytes of whole, valid characters it can vouch for: all but about the last 64 before a
 * fault or the end. 0 on any other processor.
 */
size_t rc_utf8_avx2_prefix(rc_text text);

#endif
