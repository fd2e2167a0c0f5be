/* Powers of ten as 128-bit fractions, and the wide multiplication that applies them. */
#ifndef RC_BASE_NUMBER_POWERS_H
#define RC_BASE_NUMBER_POWERS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

typedef struct rc_wide {
    uint64_t high;
    uint64_t low;
} rc_wide;

/**
 * Powers have their top bit set, and are rounded down. The near ones, from 10^-32 to 10^31, serve
 * nearly all numbers. Any other is a near one times a far one, which lie 64 apart from 10^-320.
 */
extern const rc_wide rc_near_powers[64];
extern const rc_wide rc_far_powers[11];

#define RC_FIRST_POWER (-352)
#define RC_LAST_POWER 351

/** What rc_power_of_ten gives is less than this far below the true power, and below a carry. */
#define RC_POWER_ERROR 16

/** floor(log2(10^power)), from the first power to the last. */
static inline int rc_binary_exponent(int power)
{
    return (power * 1741647) >> 19;
}

static inline rc_wide rc_multiply(uint64_t a, uint64_t b)
{
#if defined(__SIZEOF_INT128__) && !defined(RC_PLAIN_VECTORS)
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (rc_wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
    const uint64_t half = 0xFFFFFFFF;
    uint64_t lower = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
    uint64_t upper = (a & half) * (b >> 32) + (lower & half);
    return (rc_wide){(a >> 32) * (b >> 32) + (lower >> 32) + (upper >> 32), a * b};
#endif
}

static inline rc_wide rc_add_wide(rc_wide a, uint64_t b)
{
    return (rc_wide){a.high + (a.low + b < b), a.low + b};
}

/** The top 128 bits of a 192-bit product. */
static inline rc_wide rc_multiply_wide(rc_wide a, uint64_t b)
{
    return rc_add_wide(rc_multiply(a.high, b), rc_multiply(a.low, b).high);
}

static inline rc_wide rc_power_of_ten(int power)
{
    if (RC_LIKELY(power >= -32 && power < 32))
        return rc_near_powers[power + 32];
    rc_wide small = rc_near_powers[(power - RC_FIRST_POWER) % 64];
    rc_wide large = rc_far_powers[(power - RC_FIRST_POWER) / 64];
    rc_wide product = rc_multiply_wide(large, small.high);
    product = rc_add_wide(product, rc_multiply(large.high, small.low).high);
    if (product.high >> 63)
        return product;
    return (rc_wide){product.high << 1 | product.low >> 63, product.low << 1};
}

/** How a float or a double is laid out. */
typedef struct rc_real_format {
    int fraction_bits;
    int bias;
} rc_real_format;

static inline rc_real_format rc_real_format_of(bool single)
{
    return single ? (rc_real_format){23, 127} : (rc_real_format){52, 1023};
}

#endif
