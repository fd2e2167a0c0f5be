"""What dump's TSV, CSV, XML and workbooks look like to other programs."""

import contextlib
import csv
import datetime
import functools
import io
import json
import os
import resource
import unittest
import zipfile
from unittest import mock
from xml.etree import ElementTree

import openpyxl
from command_case import HAS_WORKBOOKS, CommandCase, built_with
from random_tables import NASTY_TEXT

SCHEMA = """\
enum Rarity { common, rare }
struct Point { x: f32  y: f32 }
table Item {
    id: i64 @key
    /// As players see it.
    name: string
    rarity: Rarity = common
    at: Point
    tags: list<string>
    odds: map<i32, f64> @sep("|", ":")
    sold: bool
    since: datetime?
}
"""
AXE = {"id": 1, "name": 'The "Axe", <old>', "at": {"x": 0.1, "y": -2}, "tags": ["a", "b"]}
AXE |= {"odds": {"1": 0.5, "2": 0.25}, "sold": True, "since": "2024-01-31T08:00:00Z"}
NAMES = ["id", "name", "rarity", "at.x", "at.y", "tags", "odds", "sold", "since"]


class ConvertCase(CommandCase):
    def table(self, schema, records):
        self.write("game.schema", schema)
        self.write("item.json", records)

    def dump(self, form):
        return self.output("dump", "game.schema", "Item", "--as", form)

    def assert_reads_back(self, name, *options):
        wanted = self.output("dump", "game.schema", "Item", *options)
        self.output("dump", "game.schema", "Item", "-o", name, *options)
        self.assertEqual(
            self.output("dump", "game.schema", "Item", "--from", name, *options), wanted
        )


