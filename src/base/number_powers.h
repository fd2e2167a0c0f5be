/* Powers of ten as 128-bit fractions, and the wide multiplication that applies them. */
#ifndef RC_BASE_NUMBER_POWERS_H
#define RC_BASE_NUMBER_POWERS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rc_wide {
    uint64_t high;
    uint64_t low;
} rc_wide;

#define RC_FIRST_POWER (-326)
#define RC_LAST_POWER 324

/** From 10^0 up to this one, the powers fit in 128 bits. The others are rounded down. */
#define RC_LAST_EXACT_POWER 55

/** Each has its top bit set. */
extern const rc_wide rc_powers_of_ten[RC_LAST_POWER - RC_FIRST_POWER + 1];

/** floor(log2(10^power)), for the powers of the table. */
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

/** The top 128 bits of a 192-bit product. */
static inline rc_wide rc_multiply_wide(rc_wide a, uint64_t b)
{
    rc_wide product = rc_multiply(a.high, b);
    uint64_t carried = rc_multiply(a.low, b).high;
    product.low += carried;
    product.high += product.low < carried;
    return product;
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
