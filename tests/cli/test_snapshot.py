"""Baking, a snapshot as SCHEMA, and reading one under another version of its schema."""

import resource
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from command_case import ROWCAST, CommandCase
from tools import SOURCE

FORMAT_1 = SOURCE / "tests/snapshots/format1"


class Baking(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", "table Item { id: i32 @key, name: string, tags: list<string> }")
        self.write("item.tsv", "id\tname\ttags\n1\tAxe\told\n2\tBow\t\n")
        self.output("gen", "game.schema", "--compiled", "game.json")
        self.output("bake", "game.json", "-o", "game.rcs")
        self.baked = (self.folder / "game.rcs").read_bytes()

    def grow(self):
        self.write("item.tsv", "id\tname\n" + "".join(f"{n}\tn{n}\n" for n in range(1, 200_000)))

    def test_a_snapshot_is_schema_and_data_in_one_and_needs_no_python(self):
        (self.folder / "item.tsv").unlink()
        (self.folder / "game.rcs").rename(self.folder / "game.bin")
        bare = {"PATH": "", "ROWCAST_PYTHON": "none"}
        self.assertIn("Bow", self.rowcast("get", "game.bin", "Item", "2", env=bare).stdout)
        self.write("other/item.tsv", "id\tname\n2\tDart\n")
        self.assertEqual(
            self.value("get", "game.bin", "Item", "2", "--data", "other")["name"], "Dart"
        )
        self.assertIn("bake", self.refusal("check", "game.bin", "--group", "a", status=2))

    def test_the_same_input_gives_the_same_bytes_from_anywhere(self):
        self.write("far/item.json", self.value("dump", "game.rcs", "Item"))
        for schema, *more in (["game.schema", "--data", "far"], ["game.rcs", "--threads", "3"]):
            self.output("bake", schema, *more, "-o", "again.rcs")
            self.assertEqual((self.folder / "again.rcs").read_bytes(), self.baked)

    def test_a_snapshot_never_passes_for_one_of_another_variant(self):
        self.write("item.tsv", "id\tname\tname@de\tname@fr\n1\tAxe\tAxt\tHache\n")
        self.write("mod/item.tsv", "id\tname\n2\tBow\n")
        self.output("bake", "game.json", "--variant", "de", "-o", "de.rcs")
        self.output("bake", "de.rcs", "-o", "again.rcs")
        self.output("bake", "de.rcs", "--package", "mod", "-o", "patched.rcs")
        for name in ("de.rcs", "again.rcs", "patched.rcs"):
            for asked in ([], ["--variant", "de"]):
                self.assertEqual(self.value("get", name, "Item", "1", *asked)["name"], "Axt")
            faults = self.refusal("get", name, "Item", "1", "--variant", "fr")
            self.assertIn('error: the snapshot was baked with the variant "de"', faults)
        faults = self.rowcast("get", "game.rcs", "Item", "1", "--variant", "de").stderr
        self.assertIn("warning: the snapshot was baked with no variant", faults)

    def test_faulty_data_or_a_full_disk_leaves_the_old_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        before = self.names()
        self.write("item.tsv", "id\tname\nx\tAxe\n")
        self.assertIn("item.tsv:2", self.refusal("bake", "game.json", "-o", "game.rcs"))
        self.grow()
        full = self.rowcast("bake", "game.json", "-o", "game.rcs", status=1, preexec_fn=limit)
        self.assertIn("game.rcs: error: cannot write the file: File too large", full.stderr)
        self.assertEqual((self.folder / "game.rcs").read_bytes(), self.baked)
        self.assertEqual(self.names(), before)

    def test_a_kill_while_writing_leaves_a_whole_file(self):
        self.grow()
        before = self.names()
        with subprocess.Popen(
            [ROWCAST, "bake", "game.json", "-o", "game.rcs"], cwd=self.folder
        ) as run:
            while run.poll() is None and self.names() == before:
                time.sleep(0.0002)
            run.send_signal(signal.SIGKILL)
        self.output("get", "game.rcs", "Item", "2")

    def test_a_slip_of_the_hand_does_not_replace_a_source(self):
        self.assertIn(
            "not a snapshot", self.refusal("bake", "game.json", "-o", "item.tsv", status=2)
        )
        self.assertIn("Axe", self.read("item.tsv"))
        self.assertIn("-o", self.refusal("bake", "game.json", status=2))

    def test_packages_apply_over_a_snapshot(self):
        self.write(
            "mod/item.tsv", "id\tname\ttags.add\t_delete\n1\t\tnew\t\n2\t\t\tyes\n3\tCap\t\t\n"
        )
        self.write("manifest.json", {"data": "game.rcs", "packages": ["mod"]})
        wanted = self.value("dump", "game.json", "Item", "--package", "mod")
        self.assertEqual(wanted[0]["tags"], ["old", "new"])
        (self.folder / "item.tsv").unlink()
        for more in (["--package", "mod"], ["--data", "manifest.json"]):
            self.assertEqual(self.value("dump", "game.rcs", "Item", *more), wanted)

    def test_the_index_tree_is_kept_and_packages_add_to_it(self):
        for folder, tree in ((".", {"big": 2**53 + 1}), ("mod", {"more": [0.1]})):
            self.write(f"{folder}/indexes.json", {"all": "all.json"})
            self.write(f"{folder}/all.json", {"all": tree})
        self.output("bake", "game.json", "-o", "game.rcs")
        (self.folder / "all.json").unlink()
        self.assertEqual(self.value("index", "game.rcs", "all"), {"big": 2**53 + 1})
        both = self.value("index", "game.rcs", "all", "--package", "mod")
        self.assertEqual(both, {"big": 2**53 + 1, "more": [0.1]})

    def test_from_replaces_a_table_of_a_snapshot(self):
        self.write("new.csv", "id,name\n7,Net\n")
        rows = self.value("dump", "game.rcs", "Item", "--from", "new.csv")
        self.assertEqual([row["id"] for row in rows], [7])

    def test_damage_is_named_whether_it_is_schema_or_data(self):
        (self.folder / "game.rcs").write_bytes(self.baked.replace(b"Axe", b"Ape"))
        for arguments in (["game.rcs"], ["game.json", "--data", "game.rcs"]):
            self.assertIn(
                "game.rcs: error: the snapshot is damaged", self.refusal("check", *arguments)
            )

    def test_the_snapshots_of_format_1_still_serve_as_schemas(self):
        for table in ("Item", "Monster", "Spawn", "Hint", "Unused", "Settings"):
            wanted = self.value(
                "dump", FORMAT_1 / "kinds.schema", table, "--data", FORMAT_1 / "data"
            )
            for name in ("x86_64.rcs", "i386.rcs"):
                self.assertEqual(self.value("dump", FORMAT_1 / name, table), wanted)
        # These go through the stored indexes.
        for table, *key in (["Item", "200001"], ["Monster", "wolf"], ["Spawn", "1", "bat"]):
            self.output("get", FORMAT_1 / "x86_64.rcs", table, *key)
        self.assertEqual(self.value("index", FORMAT_1 / "x86_64.rcs", "wolf/file"), "wolf.glb")

    @unittest.skipUnless(shutil.which("cmake") and shutil.which("ninja"), "needs CMake and Ninja")
    def test_cmake_bakes_and_touches_the_file_only_when_it_changes(self):
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.21)
            project(game NONE)
            add_executable(rowcast::command IMPORTED)
            set_property(TARGET rowcast::command PROPERTY IMPORTED_LOCATION "{ROWCAST}")
            include("{SOURCE}/cmake/RowcastBake.cmake")
            rowcast_bake(baked SCHEMA game.schema OUTPUT "the assets/game.rcs" PACKAGE mod STRICT)
            """,
        )
        self.write("mod/item.tsv", "id\tname\n1\tAwl\n")

        def build() -> Path:
            for arguments in (["-S.", "-Bbuild", "-GNinja"], ["--build", "build"]):
                subprocess.run(
                    ["cmake", *arguments], cwd=self.folder, check=True, capture_output=True
                )
            return self.folder / "build/the assets/game.rcs"

        written = build().stat().st_mtime_ns
        self.assertEqual(build().stat().st_mtime_ns, written)
        self.write("mod/item.tsv", "id\tname\n1\tNet\n")
        self.assertEqual(self.value("get", build(), "Item", "1")["name"], "Net")


class AnotherSchema(CommandCase):
    def convert(self, old, new, rows, status=0):
        """Bakes `rows` of the table T under one schema, and dumps them under another."""
        self.write("old/game.schema", old)
        self.write("old/t.json", rows)
        self.write("game.schema", new)
        self.output("bake", "old/game.schema", "-o", "game.rcs")
        return self.rowcast("dump", "game.schema", "T", "--data", "game.rcs", status=status)

    def converted(self, old, new, rows):
        self.assertEqual(self.convert(old, new, rows).stderr, "")
        return self.value("dump", "game.schema", "T", "--data", "game.rcs")

    def test_fields_may_be_added_reordered_widened_and_renamed(self):
        old = "table T { id: u8 @key, hp: i16, rate: f32, a: i8[2], at: datetime, max_mp: u8 }"
        new = """table T { maxMp: u8?, fresh: i32 = 7, note: string?, rate: f64, id: i64 @key,
                           health: i32 @name("hp") @index, a: list<f32>, at: datetime }"""
        row = {"id": 200, "rate": 0.1, "a": [1, -2], "at": "2024-01-31T08:00:00.001Z"}
        self.assertEqual(
            self.converted(old, new, [{**row, "hp": -3, "max_mp": 4}]),
            [{**row, "health": -3, "maxMp": 4, "fresh": 7, "note": None}],
        )

    def test_an_older_program_follows_a_rename_back(self):
        old = 'enum E { b @name("a") } table T { health: i32 @name("hp"), e: E }'
        new = "enum E { z, a } table T { hp: i32, e: E }"
        self.assertEqual(self.converted(old, new, [{"hp": 3, "e": "b"}]), [{"hp": 3, "e": "a"}])

    def test_enums_flags_and_unions_go_by_name(self):
        rest = """struct A { x: i32 } struct B { y: i32 }
                  table T { e: E, f: F, u: list<U>, m: map<E, i32> }"""
        old = 'enum E { a, b } flags F { p, q } union U @tag("t") { a: A, b: B }'
        new = 'enum E : u8 { c, b, a } flags F { r, q, p } union U @tag("t") { b: B, a: A }'
        rows = [{"e": "a", "f": ["p"], "u": [{"t": "b", "y": 1}], "m": {"a": 1, "b": 2}}]
        self.assertEqual(self.converted(old + rest, new + rest, rows), rows)

    def test_a_ref_keeps_its_target_when_it_goes_by_another_field(self):
        old = "table T { id: i32 @key, code: i32 @unique, next: ref T }"
        rows = [{"id": 1, "code": 2, "next": 2}, {"id": 2, "code": 1, "next": 2}]
        found = self.converted(old, old.replace("ref T", "ref T.code"), rows)
        self.assertEqual([row["next"] for row in found], [1, 1])

    def test_absent_and_empty_stay_so_under_a_new_default(self):
        new = 'table T { a: i32? = 5, b: string = "x", c: string? = "y" }'
        rows = [{"a": None, "b": "", "c": None}]
        self.assertEqual(
            self.converted("table T { a: i32?, b: string, c: string? }", new, rows), rows
        )

    def test_a_removed_field_is_a_warning_unless_it_is_ignored_or_of_another_group(self):
        old, rows = "table T { id: i32, gone: string }", [{"id": 1, "gone": "x"}] * 2
        warnings = self.convert(old, "table T { id: i32 }", rows).stderr
        self.assertEqual(warnings.count('"gone" is not a field of T'), 1)
        self.converted(old, 'table T @ignore("gone") { id: i32 }', rows)
        self.write("game.schema", "table T { id: i32, gone: string @only(server) }")
        self.output("check", "game.schema", "--data", "game.rcs", "--group", "client")

    def test_checked_files_need_not_lie_beside_a_snapshot(self):
        new = 'table T { icon: string @file("icons") }'
        self.converted("table T { icon: string }", new, [{"icon": "a.png"}])

    def test_what_cannot_be_converted_is_an_error(self):
        old = "enum E { a, b } table T { id: i32 @key, n: i32, e: E, s: string, l: list<i32> }"
        rows = [{"id": i, "n": 300, "e": "b", "s": "12", "l": [1]} for i in (5, 6)]
        for before, after, words in (
            ("n: i32", "n: u8", "game.rcs:2: error: T[6].n"),
            ("n: i32", "n: i32 @range(0, 9)", "T[5].n"),
            ("n: i32", "n: i32 @unique", "T[6].n"),
            ("n: i32", "n: ref T", "T[5].n"),
            ("n: i32", "n: i32, must: i32", "T[5].must"),
            ("n: i32", "n: i32, file: string @from(file)", "no T.file"),
            ("a, b", "a, c", '"b" is not'),
            ("s: string", "s: json", "expected json, but the snapshot has string"),
            ("l: list<i32>", "l: i32", "expected i32, but the snapshot has list<i32>"),
            ("l: list<i32>", "l: i32[2]", "needs exactly 2"),
            ("l: list<i32> }", "l: list<ref U> } table U { id: i32 @key }", "has no table U"),
        ):
            with self.subTest(after):
                self.assertIn(words, self.convert(old, old.replace(before, after), rows, 1).stderr)
