"""The progress bar. A locked database stands in for a load that takes long."""

import contextlib
import os
import pty
import select
import sqlite3
import subprocess
import unittest

from command_case import ROWCAST, CommandCase, built_with


@unittest.skipUnless(built_with("SQLITE"), "needs SQLite")
class Progress(CommandCase):
    def slow_check(self, reader, writer, patience, terminal="xterm"):
        """What standard error gets, if the data is held back until it speaks or patience ends."""
        self.write("game.schema", "table Item { id: i32 @key }")
        self.output("gen", "game.schema", "--compiled", "game.compiled")
        database = sqlite3.connect(self.folder / "game.db", isolation_level=None)
        database.executescript("create table Item (id); begin exclusive")
        command = [ROWCAST, "dump", "game.compiled", "Item", "--data", "game.db"]
        options = {"cwd": self.folder, "env": {**os.environ, "TERM": terminal}}
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=writer, **options) as run:
            os.close(writer)
            select.select([reader], [], [], patience)
            database.close()
            shown = b""
            with contextlib.suppress(OSError):
                while more := os.read(reader, 4096):
                    shown += more
            os.close(reader)
        self.assertEqual(run.returncode, 0, shown)
        return shown.decode()

    def test_a_terminal_gets_a_bar_that_is_erased_at_the_end(self):
        shown = self.slow_check(*pty.openpty(), patience=60)
        self.assertRegex(shown, r"^(\rloading \[[# ]{24}\] [ \d]\d%)+\r\x1b\[K$")

    def test_a_pipe_gets_none(self):
        self.assertEqual(self.slow_check(*os.pipe(), patience=0.5), "")

    def test_a_dumb_terminal_gets_none(self):
        self.assertEqual(self.slow_check(*pty.openpty(), patience=0.5, terminal="dumb"), "")
