"""Tables from a real server give exact values, from one transaction."""

import os

from relay import Relay
from server_case import PASSWORD, ServerCase
from tools import BUILD, SOURCE, run

EXACT_SCHEMA = """
enum Grade { low, high }
flags Tags { red, green, blue }
table Stat %s {
    id: i32 @key  big: u64  least: i64  single: f32  double: f64  money: f64  whole: i64
    bits: u64  on: bool  grade: Grade  tags: Tags  extra: json  day: datetime  at: datetime
    stamp: datetime  year: i32  text: string  padded: string  code: string  none: i32?
}"""
EXACT_SQL = r"""
CREATE TABLE stat (id INT PRIMARY KEY, big BIGINT UNSIGNED, least BIGINT, single FLOAT,
    `double` DOUBLE, money DECIMAL(10,3), whole DECIMAL(30,4), bits BIT(64), `on` BIT(1),
    grade ENUM('high','low'), tags SET('blue','red'), extra JSON, day DATE, at DATETIME(6),
    stamp TIMESTAMP, year YEAR, text TEXT, padded CHAR(8), code INT(5) ZEROFILL, none INT);
SET time_zone = '+02:00';
INSERT INTO stat VALUES (1, 18446744073709551615, -9223372036854775808, 16777216,
    0.1e0 + 0.2e0, 1.5, 9007199254740993, 0xFF00000000000031, 1, 'low', 'red,blue',
    '{"n": 9007199254740993}', '2024-01-31', '2024-01-31 08:00:00.250', '2024-01-31 10:00:00',
    2024, ' 剑🗡\r\n', 'ab', 10, NULL),
    (2, 0, 0, 1.2345678, 1e300, -0.001, 0, 0, 0, 'high', '', '[]', '1000-01-01',
    '9999-12-31 23:59:59', '1970-01-02 02:00:00', 1901, REPEAT('é', 5000), '', 0, 7)"""
EXACT_RECORDS = [
    {"id": 1, "big": 2**64 - 1, "least": -(2**63), "single": 16777216, "double": 0.1 + 0.2}
    | {"money": 1.5, "whole": 2**53 + 1, "bits": 0xFF00000000000031, "on": True, "grade": "low"}
    | {"tags": ["red", "blue"], "extra": {"n": 2**53 + 1}, "day": "2024-01-31T00:00:00Z"}
    | {"at": "2024-01-31T08:00:00.250Z", "stamp": "2024-01-31T08:00:00Z", "year": 2024}
    | {"text": " 剑🗡\r\n", "padded": "ab", "code": "10", "none": None},
    {"id": 2, "big": 0, "least": 0, "single": 1.2345678, "double": 1e300, "money": -0.001}
    | {"whole": 0, "bits": 0, "on": False, "grade": "high", "tags": [], "extra": []}
    | {"day": "1000-01-01T00:00:00Z", "at": "9999-12-31T23:59:59Z"}
    | {"stamp": "1970-01-02T00:00:00Z", "year": 1901, "text": "é" * 5000, "padded": ""}
    | {"code": "0", "none": 7},
]
LINKED = "table A { id: i32 @key  n: i32 }  table B { id: i32 @key  a: ref A  n: i32 }"
LINKED_SQL = """CREATE TABLE a (id INT PRIMARY KEY, n INT); INSERT INTO a VALUES (1, 0);
    CREATE TABLE b (id INT PRIMARY KEY, a INT, n INT); INSERT INTO b VALUES (1, 1, 0)"""


