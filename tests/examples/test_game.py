"""The example game shows what its data holds."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools import BUILD, SOURCE, run

DATA = SOURCE / "examples/game/data"
SERVER = BUILD / "examples/game/game"
CLIENT = BUILD / "examples/game/game_client"
LEFT_OUT = [
    option for option in ("ROWCAST_WITH_LIBZIP", "ROWCAST_WITH_PCRE2") if os.getenv(option) == "0"
]

TOUR = """\
Upgrades: Rusty Sword -> Steel Sword -> Ember Blade
For 50 gold:
  Wolf Pelt, 5 each
  Tonic, 8 each
  Rusty Sword, 12
  Strong Tonic, 45 each
Ember Blade is made of:
  1 x Steel Sword
  2 x Living Cinder
Teeth in the Orchard: defeat 5 x Grey Wolf (level 2)
  drops: Wolf Pelt, 80%
  drops: Tonic, 10%
  reward: 60 gold
The Cold Kiln: defeat 1 x Kiln Drake (level 14)
  after: Teeth in the Orchard
  resists fire: 100%
  drops: Living Cinder, 100%
  drops: Ember Blade, 2%
  reward: 500 gold
  reward: Strong Tonic
The smithy takes the coupon IRON-10 for Steel Sword
"""


class Game(unittest.TestCase):
    def faults(self, *command):
        result = subprocess.run(command, capture_output=True, encoding="utf-8")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        return result.stderr

    def test_the_server_shows_every_table_or_names_the_library_that_it_lacks(self):
        if LEFT_OUT:
            self.assertRegex(self.faults(SERVER, DATA), "|".join(LEFT_OUT))
        else:
            self.assertEqual(run(SERVER, DATA), TOUR)

    def test_the_client_speaks_german_where_there_is_a_translation(self):
        self.assertIn("Zähne im Obstgarten: defeat 5 x Grey Wolf", run(CLIENT, DATA, "de"))
        self.assertIn("Der kalte Ofen: defeat 1 x Ofendrache", run(CLIENT, DATA, "de"))

    def test_only_the_server_holds_the_names_of_its_own_fields(self):
        self.assertTrue(b"coupon" in SERVER.read_bytes())
        self.assertFalse(b"coupon" in CLIENT.read_bytes())

    def test_the_games_own_rule_points_at_the_row(self):
        with tempfile.TemporaryDirectory() as scratch:
            items = Path(shutil.copytree(DATA, Path(scratch, "data")), "items.tsv")
            items.write_bytes(items.read_bytes().replace(b"\t2400\t", b"\t24\t"))
            self.assertRegex(
                self.faults(CLIENT, items.parent),
                r"items\.tsv:3\b.*Item\[1002\]\.upgrade: Ember Blade must cost more than Steel",
            )
