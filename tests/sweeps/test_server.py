"""Sweeps a load from a real server."""

import os
import subprocess
import unittest

from command_case import built_with
from mariadb import mariadb
from tools import BUILD

# A short table with a key of two columns and no transactions, and a long one with floats.
TABLES = """
CREATE DATABASE game; USE game;
CREATE TABLE pair (a INT, b INT, weight FLOAT, PRIMARY KEY (b, a)) ENGINE=MyISAM;
INSERT INTO pair VALUES (1, 2, 0.5), (2, 1, 1.5);
CREATE TABLE wide (id INT PRIMARY KEY, filler DOUBLE) SELECT seq AS id FROM seq_1_to_1001"""


@unittest.skipUnless(built_with("MYSQL"), "built without ROWCAST_WITH_MYSQL")
class ServerSweep(unittest.TestCase):
    def test_each_call_site_may_fail(self):
        with mariadb() as server:
            server.run(TABLES)
            address = f"mysql://root@127.0.0.1:{server.port}/game"
            environment = {**os.environ, "TEST_SERVER": address, "CK_DEFAULT_TIMEOUT": "800"}
            result = subprocess.run([BUILD / "tests/sweeps/sweep_server"], env=environment)
            self.assertEqual(result.returncode, 0)
