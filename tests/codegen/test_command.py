"""The generator's command line and the files that it writes."""

import os
import sys
from pathlib import Path

from generator import EVERYTHING, GeneratorTest
from tools import GENERATOR, run


def files_in(folder):
    return {path.name: (path.stat().st_ino, path.read_bytes()) for path in Path(folder).iterdir()}


class Command(GeneratorTest):
    def test_it_runs_isolated_from_any_folder_and_always_writes_the_same(self):
        self.write("a.schema", EVERYTHING)
        run(sys.executable, "-I", "-S", "-B", GENERATOR, "a.schema", "-o", "one")
        run(sys.executable, "-I", "-S", "-B", GENERATOR, "../a.schema", "-o", "../two", cwd="one")
        one, two = ({name: data for name, (_, data) in files_in(f).items()} for f in ("one", "two"))
        self.assertEqual(sorted(one), ["all.rowcast.c", "all.rowcast.h"])
        self.assertEqual(one, two)

    def test_only_changed_files_are_written(self):
        self.generate("table T { a: u8 = 1 }")
        before = files_in("out")
        self.generate("table T { a: u8 = 2 }")
        after = files_in("out")
        self.assertEqual(sorted(after), sorted(before))
        self.assertEqual(after["a.rowcast.h"], before["a.rowcast.h"])
        self.assertNotEqual(after["a.rowcast.c"], before["a.rowcast.c"])

    def test_check_names_stale_files_and_writes_nothing(self):
        self.generate("table T { a: u8 = 1 }")
        before = files_in("out")
        self.assertEqual(self.call("a.schema", "-o", "out", "--check")[0], 0)
        self.write("a.schema", "table T { a: u8 = 2 }")
        status, _, errors = self.call("a.schema", "-o", "out", "--check")
        self.assertEqual((status, files_in("out")), (1, before))
        self.assertIn("a.rowcast.c", errors)

    def test_a_file_that_cannot_be_written_leaves_the_others_alone(self):
        self.write("a.schema", "")
        os.makedirs("out/a.rowcast.c")
        status, _, errors = self.call("a.schema", "-o", "out")
        self.assertEqual((status, os.listdir("out")), (1, ["a.rowcast.c"]))
        self.assertIn("a.rowcast.c: error: cannot write", errors)

    def test_the_schema_is_never_overwritten(self):
        self.write("a.schema", "struct S {}")
        self.assertEqual(self.call("a.schema", "--compiled", "./a.schema")[0], 2)
        self.assertEqual(Path("a.schema").read_text(), "struct S {}")

    def test_the_depfile_lists_imports_as_make_reads_them(self):
        self.write("b #$.schema", "")
        self.generate('import "b #$.schema"', "--depfile", "a.d")
        self.assertRegex(
            Path("a.d").read_text(), r"rowcast\.c: \S+/a\.schema \S+/b\\ \\#\$\$\.schema\n$"
        )

    def test_the_namespace_is_the_stem_made_into_a_name(self):
        for stem, namespace in {"my-game": "my_game", "2d": "schema_2d", "物品": "schema"}.items():
            self.write(f"{stem}.schema", "struct Unfinished {")
            printed = self.call(f"{stem}.schema", "--print-namespace")
            self.assertEqual(printed, (0, f"{namespace}\n", ""))

    def test_a_wrong_call_exits_2_and_a_missing_schema_1(self):
        for arguments in (
            [],
            ["a"],
            ["a", "-o"],
            ["a", "b", "-o", "c"],
            ["a", "-o", "c", "--chek"],
        ):
            self.assertEqual(self.call(*arguments)[0], 2, arguments)
        self.assertEqual(
            self.call("a", "-o", "c"), (1, "", "a: error: No such file or directory\n")
        )

    def test_colour_is_given_only_on_request(self):
        self.assertIn("\x1b[31merror", self.faults("?", "--color")[0])
        self.assertNotIn("\x1b", self.faults("?")[0])
