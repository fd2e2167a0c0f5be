/* Plain numbers with an exponent or up to 19 digits, rounded by Eisel and Lemire's method. */
#include "base/number.h"
#include "base/number_powers.h"

/* clang-format off */
const uint64_t rc_tens[20] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000,
    100000000000, 1000000000000, 10000000000000, 100000000000000, 1000000000000000,
    10000000000000000, 100000000000000000, 1000000000000000000, 10000000000000000000U};
/* clang-format on */

static double real_of_bits(uint64_t bits, bool single)
{
    uint32_t narrow_bits = (uint32_t)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return single ? (double)narrow : wide;
}

bool rc_round_decimal(uint64_t digits, int64_t exponent, bool single, double *value)
{
    if (!digits) {
        *value = 0;
        return true;
    }
    if (exponent < RC_FIRST_POWER || exponent > RC_LAST_POWER)
        return false;
    rc_real_format format = rc_real_format_of(single);
    int zeros = __builtin_clzll(digits);
    rc_wide product =
        rc_multiply_wide(rc_powers_of_ten[exponent - RC_FIRST_POWER], digits << zeros);
    int top = (int)(product.high >> 63);
    int dropped = 62 + top - format.fraction_bits;
    int biased = rc_binary_exponent((int)exponent) + 63 + top - zeros + format.bias;

    /* The true product is less than two units above ours, which matters only beside a tie. */
    uint64_t half = (uint64_t)1 << (dropped - 1);
    uint64_t rest = product.high & (2 * half - 1);
    if (RC_UNLIKELY(product.low + 1 <= 1) && rest + (product.low != 0) == half)
        return false;
    if (biased < 1 || biased > 2 * format.bias)
        return false;

    /* The leading bit, and any carry from rounding, add to the exponent. */
    uint64_t bits = ((uint64_t)(biased - 1) << format.fraction_bits) + (product.high >> dropped) +
                    (rest >= half);
    if (bits >> format.fraction_bits > 2 * (uint64_t)format.bias)
        return false;
    *value = real_of_bits(bits, single);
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
    return rc_round_decimal(digits, exponent, single, value) ? at : NULL;
}
