/* Rounding a decimal by all of its digits. Not every C library's strtod gets that right. */
#ifndef RC_BASE_NUMBER_EXACT_H
#define RC_BASE_NUMBER_EXACT_H

#include "base/text.h"

/**
 * The double or float nearest to `digits` times ten to the `exponent`, which may be 0 or infinite.
 * The first digit is not 0. This is slow, and for the few that rc_round_decimal cannot decide.
 */
double rc_round_exactly(rc_text digits, int64_t exponent, bool single);

#endif
