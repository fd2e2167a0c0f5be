/* Starts from a close guess, and compares the decimal with the ties on either side of it. */
#include "base/number_exact.h"

#include <math.h>

#define LIMB 1000000000U
#define LIMB_DIGITS 9

/** A tie between two doubles has at most 768 digits. */
#define MOST_LIMBS 86

/** A whole number in base LIMB, lowest limb first. */
typedef struct big {
    uint32_t limbs[MOST_LIMBS];
    size_t count;
} big;

static void multiply(big *number, uint32_t factor)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < number->count || carry; i++, carry /= LIMB) {
        if (i == number->count)
            number->limbs[number->count++] = 0;
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)(carry % LIMB);
    }
}

/** Spells `whole` times `base` to the `power`, where `base` is at most 5. */
static rc_text spell(uint64_t whole, uint32_t base, int power, char into[MOST_LIMBS * LIMB_DIGITS])
{
    big number = {{(uint32_t)(whole % LIMB), (uint32_t)(whole / LIMB)}, 2};
    while (power) {
        uint32_t factor = 1;
        for (; power && factor < LIMB / 5; power--)
            factor *= base;
        multiply(&number, factor);
    }
    rc_text text = {into, number.count * LIMB_DIGITS};
    for (size_t i = 0; i < text.length; i++) {
        uint32_t *limb = &number.limbs[i / LIMB_DIGITS];
        into[text.length - 1 - i] = (char)('0' + *limb % 10);
        *limb /= 10;
    }
    while (rc_text_skip(&text, "0"))
        continue;
    return text;
}

/** Whether the decimal rounds to a number above the one that has these `bits`. */
static bool rounds_above(rc_text digits, int64_t exponent, uint64_t bits, bool single)
{
    int width = single ? 23 : 52;
    uint64_t one = (uint64_t)1 << width;
    int biased = (int)(bits >> width);
    uint64_t halves = 2 * (biased ? one + bits % one : bits) + 1;
    int power = RC_MAX(biased, 1) - (single ? 127 : 1023) - width - 1;
    char room[MOST_LIMBS * LIMB_DIGITS];
    rc_text tie = power < 0 ? spell(halves, 5, -power, room) : spell(halves, 2, power, room);

    int64_t order = (int64_t)digits.length + exponent - ((int64_t)tie.length + RC_MIN(power, 0));
    for (size_t i = 0; !order && i < RC_MAX(digits.length, tie.length); i++)
        order = (i < digits.length ? digits.data[i] : '0') - (i < tie.length ? tie.data[i] : '0');
    return order ? order > 0 : bits % 2;
}

/** Within a few steps of the answer. The power comes in halves, since whole it may overflow. */
static double guess(rc_text digits, int64_t exponent)
{
    size_t used = RC_MIN(digits.length, 19);
    uint64_t whole = 0;
    for (size_t i = 0; i < used; i++)
        whole = whole * 10 + (uint64_t)(digits.data[i] - '0');
    exponent += (int64_t)(digits.length - used);
    int power = (int)RC_MAX(RC_MIN(exponent, 400), -400);
    int half = power / 2;
    return (double)whole * pow(10, half) * pow(10, power - half);
}

double rc_round_exactly(rc_text digits, int64_t exponent, bool single)
{
    union {
        double value;
        uint64_t bits;
    } wide = {guess(digits, exponent)};
    union {
        float value;
        uint32_t bits;
    } narrow = {(float)wide.value};
    uint64_t infinity = single ? 0x7F800000 : 0x7FF0000000000000;
    uint64_t bits = single ? narrow.bits : wide.bits;
    while (bits < infinity && rounds_above(digits, exponent, bits, single))
        bits++;
    while (bits && !rounds_above(digits, exponent, bits - 1, single))
        bits--;
    wide.bits = bits;
    narrow.bits = (uint32_t)bits;
    return single ? narrow.value : wide.value;
}