class Reading(ServerCase):
    # Each of these would change what a careless client reads.
    server_options = (
        "--default-time-zone=-05:00",
        "--sql-mode=PAD_CHAR_TO_FULL_LENGTH",
        "--transaction-isolation=READ-COMMITTED",
        "--skip-character-set-client-handshake",
        "--init-connect=SET sql_select_limit = 1",
        "--secure-file-priv=",
        "--max-allowed-packet=32M",
    )

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # init-connect passes over administrators.
        cls.server.run("REVOKE ALL ON *.* FROM game; GRANT SELECT, DELETE, FILE ON *.* TO game")

    def sql(self, text):
        return super().sql("SET NAMES utf8mb4; " + text)

    def query(self, text, fields="id: i32 @key"):
        text = text.replace('"', '\\"')
        self.write("game.schema", f'table T @source("t.db", query: "{text}") {{ {fields} }}')

    def test_values_are_exact_from_a_query_and_from_a_short_or_long_table(self):
        self.sql(EXACT_SQL)
        for source in ("", '@source("s.db", query: "SELECT * FROM stat ORDER BY id")'):
            self.write("game.schema", EXACT_SCHEMA % source)
            self.assertEqual(self.dump("Stat"), EXACT_RECORDS)
        columns = ", ".join(f"`{name}`" for name in list(EXACT_RECORDS[0])[1:])
        self.sql(f"INSERT INTO stat SELECT seq, {columns} FROM stat, seq_3_to_1500 WHERE id = 1")
        self.write("game.schema", EXACT_SCHEMA % "")
        copies = [EXACT_RECORDS[0] | {"id": number} for number in range(3, 1501)]
        self.assertEqual(self.dump("Stat"), EXACT_RECORDS + copies)

    def test_bits_that_pass_through_an_expression_are_never_misread(self):
        self.sql("CREATE TABLE t (b BIT(8)); INSERT INTO t VALUES (5)")
        for text in ("MAX(b)", "IFNULL(b, b)", "(SELECT b FROM t)"):
            with self.subTest(text):
                self.query(f"SELECT {text} AS id FROM t")
                self.assertIn("add + 0", self.faults())
                self.query(f"SELECT {text} + 0 AS id FROM t")
                self.assertEqual(self.dump("T"), [{"id": 5}])
                self.sql(f"CREATE OR REPLACE VIEW v AS SELECT {text} AS id FROM t")
                self.write("game.schema", "table V { id: i32 @key }")
                self.assertEqual(self.dump("V"), [{"id": 5}])

    def test_values_that_their_fields_cannot_hold_are_errors(self):
        self.sql("""CREATE TABLE t (id INT PRIMARY KEY, day DATE, shown BOOL, n DECIMAL(4,1),
            big DOUBLE, raw BLOB); INSERT INTO t VALUES (7, '2020-00-00', 2, 1.9, 1e17, x'FF')""")
        fields = {"day": "datetime", "shown": "bool", "n": "i32", "big": "i64", "raw": "string"}
        declared = " ".join(f"{name}: {kind}" for name, kind in fields.items())
        self.write("game.schema", f"table T {{ id: i32 @key {declared} }}")
        faults = self.faults()
        for name in fields:
            self.assertIn(f"T[7].{name}: ", faults)

    def test_a_double_with_many_places_is_exact(self):
        self.sql("CREATE TABLE t (n DOUBLE(255, 30)); INSERT INTO t VALUES (1e200), (0.1)")
        self.write("game.schema", "table T { n: f64 }")
        self.assertEqual(self.dump("T"), [{"n": 1e200}, {"n": 0.1}])

    def test_a_querys_value_past_the_limit_is_refused_unless_it_is_not_read(self):
        text = "SELECT 1 AS id, REPEAT('x', 17 << 20) AS \"#text\""
        self.query(text)
        self.assertEqual(self.dump("T"), [{"id": 1}])
        self.query(text.replace("#", ""), "text: string")
        self.assertIn("limit of 16 MiB", self.faults())

    def test_text_is_converted_from_its_columns_character_set(self):
        self.sql("""CREATE TABLE t (a TEXT CHARSET latin1, b TEXT CHARSET gbk, c TEXT);
            INSERT INTO t VALUES ('é', '剑', '🗡')""")
        self.write("game.schema", "table T { a: string  b: string  c: string }")
        for options in ("", "?character_set=utf8", "?character_set=latin1"):
            self.assertEqual(
                self.dump("T", self.address(options)), [{"a": "é", "b": "剑", "c": "🗡"}]
            )

    def test_the_binary_character_set_reads_utf8_that_hides_in_latin1(self):
        self.sql("CREATE TABLE t (a TEXT CHARSET latin1); INSERT INTO t VALUES (x'E58991')")
        self.write("game.schema", "table T { a: string }")
        self.assertEqual(self.dump("T", self.address("?character_set=binary")), [{"a": "剑"}])

    def test_rows_come_in_key_order_whatever_index_covers_them(self):
        self.write("game.schema", "table T { a: i32  b: i32  c: i32 }")
        for key, engine, order in (
            ("PRIMARY KEY (b, a),", "InnoDB", [2, 3, 1]),
            ("PRIMARY KEY (b, a),", "MyISAM", [2, 3, 1]),
            ("PRIMARY KEY (a),", "MyISAM", [1, 2, 3]),
            ("", "InnoDB", [3, 1, 2]),
        ):
            self.sql(f"""CREATE OR REPLACE TABLE t (a INT, b INT, c INT, {key} KEY (c, b, a))
                ENGINE={engine}; INSERT INTO t VALUES (3, 1, 2), (1, 2, 3), (2, 1, 1)""")
            self.assertEqual([row["a"] for row in self.dump("T")], order, (key, engine))

    def test_a_view_keeps_its_own_order(self):
        self.sql("""CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2);
            CREATE VIEW v AS SELECT id FROM t ORDER BY id DESC""")
        self.write("game.schema", "table V { id: i32 @key }")
        self.assertEqual(self.dump("V"), [{"id": 2}, {"id": 1}])

    def test_a_name_is_only_a_name(self):
        name = "a`; DELETE FROM t; -- '?%s"
        quoted = "`" + name.replace("`", "``") + "`"
        self.sql(f"""CREATE TABLE t (id INT); INSERT INTO t VALUES (1);
            CREATE TABLE {quoted} ({quoted} FLOAT, id INT, PRIMARY KEY (id, {quoted}));
            INSERT INTO {quoted} VALUES (1, 5)""")
        self.write(
            "game.schema", f'table T @source("x.db", table: "{name}") @ignore("a*") {{ id: i32 }}'
        )
        self.assertEqual(self.dump("T"), [{"id": 5}])
        self.assertEqual(self.sql("SELECT id FROM t"), "1\n")

    def test_each_missing_table_column_and_broken_view_is_named(self):
        self.sql("""CREATE TABLE itme (id INT); CREATE TABLE gem (id INT); CREATE TABLE x (id INT);
            INSERT INTO gem VALUES (1); CREATE VIEW broken AS SELECT id FROM x; DROP TABLE x""")
        self.write(
            "game.schema",
            "table Item { id: i32 }  table Broken { id: i32 }  table Gem { id: i32  cut: i32 }",
        )
        faults = self.faults()
        self.assertIn('no table named "Item"; did you mean "itme"?', faults)
        self.assertRegex(faults, "Broken: the table cannot be read: View")
        self.assertRegex(faults, "Gem.*cut")

    def test_a_query_cannot_write(self):
        self.sql("""CREATE TABLE t (id INT); INSERT INTO t VALUES (1);
            CREATE FUNCTION wipe() RETURNS INT MODIFIES SQL DATA RETURN 1;
            DELIMITER //
            CREATE OR REPLACE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM t; RETURN 1; END//
            GRANT EXECUTE ON *.* TO game//""")
        for text in (
            "DELETE FROM t RETURNING id",
            "SELECT id FROM t; COMMIT; DELETE FROM t",
            "SELECT wipe() AS id",
            f"SELECT id FROM t INTO OUTFILE '{self.folder}/out'",
            "SELECT ? AS id",
        ):
            self.query(text)
            self.assertIn("error: T: ", self.faults())
        self.assertEqual(self.sql("SELECT id FROM t"), "1\n")
        self.assertEqual(self.names(), ["game.schema"])

    def test_double_quotes_in_a_query_name_a_column(self):
        self.sql("CREATE TABLE t (id INT, name TEXT); INSERT INTO t VALUES (1, 'Axe')")
        self.query('SELECT "name" FROM t;', "name: string")
        self.assertEqual(self.dump("T"), [{"name": "Axe"}])
        self.query('SELECT "nmae" AS name FROM t', "name: string")
        self.assertIn("nmae", self.faults())

    def test_a_query_that_fails_part_way_gives_no_short_table(self):
        self.query("SELECT IF(seq < 500, seq, (SELECT 1 UNION SELECT seq)) id FROM seq_1_to_1000")
        self.assertIn("T: the query failed: Subquery returns more than 1 row", self.faults())

    def test_a_value_that_the_server_coerces_draws_a_warning(self):
        self.query("SELECT CAST('12abc' AS SIGNED) AS id")
        self.assertIn(
            "12abc", self.rowcast("check", "game.schema", "--data", self.address()).stderr
        )

    def while_loading(self, change, engine="InnoDB"):
        """Loads B, and makes a change once the transaction is open."""
        changes = [change]

        def step_in(request):
            if b"LIMIT 0" in request and changes:
                self.sql(changes.pop())

        self.sql(f"SET default_storage_engine = {engine}; {LINKED_SQL}")
        self.write("game.schema", LINKED)
        with Relay(self.server.port, step_in) as relay:
            return self.dump("B", self.address(port=relay.port)), relay.connections

    def test_a_commit_during_a_load_is_not_seen_in_part(self):
        change = "BEGIN; UPDATE a SET id = 2; UPDATE b SET a = 2, n = 1; COMMIT"
        self.assertEqual(self.while_loading(change), ([{"id": 1, "a": 1, "n": 0}], 1))

    def test_a_truncate_during_a_load_starts_it_over(self):
        change = "TRUNCATE b; UPDATE a SET id = 2; INSERT INTO b VALUES (5, 2, 1)"
        self.assertEqual(self.while_loading(change), ([{"id": 5, "a": 2, "n": 1}], 2))

    def test_a_change_to_tables_without_transactions_starts_the_load_over(self):
        for engine in ("MyISAM", "Aria", "MEMORY"):
            self.sql("DROP TABLE IF EXISTS a, b")
            loaded = self.while_loading("UPDATE a, b SET a.id = 2, b.a = 2", engine)
            self.assertEqual(loaded, ([{"id": 1, "a": 2, "n": 0}], 2), engine)

    def test_tables_of_both_kinds_are_read_as_they_were_at_one_moment(self):
        self.sql("CREATE TABLE c (n INT) ENGINE=MyISAM; INSERT INTO c VALUES (1)")
        self.sql(LINKED_SQL)
        self.write("game.schema", "table A { id: i32 @key  n: i32 }  table C { n: ref A }")
        changes = ["INSERT INTO a VALUES (2, 0); UPDATE c SET n = 2"]

        def step_in(request):
            if b"CHECKSUM" in request and changes:
                self.sql(changes.pop())

        with Relay(self.server.port, step_in) as relay:
            self.assertEqual(self.dump("C", self.address(port=relay.port)), [{"n": 2}])

    def test_a_table_without_transactions_that_never_rests_is_read_only_alone(self):
        self.sql(f"SET default_storage_engine = MyISAM; {LINKED_SQL}")
        self.write("game.schema", LINKED)

        def step_in(request):
            if b"LIMIT 0" in request:
                self.sql("UPDATE a SET n = n + 1")

        with Relay(self.server.port, step_in) as relay:
            address = self.address(port=relay.port)
            self.assertRegex(self.faults(address), "A: the table changed each time.*InnoDB")
            self.assertEqual(self.dump("A", address), [{"id": 1, "n": 5}])

    def test_select_alone_is_enough_for_tables_without_transactions(self):
        self.sql(f"""SET default_storage_engine = MyISAM; {LINKED_SQL};
            CREATE USER reader; GRANT SELECT ON a TO reader;
            GRANT SELECT (id, a, n) ON b TO reader""")
        self.write("game.schema", LINKED)
        self.assertEqual(self.dump("B", self.address(login="reader")), [{"id": 1, "a": 1, "n": 0}])

    def test_no_checksum_is_taken_of_a_view_or_of_a_table_with_transactions(self):
        self.sql("""CREATE TABLE t (id INT) ENGINE=MyISAM; CREATE VIEW v AS SELECT * FROM t;
            CREATE TABLE a (id INT) ENGINE=InnoDB""")
        self.write("game.schema", "table V { id: i32 }  table A { id: i32 }")
        requests = []
        with Relay(self.server.port, requests.append) as relay:
            self.output("check", "game.schema", "--data", self.address(port=relay.port))
        self.assertIn(b"`v`", b"".join(requests))
        self.assertNotIn(b"CHECKSUM", b"".join(requests))

    def test_many_tables_take_no_more_round_trips_than_two(self):
        counts = []
        for size, engine in ((2, "InnoDB"), (2, "MEMORY"), (300, "MEMORY")):
            self.sql(
                "".join(
                    f"CREATE OR REPLACE TABLE t{n} (id INT PRIMARY KEY) ENGINE={engine};"
                    for n in range(size)
                )
            )
            self.write("game.schema", "".join(f"table T{n} {{ id: i32 }}" for n in range(size)))
            with Relay(self.server.port) as relay:
                self.output("check", "game.schema", "--data", self.address(port=relay.port))
            counts.append((relay.connections, relay.round_trips))
        self.assertEqual(counts, [(1, 4), (1, 7), (1, 7)])

    def test_memory_is_small_and_a_load_may_be_cancelled_among_the_rows(self):
        self.sql("""CREATE TABLE pair (a INT, b INT, weight FLOAT, PRIMARY KEY (b, a));
            INSERT INTO pair VALUES (1, 2, 0.5), (2, 1, 1.5);
            CREATE TABLE gone (id INT); CREATE VIEW broken AS SELECT * FROM gone; DROP TABLE gone;
            CREATE VIEW endless AS SELECT seq FROM seq_1_to_100000000000;
            CREATE VIEW wide AS SELECT seq AS id, REPEAT('x', 20000) AS filler
                FROM seq_1_to_1000""")
        variables = {"TEST_SERVER": self.address(), "CK_TIMEOUT_MULTIPLIER": "20"}
        run(BUILD / "tests/sql/server_memory", env=os.environ | variables)

    def manifest(self, spelling="", **more):
        return {
            f"{spelling}mysql_server": f"tcp://127.0.0.1:{self.server.port}",
            f"{spelling}mysql_username": "game",
            f"{spelling}mysql_password": PASSWORD,
            f"{spelling}mysql_database": self.database,
            f"{spelling}mysql_character_set": "utf8",
        } | more

    def test_a_manifest_takes_some_tables_from_the_server_in_either_spelling(self):
        self.sql(LINKED_SQL)
        self.write("game.schema", LINKED)
        self.write("etc/files/a.tsv", "id\tn\n1\t7\n")
        self.write("etc/files/b.tsv", "id\ta\tn\n1\t1\t7\n")
        old = self.manifest(
            "game_data_", game_json_data_dir="files/", game_data_mysql_tables=" B, "
        )
        new = self.manifest(data="files", mysql_tables=["B"])
        for manifest, expected in (
            (new, 0),
            (new | {"mysql_server": str(self.server.socket)}, 0),
            (new | {"mysql_server": f"localhost:{self.server.port}"}, 0),
            (new | {"mysql_enabled": False}, 7),
            ({"ResourceManager": old | {"enable_game_data_mysql": True, "threads": 4}}, 0),
            ({"ResourceManager": old | {"enable_game_data_mysql": 0}, "Log": {}}, 7),
        ):
            self.write("etc/server.json", manifest)
            self.assertEqual(self.dump("B", "etc/server.json")[0]["n"], expected, manifest)
            self.assertEqual(self.dump("A", "etc/server.json")[0]["n"], 7)

    def test_a_package_patches_a_table_from_the_server(self):
        self.sql(LINKED_SQL)
        self.write("game.schema", LINKED)
        self.write("mod/a.tsv", "id\tn\n1\t9\n")
        self.write("server.json", self.manifest(packages=["mod"]))
        self.assertEqual(self.dump("A", "server.json"), [{"id": 1, "n": 9}])

    def test_the_password_may_come_from_a_variable(self):
        self.sql(LINKED_SQL)
        self.write("game.schema", LINKED)
        self.write("server.json", self.manifest(mysql_password=None, mysql_password_env="GAME_PW"))
        self.assertIn('"GAME_PW", which should hold the password', self.faults("server.json"))
        with_it = os.environ | {"GAME_PW": PASSWORD}
        self.rowcast("check", "game.schema", "--data", "server.json", env=with_it)

    def test_no_snapshot_or_cache_holds_the_password_or_goes_stale(self):
        self.sql(LINKED_SQL)
        self.write("game.schema", LINKED)
        self.write("server.json", self.manifest())
        for n, data in enumerate([self.address(), self.address(), "server.json", "server.json"]):
            self.sql(f"UPDATE a SET n = {n}")
            self.rowcast("bake", "game.schema", "--data", data, "--cache", "cache", "-o", "g.rcs")
            self.assertEqual(self.dump("A", "g.rcs"), [{"id": 1, "n": n}])
            for path in self.folder.rglob("*"):
                if path.is_file() and path.name != "server.json":
                    self.assertNotIn(PASSWORD.encode(), path.read_bytes() + bytes(path))

    def test_no_command_prints_the_password(self):
        self.sql(LINKED_SQL)
        self.write("game.schema", LINKED)
        for address in (self.address(), self.address("x"), self.address("?nonsense")):
            for call in (
                ("diff", "game.schema", address, self.address()),
                ("explain", "game.schema", "A", "1", "--data", address),
                ("get", "game.schema", "A", "9", "--data", address),
                ("check", "game.schema", "--json", "--data", address),
                ("check", "game.schema", address),
                ("check", "game.schema", f"--dat={address}"),
                ("check", address),
                ("dump", "game.schema", address),
                ("dump", "game.schema", "A", "--from", address),
                ("cat", "a", "--data", address),
                ("cat", address),
                ("infer", address),
                (address,),
            ):
                with self.subTest(call):
                    result = self.attempt(*call)
                    self.assertIn(result.returncode, (0, 1, 2))

    def test_a_table_on_the_server_replaces_its_rows_in_a_snapshot(self):
        self.sql(LINKED_SQL)
        self.write("game.schema", LINKED)
        self.rowcast("bake", "game.schema", "--data", self.address(), "-o", "game.rcs")
        self.sql("UPDATE a SET n = 1; UPDATE b SET n = 1")
        self.write("server.json", self.manifest(data="game.rcs", mysql_tables="B"))
        self.assertEqual([self.dump(table, "server.json")[0]["n"] for table in "AB"], [0, 1])

    def test_the_example_server_loads_by_its_manifest(self):
        example = SOURCE / "examples/server"
        self.sql((example / "offers.sql").read_text("utf-8"))
        self.write("server.json", self.manifest(data=str(example / "data"), mysql_tables=["Offer"]))
        program = BUILD / "examples/server/shop_server"
        said = run(program, self.folder / "server.json", input="2\n9\n")
        self.assertEqual(said, "Lantern: 25 gold, down from 40\nno such item\n")
