"""The fuzz targets pass on their seeds and on what fuzzing once found, with no libFuzzer."""

import os
import tempfile
import unittest
from pathlib import Path

from schema_mutants import Mutator, judge
from seeds import HERE, write_seeds
from tools import BUILD, run

REPLAY = BUILD / "tests" / "fuzz" / "fuzz_replay"
NEEDS = {"xlsx": "LIBZIP", "save": "SQLITE"}


def accepted(target, paths):
    return int(run(REPLAY, target, *paths).split()[-1])


class FuzzTest(unittest.TestCase):
    def test_what_was_found_stays_fixed(self):
        folders = sorted(path for path in (HERE / "findings").iterdir() if path.is_dir())
        self.assertTrue(folders)
        for folder in folders:
            for path in sorted(folder.iterdir()):
                with self.subTest(f"{folder.name}/{path.name}"):
                    if folder.name == "schema-text":
                        judge(path.read_bytes())
                    else:
                        accepted(folder.name, [path])

    def test_the_seeds_pass_and_many_of_them_load(self):
        """Mutants of seeds that are refused at once would test little."""
        with tempfile.TemporaryDirectory() as scratch:
            write_seeds(Path(scratch), REPLAY)
            for folder in sorted(Path(scratch).iterdir()):
                with self.subTest(folder.name):
                    seeds = sorted(folder.iterdir())
                    count = accepted(folder.name, seeds)
                    needs = ("PCRE2", NEEDS.get(folder.name))
                    if all(os.environ.get(f"ROWCAST_WITH_{name}") != "0" for name in needs):
                        self.assertGreater(count, len(seeds) // 8)

    def test_a_mutated_schema_generates_or_gives_places(self):
        mutator = Mutator(0)
        self.assertEqual({judge(mutator.mutant()) for _ in range(400)}, {True, False})