class Text(ConvertCase):
    def test_csv_and_tsv_have_a_column_for_each_part_of_a_struct(self):
        self.table(SCHEMA, [AXE])
        row = ["1", AXE["name"], "common", "0.1", "-2", '["a","b"]', "1:0.5|2:0.25", "true"]
        for form, dialect in (("csv", "excel"), ("tsv", "excel-tab")):
            rows = list(csv.reader(io.StringIO(self.dump(form)), dialect))
            self.assertEqual(rows, [NAMES, [*row, AXE["since"]]])

    def test_xml_has_attributes_for_scalars_and_elements_for_the_rest(self):
        self.table(SCHEMA, [AXE])
        (item,) = ElementTree.fromstring(self.dump("xml"))
        self.assertEqual((item.tag, item.get("name")), ("Item", AXE["name"]))
        self.assertEqual(item.find("at").attrib, {"x": "0.1", "y": "-2"})
        self.assertEqual([tag.text for tag in item.findall("tags")], ["a", "b"])

    def test_an_empty_table_keeps_its_header(self):
        self.table(SCHEMA, [])
        self.assertEqual(self.dump("csv"), ",".join(NAMES) + "\n")
        self.assert_reads_back("out.xml")

    def test_each_awkward_string_reads_back_or_is_refused_by_name(self):
        """In a table so plain that only the writer's own care stands between it and a change."""
        self.write("game.schema", "table Item { name: string  id: i32 @key  tags: list<string> }")
        self.output("gen", "game.schema", "--compiled", "compiled")
        refused = {"tsv": set(), "csv": set(), "xml": set()}
        for text in NASTY_TEXT:
            records = [{"name": text, "id": 1, "tags": [text]}]
            self.write("item.json", records)
            for form, texts in refused.items():
                result = self.attempt("dump", "compiled", "Item", "-o", f"out.{form}")
                if result.returncode:
                    self.assertIn("Item[1].name", result.stderr)
                    texts.add(text)
                else:
                    self.assertEqual(
                        self.value("dump", "compiled", "Item", "--from", f"out.{form}"), records
                    )
        self.assertEqual(refused["xml"], {"\x01", "\ufffe"})
        self.assertEqual(refused["csv"], {"cr\rlf\r\n", "=SUM(A1,B1)", "\t=1"})
        self.assertEqual(refused["tsv"], {"cr\rlf\r\n", "\t\n", "\t=1"})

    def test_no_cell_starts_as_a_formula(self):
        texts = ["=1+1", "+5 Sword", "@home", "-2+3", "a;=1"]
        schema = 'table Item { id: i32 @key  name: string  parts: list<string> @sep(",") }'
        self.table(schema, [{"id": i, "name": t, "parts": [t, t]} for i, t in enumerate(texts)])
        for form, separator in (("csv", ","), ("tsv", "\t")):
            for row in csv.reader(io.StringIO(self.dump(form)), delimiter=separator):
                self.assertFalse([cell for cell in row if cell[0] in "=+-@"])
            self.assert_reads_back(f"out.{form}")

    def test_a_formula_that_cannot_be_defused_points_to_workbooks(self):
        self.table("table Item { name: string }", [{"name": '=HYPERLINK("a","b")'}])
        self.assertIn("--as xlsx", self.refusal("dump", "game.schema", "Item", "--as", "csv"))

    def test_an_empty_string_is_never_turned_into_something_else(self):
        for kind, other in (("string?", "null"), ('string = "x"', '"x"')):
            self.table(f"table Item {{ id: i32 @key  note: {kind} }}", [{"id": 7, "note": ""}])
            for form in ("tsv", "xml"):
                message = self.refusal("dump", "game.schema", "Item", "--as", form)
                self.assertRegex(message, rf'Item\[7\]\.note: .* cannot hold "".* as {other}')

    def test_a_record_with_nothing_in_it_is_never_dropped(self):
        self.table("table Item { a: i32?  b: i32? }", [{"a": 1}, {}, {"a": 2}])
        self.assertIn("Item[#2]", self.refusal("dump", "game.schema", "Item", "--as", "csv"))
        self.assert_reads_back("out.xml")

    def test_a_value_that_packed_text_would_split_gets_columns(self):
        self.table(
            'table Item { id: i32  tags: list<string> @sep("|") }', [{"id": 1, "tags": ["a|b"]}]
        )
        self.assertEqual(self.dump("csv"), "id,tags[0]\n1,a|b\n")

    def test_one_separator_packs_structs_with_a_colon_as_it_reads_them(self):
        schema = 'struct D { item: i32  odds: f32 }  table Item { id: i32  d: list<D> @sep("|") }'
        self.table(schema, [{"id": 1, "d": [{"item": 7, "odds": 0.5}, {"item": 8, "odds": 1}]}])
        self.assertEqual(self.dump("csv"), "id,d\n1,7:0.5|8:1\n")

    def test_members_of_a_union_may_give_one_name_different_types(self):
        schema = """struct P { x: i32 }  struct A { v: i32  w: i32 }  struct B { v: P  w: string }
            union U @tag("is") { a: A, b: B }  table Item { id: i32  u: list<U> @sep("|") }"""
        members = [{"is": "a", "v": 1, "w": 2}, {"is": "b", "v": {"x": 3}, "w": "z"}]
        self.table(schema, [{"id": i, "u": [member]} for i, member in enumerate(members)])
        self.assertEqual(
            self.dump("csv"), "id,u[0].is,u[0].v,u[0].w,u[0].v.x\n0,a,1,2,\n1,b,,z,3\n"
        )

    def test_a_union_that_holds_itself_is_laid_out_once_for_all_its_members(self):
        """With a branch for each member, time grows as the square of the rows."""
        kinds = range(30)
        structs = "".join(f'struct S{i} {{ n: i32  a: U? @sep("|") }} ' for i in kinds)
        members = ", ".join(f"m{i}: S{i}" for i in kinds)
        records = []
        for i in range(9000):
            value = None
            for kind in (0, i % 30, i // 30 % 30, i // 900):
                value = {"type": f"m{kind}", "n": i, "a": value}
            records.append({"u": value})
        self.table(f'{structs} union U {{ {members} }} table Item {{ u: U @sep("|") }}', records)
        self.assertIn("\nm1,932,m1,932,m2,932,m0,932,\n", self.dump("csv"))

    def test_a_type_that_holds_itself_is_written(self):
        schema = "struct Node { n: i32  next: Node?  kids: list<Node> }\ntable Item { top: Node }"
        self.table(schema, [{"top": {"n": 1, "next": {"n": 2, "kids": [{"n": 3}]}}}])
        for form in ("tsv", "xml"):
            self.assert_reads_back(f"out.{form}")

    def test_the_layout_is_the_one_that_the_source_reads(self):
        fields = "{ id: i32 @key  cost: i32 = 0 @only(server)  mass: f32 }"
        for options, text in (
            ('separator: ";", decimal: ",", skip: 1', "id;mass\n;\n1;1,5\n"),
            ("header: false", "1,,1.5\n"),
            ("transposed: true", "id,1\nmass,1.5\n"),
        ):
            self.write("game.schema", f'table Item @source("item.csv", {options}) {fields}')
            self.write("item.csv", text)
            self.assert_reads_back("out.csv", "--group", "client")
            self.assertEqual(self.read("out.csv").replace('"', ""), text)

    def test_xml_records_go_where_the_sources_path_leads(self):
        self.write("game.schema", 'table Item @source("i.xml", path: "bags/*/item") { id: i32 }')
        self.write("i.xml", '<r><bags><a><item id="1"/></a><b><item id="2"/></b></bags></r>')
        self.assert_reads_back("out.xml")

    def test_records_from_a_package_are_not_patched_twice(self):
        self.table(
            "table Item { id: i32 @key  tags: list<i32> @none(0) }", [{"id": 1, "tags": [1]}]
        )
        self.write("mod/item.csv", "id,tags.add\n1,2\n")
        text = self.output("dump", "game.schema", "Item", "--as", "tsv", "--package", "mod")
        self.assertEqual(text, "id\ttags\n1\t[1,2]\n")

    @unittest.skipIf(built_with("XLSXWRITER"), "libxlsxwriter is built in")
    def test_a_build_without_libxlsxwriter_names_its_option(self):
        self.table(SCHEMA, [AXE])
        message = self.refusal("dump", "game.schema", "Item", "-o", "out.xlsx")
        self.assertIn("ROWCAST_WITH_XLSXWRITER", message)


@unittest.skipUnless(HAS_WORKBOOKS, "built without workbooks")
class Workbooks(ConvertCase):
    def workbook(self):
        self.assert_reads_back("out.xlsx")
        return openpyxl.load_workbook(self.folder / "out.xlsx")

    def test_a_workbook_serves_as_a_template(self):
        self.table(SCHEMA, [AXE])
        sheet = self.workbook()["Item"]
        self.assertEqual([cell.value for cell in sheet[1]], NAMES)
        self.assertEqual(sheet.freeze_panes, "A2")
        self.assertIn("As players see it.", sheet["B1"].comment.text)
        (rule,) = sheet.data_validations.dataValidation
        self.assertEqual((str(rule.sqref), rule.formula1), ("C2:C1048576", '"common,rare"'))

    def test_cells_have_their_own_types(self):
        self.table(SCHEMA, [AXE])
        row = [1, AXE["name"], "common", 0.1, -2, '["a","b"]', "1:0.5|2:0.25", True]
        self.assertEqual(
            [cell.value for cell in self.workbook()["Item"][2]],
            [*row, datetime.datetime.fromisoformat("2024-01-31T08:00")],
        )

    def test_text_and_long_numbers_stay_text(self):
        record = {"id": 2**53 + 1, "name": "=1+1", "mass": 0.1 + 0.2}
        self.table("table Item { id: i64 @key  name: string  mass: f64 }", [record])
        self.assertEqual(
            [(cell.data_type, cell.value) for cell in self.workbook()["Item"][2]],
            [("s", str(value)) for value in record.values()],
        )

    def test_another_reader_finds_each_cell_of_a_wide_and_long_sheet(self):
        names = [f"n{x}_" for x in range(704)]
        fields = " ".join(f"{name}: i32?" for name in names)
        places = [(y, y * 7 % len(names)) for y in range(2100)]
        self.table(f"table Item {{ {fields} }}", [{names[x]: y} for y, x in places])
        self.output("dump", "game.schema", "Item", "-o", "out.xlsx")
        with contextlib.closing(openpyxl.load_workbook(self.folder / "out.xlsx", True)) as book:
            self.assertEqual(book["Item"].calculate_dimension(), "A1:AAB2101")
            header, *rows = book["Item"].values
        self.assertEqual(list(header), names)
        self.assertEqual([(y, row.index(y)) for y, row in enumerate(rows)], places)

    def test_another_reader_gets_markup_as_text_and_numbers_under_a_decimal_comma(self):
        texts = ["</t></is></c>", "a & b", "&amp;", "]]>", "a\tb\nc", "é剑🌙"]
        self.write("given.json", [{"name": text, "mass": -1.5e-30} for text in texts])
        self.write(
            "game.schema",
            'table Item @source("out.xlsx", decimal: ",") { name: string  mass: f64 }',
        )
        self.output("dump", "game.schema", "Item", "--from", "given.json", "-o", "out.xlsx")
        _, *rows = openpyxl.load_workbook(self.folder / "out.xlsx")["Item"].values
        self.assertEqual(rows, [(text, -1.5e-30) for text in texts])

    def test_the_same_records_give_the_same_bytes(self):
        self.table(SCHEMA, [AXE])
        for name, zone in (("a.xlsx", "UTC0"), ("b.xlsx", "XYZ-9")):
            self.rowcast("dump", "game.schema", "Item", "-o", name, env={**os.environ, "TZ": zone})
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("a.xlsx", "b.xlsx")))
        with zipfile.ZipFile(self.folder / "a.xlsx") as book:
            self.assertEqual({part.date_time[0] for part in book.infolist()}, {1980})

    def test_notes_that_a_full_disk_cuts_short_fail_the_dump(self):
        fields = "".join(f"/// {'Some words. ' * 20}\nf{i}: i32 = 0\n" for i in range(100))
        self.table(f"table Item {{\n{fields}}}", [{"f0": 1}])
        self.output("gen", "game.schema", "--compiled", "game.compiled")
        limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (20000, 20000))
        call = ("dump", "game.compiled", "Item", "-o", "out.xlsx")
        self.assertIn("is full", self.rowcast(*call, status=1, preexec_fn=limit).stderr)
        self.assertNotIn("out.xlsx", self.names())

    def test_a_long_enum_is_not_listed_where_the_list_would_be_read_as_records(self):
        members = ", ".join(f"member_{i}" for i in range(40))
        for options in ("header: false", "header: false, transposed: true"):
            table = f'table Item @source("out.xlsx", {options}) {{ e: E }}'
            self.write("game.schema", f"enum E {{ {members} }}  {table}")
            self.write("given.json", [])
            self.output("dump", "game.schema", "Item", "--from", "given.json", "-o", "out.xlsx")
            self.assertEqual(self.value("dump", "game.schema", "Item"), [])

    def test_no_run_of_text_holds_a_short_escape_which_libreoffice_would_decode(self):
        texts = ["tile_x1_y2", "a <_xa_x10_ b", "_x0041_x9_", "_x1\x01"]
        self.table("table Item { name: string }", [{"name": text} for text in texts])
        self.assert_reads_back("out.xlsx")
        with zipfile.ZipFile(self.folder / "out.xlsx") as book:
            sheet = ElementTree.fromstring(book.read("xl/worksheets/sheet1.xml"))
        self.assertEqual(
            [run.text for run in sheet.iterfind(".//{*}r/{*}t")],
            ["tile_", "x1_y2", "a <_", "xa_", "x10_ b", "_x005F_x0041_", "x9_", "_", "x1_x0001_"],
        )
        _, first, second, *_ = openpyxl.load_workbook(self.folder / "out.xlsx")["Item"].values
        self.assertEqual([*first, *second], texts[:2])

    def test_a_long_enum_is_listed_on_a_hidden_sheet(self):
        # libxlsxwriter leaks a copy of the formula that names such a list.
        self.write("leaks.supp", "leak:lxw_strdup\n")
        options = f"suppressions={self.folder / 'leaks.supp'}:print_suppressions=0"
        members = [f"tile_x{i}_y" for i in range(40)]
        self.table(f"enum E {{ {', '.join(members)} }}\ntable Item {{ e: E }}", [{"e": members[3]}])
        with mock.patch.dict(os.environ, LSAN_OPTIONS=options):
            records, choices = self.workbook()
        self.assertEqual(choices.sheet_state, "hidden")
        self.assertEqual([cell.value for cell in choices["A"]], members)
        self.assertTrue(records.data_validations.dataValidation[0].formula1.endswith("$A$1:$A$40"))
        with zipfile.ZipFile(self.folder / "out.xlsx") as book:  # As LibreOffice needs it.
            self.assertIn(b">tile_x005F_x1_y<", book.read("xl/sharedStrings.xml"))

    def test_text_that_a_cell_cannot_hold_is_refused(self):
        for text in ("x" * 32768, " padded"):
            self.table("table Item { id: i32 @key  name: string }", [{"id": 1, "name": text}])
            self.assertIn(
                "Item[1].name", self.refusal("dump", "game.schema", "Item", "-o", "o.xlsx")
            )
            self.assertNotIn("o.xlsx", self.names())

    def test_text_that_looks_like_an_escape_reads_back(self):
        texts = ["_x000D_", "_x005F_x0041_", "\x01_x0001_", "\ufffe", "two\nlines"]
        self.table("table Item { name: string }", [{"name": text} for text in texts])
        self.assert_reads_back("out.xlsx")
        self.assertEqual([r["name"] for r in json.loads(self.dump("json"))], texts)
