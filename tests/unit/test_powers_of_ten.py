"""The committed table of powers of ten, against the script that prints it."""

import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


class PowersOfTen(unittest.TestCase):
    def test_the_table_is_what_its_script_prints(self):
        script = ROOT / "scripts/powers_of_ten.py"
        printed = subprocess.check_output([sys.executable, script], text=True)
        self.assertEqual((ROOT / "src/base/number_powers.c").read_text(), printed)
