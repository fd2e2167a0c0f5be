"""The manual page and shell completion, tried in groff, bash and zsh."""

import os
import pty
import re
import select
import subprocess

from command_case import ROWCAST, CommandCase
from tools import run

ODD = "a $(touch ran) `touch ran`; b.schema"


class Manual(CommandCase):
    def test_the_page_renders_cleanly_with_every_command_and_option(self):
        page = run("groff", "-man", "-Tascii", "-P-cbou", "-ww", input=self.output("manual"))
        self.assertNotIn("troff:", page)
        for command in re.findall(r"^  (\w+)  ", self.output("--help"), re.MULTILINE):
            self.assertIn(f"rowcast {command}", page)
            for option in re.findall(r"--[a-z-]+", self.output(command, "--help")):
                self.assertIn(option, page)


class Completion(CommandCase):
    CASES = (
        ("du", "dump"),
        ("dump ga", "dump game.schema"),
        ("dump game.schema It", "dump game.schema Item"),
        ("get --threads 2 game.schema Ru", "get --threads 2 game.schema Rules"),
        ("check game.schema --stri", "check game.schema --strict"),
        ("dump game.schema Item --as ts", "dump game.schema Item --as tsv"),
        ("dump game.schema Item --as=cs", "dump game.schema Item --as=csv"),
        ("check game.schema --package m", "check game.schema --package mods"),
        ("check game.schema --package=m", "check game.schema --package=mods"),
        ("get ~/game.schema Ru", "get ~/game.schema Rules"),
        ("get a\tRu", f"get {ODD} Rules"),
        ("get 'a $(t\tRu", f"get {ODD} Rules"),
        ("get --variable a=b game.schema Ru", "get --variable a=b game.schema Rules"),
        ("get -- -g\tRu", "get -- -game.schema Rules"),
    )

    def setUp(self):
        super().setUp()
        for name in ("game.schema", "-game.schema", ODD):
            self.write(name, "table Item { id: i32 @key }\nsingleton Rules { n: u8 }\n")
        self.write("mods/item.tsv", "id\n")
        self.write("monsters.tsv", "id\n")

    def type_into(self, shell, start):
        """Types each case and a tab into a real shell, where `rowcast` prints its arguments."""
        leader, follower = pty.openpty()
        self.addCleanup(os.close, leader)
        streams = {"stdin": follower, "stdout": follower, "stderr": follower}
        environment = {**os.environ, "TERM": "dumb", "HOME": str(self.folder)}
        environment["PATH"] = os.path.dirname(ROWCAST) + os.pathsep + environment["PATH"]
        process = subprocess.Popen(
            shell, cwd=self.folder, env=environment, start_new_session=True, **streams
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        os.close(follower)

        def answer_to(keys):
            os.write(leader, keys.encode())
            seen = ""
            while not (found := re.search(r"got<([^%]*)>.*ready>", seen, re.DOTALL)):
                self.assertTrue(select.select([leader], [], [], 60)[0], seen)
                seen += os.read(leader, 4096).decode()
            return found[1].rstrip("/")

        answer_to(f"""PS1='ready>'; {start}; rowcast() {{ printf 'got<%s>' "$*"; }}; rowcast\n""")
        for typed, completed in self.CASES:
            answer = answer_to(f"rowcast {typed}\t\n")
            self.assertEqual(answer.replace(str(self.folder), "~"), completed)
        self.assertEqual(answer_to("alias rc=rowcast; rowcast\n"), "")
        self.assertEqual(answer_to("rc du\t\n"), "dump")
        self.assertNotIn("ran", self.names())

    def test_bash_completes_commands_options_files_and_tables(self):
        self.write("script", self.output("completion", "bash"))
        self.type_into(
            ["bash", "--norc", "--noprofile", "-i"], ". ./script; complete -F _rowcast rc"
        )

    def test_zsh_completes_commands_options_files_and_tables(self):
        self.write("functions/_rowcast", self.output("completion", "zsh"))
        start = "fpath=($PWD/functions $fpath); autoload -U compinit; compinit -u -D"
        self.type_into(["zsh", "-f", "-i"], start)
