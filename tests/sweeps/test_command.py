"""Sweeps the command through the data of every case, which reaches most of the readers' corners."""

import contextlib
import io
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import unittest
from pathlib import Path

from command_case import HAS_WORKBOOKS
from rowcast_codegen.command import main
from tools import BUILD, SOURCE

SWEEP = BUILD / "tests/sweeps/sweep_command"
CASES = (
    "the_command_fails_or_gives_the_same_result",
    "watch_tells_of_a_failure_or_of_the_same_changes",
)
DATA = (".csv", ".db", ".json", ".jsonl", ".tsv", ".xlsx", ".xml")


def copy_case(case, folder):
    shutil.copytree(case, folder, symlinks=True, ignore=shutil.ignore_patterns("expect.json"))
    for script in list(folder.rglob("*.db.sql")):
        with contextlib.closing(sqlite3.connect(script.parent / script.stem)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.executescript(script.read_text("utf-8"))
        script.unlink()


def compile_in_place(folder):
    """Spares the command a start of Python for each run. Returns the schemas that are sound."""
    compiled = {}
    for schema in folder.rglob("*.schema"):
        output, errors = io.StringIO(), io.TextIOWrapper(io.BytesIO())
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            if main([str(schema), "--compiled", "-"]) == 0:
                compiled[schema] = output.getvalue()
    for schema, text in compiled.items():
        schema.write_text(text, "utf-8")
    return {str(schema.relative_to(folder)) for schema in compiled}


def further_calls(schema, table, options):
    """The other commands, on a table that loads."""
    for suffix in ("csv", "xml", "xlsx"):
        yield ["dump", schema, table, *options, "-o", f"out/table.{suffix}"]
    if "--from" not in options:
        yield ["bake", schema, *options, "-o", "out/all.rcs"]
        yield ["report", schema, *options, "-o", "out/page.html"]
        yield ["explain", schema, table, "1", *options]
        yield ["check", schema, "--json", *options]
        yield ["index", schema, *options]
        yield ["bake", schema, *options, "-o", "kept.rcs", "--if-changed"]
        yield ["dump", "kept.rcs", table, "--package", "out", "--threads", "1"]
        yield ["diff", schema, ".", "kept.rcs", "--threads", "1"]


def calls_of(case, folder):
    schemas = compile_in_place(folder)
    first_options = {}
    for check in json.loads((case / "expect.json").read_text("utf-8"))["checks"]:
        name, *rest = check["args"]
        if name not in ("check", "dump", "get") or {"--group", "-o", "--threads"} & set(rest):
            continue
        if not rest or rest[0] not in schemas:
            continue
        yield [name, *rest, "--threads", "1"]
        if name != "dump" or "json" not in check or "--as" in rest:
            continue
        schema, table, *options = rest
        if table not in first_options:
            yield from further_calls(schema, table, [*options, "--threads", "1"])
        first = first_options.setdefault(table, options)
        if first != options and first[:1] == options[:1] == ["--from"]:
            yield ["diff", schema, "--table", table, first[1], options[1], "--threads", "1"]
    files = sorted(str(f.relative_to(folder)) for f in folder.rglob("*") if f.suffix in DATA)
    for file in files[:2]:
        yield ["cat", file]


def item_schema(folder):
    """The table has no file yet."""
    folder.mkdir()
    (folder / "indexes.json").write_text('{"items": "Item.json"}')
    (folder / "game.schema").write_text("table Item { id: i32 @key  price: i32 = 0 }")
    compile_in_place(folder)
    return folder / "game.schema"


class CommandSweep(unittest.TestCase):
    def test_each_call_site_may_fail(self):
        with tempfile.TemporaryDirectory() as scratch:
            lines = []
            for number, expect in enumerate(sorted(SOURCE.glob("tests/cases/*/*/expect.json"))):
                folder = Path(scratch, f"{number}-{expect.parent.name}")
                copy_case(expect.parent, folder)
                for call in calls_of(expect.parent, folder):
                    if not any(set(argument) & set("\t\n") for argument in call):
                        lines.append("\t".join([str(folder), *call]))
            # cat comes last, since it replaces the sweep's hooks in cJSON with its own.
            lines.sort(key=lambda line: line.split("\t")[1] == "cat")
            calls = Path(scratch, "calls")
            calls.write_text("\n".join(lines), "utf-8")
            environment = {**os.environ, "SWEEP_CALLS": str(calls), "CK_DEFAULT_TIMEOUT": "800"}
            environment["SWEEP_WATCHED"] = str(item_schema(Path(scratch, "watched")))
            # Side by side, since watch mostly waits for its files to settle.
            sweeps = [
                subprocess.Popen([SWEEP], env={**environment, "CK_RUN_CASE": case})
                for case in CASES
            ]
            self.assertEqual([sweep.wait() for sweep in sweeps], [0, 0])

    @unittest.skipUnless(HAS_WORKBOOKS, "needs workbooks")
    def test_each_allocation_of_libzip_and_zlib_may_fail_while_a_workbook_is_written(self):
        with tempfile.TemporaryDirectory() as scratch:
            schema = item_schema(Path(scratch, "items"))
            # Most of them are not read back.
            schema.with_name("Item.json").write_text(json.dumps([{"id": i} for i in range(99)]))
            call = [str(schema.parent), "dump", schema.name, "Item", "-o", "out/items.xlsx"]
            environment = {**os.environ, "SWEEP_WORKBOOK": "\t".join(call)}
            environment["CK_RUN_CASE"] = "a_workbook_is_written_whole_or_not_at_all"
            environment["CK_DEFAULT_TIMEOUT"] = "800"
            # libxlsxwriter's minizip leaks a part's header if zlib cannot start.
            leaks = Path(scratch, "leaks.supp")
            leaks.write_text("leak:zipOpenNewFileInZip\n")
            environment["LSAN_OPTIONS"] = f"suppressions={leaks}:print_suppressions=0"
            self.assertEqual(subprocess.run([SWEEP], env=environment, check=False).returncode, 0)
