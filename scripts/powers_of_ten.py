#!/usr/bin/env python3
"""Prints src/base/number_powers.c, the tables that reading and writing floats share."""

NEAR = range(-32, 32)
FAR = range(-320, 321, 64)

HEAD = """\
/* The leading 128 bits of powers of ten. Printed by scripts/powers_of_ten.py: do not edit. */
#include "base/number_powers.h"

/* clang-format off */"""


def leading_bits(power: int) -> int:
    """Returns the first 128 bits of 10**power, rounded down."""
    ten: int = 10 ** abs(power)
    if power < 0:
        return (1 << (ten.bit_length() + 127)) // ten
    return (ten << 128) >> ten.bit_length()


def print_table(name: str, powers: range) -> None:
    """Prints one table, two powers a line."""
    halves = [divmod(leading_bits(power), 1 << 64) for power in powers]
    entries = [f"{{0x{high:016X}, 0x{low:016X}}}," for high, low in halves]
    print(f"const rc_wide {name}[{len(powers)}] = {{")
    for index in range(0, len(entries), 2):
        print("   ", *entries[index : index + 2])
    print("};")


def main() -> None:
    """Prints the file."""
    print(HEAD)
    print_table("rc_near_powers", NEAR)
    print()
    print_table("rc_far_powers", FAR)
    print("/* clang-format on */")


if __name__ == "__main__":
    main()
