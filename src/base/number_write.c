/* Numbers as text. Floats get their shortest digits by Giulietti's Schubfach method. */
#include "base/number.h"
#include "base/number_powers.h"

#include <math.h>

/* Plain notation runs from 0.000001 to just under 10^16, as places of the decimal point. */
#define FIRST_PLAIN_POINT (-5)
#define LAST_PLAIN_POINT 16

static size_t count_digits(uint64_t value)
{
    size_t guess = (size_t)(64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return guess + ((value | 1) >= rc_tens[guess]);
}

void rc_write_digits(uint64_t value, size_t count, char *into)
{
    for (; count; value /= 10)
        into[--count] = (char)('0' + value % 10);
}

/* Eight digits are spelled at once, as a loop over them would end where no processor predicts. */

#define ZEROES 0x3030303030303030U

/** Stores eight characters, the lowest first. */
static inline void store(uint64_t text, char *into)
{
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        text = __builtin_bswap64(text);
    memcpy(into, &text, sizeof text);
}

/** The digits of a number below 10^8, from 0 to 9 in each byte, with the first one lowest. */
static inline uint64_t eight_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007FU;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000FU;
    return tens | (twos - 10 * tens) << 8;
}

/** Writes the last `count` of eight digits. It fills 8 bytes. */
static inline void write_last(uint64_t digits, size_t count, char *into)
{
    store((digits | ZEROES) >> 8 * (8 - count), into);
}

/** rc_write_digits for one digit or more, but it fills 8 bytes at least. */
static void write_digits(uint64_t value, size_t count, char *into)
{
    if (count <= 8) {
        write_last(eight_digits(value), count, into);
        return;
    }
    write_digits(value / 100000000, count - 8, into);
    write_last(eight_digits(value % 100000000), 8, into + count - 8);
}

/**
 * Writes a value that has four decimals at most, as most in games do. Returns 0 for any other.
 * Below the bounds, neighbours lie closer than 0.0001, so no other such decimal reads back as it.
 */
