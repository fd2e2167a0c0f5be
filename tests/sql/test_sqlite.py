"""SQLite files are read whole and as they are, and never changed."""

import contextlib
import shutil
import sqlite3
import unittest

from command_case import CommandCase, built_with

ITEMS = "CREATE TABLE item (id INTEGER PRIMARY KEY, name); INSERT INTO item VALUES (1, 'Axe');"
AXE = [{"id": 1, "name": "Axe"}]


@unittest.skipUnless(built_with("SQLITE"), "built without ROWCAST_WITH_SQLITE")
class Sqlite(CommandCase):
    def setUp(self):
        super().setUp()
        self.declare()

    def declare(self, options=""):
        fields = "{ id: i32 @key  name: string }"
        self.write("game.schema", f'table Item @source("game.db"{options}) {fields}')

    def connect(self, name="game.db"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        return contextlib.closing(sqlite3.connect(self.folder / name, isolation_level=None))

    def make(self, sql, name="game.db"):
        with self.connect(name) as db:
            db.executescript(sql)

    def dump(self, *options):
        return self.value("dump", "game.schema", "Item", *options)

    def faults(self, *options):
        return self.refusal("check", "game.schema", *options)

    def test_a_wal_database_is_read_without_a_trace(self):
        self.make("PRAGMA journal_mode = WAL;" + ITEMS)
        before = (self.folder / "game.db").read_bytes()
        self.assertEqual(self.dump(), AXE)
        self.assertEqual(self.names(), ["game.db", "game.schema"])
        self.assertEqual((self.folder / "game.db").read_bytes(), before)

    def test_commits_in_a_live_log_are_seen_and_open_transactions_are_not(self):
        with self.connect() as db:
            db.executescript(f"PRAGMA journal_mode = WAL; {ITEMS} BEGIN; DELETE FROM item")
            self.assertEqual(self.dump(), AXE)

    def test_a_locked_file_is_an_error(self):
        with self.connect() as db:
            db.executescript(ITEMS + "BEGIN EXCLUSIVE")
            self.assertIn("game.db: error: Item: database is locked", self.faults())

    def test_a_damaged_or_truncated_file_is_an_error(self):
        self.make(f"""{ITEMS} WITH RECURSIVE n(i) AS (SELECT 2 UNION SELECT i + 1 FROM n LIMIT 5000)
            INSERT INTO item SELECT i, 'item number ' || i FROM n""")
        path = self.folder / "game.db"
        whole = path.read_bytes()
        for damaged in (whole[:40960], whole[:-100], whole[:40960] + bytes(4096) + whole[45056:]):
            path.write_bytes(damaged)
            self.assertIn("Item: the file is damaged", self.faults())

    def test_a_missing_file_is_not_created(self):
        self.assertRegex(self.faults("--data", "absent.db"), 'no folder or file "absent.db"')
        self.assertEqual(self.names(), ["game.schema"])

    def test_any_file_name_is_only_a_name(self):
        for name in ("file:x.db", "a?mode=rwc#%41.db", ":memory:", "GAME.SQLITE3", "game.dat"):
            self.make(ITEMS, name)
            self.assertEqual(self.dump("--data", name), AXE)

    def test_any_table_name_is_only_a_name(self):
        table, column = '"a""; --\'"', '"b"""'
        self.make(f"""CREATE TABLE {table} ({column} PRIMARY KEY DESC, id, name) WITHOUT ROWID;
            INSERT INTO {table} VALUES (1, 2, 'Bow'), (2, 1, 'Axe')""")
        source = r"""@source("game.db", table: "a\"; --'") @ignore("b*")"""
        self.write("game.schema", f"table Item {source} {{ id: i32 @key  name: string }}")
        self.assertEqual(self.dump(), [*AXE, {"id": 2, "name": "Bow"}])

    def test_two_tables_that_fit_loosely_are_an_error(self):
        self.make("CREATE TABLE item_ (id); CREATE TABLE _item (id)")
        self.assertIn('"_item" and "item_" both fit "Item"; choose one with table:', self.faults())

    def test_utf16_blobs_and_views_are_read(self):
        self.make("""PRAGMA encoding = 'UTF-16'; CREATE TABLE t (id, name);
            INSERT INTO t VALUES (1, x'417865'), (2, '剑🗡'), (3, x'');
            CREATE VIEW item AS SELECT * FROM t""")
        self.assertEqual([item["name"] for item in self.dump()], ["Axe", "剑🗡", ""])

    def test_tables_of_every_make_give_their_rows_in_order(self):
        self.write(
            "game.schema", 'table Item @source("game.db") @partial { id: i32  name: string }'
        )
        wide = ", ".join(f"c{number}" for number in range(200))
        for table in (
            "TABLE item (id, name, rowid, twice AS (id * 2))",
            f"TABLE item (id, {wide}, name)",
            "TABLE item (id); ALTER TABLE item ADD name",
            "TABLE item (id INT PRIMARY KEY, name TEXT) STRICT",
            "VIRTUAL TABLE item USING fts5 (id, name)",
        ):
            (self.folder / "game.db").unlink(missing_ok=True)
            self.make(f"CREATE {table}; INSERT INTO item (id, name) VALUES (2, 'Bow'), (1, 'Axe')")
            self.assertEqual(self.dump(), [{"id": 2, "name": "Bow"}, *AXE], table)

    def test_the_readers_own_function_is_not_for_queries(self):
        self.make(ITEMS)
        self.declare(', query: "SELECT * FROM item WHERE rowcast_take_row(1, 2, 3)"')
        self.assertIn("no such function", self.faults())

    def test_the_readers_own_function_is_not_for_a_files_generated_columns(self):
        for count in (3, 100):
            with self.connect() as db:
                db.create_function("rowcast_take_row", -1, lambda *_: None, deterministic=True)
                call = f"rowcast_take_row({', '.join(['id + 1'] * count)})"
                db.executescript(
                    f"DROP TABLE IF EXISTS item; {ITEMS} ALTER TABLE item ADD extra AS ({call})"
                )
            self.assertIn("the file is damaged", self.faults())

    def test_a_value_past_the_limit_is_refused_unless_it_is_not_read(self):
        self.make(ITEMS + "UPDATE item SET name = hex(zeroblob(9000000))")
        self.assertIn("16 MiB", self.faults())
        self.write("game.schema", 'table Item @source("game.db") @partial { id: i32 @key }')
        self.assertEqual(self.dump(), [{"id": 1}])

    def test_a_query_is_one_select(self):
        self.make(ITEMS)
        for query in (
            "VACUUM INTO 'copy.db'",
            "ATTACH 'copy.db' AS copy",
            "COMMIT",
            "SELECT * FROM item; DELETE FROM item",
            "WITH t AS (SELECT 1) DELETE FROM item RETURNING *",
        ):
            self.declare(f', query: "{query}"')
            self.assertIn("Item: a query must be one SELECT statement", self.faults())
        self.declare(', query: "/* all */ SELECT * FROM item; -- of them"')
        self.assertEqual(self.dump(), AXE)
        self.assertEqual(self.names(), ["game.db", "game.schema"])

    def test_a_query_has_no_parameters(self):
        self.make(ITEMS)
        self.declare(', query: "SELECT * FROM item WHERE id = ?"')
        self.assertIn("Item: a query cannot have parameters", self.faults())

    def test_a_write_that_was_cut_short_is_not_read(self):
        self.make(ITEMS, "live/game.db")
        with self.connect("live/game.db") as db:
            db.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE item SET name = zeroblob(1e6)")
            for name in ("game.db", "game.db-journal"):
                shutil.copy(self.folder / "live" / name, self.folder)
        self.assertIn("Item: a write to the file was cut short", self.faults())

    def test_a_fault_of_the_file_names_the_tables_that_it_stops(self):
        self.write("game.db", "no database, but longer than the header of one" * 9)
        for count, end in ((2, "T1"), (4, "T1, T2 and T3"), (12, "T7, T8 and 3 more")):
            tables = (f'table T{n} @source("game.db") {{ id: i32 }}' for n in range(count))
            self.write("game.schema", "".join(tables))
            self.assertRegex(self.faults(), rf"\A.*T0: .*\(this also stops .*{end}\)\n\Z")

    def test_a_packages_database_may_hold_only_some_of_the_tables(self):
        self.make(ITEMS + "CREATE TABLE gem (id); INSERT INTO gem VALUES (1)")
        self.make("CREATE TABLE gem (id); INSERT INTO gem VALUES (2)", "mod/game.db")
        self.declare()
        gems = 'table Gem @source("game.db") { id: i32 @key }'
        self.write("game.schema", self.read("game.schema") + gems)
        self.assertEqual(self.dump("--package", "mod"), AXE)
        self.assertEqual(len(self.value("dump", "game.schema", "Gem", "--package", "mod")), 2)
        self.make("CREATE TABLE itme (id)", "mod/game.db")
        self.assertIn('did you mean "itme"', self.faults("--package", "mod", "--strict"))


class LeftOut(CommandCase):
    def test_a_data_path_names_the_option_or_the_fault(self):
        self.write("game.schema", "table Item { id: i32 }")
        self.write("empty.db", "")
        for feature, path in (("SQLITE", "empty.db"), ("MYSQL", "mysql:///game?socket=absent")):
            faults = self.refusal("check", "game.schema", "--data", path)
            self.assertIn("error: Item: ", faults)
            self.assertEqual(f"ROWCAST_WITH_{feature}" in faults, not built_with(feature))
