"""The terminal example loads with a bar, and then follows edits and a mod."""

import shutil
import tempfile
import unittest
from pathlib import Path

from conversation import Conversation
from tools import BUILD, SOURCE


class GameLoop(unittest.TestCase):
    def test_it_picks_up_edits_survives_a_broken_one_and_mounts_the_mod(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        data = shutil.copytree(SOURCE / "examples/game/data", Path(scratch.name, "data"))
        game = Conversation(self, [BUILD / "examples/live/game_live", data], cwd=SOURCE)
        self.assertIn("[####################] 100%", game.until("q to quit"))

        items = data / "items.tsv"
        text = items.read_bytes()
        items.write_bytes(text.replace(b"\t2400\t", b"\t24oo\t"))
        self.assertIn('"24oo" is not a whole number', game.until("The game goes on"))
        items.write_bytes(text.replace(b"\t2400\t", b"\t2500\t"))
        self.assertEqual(game.until("gold"), "changed: Ember Blade, 2500 gold")

        game.say("m")
        self.assertEqual(
            game.until("changed"), "new: Winter Sled, 300 gold\nchanged: Tonic, 4 gold"
        )
        game.say("m")
        self.assertEqual(game.until("gone"), "changed: Tonic, 8 gold\ngone: Winter Sled, 300 gold")
        game.say("q")
        self.assertEqual(game.process.wait(60), 0)
