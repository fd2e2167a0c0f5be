"""The source's folders depend on each other in one direction."""

import re
import unittest

from tools import SOURCE

LAYERS = [
    *("base", "schema", "record", "table", "read", "write", "patch", "untyped"),
    *("snapshot", "db", "live", "preload", "save", "infer", "cli"),
]


def includes(path):
    return re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text("utf-8"), re.MULTILINE)


class Layers(unittest.TestCase):
    def test_every_folder_has_a_place_in_the_order(self):
        folders = {path.name for path in (SOURCE / "src").iterdir()}
        self.assertEqual(folders - set(LAYERS), set())

    def test_a_folder_includes_only_from_those_before_it(self):
        faults = [
            f"{path.relative_to(SOURCE)} includes {header}"
            for position, layer in enumerate(LAYERS)
            for path in (SOURCE / "src" / layer).rglob("*.[ch]")
            for header in includes(path)
            if header.split("/")[0] in ["..", *LAYERS[position + 1 :]]
        ]
        self.assertEqual(faults, [])

    def test_public_headers_include_nothing_from_the_source(self):
        faults = [
            f"{path.name} includes {header}"
            for path in (SOURCE / "include").rglob("*.h")
            for header in includes(path)
            if header.split("/")[0] in ["..", *LAYERS]
        ]
        self.assertEqual(faults, [])
