/* Numbers from text and back, exactly and whatever the process's locale. */
#ifndef RC_BASE_NUMBER_H
#define RC_BASE_NUMBER_H

#include <float.h>

#include "base/text.h"

typedef enum rc_number_status {
    RC_NUMBER_OK,
    RC_NUMBER_INVALID,
    RC_NUMBER_FRACTION, /**< A number, but no integer. */
    RC_NUMBER_RANGE,    /**< Past 64 bits, or too large or too small for its width. */
    RC_NUMBER_AMBIGUOUS /**< `1,234`: the decimal mark must be named. */
} rc_number_status;

typedef struct rc_number_style {
    char decimal;         /**< '.' or ',', or 0 if the source does not say. */
    bool point_may_group; /**< With no `decimal`, `15.000` is ambiguous as `15,000` is. */
} rc_number_style;

typedef struct rc_integer {
    uint64_t magnitude;
    bool negative; /**< Never with a magnitude of 0. */
} rc_integer;

/** Reads trimmed text in any spelling that people use: `+4`, `0x1F`, `12.0`, `1e3`, `12 000`. */
rc_number_status rc_read_integer(rc_text text, rc_number_style style, rc_integer *value);

/** The same for floats, and `25%`. Correctly rounded to a float if `single`. */
rc_number_status rc_read_real(rc_text text, rc_number_style style, bool single, double *value);

/** Enough for any number or datetime that we write, and a NUL. */
#define RC_NUMBER_SIZE 40

/* These write a number as JSON spells it, and a NUL, and return its length. They may change all of
   RC_NUMBER_SIZE bytes. */
size_t rc_write_signed(int64_t value, char *into);
size_t rc_write_unsigned(uint64_t value, char *into);

/** The shortest form that reads back as the same finite float (if `single`) or double. */
size_t rc_write_real(double value, bool single, char *into);

/** Writes exactly `count` digits, led by zeros if need be, and no NUL. */
void rc_write_digits(uint64_t value, size_t count, char *into);

/* Plain numbers, eight digits at a time ---------------------------------------------------- */

/** 10^0 to 10^19. */
extern const uint64_t rc_tens[20];

#define RC_SCANS_WORDS (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

/** Eight bytes, in which each digit has become its value. */
RC_ALWAYS_INLINE uint64_t rc_digits_load(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word ^ 0x3030303030303030;
}

/** The top bit of each byte that is no digit, and perhaps of some that follow one past ASCII. */
RC_ALWAYS_INLINE uint64_t rc_digits_others(uint64_t word)
{
    return ((word + 0x7676767676767676) | word) & 0x8080808080808080;
}

