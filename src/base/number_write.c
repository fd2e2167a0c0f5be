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
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; count >= 2; count -= 2, value /= 100)
        memcpy(into + count - 2, pairs + value % 100 * 2, 2);
    if (count)
        into[0] = (char)('0' + value % 10);
}

size_t rc_write_unsigned(uint64_t value, char *into)
{
    size_t count = count_digits(value);
    rc_write_digits(value, count, into);
    into[count] = '\0';
    return count;
}

size_t rc_write_signed(int64_t value, char *into)
{
    if (value >= 0)
        return rc_write_unsigned((uint64_t)value, into);
    into[0] = '-';
    return 1 + rc_write_unsigned(0 - (uint64_t)value, into + 1);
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
    rc_wide power = rc_powers_of_ten[-exponent - RC_FIRST_POWER];
    power.low += exponent > 0 || -exponent > RC_LAST_EXACT_POWER;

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
    rc_write_digits(digits, count, into + 1);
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
    bool lopsided;
    scaled binary = split_real(sign ? -value : value, single, &lopsided);
    if (!binary.digits)
        return sign + rc_write_unsigned(0, into + sign);
    return sign + write_decimal(shortest_decimal(binary, lopsided), into + sign);
}
