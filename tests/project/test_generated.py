"""The committed generated code is what the generator writes today."""

import sys
import tempfile
import unittest
from pathlib import Path

from tools import GENERATOR, SOURCE, run


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


class Generated(unittest.TestCase):
    def test_generated_is_fresh(self):
        with tempfile.TemporaryDirectory() as fresh:
            for schema in (SOURCE / "schemas").glob("*.schema"):
                run(sys.executable, GENERATOR, schema.relative_to(SOURCE), "-o", fresh, cwd=SOURCE)
            self.assertIn("game.rowcast.h", contents(fresh))
            self.assertTrue(
                contents(fresh) == contents(SOURCE / "generated"), "run scripts/generate"
            )
