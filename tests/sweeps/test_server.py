"""Sweeps a load from a real server."""

import os
import subprocess
import tempfile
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

# The names of its columns, and its second row, each need more room than the connector starts with.
BROAD = f"""
CREATE TABLE broad (id INT PRIMARY KEY, note LONGTEXT,
    {", ".join(f"column_{number:050} INT" for number in range(300))});
INSERT INTO broad (id, note) VALUES (1, ''), (2, REPEAT('x', 100000))"""


def certify(folder):
    """Makes server.pem, and returns the options with which a server shows it."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=server"
    )
    command += " -addext subjectAltName=DNS:localhost -keyout server.key -out server.pem"
    subprocess.run(command.split(), cwd=folder, capture_output=True, check=True)
    return f"--ssl-cert={folder}/server.pem", f"--ssl-key={folder}/server.key"


@unittest.skipUnless(built_with("MYSQL"), "built without ROWCAST_WITH_MYSQL")
class ServerSweep(unittest.TestCase):
    def test_each_call_site_may_fail(self):
        with tempfile.TemporaryDirectory() as keys, mariadb(certify(keys)) as server:
            server.run(TABLES)
            server.run(BROAD, "game")
            address = f"mysql://root@127.0.0.1:{server.port}/game"
            environment = {**os.environ, "TEST_SERVER": address, "CK_DEFAULT_TIMEOUT": "800"}
            environment["TEST_TLS_SERVER"] = (
                f"mysql://root@localhost:{server.port}/game?tls_ca={keys}/server.pem"
            )
            result = subprocess.run([BUILD / "tests/sweeps/sweep_server"], env=environment)
            self.assertEqual(result.returncode, 0)
