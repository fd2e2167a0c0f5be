"""The example server runs from files alone. tests/sql runs it against a database."""

import unittest

from tools import BUILD, SOURCE, run


class Server(unittest.TestCase):
    def test_the_development_manifest_needs_no_database(self):
        manifest = SOURCE / "examples/server/development.json"
        said = run(BUILD / "examples/server/shop_server", manifest, input="2\n3\n")
        self.assertEqual(said, "Lantern: 40 gold\nCompass: 99 gold, down from 120\n")