/** The number that the first `count` bytes spell, which is from 1 to 8. */
RC_ALWAYS_INLINE uint64_t rc_digits_value(uint64_t word, unsigned count)
{
    word <<= 64 - 8 * count;
    word = (word * (10 * 0x100 + 1)) >> 8 & 0x00FF00FF00FF00FF;
    word = (word * (100 * 0x10000 + 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (word * (10000 * 0x100000000 + 1)) >> 32;
}

/** Appends the digits at `at` to `*digits`, which wraps past 19 of them, and returns their end. */
RC_ALWAYS_INLINE const char *rc_scan_digits(const char *at, const char *end, uint64_t *digits)
{
    uint64_t sum = *digits;
    /* No branch depends on how many of the eight are digits, which in real data varies freely. */
    while (RC_SCANS_WORDS && RC_LIKELY(end - at >= 8)) {
        uint64_t word = rc_digits_load(at);
        uint64_t others = rc_digits_others(word);
        unsigned count = RC_LIKELY(others) ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        if (RC_LIKELY(count))
            sum = sum * rc_tens[count] + rc_digits_value(word, count);
        at += count;
        if (RC_LIKELY(others)) {
            *digits = sum;
            return at;
        }
    }
    for (; at < end && rc_is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *digits = sum;
    return at;
}

/** Whether `count` digits at `first` are 1 to `most`, and led by no needless zero. */
RC_ALWAYS_INLINE bool rc_digits_are_plain(const char *first, size_t count, size_t most)
{
    return count - 1 < most && (*first == '0') * count <= 1;
}

/**
 * Reads an optional `-` and digits up to INT64_MAX at `at`, with no leading zero (but for "0").
 * Returns where they end, or NULL if something else stands there. Reads nothing from `end` on.
 * Both scanners are quickest when `end` lies 8 bytes or more past the number.
 */
RC_ALWAYS_INLINE const char *rc_scan_integer(const char *at, const char *end, int64_t *value)
{
    bool negative = at < end && *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    at = rc_scan_digits(first, end, &digits);
    if (RC_UNLIKELY(!rc_digits_are_plain(first, (size_t)(at - first), 19) || digits > INT64_MAX))
        return NULL;
    *value = negative ? -(int64_t)digits : (int64_t)digits;
    return at;
}

/** Rounds digits * 10^exponent, where the first digit is not 0. False if that is out of range. */
bool rc_round_digits(rc_text digits, int64_t exponent, bool single, double *value);

/** Goes on where rc_scan_real met an exponent or many digits, which run from `first` to `at`. */
const char *rc_scan_long_real(const char *first, const char *at, const char *end, uint64_t digits,
                              size_t places, bool single, double *value);

/** Whether a double lies just between two floats, where rounding it again may go wrong. */
RC_ALWAYS_INLINE bool rc_is_float_tie(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1FFFFFFF) == 0x10000000;
}

/** Reads digits with a point among them, such as `26.76`, if they end within one word. */
RC_ALWAYS_INLINE const char *rc_scan_short_decimal(const char *at, uint64_t *digits, size_t *places)
{
    uint64_t word = rc_digits_load(at);
    uint64_t others = rc_digits_others(word);
    uint64_t later = others & (others - 1);
    if (!later)
        return NULL;
    unsigned point = (unsigned)__builtin_ctzll(others) / 8;
    unsigned length = (unsigned)__builtin_ctzll(later) / 8;
    if (at[point] != '.' || length == point + 1 || !rc_digits_are_plain(at, point, 8))
        return NULL;
    uint64_t whole = (others ^ (others - 1)) >> 8;
    *digits = rc_digits_value((word & whole) | (word >> 8 & ~whole), length - 1);
    *places = length - point - 1;
    return at + length;
}

/** Reads digits, and a point and more digits if they follow. */
RC_ALWAYS_INLINE const char *rc_scan_decimal(const char *first, const char *end, uint64_t *digits,
                                             size_t *places)
{
    const char *at =
        RC_SCANS_WORDS && end - first >= 8 ? rc_scan_short_decimal(first, digits, places) : NULL;
    if (RC_LIKELY(at))
        return at;
    at = rc_scan_digits(first, end, digits);
    if (RC_UNLIKELY(!rc_digits_are_plain(first, (size_t)(at - first), 19)))
        return NULL;
    if (at == end || *at != '.')
        return at;
    const char *fraction = at + 1;
    at = rc_scan_digits(fraction, end, digits);
    *places = (size_t)(at - fraction);
    return *places ? at : NULL;
}

/**
 * Reads a number as JSON spells it at `at`, correctly rounded to a float if `single`, else to a
 * double. Returns where it ends. NULL means that it is not plain (malformed, out of range or hard
 * to round): ask rc_read_real. Reads nothing from `end` on.
 */
RC_ALWAYS_INLINE const char *rc_scan_real(const char *at, const char *end, bool single,
                                          double *value)
{
    bool negative = at < end && *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    size_t places = 0;
    at = rc_scan_decimal(first, end, &digits, &places);
    if (RC_UNLIKELY(!at))
        return NULL;
    if (FLT_EVAL_METHOD == 2 || at - first > 15 || (at < end && (*at | 0x20) == 'e')) {
        double magnitude = 0;
        at = rc_scan_long_real(first, at, end, digits, places, single, &magnitude);
        *value = negative ? -magnitude : magnitude;
        return at;
    }
    /* Both numbers are exact as doubles, so the division rounds once, and rightly. */
    double quotient = (double)(int64_t)digits / (double)(int64_t)rc_tens[places];
    if (single) {
        if (RC_UNLIKELY(rc_is_float_tie(quotient)))
            return NULL;
        quotient = (double)(float)quotient;
    }
    *value = negative ? -quotient : quotient;
    return at;
}

#endif
