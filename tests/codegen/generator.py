"""Runs the generator inside the test's process, in a scratch folder."""

import contextlib
import io
import json
import os
import tempfile
import unittest
from pathlib import Path

from rowcast_codegen.command import main
from tools import SOURCE

EVERYTHING = (SOURCE / "tests" / "unit" / "compiled.schema").read_text(encoding="utf-8")


class GeneratorTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def write(self, name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def call(self, *arguments):
        """Returns the exit status, standard output and standard error."""
        output, errors = io.StringIO(), io.TextIOWrapper(io.BytesIO())
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            status = main(list(arguments))
        return status, output.getvalue(), errors.buffer.getvalue().decode()

    def generate(self, schema, *options):
        """Writes out/, and returns the compiled schema."""
        self.write("a.schema", schema)
        status, output, errors = self.call("a.schema", "-o", "out", "--compiled", "-", *options)
        self.assertEqual((status, errors), (0, ""))
        return json.loads(output)

    def faults(self, schema, *options):
        self.write("a.schema", schema)
        status, _, errors = self.call("a.schema", "-o", "refused", *options)
        self.assertEqual(status, 1, schema[:200])
        self.assertFalse(Path("refused").exists())
        return errors.splitlines()

    def assert_one_fault(self, marked, words, *options):
        """`marked` is a schema of one line, with ^ just before the fault's place."""
        with self.subTest(marked[:200]):
            faults = self.faults(marked.replace("^", "", 1), *options)
            self.assertEqual(len(faults), 1, faults)
            self.assertIn(f"a.schema:1:{marked.index('^') + 1}: error: ", faults[0])
            self.assertIn(words, faults[0])
