"""The libraries offer the public API, and take no name that a game might use."""

import re
import unittest

from tools import BUILD, SOURCE, run


def defined(library, *options):
    listing = run("nm", "--defined-only", "--extern-only", *options, BUILD / library)
    return set(re.findall(r"^[0-9a-f]+ \w (\w+)$", listing, re.MULTILINE))


def declared():
    headers = "".join(path.read_text("utf-8") for path in (SOURCE / "include").rglob("*.h"))
    return set(re.findall(r"^ROWCAST_API [^;(]*?\b(rowcast_\w+)\s*[(;\[]", headers, re.MULTILINE))


class Symbols(unittest.TestCase):
    def test_the_shared_library_exports_just_what_the_headers_declare(self):
        self.assertIn("rowcast_open", declared())
        self.assertEqual(defined("librowcast.so", "--dynamic"), declared())

    def test_every_name_in_the_static_library_has_a_prefix(self):
        names = defined("librowcast.a")
        self.assertIn("rowcast_open", names)
        self.assertEqual({n for n in names if not n.startswith(("rowcast_", "rc_"))}, set())
