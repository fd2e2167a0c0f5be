"""A game builds rowcast as a part of itself."""

import unittest

from consumer import Consumer, copy_of_rowcast
from tools import run


class FromSource(unittest.TestCase):
    def test_fetch_content_builds_from_a_git_url(self):
        source = copy_of_rowcast()
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "--message=All")
        game = Consumer(ROUTE="FetchContent", FROM=source.as_uri())
        self.assertEqual(game.play(), "Axe costs 10\n")
        self.assertIn("Total Tests: 0", run("ctest", "--test-dir", game.binary, "--show-only"))

    def test_add_subdirectory_serves_a_cpp_project_and_leaves_the_source_alone(self):
        source = copy_of_rowcast()
        before = set(source.rglob("*"))
        game = Consumer("Unix Makefiles", "CXX", ROUTE="add_subdirectory", FROM=source)
        self.assertEqual(game.play(), "Axe costs 10\n")
        self.assertEqual(set(source.rglob("*")), before)
