"""The cache gives what a load would, is used while nothing changes, and never serves stale data."""

import os
import sqlite3
import subprocess
import unittest
from contextlib import closing

from command_case import ROWCAST, CommandCase, built_with

SCHEMA = """
table Item @source("items/*.tsv") {
    id: i32 @key
    name: string
    cost: i32 = 1 @only(server)
    icon: string? @file("icons")
}
"""
DUMP = ("dump", "game.schema", "Item")


class Cache(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", SCHEMA)
        self.write("items/a.tsv", "id\tname\tname@de\ticon\n1\tAxe\tAxt\taxe.png\n")
        self.write("icons/axe.png", "")

    def entries(self):
        """A file that is written again has a new inode and time."""
        stats = {path: path.stat() for path in (self.folder / "cache").glob("*")}
        return {path: (about.st_ino, about.st_ctime_ns) for path, about in stats.items()}

    def same_as_a_load(self, *arguments):
        """Runs a command plainly, then twice through the cache, which must serve the last."""
        plain = self.attempt(*arguments)
        for _ in range(2):
            before = self.entries()
            cached = self.attempt(*arguments, "--cache", "cache")
            self.assertEqual(
                (cached.returncode, cached.stdout, cached.stderr),
                (plain.returncode, plain.stdout, plain.stderr),
            )
        self.assertEqual(self.entries(), before)
        self.assertTrue(before or plain.returncode)
        return plain.stdout + plain.stderr

    def edit_unseen(self, name, old, new):
        """Edits in place, and keeps the file's size and time."""
        path = self.folder / name
        about, content = path.stat(), path.read_bytes()
        self.assertTrue(old in content and len(old) == len(new))
        with path.open("r+b") as file:
            file.write(content.replace(old, new))
        os.utime(path, ns=(about.st_atime_ns, about.st_mtime_ns))

    def test_an_edit_that_keeps_size_and_time_is_seen(self):
        self.assertIn("Axe", self.same_as_a_load(*DUMP))
        self.edit_unseen("items/a.tsv", b"Axe", b"Awl")
        self.assertIn("Awl", self.same_as_a_load(*DUMP))

    def test_an_edit_is_seen_in_any_part_of_a_file_that_threads_split(self):
        rows = "".join(f"{n}\tname {n}\n" for n in range(2, 200_000))
        self.write("items/b.tsv", f"id\tname\n{rows}")
        for n in (2, 100_000, 199_999):
            get = ("get", "game.schema", "Item", str(n), "--threads", "4")
            self.assertIn("name ", self.same_as_a_load(*get))
            self.edit_unseen("items/b.tsv", b"name %d\n" % n, b"NAME %d\n" % n)
            self.assertIn("NAME ", self.output(*get, "--cache", "cache"))

    def test_a_file_that_is_only_touched_keeps_the_cache(self):
        self.same_as_a_load(*DUMP)
        before = self.entries()
        self.write("items/a.tsv", self.read("items/a.tsv"))
        self.same_as_a_load(*DUMP)
        self.assertEqual(self.entries(), before)

    def test_a_file_that_joins_or_leaves_a_glob_is_seen(self):
        self.same_as_a_load(*DUMP)
        self.write("items/b.tsv", "id\tname\n2\tBow\n")
        self.assertIn("Bow", self.same_as_a_load(*DUMP))
        (self.folder / "items/a.tsv").unlink()
        self.assertNotIn("Axe", self.same_as_a_load(*DUMP))

    def test_a_second_file_with_a_tables_name_is_seen(self):
        self.write("game.schema", "table Item { id: i32 @key }")
        self.write("item.tsv", "id\n1\n")
        self.same_as_a_load(*DUMP)
        self.write("item.json", [{"id": 2}])
        self.assertIn("error", self.same_as_a_load(*DUMP))

    def test_variants_and_groups_do_not_displace_each_other(self):
        choices = [(), ("--variant", "de"), ("--group", "client"), ("--group", "server")]
        results = [self.same_as_a_load(*DUMP, *choice) for choice in choices]
        self.assertIn("Axt", results[1])
        self.assertNotIn("cost", results[2])
        before = self.entries()
        for choice in choices:
            self.output(*DUMP, *choice, "--cache", "cache")
        self.assertEqual(self.entries(), before)

    def test_a_checked_file_that_goes_is_seen(self):
        self.same_as_a_load(*DUMP)
        (self.folder / "icons/axe.png").unlink()
        self.assertIn("error: Item[1].icon", self.same_as_a_load(*DUMP))

    def test_a_schema_edit_is_seen_and_replaces_the_entry(self):
        self.same_as_a_load(*DUMP)
        self.write("game.schema", SCHEMA.replace("= 1", "= 77"))
        self.assertIn("77", self.same_as_a_load(*DUMP))
        self.assertEqual(len(self.entries()), 1)

    def test_packages_and_the_index_tree_are_followed(self):
        (self.folder / "mod").mkdir()
        index = ("index", "game.schema", "size", "--package", "mod")
        self.write("indexes.json", {"all": "all.json"})
        self.write("all.json", {"size": 11})
        self.assertIn("11", self.same_as_a_load(*index))
        self.edit_unseen("all.json", b"11", b"12")
        self.assertIn("12", self.same_as_a_load(*index))
        self.same_as_a_load(*DUMP, "--package", "mod")
        self.write("mod/items/a.tsv", "id\tname\n1\tHatchet\n")
        self.assertIn("Hatchet", self.same_as_a_load(*DUMP, "--package", "mod"))

    def test_warnings_come_again_and_strict_still_fails(self):
        unknown = "\t".join(f"extra{n}" for n in range(130))
        self.write("items/b.tsv", f"id\tname\t{unknown}\n2\tBow" + "\tx" * 130 + "\n")
        self.assertIn("extra99", self.same_as_a_load("check", "game.schema"))
        self.assertIn("error", self.same_as_a_load("check", "game.schema", "--strict"))

    @unittest.skipUnless(built_with("SQLITE"), "needs SQLite")
    def test_a_commit_that_is_only_in_the_log_is_seen(self):
        self.write("game.schema", 'table Item @source("game.db") { id: i32 @key, name: string }')
        with closing(sqlite3.connect(self.folder / "game.db", isolation_level=None)) as database:
            database.execute("pragma journal_mode = wal")
            database.execute("create table item (id, name)")
            database.execute("insert into item values (1, 'Axe')")
            self.assertIn("Axe", self.same_as_a_load(*DUMP))
            database.execute("update item set name = 'Awl'")
            self.assertIn("Awl", self.same_as_a_load(*DUMP))
        self.same_as_a_load(*DUMP)
        self.edit_unseen("game.db", b"Awl", b"Bow")
        self.assertIn("Bow", self.same_as_a_load(*DUMP))

    @unittest.skipUnless(built_with("SQLITE"), "needs SQLite")
    def test_a_query_that_reads_the_clock_or_the_dice_is_not_cached(self):
        self.write("game.schema", 'table Item @source("game.db") { roll: string }')
        for value in ("random()", "strftime('%H:%M:%f', 'now')"):
            with closing(sqlite3.connect(self.folder / "game.db")) as database:
                database.execute("drop view if exists item")
                database.execute(f"create view item as select {value} as roll")
            rolls = {self.output(*DUMP, "--cache", "cache") for _ in range(2)}
            self.assertEqual(len(rolls), 2)

    def test_a_damaged_cache_is_replaced(self):
        self.same_as_a_load(*DUMP)
        (path,) = self.entries()
        sound = path.read_bytes()
        for damaged in (b"", sound[:-9], sound.replace(b"Axe", b"Ape"), b"\xff" * len(sound)):
            path.write_bytes(damaged)
            self.assertEqual(self.value(*DUMP, "--cache", "cache")[0]["name"], "Axe")
            self.assertEqual(path.read_bytes(), sound)

    def test_a_cache_that_cannot_be_written_costs_only_time(self):
        self.assertIn("Axe", self.output(*DUMP, "--cache", "game.schema/cache"))
        self.same_as_a_load(*DUMP)
        (path,) = self.entries()
        path.unlink()
        path.mkdir()
        self.assertIn("Axe", self.output(*DUMP, "--cache", "cache"))
        self.assertEqual(list(self.entries()), [path])

    def test_only_its_owner_can_read_it(self):
        self.same_as_a_load(*DUMP)
        self.assertEqual([path.stat().st_mode & 0o77 for path in self.entries()], [0])

    def test_processes_may_fill_it_at_once(self):
        self.output("gen", "game.schema", "--compiled", "game.json")
        get = [ROWCAST, "get", "game.json", "Item", "9999", "--cache", "cache"]
        for name in ("Bow", "Club", "Dart"):
            rows = "".join(f"{n}\t{name}\n" for n in range(2, 30_000))
            self.write("items/b.tsv", f"id\tname\n{rows}")
            runs = [
                subprocess.Popen(get, cwd=self.folder, stdout=subprocess.PIPE, text=True)
                for _ in range(4)
            ]
            for run in runs:
                self.assertIn(name, run.communicate()[0])
            before = self.entries()
            self.assertIn(name, self.output(*get[1:]))
            self.assertEqual((self.entries(), len(before)), (before, 1))
