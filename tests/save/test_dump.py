"""`rowcast dump` prints a save, and the example game keeps one."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools import BUILD, SOURCE

ROWCAST = os.path.abspath(os.environ.get("ROWCAST", BUILD / "rowcast"))
VOYAGE = BUILD / "examples/save/voyage"
EXAMPLE = SOURCE / "examples/save"
SCHEMA = EXAMPLE / "voyage.schema"
HAS_SQLITE = os.environ.get("ROWCAST_WITH_SQLITE") != "0"


class SaveCase(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *command, status=0):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def sail(self, island, status=0):
        return self.call(VOYAGE, EXAMPLE, "slot1.db", island, status=status)

    def dump(self, *arguments, status=0, schema=SCHEMA):
        return self.call(ROWCAST, "dump", schema, "Player", *arguments, status=status)


@unittest.skipIf(HAS_SQLITE, "this build has SQLite")
class WithoutSqlite(SaveCase):
    def test_opening_names_the_build_option(self):
        self.assertIn("ROWCAST_WITH_SQLITE", self.sail("Skye", status=1).stderr)
        self.assertIn("ROWCAST_WITH_SQLITE", self.dump("--from", "slot1.db", status=1).stderr)


@unittest.skipUnless(HAS_SQLITE, "saves need SQLite")
class Dump(SaveCase):
    def test_the_example_remembers_and_dump_prints_it_without_a_trace(self):
        self.assertEqual(
            self.sail("Skye").stdout, "A new game\nGold: 110\nBought a Sloop\nGold: 10\n"
        )
        self.assertEqual(
            self.sail("Skye").stdout, "Welcome back\nGold: 40\nThe Galleon must wait\n"
        )
        before = (self.folder / "slot1.db").read_bytes()
        result = self.dump("--from", "slot1.db")
        islands = {"Skye": {"visits": 2, "coins": 30}}
        self.assertEqual(
            json.loads(result.stdout),
            {"gold": 40, "ship": 1, "islands": islands, "diary": ["Skye", "Skye"]},
        )
        self.assertEqual(result.stderr, "")
        self.assertEqual(os.listdir(self.folder), ["slot1.db"])
        self.assertEqual((self.folder / "slot1.db").read_bytes(), before)

    def test_the_result_never_replaces_the_save(self):
        self.sail("Skye")
        result = self.dump("--from", "slot1.db", "--as=json", "-o", "slot1.db", status=2)
        self.assertIn("another file", result.stderr)

    def test_a_ref_whose_target_has_gone_is_a_warning(self):
        self.sail("Skye")
        (self.folder / "ships.tsv").write_text("id\tname\tprice\n2\tGalleon\t900\n")
        result = self.dump("--from", "slot1.db", "--data", ".")
        self.assertIsNone(json.loads(result.stdout)["ship"])
        self.assertIn('slot1.db: warning: Player.ship: no Ship has the id "1"', result.stderr)

    def test_only_the_tables_that_the_save_refers_to_are_needed(self):
        self.sail("Skye")
        other = self.folder / "other.schema"
        other.write_text("table Lost { id: i32 @key } save Player { gold: i64 }")
        self.assertEqual(self.dump("--from", "slot1.db", schema=other).stdout, '{"gold":10}\n')
        other.write_text("table Lost { id: i32 @key } save Player { ship: ref Lost? }")
        self.assertIn("Lost", self.dump("--from", "slot1.db", schema=other, status=1).stderr)

    def test_a_wrong_call_or_file_is_named_and_makes_nothing(self):
        self.assertIn("--from", self.dump(status=2).stderr)
        self.assertIn("only as JSON", self.dump("--from", "a.db", "--as", "csv", status=2).stderr)
        self.assertIn("No such file", self.dump("--from", "a.db", status=1).stderr)
        self.assertIn("not a save", self.dump("--from", SCHEMA, status=1).stderr)
        self.assertEqual(os.listdir(self.folder), [])

    def test_format_1_is_read_whole(self):
        here = SOURCE / "tests/save"
        shutil.copy(here / "format1.db", self.folder)
        result = self.dump("--from", "format1.db", schema=here / "format1.schema")
        self.assertEqual(
            (result.stdout, result.stderr), ((here / "format1.json").read_text("utf-8"), "")
        )
