"""The command line, exit statuses and output that all commands share; gen, check and get."""

import json
import os
import pty
import re
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import time
import unittest
from contextlib import closing

from command_case import HAS_WORKBOOKS, ROWCAST, CommandCase, built_with

SCHEMA = """\
enum Tier { low, high @name("top") }
table Item { id: i32 @key  name: string  price: i32 = 0 }
table Stage { world: string @key  tier: Tier @key  boss: string }
table Tip { text: string }
singleton Rules { lives: u8 }
"""


class GameCase(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", SCHEMA)
        self.write("item.tsv", "id\tname\tprice\n1\tAxe\t5\n-2\tDebt\t\n16\tBow\t9\n")
        self.write("stage.csv", "world,tier,boss\n-x,high,Moth\nfen,low,Toad\n")
        self.write("tip.json", [{"text": "Run"}])
        self.write("rules.json", {"lives": 3})

    def many_items(self):
        self.write("item.tsv", "id\tname\n" + "".join(f"{i}\tname {i}\n" for i in range(20000)))


class Calls(GameCase):
    def test_a_wrong_call_says_what_was_meant(self):
        for arguments, hint in (
            (["chekc", "game.schema"], '"check"'),
            (["--verison"], '"--version"'),
            (["check", "game.schema", "--strcit"], '"--strict"'),
            (["check", "game.schema", "-data", "."], '"--data"'),
            (["check", "game.schema", "--pack", "."], '"--package"'),
            (["dump", "game.schema", "Itme"], '"Item"'),
            (["dump", "game.schema", "item"], '"Item"'),
            (["dump", "game.schema", "Item", "--as", "xslx"], '"xlsx"'),
            (["dump", "game.schema"], "TABLE is missing"),
            (["dump", "game.schema", "Item", "Tip"], '"Tip" is one argument too many'),
            (["check", "game.schema", "--data", "--strict"], "--data needs a value"),
            (["check", "game.schema", "--data="], "--data needs a value"),
            (["check", "game.schema", "--strict=no"], "takes no value"),
            (["check", "game.schema", "--data", "a", "--data", "b"], "twice"),
            (["check", "game.schema", "--threads", "-1"], "whole number"),
            (["check", "game.schema", "--json", "--github"], "either"),
            (["gen", "game.schema"], "-o DIR"),
            (["dump", "game.schema", "Item", "-o", "items.db"], "--as"),
            (["report", "game.schema"], "-o FILE.html"),
            (["diff", "game.schema", "a", "b", "--data", "."], "--table"),
            (["completion", "fish"], "bash or zsh"),
            ([], "Usage"),
        ):
            with self.subTest(arguments):
                self.assertIn(hint, self.refusal(*arguments, status=2))

    def test_a_value_may_follow_its_option_or_be_joined_to_it(self):
        for number, option in enumerate((["-o", "0"], ["-o1"], ["--output=2"], ["--output", "3"])):
            self.assertEqual(self.output("dump", *option, "game.schema", "Rules"), "")
            self.assertEqual(self.read(str(number)), '{"lives":3}\n')

    def test_every_command_has_help_that_fits_a_terminal(self):
        overview = self.output("--help")
        commands = re.findall(r"^  (\w+)  ", overview, re.MULTILINE)
        self.assertLessEqual({"check", "diff", "dump", "gen", "get"}, set(commands))
        for command in commands:
            text = self.output(command, "--help")
            self.assertIn(f"Usage: rowcast {command}", text)
            self.assertEqual(text, self.output("help", command))
            self.assertLessEqual(max(map(len, (overview + text).splitlines())), 80)

    def test_the_version_is_printed(self):
        self.assertRegex(self.output("--version"), r"^rowcast \d+\.\d+\.\d+\n$")

    def errors_on_a_terminal(self, **variables):
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        leader, follower = pty.openpty()
        self.addCleanup(os.close, leader)
        self.addCleanup(os.close, follower)
        self.rowcast("check", "game.schema", status=1, stderr=follower, env=environment)
        return os.read(leader, 65536).decode()

    def test_a_terminal_gets_no_binary_file(self):
        leader, follower = pty.openpty()
        self.addCleanup(os.close, leader)
        self.addCleanup(os.close, follower)
        for call in (["dump", "game.schema", "Item", "--as=xlsx"], ["bake", "game.schema", "-o-"]):
            self.assertIn("terminal", self.rowcast(*call, status=2, stdout=follower).stderr)

    def test_only_a_terminal_gets_colour(self):
        for name, text in (("rules.json", '{"lives": "x"}'), ("game.schema", "table T { a: b }")):
            self.write(name, text)
            self.assertIn("\x1b[", self.errors_on_a_terminal())
            self.assertNotIn("\x1b", self.errors_on_a_terminal(NO_COLOR="1"))
            self.assertNotIn("\x1b", self.refusal("check", "game.schema"))


class Schemas(GameCase):
    def test_a_compiled_schema_gives_the_same_records(self):
        self.output("gen", "game.schema", "--compiled", "compiled.json")
        self.assertEqual(
            self.output("dump", "compiled.json", "Item"), self.output("dump", "game.schema", "Item")
        )
        self.assertIn("gen", self.refusal("check", "compiled.json", "--group", "a", status=2))

    def test_a_compiled_schema_may_have_been_saved_with_a_byte_order_mark(self):
        self.write("saved.json", "\ufeff\n" + self.output("gen", "game.schema", "--compiled", "-"))
        self.assertIn("ok", self.output("check", "saved.json"))

    def test_a_missing_or_broken_generator_is_named(self):
        def check(*options):
            command = [self.folder / "bin/rowcast", "check", "game.schema", *options]
            result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            return result.stdout + result.stderr

        (self.folder / "bin").mkdir()
        shutil.copy(ROWCAST, self.folder / "bin")
        self.assertIn("the generator is missing", check())
        generator = "bin/share/rowcast/rowcast_codegen/__main__.py"
        self.write(generator, "raise SystemExit(7)")
        self.assertIn("the status 7", check())
        self.write(generator, "raise SystemExit('out of order')")
        self.assertIn("the generator failed: out of order", check("--json"))

    def test_a_missing_or_damaged_schema_is_named(self):
        self.write("cut.json", '{"tables": [')
        for name in ("none.schema", "cut.json"):
            self.assertIn(name, self.refusal("check", name))

    def test_a_schemas_name_is_never_run_or_taken_for_an_option(self):
        for name in ("$(touch ran) 'x.schema", "--check.schema"):
            self.write(name, "namespace game\n" + SCHEMA)
            self.assertIn("ok", self.output("check", "--", name))
        self.assertNotIn("ran", self.names())

    def test_the_data_is_beside_the_schema(self):
        self.write("sub/other.schema", "singleton Rules { lives: u8 }")
        self.write("sub/rules.json", {"lives": 9})
        self.assertEqual(self.value("get", "sub/other.schema", "Rules"), {"lives": 9})
        self.assertEqual(self.value("get", "sub/other.schema", "Rules", "--data=."), {"lives": 3})

    def test_gen_check_fails_until_the_files_are_fresh(self):
        self.refusal("gen", "game.schema", "-o", "out", "--check")
        self.output("gen", "game.schema", "-o", "out")
        self.output("gen", "game.schema", "-o", "out", "--check")


class Get(GameCase):
    def test_a_key_is_spelled_as_in_data(self):
        self.assertEqual(self.value("get", "game.schema", "Item", "-2")["name"], "Debt")
        self.assertEqual(self.value("get", "game.schema", "Item", "0x10")["name"], "Bow")
        self.assertEqual(
            self.value("get", "game.schema", "Stage", "--", "-x", "top")["boss"], "Moth"
        )

    def test_a_key_that_is_not_there_is_a_fault(self):
        self.assertIn('"3"', self.refusal("get", "game.schema", "Item", "3"))
        self.assertIn("i32", self.refusal("get", "game.schema", "Item", "Axe"))
        self.refusal("get", "game.schema", "Item", str(2**32 + 1))

    def test_the_wrong_number_of_keys_is_a_wrong_call(self):
        self.assertIn("world, tier", self.refusal("get", "game.schema", "Stage", "fen", status=2))
        self.assertIn("singleton", self.refusal("get", "game.schema", "Rules", "1", status=2))
        self.assertIn("@key", self.refusal("get", "game.schema", "Tip", "0", status=2))

    def test_a_snapshot_cannot_be_explained(self):
        self.output("bake", "game.schema", "-o", "game.rcs")
        self.assertIn("does not keep", self.refusal("explain", "game.rcs", "Item", "1"))


class Check(GameCase):
    def test_json_tells_of_success(self):
        self.assertEqual(
            self.value("check", "game.schema", "--json"),
            {"ok": True, "errors": 0, "warnings": 0, "diagnostics": []},
        )

    def test_json_gives_each_part_of_a_fault(self):
        self.write("item.tsv", "id\tname\tprice\n1\tAxe\t12x\n")
        (fault,) = self.value("check", "game.schema", "--json", status=1)["diagnostics"]
        self.assertIn("12x", fault.pop("message"))
        place = {"file": "item.tsv", "sheet": None, "line": 2, "column": 3}
        record = {"table": "Item", "key": "1", "field": "price"}
        self.assertEqual(fault, {"severity": "error", "code": "value", **place, **record})

    def test_json_covers_faults_in_the_schema(self):
        self.write("a:1.schema", "namespace a\ntable T {\n  id: i33 @key\n  x: Nope\n}\n")
        result = self.value("check", "a:1.schema", "--json", status=1)
        self.assertEqual(
            [(f["code"], f["file"], f["line"], f["column"]) for f in result["diagnostics"]],
            [("schema", "a:1.schema", 3, 7), ("schema", "a:1.schema", 4, 6)],
        )
        self.assertFalse(self.value("check", "none.schema", "--json", status=1)["ok"])

    def test_json_stays_valid_when_a_path_is_not_utf8(self):
        result = self.value("check", "game.schema", "--json", "--data", b"caf\xe9", status=1)
        self.assertIn("caf\\ufffd", json.dumps(result))

    def test_json_counts_the_faults_that_it_does_not_list(self):
        self.write("item.tsv", "id\tname\tprice\n" + "".join(f"{i}\ta\tx\n" for i in range(150)))
        result = self.value("check", "game.schema", "--json", status=1)
        self.assertEqual((result["errors"], len(result["diagnostics"])), (150, 100))

    def test_strict_makes_a_warning_fail(self):
        self.write("rules.json", {"lives": 3, "livse": 4})
        self.assertEqual(self.value("check", "game.schema", "--json")["warnings"], 1)
        self.assertEqual(
            self.value("check", "game.schema", "--json", "--strict", status=1)["errors"], 1
        )

    def test_annotations_count_the_faults_that_they_do_not_list(self):
        self.write("item.tsv", "id\tname\tprice\n" + "".join(f"{i}\ta\tx\n" for i in range(150)))
        lines = self.output("check", "game.schema", "--github", status=1).splitlines()
        self.assertEqual(lines[100:], ["::notice title=rowcast::50 more not shown"])

    @unittest.skipUnless(HAS_WORKBOOKS, "needs workbooks")
    def test_an_annotation_names_a_workbooks_cell(self):
        self.output("dump", "game.schema", "Item", "-o", "book.xlsx")
        self.write("one.schema", 'table Item @partial @source("book.xlsx") { id: u8 }')
        (line,) = self.output("check", "one.schema", "--github", status=1).splitlines()
        self.assertRegex(line, r"^::error file=book.xlsx,title=[^:]*::book.xlsx:Item!A3: Item")

    def test_an_annotation_is_one_line_whatever_the_data_holds(self):
        self.write("one.schema", 'table T @source("a,b.json") { id: string @key  n: i32 }')
        self.write("a,b.json", '[\n{"id": "5%\\n::stop-commands::x", "n": "x"}]')
        (line,) = self.output("check", "one.schema", "--github", status=1).splitlines()
        self.assertRegex(line, r"^::error file=a%2Cb\.json,line=2,col=\d+,title=[^:]*::T\[5%25")


class Output(GameCase):
    def test_a_closed_pipe_ends_quietly(self):
        self.many_items()
        for form in ("json", "tsv"):
            reader, writer = os.pipe()
            os.close(reader)
            result = self.rowcast("dump", "game.schema", "Item", "--as", form, stdout=writer)
            os.close(writer)
            self.assertEqual(result.stderr, "")

    def test_a_full_disk_is_one_error(self):
        self.many_items()
        for arguments in (["dump", "game.schema", "Item"], ["check", "game.schema"], ["--version"]):
            with open("/dev/full", "wb") as full:
                result = self.rowcast(*arguments, status=1, stdout=full)
            self.assertEqual(result.stderr.count("No space left"), 1, result.stderr)

    def test_a_failed_write_leaves_the_old_file_and_nothing_else(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        self.many_items()
        for name in ("out.json", "out.csv", "out.xlsx"):
            self.write(name, "old")
            before = self.names()
            result = self.rowcast(
                *("dump", "game.schema", "Item", "-o", name),
                status=1,
                preexec_fn=limit_file_size,
                env={**os.environ, "TMPDIR": str(self.folder)},
            )
            self.assertIn("error", result.stderr)
            self.assertEqual((self.read(name), self.names()), ("old", before))

    @unittest.skipUnless(HAS_WORKBOOKS, "needs workbooks")
    def test_an_interrupt_leaves_no_draft(self):
        # So long a drop-down list keeps the template's draft there for a while.
        members = ", ".join(f"m{i}" for i in range(30_000))
        self.write("game.schema", f"enum Name {{ {members} }}\ntable Item {{ name: Name }}")
        self.write("item.tsv", "name\n" + "m1\n" * 1_000_000)
        before = self.names()
        command = [ROWCAST, "dump", "game.schema", "Item", "-o", "out.xlsx"]
        environment = {**os.environ, "TMPDIR": str(self.folder)}
        with subprocess.Popen(command, cwd=self.folder, env=environment) as dump:
            while dump.poll() is None and not any(self.folder.glob(".rowcast-*")):
                time.sleep(0.001)
            time.sleep(0.02)
            dump.terminate()
        self.assertEqual((dump.returncode, self.names()), (-signal.SIGTERM, before))

    def test_a_result_never_replaces_a_file_that_it_is_made_from(self):
        self.write("mod/item.csv", "id,price\n1,6\n")
        (self.folder / "link.tsv").symlink_to("item.tsv")
        self.output("bake", "game.schema", "-o", "game.rcs")
        dump = ("dump", "game.schema", "Item")
        for *call, name in (
            (*dump, "item.tsv"),
            (*dump, "link.tsv"),
            (*dump, "game.schema"),
            (*dump, "--package", "mod", "mod/item.csv"),
            ("dump", "game.rcs", "Item", "--package", "mod", "mod/item.csv"),
            (*dump, "--from", "item.tsv", "./item.tsv"),
            ("report", "game.schema", "tip.json"),
            ("cat", "stage.csv", "stage.csv"),
            ("cat", "item.csv", "--data", "mod", "mod/item.csv"),
            ("cat", "Item", "--data", "mod", "mod/../mod/item.csv"),
        ):
            with self.subTest(name):
                old = self.read(name)
                self.assertIn("another file", self.refusal(*call, "-o", name, status=2))
                self.assertEqual(self.read(name), old)
        self.write("import.json", [{"id": 3, "name": "Club"}])
        self.output(*dump, "--from", "import.json", "-o", "item.tsv")
        self.assertEqual(self.read("item.tsv"), "id\tname\tprice\n3\tClub\t0\n")

    def test_a_result_never_replaces_an_input_that_is_no_source(self):
        self.write("indexes.json", {"ui": "tree/ui.json"})
        self.write("tree/ui.json", {"width": 3})
        self.write("mod/indexes.json", {"more": "more.json"})
        self.write("mod/more.json", {"height": 4})
        self.write("manifest.json", {"data": "."})
        self.output("bake", "game.schema", "-o", "game.rcs")
        report = ("report", "game.schema")
        for *call, name in (
            (*report, "indexes.json"),
            (*report, "tree/ui.json"),
            (*report, "--package", "mod", "mod/more.json"),
            (*report, "--data", "manifest.json", "manifest.json"),
            ("cat", "tip", "--data", "manifest.json", "manifest.json"),
            ("bake", "game.rcs", "--package", "mod", "game.rcs"),
            ("bake", "game.schema", "--data", "game.rcs", "game.rcs"),
        ):
            with self.subTest(name):
                old = (self.folder / name).read_bytes()
                self.assertIn("another file", self.refusal(*call, "-o", name, status=2))
                self.assertEqual((self.folder / name).read_bytes(), old)

    def test_a_result_never_replaces_a_source_that_the_cache_stands_for(self):
        call = ("dump", "game.schema", "Item", "--cache", "cache")
        self.output(*call)
        self.assertIn("another file", self.refusal(*call, "-o", "item.tsv", status=2))

    @unittest.skipUnless(built_with("SQLITE"), "this build has no SQLite")
    def test_a_result_never_replaces_a_database_or_its_log(self):
        self.write("game.schema", 'table Item @source("items.db") { id: i32 @key }')
        call = ("dump", "game.schema", "Item", "--as=json")
        with closing(sqlite3.connect(self.folder / "items.db", isolation_level=None)) as db:
            db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE Item AS SELECT 1 AS id")
            self.output(*call, "--cache", "cache")
            for name in ("items.db", "items.db-wal"):
                for cache in ([], ["--cache", "cache"]):
                    self.assertIn("another file", self.refusal(*call, *cache, "-o", name, status=2))

    def test_a_result_never_replaces_a_schema_file_that_is_imported(self):
        self.write("main.schema", 'import "parts/all.schema"')
        self.write("parts/all.schema", 'import "../game.schema"')
        (self.folder / "link.html").symlink_to("game.schema")
        for call in (["dump", "main.schema", "Item"], ["report", "main.schema"]):
            for name in ("parts/all.schema", "game.schema", "link.html"):
                old = self.read(name)
                self.assertIn("another file", self.refusal(*call, "-o", name, status=2))
                self.assertEqual(self.read(name), old)

    def test_cat_replaces_a_namesake_in_another_folder(self):
        self.write("mod/tip.json", [1])
        self.output("cat", "tip.json", "--data", "mod", "-o", "tip.json")
        self.assertEqual(json.loads(self.read("tip.json")), [1])

    def test_faulty_data_leaves_the_old_file(self):
        self.write("out.json", "old")
        self.write("item.tsv", "id\tname\nx\ty\n")
        self.refusal("dump", "game.schema", "Item", "-o", "out.json")
        self.assertEqual(self.read("out.json"), "old")

    def test_a_replaced_file_keeps_its_permissions_and_its_links(self):
        self.write("real.json", "old")
        (self.folder / "real.json").chmod(0o640)
        (self.folder / "link.json").symlink_to("real.json")
        self.output("dump", "game.schema", "Rules", "-o", "link.json")
        self.assertTrue((self.folder / "link.json").is_symlink())
        self.assertEqual(self.read("real.json"), '{"lives":3}\n')
        self.assertEqual(stat.S_IMODE((self.folder / "real.json").stat().st_mode), 0o640)

    def test_a_named_pipe_is_written_in_place(self):
        os.mkfifo(self.folder / "pipe")
        command = [ROWCAST, "dump", "game.schema", "Rules", "-o", "pipe"]
        with subprocess.Popen(command, cwd=self.folder):
            self.assertEqual(self.read("pipe"), '{"lives":3}\n')

    def test_a_dump_has_a_record_on_each_line(self):
        self.write("tip.json", [{"text": "a\nb"}, {"text": "\x01"}])
        self.assertEqual(
            self.output("dump", "game.schema", "Tip"),
            '[\n{"text":"a\\nb"},\n{"text":"\\u0001"}\n]\n',
        )
        self.write("tip.json", [])
        self.assertEqual(self.output("dump", "game.schema", "Tip"), "[]\n")
