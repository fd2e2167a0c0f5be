"""rowcast watch, over every kind of data path."""

import contextlib
import os
import sqlite3
import unittest

from command_case import HAS_WORKBOOKS, ROWCAST, CommandCase, built_with
from conversation import Conversation

SCHEMA = "table Item { id: i32 @key  price: i32 }"


class Watch(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", SCHEMA)
        self.write("Item.tsv", "id\tprice\n1\t10\n")

    def watch(self, *arguments):
        return Conversation(self, [ROWCAST, "watch", "game.schema", *arguments], cwd=self.folder)

    def watch_loaded(self, *arguments):
        watch = self.watch(*arguments)
        self.assertEqual(watch.until("loaded"), "loaded: 1 record in 1 table")
        return watch

    def expect_price(self, watch, old, new):
        listed = watch.until("1 change").replace("reloaded: 0 changes\n", "")
        self.assertEqual(listed, f"~ Item[1].price: {old} -> {new}\nreloaded: 1 change")

    def test_each_save_prints_its_changes_or_its_faults(self):
        watch = self.watch_loaded()
        self.write("Item.tsv", "id\tprice\n1\tlots\n")
        self.assertRegex(watch.until("loaded"), r"^Item.tsv:2:2: error.*\nnot loaded: 1 error$")
        self.write("Item.tsv", "id\tprice\n1\t11\n")
        self.expect_price(watch, 10, 11)

    def test_it_waits_for_data_that_is_faulty_or_missing_at_the_start(self):
        watch = self.watch("--data", "later/data", "--strict")
        self.assertIn("later/data", watch.until("not loaded"))
        self.write("later/data/Item.tsv", "id\tprice\tnote\n1\t1\t\n")
        self.assertIn("error", watch.until('"note"'))
        watch.until("not loaded")
        self.write("later/data/Item.tsv", "id\tprice\n1\t1\n")
        self.assertEqual(watch.until("loaded"), "loaded: 1 record in 1 table")

    def test_changes_to_the_index_tree_are_listed_by_path(self):
        self.write("indexes.json", {"art": "art/list.json"})
        self.write("art/list.json", {"wolf": {"model": "$(root)/a", "size": 1}, "bat": [1]})
        watch = self.watch_loaded("--variable", "root=a=b")
        self.write("art/list.json", {"owl": 1, "wolf": {"size": 1, "model": "b"}})
        self.assertEqual(
            watch.until("reloaded").splitlines(),
            ['- index "bat"', '+ index "owl"', '~ index "wolf/model"', "reloaded: 3 changes"],
        )

    def test_a_snapshot_may_be_baked_again_under_a_package(self):
        self.write("mod/readme.md", "")
        self.output("bake", "game.schema", "-o", "game.rcs")
        watch = self.watch_loaded("--data", "game.rcs", "--package", "mod")
        self.write("Item.tsv", "id\tprice\n1\t11\n")
        self.output("bake", "game.schema", "-o", "game.rcs")
        self.expect_price(watch, 10, 11)
        self.write("mod/Item.tsv", "id\tprice\n1\t12\n")
        self.expect_price(watch, 11, 12)

    @unittest.skipUnless(HAS_WORKBOOKS, "needs workbooks")
    def test_a_workbook_is_followed_through_a_save_as_excel_makes_it(self):
        self.write("data/~$Item.xlsx", "lock")
        self.output("dump", "game.schema", "Item", "-o", "data/Item.xlsx")
        watch = self.watch_loaded("--data", "data")
        self.write("Item.tsv", "id\tprice\n1\t11\n")
        self.output("dump", "game.schema", "Item", "--as", "xlsx", "-o", "data/9F3A1000")
        (self.folder / "data/Item.xlsx").rename(self.folder / "data/7C21.tmp")
        (self.folder / "data/9F3A1000").rename(self.folder / "data/Item.xlsx")
        (self.folder / "data/7C21.tmp").unlink()
        self.assertIn("10 -> 11", watch.until("reloaded"))

    @unittest.skipUnless(built_with("SQLITE"), "needs SQLite")
    def test_commits_to_a_database_are_seen_while_its_writer_keeps_it_open(self):
        for mode in ("delete", "wal"):
            connection = sqlite3.connect(self.folder / f"{mode}.db", isolation_level=None)
            with self.subTest(mode), contextlib.closing(connection):
                connection.executescript(
                    f"pragma journal_mode = {mode}; create table Item (id, price);"
                    "insert into Item values (1, 10)"
                )
                watch = self.watch_loaded("--data", f"{mode}.db")
                for price in (11, 12):
                    connection.execute("update Item set price = ?", (price,))
                    self.expect_price(watch, price - 1, price)

    @unittest.skipUnless(built_with("SQLITE"), "needs SQLite")
    def test_a_commit_is_seen_even_if_it_was_read_before_the_disk_had_it(self):
        connection = sqlite3.connect(self.folder / "game.db", isolation_level=None)
        self.addCleanup(connection.close)
        connection.executescript(
            "pragma journal_mode = wal; create table Item (id, price);"
            "insert into Item values (1, 10)"
        )
        # A writer fills the log, waits for the disk, and only then updates this header.
        with open(self.folder / "game.db-shm", "r+b") as index:
            before = os.pread(index.fileno(), 96, 0)
            connection.execute("update Item set price = 11")
            after = os.pread(index.fileno(), 96, 0)
            os.pwrite(index.fileno(), before, 0)
            watch = self.watch_loaded("--data", "game.db")
            os.pwrite(index.fileno(), after, 0)
            self.expect_price(watch, 10, 11)

    def test_it_ends_when_nobody_reads_its_output(self):
        watch = self.watch_loaded()
        watch.process.stdout.close()
        self.write("Item.tsv", "id\tprice\n1\t11\n")
        self.assertEqual(watch.process.wait(60), 0)
