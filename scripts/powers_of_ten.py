#!/usr/bin/env python3
"""Prints src/base/number_powers.c, the table that reading and writing floats share."""

FIRST = -326
LAST = 324

HEAD = """\
/* The leading 128 bits of each power of ten. Printed by scripts/powers_of_ten.py: do not edit. */
#include "base/number_powers.h"

/* clang-format off */
const rc_wide rc_powers_of_ten[RC_LAST_POWER - RC_FIRST_POWER + 1] = {"""


def leading_bits(power: int) -> int:
    """Returns the first 128 bits of 10**power, rounded down."""
    ten: int = 10 ** abs(power)
    if power < 0:
        return (1 << (ten.bit_length() + 127)) // ten
    return (ten << 128) >> ten.bit_length()


def main() -> None:
    """Prints the table, two powers a line."""
    halves = [divmod(leading_bits(power), 1 << 64) for power in range(FIRST, LAST + 1)]
    entries = [f"{{0x{high:016X}, 0x{low:016X}}}," for high, low in halves]
    print(HEAD)
    for index in range(0, len(entries), 2):
        print("   ", *entries[index : index + 2])
    print("};\n/* clang-format on */")


if __name__ == "__main__":
    main()
