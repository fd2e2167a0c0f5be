"""The untyped view of tables on a server."""

import unittest

from server_case import PASSWORD, ServerCase


class Untyped(ServerCase):
    def test_a_table_comes_by_address_or_by_manifest(self):
        self.sql(
            "CREATE TABLE item (id BIGINT UNSIGNED PRIMARY KEY, price DECIMAL(6, 2), code TEXT);"
            "INSERT INTO item VALUES (1, NULL, '007'), (18446744073709551615, 1.5, '😀')"
        )
        items = [
            {"id": 1, "price": None, "code": "007"},
            {"id": 2**64 - 1, "price": 1.5, "code": "😀"},
        ]
        self.assertEqual(self.value("cat", "item", "--data", self.address()), items)

        self.write("files/quest.csv", "id\n3\n")
        login = {"mysql_username": "game", "mysql_password": PASSWORD, "mysql_tables": ["item"]}
        where = {"mysql_server": f"127.0.0.1:{self.server.port}", "mysql_database": self.database}
        self.write("manifest.json", {"data": "files", **login, **where})
        self.assertEqual(self.value("cat", "Item.txt", "--data", "manifest.json"), items)
        self.assertEqual(self.value("cat", "quest.csv", "--data", "manifest.json"), [{"id": 3}])

    def test_no_fault_shows_the_password(self):
        self.assertIn("sword", self.refusal("cat", "sword", "--data", self.address()))
        self.assertIn("name of a table", self.refusal("cat", self.address(), status=2))
        self.assertIn("not servers", self.refusal("infer", self.address()))


if __name__ == "__main__":
    unittest.main()
