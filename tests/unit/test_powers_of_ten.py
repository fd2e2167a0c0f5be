"""The committed powers of ten: against the script that prints them, and precise enough."""

import math
import runpy
import subprocess
import sys
import unittest
from fractions import Fraction
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "scripts/powers_of_ten.py"
POWER_ERROR = 16

leading_bits = runpy.run_path(str(SCRIPT))["leading_bits"]


def nearest_miss(factor, most):
    """How near to a whole number a multiple of `factor`, up to `most`, comes without being one."""
    if factor.denominator <= most:
        return Fraction(1, factor.denominator)
    # The nearest is by the last denominator of its continued fraction that is small enough.
    rest, before, best = factor % 1, 0, 1
    while (following := before + int(1 / rest) * best) <= most:
        rest, before, best = 1 / rest % 1, best, following
    return abs(best * factor - round(best * factor))


class PowersOfTen(unittest.TestCase):
    def test_the_table_is_what_its_script_prints(self):
        printed = subprocess.check_output([sys.executable, SCRIPT], text=True)
        self.assertEqual((ROOT / "src/base/number_powers.c").read_text(), printed)

    def test_a_far_power_times_a_near_one_is_within_the_stated_error(self):
        for far in range(-320, 321, 64):
            for near in range(-32, 32):
                large = leading_bits(far)
                high, low = divmod(leading_bits(near), 1 << 64)
                product = (large * high >> 64) + ((large >> 64) * low >> 64)
                product <<= 128 - product.bit_length()
                self.assertIn(leading_bits(far + near) - product, range(POWER_ERROR))
                self.assertLess(product % 2**64, 2**64 - 2 * POWER_ERROR)

    def test_that_error_changes_no_digit_of_a_written_double(self):
        # In halves of its last decimal place, a double or an end of its interval is a multiple of
        # 2**binary / 10**decimal. Unless that is whole, it must be 2**-64 or more from being so.
        # The error, times a factor below 2**59, adds less than 2**-65 of a quarter.
        self.assertLessEqual(POWER_ERROR * 2**59, 2**63)
        for binary in range(-1074, 972):
            decimal = math.floor(binary * math.log10(2))
            factor = Fraction(2) ** binary / Fraction(10) ** decimal
            self.assertGreaterEqual(nearest_miss(factor, 2**54), Fraction(1, 2**64), binary)
