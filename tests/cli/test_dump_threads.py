"""A large table is written in blocks on several threads, and comes out as one thread writes it."""

import json
import os
import subprocess
import unittest

from command_case import HAS_WORKBOOKS, ROWCAST, CommandCase

FORMS = ("json", "csv", "xml")


class Blocks(CommandCase):
    def table(self, records):
        self.write("game.schema", "table Item { id: i32 @key  name: string? }")
        self.output("gen", "game.schema", "--compiled", "game.json")
        self.write("item.json", records)

    def call(self, form, threads=4):
        return ("dump", "game.json", "Item", "--as", form, "--threads", str(threads))

    def test_every_record_comes_once_and_in_order(self):
        records = [{"id": i, "name": f'a "{i}", <b>'} for i in range(20_001)]
        self.table(records)
        for form in FORMS:
            text = self.output(*self.call(form))
            self.assertEqual(text, self.output(*self.call(form, threads=1)))
            self.write(f"out.{form}", text)
            again = self.output(*self.call("json"), "--from", f"out.{form}")
            self.assertEqual(json.loads(again), records)

    def test_a_value_in_a_late_block_is_refused_and_nothing_is_written(self):
        for name in ("", "=a,b", "\n=a", "-a ", '+"', "+5\tAxe", "a" * 40 + "\rb" + "c" * 40):
            self.table([{"id": i, "name": name if i == 9000 else "a"} for i in range(12_000)])
            result = self.rowcast(*self.call("csv"), status=1)
            self.assertIn("Item[9000].name", result.stderr)
            self.assertEqual(result.stdout, "")

    def late(self, field, usual, odd, types="flags Mark { hot, wet }"):
        """Makes a table whose odd value lies beyond the rows that are always read back."""
        self.write("game.schema", f"{types}  table Item {{ id: i32 @key  {field} }}")
        self.write("item.json", [{"id": i, "x": odd if i == 90 else usual} for i in range(99)])
        return ("dump", "game.schema", "Item")

    def test_a_late_value_that_cannot_be_packed_changes_the_columns(self):
        dump = self.late('x: list<string> @sep("|")', ["a", "b"], ["a|b"])
        self.assertIn("\n90,a|b,\n", self.output(*dump, "--as", "csv"))

    def test_a_late_number_or_name_that_holds_the_separator_changes_the_columns(self):
        for field, usual, odd in (
            ('x: list<i32> @sep("-")', [1, 5], [1, -5]),
            ('x: list<f64> @sep("-")', [1, 5], [1, 1e-9]),
            ('x: list<Tool> @sep("x")', ["bow"], ["axe"]),
            ('x: list<Tool> @sep("_")', ["bow"], ["long_bow"]),
            ('x: list<string> @sep("=")', ["a", "b"], ["a=b"]),
        ):
            dump = self.late(field, usual, odd, "enum Tool { bow, axe, long_bow }")
            self.output(*dump, "-o", "out.csv")
            self.assertEqual(self.value(*dump, "--from", "out.csv")[90]["x"], odd)

    @unittest.skipUnless(HAS_WORKBOOKS, "needs workbooks")
    def test_late_text_that_a_sheet_would_trim_or_skip_is_refused(self):
        self.write("game.schema", 'table Item @source("a.xlsx", comments: true) { name: string }')
        self.output("gen", "game.schema", "--compiled", "game.json")
        for name in (" a", "a ", "a\n", "# a", "// a", "a" * 32768):
            self.write("in.json", [{"name": name if i == 90 else "a"} for i in range(99)])
            self.assertIn(
                "cannot hold" if len(name) < 9 else "at most",
                self.refusal(*self.call("xlsx"), "--from", "in.json", "-o", "a.xlsx"),
            )
            self.assertNotIn("a.xlsx", self.names())

    @unittest.skipUnless(HAS_WORKBOOKS, "needs workbooks")
    def test_a_late_value_that_is_too_long_for_a_cell_gets_a_column_for_each_scalar(self):
        for field, usual, long in (
            ("x: list<i64>", [1], [1 << 62] * 1700),
            ('x: list<string> @sep("|")', ["a"], ["a" * 200] * 200),
            ("x: map<string, i32>", {"a": 1}, {f"{i:a>200}": i for i in range(200)}),
        ):
            dump = self.late(field, usual, long)
            self.output(*dump, "-o", "out.xlsx")
            self.assertEqual(self.value(*dump, "--from", "out.xlsx")[90]["x"], long)

    def dump_cells(self, field, usual, last, form):
        """Dumps a table whose last record is unusual, and returns the result of that call."""
        self.write("game.schema", f"table Item {{ {field} }}")
        self.output("gen", "game.schema", "--compiled", "game.json")
        self.write("in.tsv", "id\tf\n" + "".join(f"{i}\t{usual}\n" for i in range(99)) + last)
        return self.attempt(*self.call(form), "--from", "in.tsv", "-o", f"out.{form}")

    def test_a_late_map_that_looks_like_one_of_its_entries_is_never_changed(self):
        field = 'id: i32 @key  f: map<string, i32> @entries("key", "value")'
        self.assertIn(
            "Item[99].f", self.dump_cells(field, "a:1", "99\tKey:1,value:2", "json").stderr
        )
        self.assertEqual(self.dump_cells(field, "a:1", "99\tKey:1,value:2", "csv").returncode, 0)
        self.assertTrue(self.read("out.csv").startswith("id,f[a],f[Key],f[value]\n"))

    def test_late_json_that_a_record_would_make_too_deep_is_refused(self):
        result = self.dump_cells(
            "id: i32 @key  f: json", "[]", "99\t" + "[" * 63 + "]" * 63, "json"
        )
        self.assertIn("JSON cannot hold", result.stderr)

    def test_late_flags_in_packed_text_stay_clear_of_its_separators(self):
        dump = self.late('x: map<string, Mark> @sep("|")', {"a": ["hot"]}, {"a": ["hot", "wet"]})
        self.assertIn("\n89,a:hot\n90,a:3\n", self.output(*dump, "--as", "csv"))

    def test_a_late_empty_multirow_list_is_not_taken_for_an_absent_one(self):
        dump = self.late("x: list<i32>? @multirow", [1], [])
        self.assertIn("Item[90].x", self.refusal(*dump, "--as", "csv"))

    def test_a_late_multirow_column_that_another_field_would_take_is_refused(self):
        dump = self.late('x: list<i32> @multirow  y: i32? @name("x[1]")', [1], [1, 2])
        self.assertIn("x[1]", self.refusal(*dump, "--as", "csv"))

    def test_a_late_multirow_column_whose_name_is_too_long_to_read_is_not_written(self):
        outer, inner = "a" * 130, "b" * 130
        types = f"struct A {{ {outer}: B }}  struct B {{ {inner}: i32 = 0 }}"
        dump = self.late("x: list<A> @multirow", [], [{outer: {inner: 1}}], types)
        self.output(*dump, "-o", "out.csv")
        self.assertEqual(self.value(*dump, "--from", "out.csv"), self.value(*dump))

    def test_a_late_attribute_that_another_field_would_take_is_refused(self):
        dump = self.late('x: string?  y: string? @name("@x")', None, "a")
        self.assertIn("Item[90]", self.refusal(*dump, "--as", "xml"))

    def test_a_late_value_is_not_lost_in_a_column_that_the_group_leaves_out(self):
        types = 'struct P { n: i32 = 0 }  struct W { p: P  old: i32? @name("p.n") @only(b) }'
        for fields, odd in (
            ('x: P @only(a)  old: i32? @name("x.n") @only(b)', {"n": 1}),
            ("x: W @only(a)", {"p": {"n": 1}}),
        ):
            dump = (*self.late(fields, {}, odd, types), "--group", "a")
            self.output(*dump, "-o", "out.csv")
            self.assertEqual(self.value(*dump, "--from", "out.csv")[90]["x"], odd)

    def test_a_late_value_that_is_spelled_as_none_is_refused(self):
        dump = self.late("x: f32? @none(0.1)", 1, 0.100000001)
        for form in FORMS:
            self.assertIn("Item[90].x", self.refusal(*dump, "-o", f"out.{form}"))

    def test_an_absent_value_with_a_default_is_shown_as_null_but_not_saved_so(self):
        dump = self.late("x: i32? = 5 @none(-1)", 1, -1)
        self.assertEqual(self.value(*dump)[90], {"id": 90, "x": None})
        message = self.refusal(*dump, "-o", "out.json")
        self.assertIn("Item[90].x: JSON cannot hold null, which would read back as 5", message)
        self.assertNotIn("out.json", self.names())
        self.assertIn("\n90,-1\n", self.output(*dump, "--as", "csv"))

    def test_a_failure_on_any_thread_keeps_its_reason(self):
        self.table([{"id": i} for i in range(20_000)])
        for _ in range(5):
            reader, writer = os.pipe()
            os.close(reader)
            self.assertEqual(self.rowcast(*self.call("json"), stdout=writer).stderr, "")
            os.close(writer)
            with open("/dev/full", "w") as full:
                result = self.rowcast(*self.call("json"), stdout=full, status=1)
            self.assertIn("space", result.stderr)

    def test_text_that_is_read_back_on_threads_comes_out_the_same(self):
        records = [{"id": i, "name": f"\n{i} " + "long " * 40 + "sword"} for i in range(30_000)]
        self.table(records)
        self.write("out.csv", self.output(*self.call("csv")))
        self.assertEqual(self.value(*self.call("json"), "--from", "out.csv"), records)

    def test_a_plain_table_is_not_held_in_memory(self):
        fields = "".join(f"{letter * 250}: u8 = 0 " for letter in "abcdefghijklmnop")
        fields += 'name: string  next: i32? @none(0)  tags: list<string> @sep("|")'
        fields += '  odds: map<u8, u8> @entries("k", "v")  more: json  note: string @value'
        fields += "  drops: list<i32> @multirow"
        self.write("game.schema", f"table Item {{ id: i32 @key  {fields} }}")
        self.output("gen", "game.schema", "--compiled", "game.json")
        record = {"name": "+5 Axe", "next": 1, "tags": ["a", "b"]}
        record |= {"odds": {"1": 2}, "more": {"a": []}, "note": "old", "drops": [1, 2]}
        records = [{"id": i, **record} for i in range(100_000)]
        records[5000]["name"] = "\tin doubt"
        self.write("item.json", records)
        command = [ROWCAST, *self.call("xml", threads=2)]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as dump:
            dump.stdout.read(1 << 20)
            with open(f"/proc/{dump.pid}/status") as status:
                (peak,) = (int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        self.assertLess(peak << 10, len(fields) * 100_000 / 2)
