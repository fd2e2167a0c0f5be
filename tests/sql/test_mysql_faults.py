"""A server that cannot be reached, trusted or heard to the end gives an error and no table."""

import signal
import socket
import tempfile
import threading
import time

from conversation import Conversation
from relay import Relay
from server_case import PASSWORD, ServerCase
from tools import BUILD, run

ITEMS = "table Item { id: i32 @key  text: string }"
QUERIED = 'table Item @source("i.db", query: "SELECT * FROM item") { id: i32 @key  text: string }'


class ItemCase(ServerCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", ITEMS)
        self.sql("CREATE VIEW item AS SELECT seq AS id, REPEAT('x', 999) AS text FROM seq_1_to_900")

    def assert_a_cancel_ends_each_wait(self, options):
        """The server falls silent before it greets, during the login, and among the rows."""
        self.sql("""CREATE TABLE pair (a INT, b INT, weight FLOAT);
            CREATE VIEW wide AS SELECT id, text AS filler FROM item""")
        for limit in (-1, 0, 200_000):
            silent = threading.Event()

            def step_in(total, limit=limit, silent=silent):
                return total > limit and (silent.set() or "stall")

            with Relay(self.server.port, on_reply=step_in) as relay:
                address = self.address(f"?timeout=600{options}", relay.port, host="localhost")
                game = Conversation(self, [BUILD / "tests/sql/server_host", address])
                try:
                    self.assertTrue(silent.wait(60))
                    game.say("cancel")
                    self.assertRegex(game.until("SIGPIPE"), "cancelled\nSIGPIPE was left alone")
                finally:
                    game.stop()


class Faults(ItemCase):
    def test_a_cancel_ends_each_wait_and_sigpipe_is_left_alone(self):
        self.assert_a_cancel_ends_each_wait("")

    def test_a_cancel_ends_the_look_up_of_a_name(self):
        host = BUILD / "tests/sql/server_host"
        game = Conversation(self, [host, self.address(host="silent.invalid")])
        game.until("looking up")
        game.say("cancel")
        self.assertIn("cancelled", game.until("SIGPIPE"))
        game = Conversation(self, [host, self.address(host="absent.invalid")])
        self.assertNotRegex(game.until("SIGPIPE"), "success|cancelled")

    def test_a_look_up_that_is_left_running_keeps_its_code_loaded(self):
        self.assertEqual(run(BUILD / "tests/sql/plugin_host").split(), ["gone", "kept"])

    def test_a_host_is_never_taken_for_a_list_or_for_settings(self):
        for host in ("127.0.0.1,127.0.0.1", "host=127.0.0.1", "127.0.0.1;"):
            self.assertIn("must be HOST or", self.faults(self.address("?tls=false", host=host)))

    def test_an_at_sign_in_an_option_does_not_send_the_password_to_another_host(self):
        address = self.address(f"?tls_ca=me@127.0.0.1:{self.server.port}/ca.pem")
        self.assertIn("write @ as %40", self.faults(address))

    def test_a_setting_for_tls_that_is_no_boolean_is_refused(self):
        self.assertIn("must be true or false", self.faults(self.address("?tls=preferred")))

    def test_a_wrong_password_or_database(self):
        wrong = self.address(login=f"game:{PASSWORD}!")
        self.assertIn("Item: Access denied", self.faults(wrong))
        self.assertIn("Item: Unknown database", self.faults(self.address("x")))

    def test_a_password_may_hold_any_character(self):
        self.server.run("CREATE USER odd IDENTIFIED BY 'a@b:c/d?e#f%'; GRANT ALL ON *.* TO odd")
        for password in ("a@b:c/d?e#f%", "a%40b%3Ac%2Fd%3Fe%23f%25"):
            self.assertEqual(len(self.dump("Item", self.address(login=f"odd:{password}"))), 900)

    def test_a_server_that_is_down(self):
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            address = self.address(port=unheard.getsockname()[1])
            self.assertIn("Item: Can't connect", self.faults(address))

    def test_a_sockets_path_may_hold_a_colon(self):
        (self.folder / "a:b").symlink_to(self.server.socket)
        login = {"mysql_username": "root", "mysql_database": self.database}
        self.write("game.json", login | {"mysql_server": "./a:b"})
        self.assertEqual(len(self.dump("Item", "game.json")), 900)

    def test_a_server_that_never_greets(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            address = self.address("?timeout=1", port=silent.getsockname()[1])
            self.assertRegex(self.faults(address), "Item: .* timed out after 1 s")

    def test_a_connection_that_ends_among_the_rows(self):
        for schema in (ITEMS, QUERIED):
            self.write("game.schema", schema)
            with Relay(self.server.port, on_reply=lambda total: total > 200_000 and "cut") as relay:
                faults = self.faults(self.address(port=relay.port))
            self.assertRegex(faults, r"\A[^\n]*Item: the connection was lost.*\n\Z")

    def test_a_connection_that_hangs_among_the_rows(self):
        with Relay(self.server.port, on_reply=lambda total: total > 200_000 and "stall") as relay:
            faults = self.faults(self.address("?timeout=1", port=relay.port))
        # On a busy machine, the login itself may be what takes too long.
        self.assertRegex(faults, r"\A[^\n]*Item: .* timed out after 1 s.*\n\Z")

    def test_a_connection_or_query_that_the_server_kills_among_the_rows(self):
        self.sql("""CREATE OR REPLACE VIEW item AS
            SELECT seq AS id, REPEAT('x', 999) AS text FROM seq_1_to_1000000""")
        for command in ("KILL USER game", "KILL QUERY USER game"):
            pending = [command]

            def step_in(total, pending=pending):
                if total > 200_000 and pending:
                    self.sql(pending.pop())

            with Relay(self.server.port, on_reply=step_in) as relay:
                self.assertRegex(self.faults(self.address(port=relay.port)), "error: .*Item: ")

    def test_a_server_without_tls_is_refused_where_tls_is_needed(self):
        # This is the loopback address, but is not spelled as one.
        for address in (self.address(host="127.1"), self.address("?tls=true")):
            self.assertRegex(self.faults(address), "Item: .*TLS.*set tls to false")
        self.assertEqual(len(self.dump("Item", self.address("?tls=false", host="127.1"))), 900)


class Tls(ItemCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.keys = scratch.name
        for name in ("server", "stranger"):
            run(
                *[
                    "openssl",
                    "req",
                    "-x509",
                    "-newkey",
                    "ec",
                    "-pkeyopt",
                    "ec_paramgen_curve:P-256",
                    "-nodes",
                ],
                *("-subj", f"/CN={name}", "-addext", "subjectAltName=DNS:localhost"),
                *("-keyout", f"{cls.keys}/{name}.key", "-out", f"{cls.keys}/{name}.pem"),
            )
        cls.server_options = (
            f"--ssl-cert={cls.keys}/server.pem",
            f"--ssl-key={cls.keys}/server.key",
            "--require-secure-transport",
        )
        super().setUpClass()

    def test_a_certificate_that_verifies_is_accepted(self):
        address = self.address(f"?tls_ca={self.keys}/server.pem", host="localhost")
        self.assertEqual(len(self.dump("Item", address)), 900)

    def test_a_certificate_of_another_authority_or_host_is_refused(self):
        for host, options in (
            ("localhost", "?tls=true"),
            ("localhost", f"?tls_ca={self.keys}/stranger.pem"),
            ("localhost", f"?tls_ca={self.keys}/absent.pem"),
            ("127.1", f"?tls_ca={self.keys}/server.pem"),
        ):
            self.assertRegex(self.faults(self.address(options, host=host)), "Item: TLS")

    def test_a_cancel_ends_each_wait_and_sigpipe_is_left_alone(self):
        self.assert_a_cancel_ends_each_wait(f"&tls_ca={self.keys}/server.pem")

    def test_a_signal_during_a_wait_does_not_fail_the_load(self):
        self.sql("""CREATE TABLE pair (a INT, b INT, weight FLOAT);
            CREATE VIEW wide AS SELECT id, text AS filler FROM item""")
        pending = [signal.SIGCONT, signal.SIGSTOP]

        def step_in(total):
            while total > 200_000 and pending:
                time.sleep(0.2)
                game.process.send_signal(pending.pop())
                time.sleep(0.1)

        with Relay(self.server.port, on_reply=step_in) as relay:
            address = self.address(f"?tls_ca={self.keys}/server.pem", relay.port, host="localhost")
            game = Conversation(self, [BUILD / "tests/sql/server_host", address])
            self.assertIn("success", game.until("SIGPIPE"))
        self.assertEqual(pending, [])

    def test_a_hang_under_tls_times_out(self):
        options = f"?timeout=1&tls_ca={self.keys}/server.pem"
        for limit in (0, 200_000):

            def step_in(total, limit=limit):
                return total > limit and "stall"

            with Relay(self.server.port, on_reply=step_in) as relay:
                address = self.address(options, relay.port, host="localhost")
                self.assertIn("Item: ", self.faults(address))