static inline size_t write_short_real(double value, bool single, char *into)
{
    if (!(value < (single ? 1024 : 9999)))
        return 0;
    int32_t count = (int32_t)(value * 1e4 + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
    double again = count / 1e4;
    if (single ? (float)again != (float)value : again != value)
        return 0;
    uint64_t digits = eight_digits((uint32_t)count);
    size_t length = 1 + (size_t)((count >= 100000) + (count >= 1000000) + (count >= 10000000));
    write_last(digits << 32, length, into);
    uint64_t decimals = digits >> 32 << 8;
    store(decimals | ZEROES << 8 | '.', into + length);
    length += (size_t)(70 - __builtin_clzll(decimals | 1) + (decimals != 0)) / 8;
    into[length] = '\0';
    return length;
}

size_t rc_write_unsigned(uint64_t value, char *into)
{
    size_t count = count_digits(value);
    write_digits(value, count, into);
    into[count] = '\0';
    return count;
}

size_t rc_write_signed(int64_t value, char *into)
{
    size_t sign = value < 0;
    into[0] = '-';
    return sign + rc_write_unsigned(sign ? 0 - (uint64_t)value : (uint64_t)value, into + sign);
}

/** digits * base^exponent, in base 2 or 10. */
typedef struct scaled {
    uint64_t digits;
    int exponent;
} scaled;

/** A positive value in base 2. `*lopsided` says that its neighbour below is half as far. */
static scaled split_real(double value, bool single, bool *lopsided)
{
    rc_real_format format = rc_real_format_of(single);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (single) {
        float narrow = (float)value;
        uint32_t narrow_bits;
        memcpy(&narrow_bits, &narrow, sizeof narrow_bits);
        bits = narrow_bits;
    }
    uint64_t leading = (uint64_t)1 << format.fraction_bits;
    uint64_t fraction = bits & (leading - 1);
    int biased = (int)(bits >> format.fraction_bits);
    *lopsided = !fraction && biased > 1;
    return (scaled){biased ? leading | fraction : fraction,
                    RC_MAX(biased, 1) - format.bias - format.fraction_bits};
}

/** The whole part of a product, made odd if there is more: that keeps comparisons exact. */
static uint64_t scale(rc_wide power, uint64_t value)
{
    rc_wide product = rc_multiply_wide(power, value);
    return product.high | (product.low > 1);
}

/** The decimal with the fewest digits, and then the nearest, among those that round to `binary`. */
static scaled shortest_decimal(scaled binary, bool lopsided)
{
    /* The greatest power of ten that is no wider than the interval that rounds to the value. */
    int exponent = (binary.exponent * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    int shift = binary.exponent + rc_binary_exponent(-exponent) + 1;
    /* The method needs a power that is a little too large: see tests/unit/test_powers_of_ten.py. */
    rc_wide power = rc_power_of_ten(-exponent);
    power.low += RC_POWER_ERROR;

    /* The value and the ends of its interval, in quarters of that power. Ties go to even. */
    uint64_t odd = binary.digits & 1;
    uint64_t lowest = scale(power, (4 * binary.digits - 2 + lopsided) << shift) + odd;
    uint64_t middle = scale(power, (4 * binary.digits) << shift);
    uint64_t highest = scale(power, (4 * binary.digits + 2) << shift) - odd;

    uint64_t tens = middle / 40;
    bool below_fits = lowest <= 40 * tens;
    bool above_fits = 40 * tens + 40 <= highest;
    if (tens && below_fits != above_fits)
        return (scaled){tens + above_fits, exponent + 1};
    uint64_t units = middle / 4;
    below_fits = lowest <= 4 * units;
    above_fits = 4 * units + 4 <= highest;
    if (below_fits != above_fits)
        return (scaled){units + above_fits, exponent};
    return (scaled){units + (middle + (units & 1) > 4 * units + 2), exponent};
}

RC_ALWAYS_INLINE void drop_zeros(scaled *number, uint64_t unit, int zeros)
{
    if (number->digits % unit == 0) {
        number->digits /= unit;
        number->exponent += zeros;
    }
}

/** Writes `count` digits with a point after `whole` of them, unless that is all. */
static size_t write_with_point(uint64_t digits, size_t count, size_t whole, char *into)
{
    write_digits(digits, count, into + 1);
    for (size_t i = 0; i < whole; i++)
        into[i] = into[i + 1];
    into[whole] = '.';
    return count + (whole < count);
}

static size_t write_decimal(scaled number, char *into)
{
    drop_zeros(&number, 100000000, 8);
    drop_zeros(&number, 100000000, 8);
    drop_zeros(&number, 10000, 4);
    drop_zeros(&number, 100, 2);
    drop_zeros(&number, 10, 1);
    size_t count = count_digits(number.digits);
    int point = (int)count + number.exponent;
    if (point < FIRST_PLAIN_POINT || point > LAST_PLAIN_POINT) {
        size_t length = write_with_point(number.digits, count, 1, into);
        into[length++] = 'e';
        if (point > 0)
            into[length++] = '+';
        return length + rc_write_signed(point - 1, into + length);
    }
    if (number.exponent >= 0)
        return rc_write_unsigned(number.digits * rc_tens[number.exponent], into);
    size_t whole = (size_t)RC_MAX(point, 1);
    size_t length = write_with_point(number.digits, whole + (size_t)-number.exponent, whole, into);
    into[length] = '\0';
    return length;
}

size_t rc_write_real(double value, bool single, char *into)
{
    size_t sign = signbit(value) != 0;
    into[0] = '-';
    size_t length = write_short_real(fabs(value), single, into + sign);
    if (length)
        return sign + length;
    bool lopsided;
    scaled binary = split_real(fabs(value), single, &lopsided);
    return sign + write_decimal(shortest_decimal(binary, lopsided), into + sign);
}
