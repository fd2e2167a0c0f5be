"""A test case that runs the command in a folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools import BUILD

ROWCAST = os.path.abspath(os.environ.get("ROWCAST", BUILD / "rowcast"))


def built_with(feature):
    return os.environ.get(f"ROWCAST_WITH_{feature}") != "0"


HAS_WORKBOOKS = built_with("XLSXWRITER") and built_with("LIBZIP")


class CommandCase(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        """Writes text as it is, and anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def attempt(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run(
            [ROWCAST, *arguments], cwd=self.folder, encoding="utf-8", timeout=120, **options
        )

    def rowcast(self, *arguments, status=0, **options):
        result = self.attempt(*arguments, **options)
        self.assertEqual(result.returncode, status, f"{arguments}: {result.stderr}")
        return result

    def output(self, *arguments, status=0):
        result = self.rowcast(*arguments, status=status)
        self.assertEqual(result.stderr, "")
        return result.stdout

    def value(self, *arguments, status=0):
        return json.loads(self.output(*arguments, status=status))

    def refusal(self, *arguments, status=1):
        result = self.rowcast(*arguments, status=status)
        self.assertEqual(result.stdout, "")
        return result.stderr
