/*
 * Rounding a decimal to a float or a double. Eisel and Lemire's product decides nearly all, and the
 * rest are compared with the tie, digit by digit. MinGW's strtod would misread some of those.
 */
#include "base/number.h"
#include "base/number_powers.h"

/* clang-format off */
const uint64_t rc_tens[20] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000,
    100000000000, 1000000000000, 10000000000000, 100000000000000, 1000000000000000,
    10000000000000000, 100000000000000000, 1000000000000000000, 10000000000000000000U};
/* clang-format on */

#define HALF ((uint64_t)1 << 63)

/** A number as the bits of the float or double below it, and how far it lies toward the next. */
typedef struct estimate {
    uint64_t bits;
    uint64_t fraction; /**< In 2^-64 of the way. It is less than 2 of those too low. */
} estimate;

/** `digits` is not 0. */
RC_ALWAYS_INLINE estimate estimate_of(uint64_t digits, int64_t exponent, bool single)
{
    /* A number past either end of the powers is out of range all the same. */
    int power = (int)RC_MAX(RC_MIN(exponent, RC_LAST_POWER), RC_FIRST_POWER);
    rc_real_format format = rc_real_format_of(single);
    int zeros = __builtin_clzll(digits);
    rc_wide product = rc_multiply_wide(rc_power_of_ten(power), digits << zeros);
    int top = (int)(product.high >> 63);
    int dropped = 62 + top - format.fraction_bits;
    int biased = rc_binary_exponent(power) + 63 + top - zeros + format.bias;
    if (RC_UNLIKELY(biased < 1)) {
        dropped += 1 - biased;
        biased = 1;
        if (dropped >= 64)
            return (estimate){0, dropped == 64 ? product.high : 0};
    }
    /* The leading bit adds to the exponent, as does any carry from rounding. */
    return (estimate){((uint64_t)(biased - 1) << format.fraction_bits) + (product.high >> dropped),
                      product.high << (64 - dropped) | product.low >> dropped};
}

/** False if the bits stand for 0 or infinity. */
RC_ALWAYS_INLINE bool real_of_bits(uint64_t bits, bool single, double *value)
{
    if (!bits || bits >= (single ? 0x7F800000 : 0x7FF0000000000000))
        return false;
    uint32_t narrow_bits = (uint32_t)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    *value = single ? (double)narrow : wide;
    return true;
}

const char *rc_scan_long_real(const char *first, const char *at, const char *end, uint64_t digits,
                              size_t places, bool single, double *value)
{
    size_t count = (size_t)(at - first) - (places > 0);
    for (; count > 19 && (*first == '0' || *first == '.'); first++)
        count -= *first == '0';
    if (count > 19)
        return NULL;
    int64_t exponent = -(int64_t)places;
    if (at < end && (*at | 0x20) == 'e') {
        bool down = ++at < end && *at == '-';
        const char *start = at + (at < end && (down || *at == '+'));
        uint64_t shift = 0;
        at = rc_scan_digits(start, end, &shift);
        if (at == start || at - start > 9)
            return NULL;
        exponent += down ? -(int64_t)shift : (int64_t)shift;
    }
    *value = 0;
    if (!digits)
        return at;
    estimate below = estimate_of(digits, exponent, single);
    if (RC_UNLIKELY(HALF - below.fraction < 2))
        return NULL;
    return real_of_bits(below.bits + (below.fraction > HALF), single, value) ? at : NULL;
}

/* Any number of digits --------------------------------------------------------------------- */

#define LIMB 1000000000U
#define LIMB_DIGITS 9

/** A tie between two doubles has at most 768 digits. */
#define MOST_LIMBS 86

/** Spells `whole` times `base` to the `power`, where `base` is at most 5. */
static rc_text spell(uint64_t whole, uint32_t base, int power, char into[MOST_LIMBS * LIMB_DIGITS])
{
    uint32_t limbs[MOST_LIMBS] = {(uint32_t)(whole % LIMB), (uint32_t)(whole / LIMB)};
    size_t count = 2;
    while (power) {
        uint64_t factor = 1;
        for (; power && factor < LIMB / 5; power--)
            factor *= base;
        uint64_t carry = 0;
        for (size_t i = 0; i < count; i++, carry /= LIMB) {
            carry += limbs[i] * factor;
            limbs[i] = (uint32_t)(carry % LIMB);
        }
        if (carry)
            limbs[count++] = (uint32_t)carry;
    }
    for (size_t i = 0; i < count; i++)
        rc_write_digits(limbs[count - 1 - i], LIMB_DIGITS, into + i * LIMB_DIGITS);
    rc_text text = {into, count * LIMB_DIGITS};
    while (rc_text_skip(&text, "0"))
        continue;
    return text;
}

/** Whether the decimal rounds to a number above the one that has these `bits`. */
static bool rounds_above(rc_text digits, int64_t exponent, uint64_t bits, bool single)
{
    rc_real_format format = rc_real_format_of(single);
    uint64_t one = (uint64_t)1 << format.fraction_bits;
    int biased = (int)(bits >> format.fraction_bits);
    uint64_t halves = 2 * (biased ? one + bits % one : bits) + 1;
    int power = RC_MAX(biased, 1) - format.bias - format.fraction_bits - 1;
    char room[MOST_LIMBS * LIMB_DIGITS];
    rc_text tie = power < 0 ? spell(halves, 5, -power, room) : spell(halves, 2, power, room);

    int64_t order = (int64_t)digits.length + exponent - ((int64_t)tie.length + RC_MIN(power, 0));
    for (size_t i = 0; !order && i < RC_MAX(digits.length, tie.length); i++)
        order = (i < digits.length ? digits.data[i] : '0') - (i < tie.length ? tie.data[i] : '0');
    return order ? order > 0 : bits % 2;
}

bool rc_round_digits(rc_text digits, int64_t exponent, bool single, double *value)
{
    size_t used = RC_MIN(digits.length, 19);
    uint64_t head = 0;
    rc_scan_digits(digits.data, digits.data + used, &head);
    estimate below = estimate_of(head, exponent + (int64_t)(digits.length - used), single);
    if (!real_of_bits(below.bits | 1, single, value))
        return false; /* Too large, and its tie would be too long to spell. */
    /* Digits after the first 19 add less than 1/64 of the way to the next double. */
    uint64_t doubt = used < digits.length ? HALF / 32 : 2;
    bool rounds_up = HALF - below.fraction < doubt
                         ? rounds_above(digits, exponent, below.bits, single)
                         : below.fraction > HALF;
    return real_of_bits(below.bits + rounds_up, single, value);
}
