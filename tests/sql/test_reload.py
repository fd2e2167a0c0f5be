"""Live data with tables on a server."""

from conversation import Conversation
from server_case import PASSWORD, ServerCase
from tools import BUILD


class Reload(ServerCase):
    def start(self, tables):
        """Starts the game. Returns a function that presses a key, and gives what it prints."""
        manifest = {
            "data": "data",
            "mysql_tables": tables,
            "mysql_server": f"127.0.0.1:{self.server.port}",
            "mysql_username": "game",
            "mysql_password": PASSWORD,
            "mysql_database": self.database,
        }
        self.write("game.json", manifest)
        game = Conversation(self, [BUILD / "tests/live/live_console", "game.json"], cwd=self.folder)

        def answer(key):
            game.say(key)
            return game.until("now")

        return answer

    def test_after_a_failed_reload_no_version_mixes_two_transactions(self):
        self.sql("""CREATE TABLE Price (gold BIGINT); INSERT INTO Price VALUES (1);
            CREATE TABLE Stock (count BIGINT); INSERT INTO Stock VALUES (1)""")
        self.write("data/notes.md", "")
        answer = self.start(["Price", "Stock"])
        self.assertEqual(answer("r"), "now 1 1")
        self.sql("UPDATE Price SET gold = 9000000000; UPDATE Stock SET count = 2")
        self.assertRegex(answer("r"), "now 1 1$")
        self.sql("UPDATE Price SET gold = 3; UPDATE Stock SET count = 3")
        self.write("data/indexes.json", {})
        self.assertEqual(answer("w"), "now 3 3")

    def test_only_a_reload_asks_the_server_again_and_a_bad_row_changes_nothing(self):
        self.sql("CREATE TABLE Price (gold BIGINT); INSERT INTO Price VALUES (1)")
        self.write("data/Stock.json", {"count": 1})
        answer = self.start(["Price"])
        self.assertEqual(answer("r"), "now 1 1")
        self.sql("UPDATE Price SET gold = 2")
        self.write("data/Stock.json", {"count": 2})
        self.assertEqual(answer("w"), "now 1 2")
        self.assertEqual(answer("r"), "now 2 2")
        self.sql("UPDATE Price SET gold = 9000000000")
        self.assertRegex(answer("r"), r"error: Price.*gold.*\nnow 2 2$")
        self.sql("UPDATE Price SET gold = 3")
        self.assertEqual(answer("r"), "now 3 2")
