"""Talking to a program that keeps running."""

import os
import select
import subprocess


class Conversation:
    """Starts a program for the length of a test. Its two output streams are read as one."""

    def __init__(self, test, command, **options):
        self.test = test
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            **options,
        )
        self.unread = b""
        test.addCleanup(self.stop)

    def stop(self):
        with self.process:
            self.process.kill()

    def say(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def until(self, text):
        """Returns what it prints from now on, to the end of the line that holds `text`."""
        while True:
            before, found, after = self.unread.partition(text.encode())
            if b"\n" in after:
                line_end, _, self.unread = after.partition(b"\n")
                return (before + found + line_end).decode()
            ready, _, _ = select.select([self.process.stdout], [], [], 60)
            more = os.read(self.process.stdout.fileno(), 65536) if ready else b""
            self.test.assertTrue(more, f"{text!r} did not come after {self.unread!r}")
            self.unread += more
