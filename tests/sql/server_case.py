"""A test case with a database of its own on a real server."""

import contextlib
import itertools
import unittest

from command_case import CommandCase, built_with
from mariadb import mariadb

PASSWORD = "s3cr3t-Pa55"
numbers = itertools.count()


@unittest.skipUnless(built_with("MYSQL"), "built without ROWCAST_WITH_MYSQL")
class ServerCase(CommandCase):
    server_options = ()

    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.server = stack.enter_context(mariadb(cls.server_options))
        cls.server.run(f"CREATE USER game IDENTIFIED BY '{PASSWORD}'; GRANT ALL ON *.* TO game")

    def setUp(self):
        super().setUp()
        self.database = f"game{next(numbers)}"
        self.server.run(f"CREATE DATABASE {self.database} CHARACTER SET utf8mb4")

    def sql(self, text):
        return self.server.run(text, self.database)

    def address(self, options="", port=None, login=f"game:{PASSWORD}", host="127.0.0.1"):
        return f"mysql://{login}@{host}:{port or self.server.port}/{self.database}{options}"

    def attempt(self, *arguments, **options):
        result = super().attempt(*arguments, **options)
        self.assertNotIn(PASSWORD, result.stdout + result.stderr)
        return result

    def dump(self, table, data=None):
        return self.value("dump", "game.schema", table, "--data", data or self.address())

    def faults(self, data=None):
        return self.refusal("check", "game.schema", "--data", data or self.address())
