"""Builds and runs the examples in README.md and docs/, as docs/contributing.md describes."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools import BUILD, SOURCE, run

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
FENCE = re.compile(r"^(?P<fence>```+)(?P<info>.*)\n(?P<body>(?:.*\n)*?)(?P=fence)$", re.MULTILINE)
STEP = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)


def output_pattern(expected):
    lines = expected.splitlines()
    return "".join("(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines)


def environment_with(prefix):
    """As if rowcast were installed where the system looks for it."""
    libraries = next(prefix.rglob("librowcast.a")).parent
    environment = dict(os.environ)
    for name, folder in (
        ("PATH", prefix / "bin"),
        ("CMAKE_PREFIX_PATH", prefix),
        ("PKG_CONFIG_PATH", libraries / "pkgconfig"),
        ("LD_LIBRARY_PATH", libraries),
    ):
        environment[name] = os.pathsep.join(filter(None, [str(folder), environment.get(name)]))
    return environment


class Examples(unittest.TestCase):
    def run_session(self, session, folder, environment):
        self.assertTrue(session.startswith("$ "), f"no command starts this session:\n{session}")
        for step in STEP.finditer(session):
            output = subprocess.run(
                ["bash", "-c", step["command"]],
                cwd=folder,
                env=environment,
                input="",
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                timeout=300,
            ).stdout
            if not re.fullmatch(output_pattern(step["output"]), output):
                self.assertMultiLineEqual(step["output"], output, step["command"])

    def run_page(self, page, folder, environment):
        """Returns how many sessions it ran."""
        sessions = 0
        for block in FENCE.finditer(page.read_text("utf-8")):
            words = shlex.split(block["info"])
            if names := [word[len("file=") :] for word in words if word.startswith("file=")]:
                (folder / names[0]).parent.mkdir(parents=True, exist_ok=True)
                (folder / names[0]).write_text(block["body"], "utf-8")
            elif words == ["console"]:
                self.run_session(block["body"], folder, environment)
                sessions += 1
        return sessions

    def test_each_session_prints_what_its_page_shows(self):
        sessions = 0
        with tempfile.TemporaryDirectory() as scratch:
            prefix = Path(scratch, "prefix")
            run("cmake", "--install", BUILD, "--prefix", prefix)
            for page in PAGES:
                folder = Path(scratch, page.name)
                folder.mkdir()
                with self.subTest(page=page.name):
                    sessions += self.run_page(page, folder, environment_with(prefix))
        self.assertGreater(sessions, 0)

    def test_each_link_to_a_file_leads_to_one(self):
        broken = [
            f"{page.name}: {target}"
            for page in PAGES
            for target in re.findall(r"\]\(([^)#:]+)[)#]", FENCE.sub("", page.read_text("utf-8")))
            if not (page.parent / target).exists()
        ]
        self.assertEqual(broken, [])
