"""Reads workbooks that openpyxl, XlsxWriter and LibreOffice wrote, through the command."""

import json
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904

FIXTURES = Path(__file__).resolve().parent / "libreoffice"


def with_openpyxl(path, sheets, merges=(), epoch_1904=False, iso_dates=False):
    book = openpyxl.Workbook(iso_dates=iso_dates)
    book.remove(book.active)
    if epoch_1904:
        book.epoch = CALENDAR_MAC_1904
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merges:
        sheet.merge_cells(cells)
    book.save(path)


def with_xlsxwriter(path, sheets, merges=(), epoch_1904=False, inline=False):
    with xlsxwriter.Workbook(path, {"date_1904": epoch_1904, "constant_memory": inline}) as book:
        for name in sheets:
            sheet = book.add_worksheet(name)
        for cells in merges:
            sheet.merge_range(cells, None)
        for name, rows in sheets.items():
            for number, row in enumerate(rows):
                book.get_worksheet_by_name(name).write_row(number, 0, row)


WRITERS = (with_openpyxl, with_xlsxwriter)


@unittest.skipIf(os.environ.get("ROWCAST_WITH_LIBZIP") == "0", "built without libzip")
class WorkbookTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.book = self.folder / "book.xlsx"

    def rowcast(self, schema, command, *arguments):
        (self.folder / "test.schema").write_text(schema, encoding="utf-8")
        words = [os.environ["ROWCAST"], command, "test.schema", *arguments]
        return subprocess.run(words, cwd=self.folder, capture_output=True, encoding="utf-8")

    def records(self, fields, options="", types=""):
        schema = f'{types} table Item @source("book.xlsx"{options}) {{ {fields} }}'
        result = self.rowcast(schema, "dump", "Item")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return json.loads(result.stdout)

    def faults(self, fields, options=""):
        result = self.rowcast(f'table Item @source("book.xlsx"{options}) {{ {fields} }}', "check")
        self.assertEqual(result.returncode, 1, result.stderr)
        return result.stderr


class Values(WorkbookTest):
    def test_random_values_read_back_from_every_writer(self):
        draw = random.Random(3)
        pieces = ["a", "é", "薬", "😀", " ", "\n", "\t", "&", "<", '"', "_", "#", "1", ","]
        rows = [
            [
                number,
                "x" + "".join(draw.choices(pieces, k=draw.randrange(9))) + "y",
                draw.randrange(-(10**15) + 1, 10**15),
                float(f"{draw.uniform(-1, 1) * 10 ** draw.randrange(-20, 20):.15g}"),
                draw.random() < 0.5,
                datetime(1950, 1, 1) + timedelta(seconds=draw.randrange(4 * 10**9)),
                draw.choice([None, 7]),
            ]
            for number in range(500)
        ]
        names = ["id", "text", "whole", "real", "flag", "at", "rare"]
        fields = "id: i32 @key  text: string  whole: i64  real: f64  flag: bool  at: datetime"
        expected = [dict(zip(names, row), at=f"{row[5].isoformat()}Z") for row in rows]
        for write, options in [
            (with_openpyxl, {}),
            (with_openpyxl, {"epoch_1904": True}),
            (with_openpyxl, {"iso_dates": True}),
            (with_xlsxwriter, {}),
            (with_xlsxwriter, {"epoch_1904": True}),
            (with_xlsxwriter, {"inline": True}),
        ]:
            with self.subTest(write.__name__, **options):
                write(self.book, {"Data": [names, *rows]}, **options)
                records = self.records(f"{fields}  rare: i32?")
                self.assertEqual([r | {"real": float(r["real"])} for r in records], expected)

    def test_a_formula_that_was_never_calculated_is_an_error(self):
        for write in WRITERS:
            with self.subTest(write.__name__):
                write(self.book, {"Data": [["id", "gold"], [1, "=A2*5"]]})
                faults = self.faults("id: i32 @key  gold: i32 = 0")
                self.assertRegex(faults, r"book.xlsx:Data!B2: error: .*no stored result")

    def test_a_result_that_the_writer_was_given_is_read(self):
        with xlsxwriter.Workbook(self.book) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["gold", "name"])
            sheet.write_formula(1, 0, "=2+3", None, 5)
            sheet.write_rich_string(1, 1, "Fire ", book.add_format({"bold": True}), "and", " ice")
        self.assertEqual(
            self.records("gold: i32  name: string"), [{"gold": 5, "name": "Fire and ice"}]
        )

    def test_a_stray_cell_in_the_far_corner_is_a_fault_at_that_cell(self):
        with xlsxwriter.Workbook(self.book) as book:
            sheet = book.add_worksheet("Data")
            sheet.write_column(0, 0, ["id", 1])
            sheet.write("XFD1048576", "stray")
        result = self.rowcast('table Item @source("book.xlsx") { id: i32? }', "check")
        self.assertIn("Data!XFD", result.stderr)


class Merges(WorkbookTest):
    def test_a_merged_header_fills_a_struct_and_drops_what_lies_past_it(self):
        types = "struct Spot { x: i32  secret: i32 = 0 @only(server)  y: i32 }"
        with_openpyxl(self.book, {"Data": [["id", "spot"], [1, 2, 3, 4], [2]]}, ["B1:E1"])
        schema = f'{types} table Item @source("book.xlsx") {{ id: i32 @key  spot: Spot? }}'
        result = self.rowcast(schema, "dump", "Item", "--group", "client")
        expected = [{"id": 1, "spot": {"x": 2, "y": 4}}, {"id": 2, "spot": None}]
        self.assertEqual((json.loads(result.stdout), result.stderr), (expected, ""))

    def test_a_value_merged_as_its_lists_header_is_gives_one_element(self):
        rows = [["id", "size"], [1, 2, 3], [2, 4]]
        with_openpyxl(self.book, {"Data": rows}, ["B1:C1", "B3:C3"])
        expected = [{"id": 1, "size": [2, 3]}, {"id": 2, "size": [4]}]
        self.assertEqual(self.records("id: i32 @key  size: list<i32>"), expected)

    def test_merges_count_below_a_given_header_as_well_as_above_it(self):
        rows = [["Title"], ["id", "zone"], [1, "bog"], [2, "bog"]]
        for merges in (["A1:B1"], ["A1:B1", "B3:B4"]):
            with_openpyxl(self.book, {"Data": rows}, merges)
            records = self.records("id: i32 @key  zone: string", ", header: 2")
            self.assertEqual([record["zone"] for record in records], ["bog", "bog"])

    def test_a_workbook_in_which_no_sheet_suits_is_refused(self):
        with_openpyxl(self.book, {"One": [["a"], [1]], "Two": [["b"], [2]]})
        self.assertIn("no sheet is named like the table Item", self.faults("id: i32 @key"))

    def test_a_merged_title_header_and_value_each_read_rightly(self):
        fields = "id: i32 @key  size: list<i32>  zone: string"
        expected = [{"id": 1, "size": [2, 3], "zone": "bog"}, {"id": 2, "size": [], "zone": "bog"}]
        layouts = [
            (["A1:C1"], [["Title"], ["id", "size", "zone"], [1, "2,3", "bog"], [2, None, "bog"]]),
            (["B1:C1", "D2:D3"], [["id", "size", None, "zone"], [1, 2, 3, "bog"], [2]]),
            (["C1:D1"], [["id", "zone", "size"], [1, "bog", 2, 3], [2, "bog"]]),
            (["C2:C3"], [["id", "size", "zone"], [1, "2,3", "bog"], [2]]),
        ]
        for write in WRITERS:
            for merges, rows in layouts:
                with self.subTest(write.__name__, merges=merges):
                    write(self.book, {"Data": rows}, merges)
                    self.assertEqual(self.records(fields), expected)

    def test_a_name_that_a_merged_header_hides_is_no_column(self):
        with xlsxwriter.Workbook(self.book) as book:
            sheet = book.add_worksheet()
            sheet.merge_range("B1:C1", "size")
            sheet.write_row(0, 0, ["id", "size", "price"])
            sheet.write_row(1, 0, [1, 2, 3])
        records = self.records("id: i32 @key  size: list<i32>  price: i32?")
        self.assertEqual(records, [{"id": 1, "size": [2, 3], "price": None}])

    def test_a_fault_in_a_merged_sheet_is_told_once(self):
        with_openpyxl(self.book, {"Data": [["id", "zone"], ["x", "bog"], [2]]}, ["B2:B3"])
        self.assertEqual(self.faults("id: i32 @key  zone: string").count(": error: "), 1)

    def test_overlapping_merges_are_told_once_wherever_they_lie(self):
        rows = [["Title"], ["id", "zone", "hp"], [1, "bog", 5]]
        for row in (1, 2, 3):
            for options in ("", ", header: 2"):
                with self.subTest(options, row=row):
                    with_openpyxl(self.book, {"Data": rows}, [f"A{row}:B{row}", f"B{row}:C{row}"])
                    faults = self.faults("id: i32 @key  zone: string  hp: i32", options)
                    self.assertRegex(faults, r"\A[^\n]*merged cells overlap[^\n]*\n\Z")

    def test_a_number_that_a_merged_title_hides_is_no_record(self):
        with_xlsxwriter(self.book, {"Data": [["Title", 7], ["zone", "id"], ["bog", 1]]}, ["A1:B1"])
        self.assertEqual(self.records("id: i32 @key  zone: string"), [{"id": 1, "zone": "bog"}])

    def test_merges_count_when_headers_are_compared(self):
        sheets = {"Index": [["id"], [9]], "Data": [["id", "Text"], [None, "name"], [1, "Axe"]]}
        with_openpyxl(self.book, sheets, ["A1:A2"])
        self.assertEqual(self.records("id: i32 @key  name: string"), [{"id": 1, "name": "Axe"}])


class Sheets(WorkbookTest):
    def test_empty_sheets_and_charts_do_not_count(self):
        with xlsxwriter.Workbook(self.book) as book:
            chart = book.add_chart({"type": "bar"})
            chart.add_series({"values": "=Data!$A$2:$A$3"})
            book.add_chartsheet("Items").set_chart(chart)
            book.add_worksheet("Item").write_blank(0, 0, None, book.add_format({"bold": True}))
            book.add_worksheet("Data").write_column(0, 0, ["id", 1, 2])
        for options in ("", ', sheet: "*"'):
            self.assertEqual(self.records("id: i32 @key", options), [{"id": 1}, {"id": 2}])

    def test_a_sheet_is_found_by_its_loose_name_or_suggested(self):
        with_openpyxl(self.book, {"Loot Box": [["id"], [1]], "Other": [["id"], [2]]})
        self.assertEqual(self.records("id: i32", ', sheet: "loot_box"'), [{"id": 1}])
        self.assertIn('did you mean "Other"?', self.faults("id: i32", ', sheet: "Otter"'))

    def test_without_a_header_only_one_sheet_may_hold_anything(self):
        with_openpyxl(self.book, {"A": [], "B": [[1]]})
        self.assertEqual(self.records("id: i32", ", header: false"), [{"id": 1}])
        with_openpyxl(self.book, {"A": [[2]], "B": [[1]]})
        self.assertIn("`sheet:`", self.faults("id: i32", ", header: false"))

    def test_a_damaged_workbook_fails_all_its_tables_with_one_message(self):
        with_openpyxl(self.book, {"A": [["id"], [1]], "B": [["id"], [1]]})
        self.book.write_bytes(self.book.read_bytes()[:-100])
        schema = "".join(f'table {name} @source("book.xlsx") {{ id: i32 @key }}\n' for name in "AB")
        result = self.rowcast(schema, "check")
        self.assertEqual((result.returncode, result.stderr.count("truncated")), (1, 1))
        for name in "AB":
            self.assertIn("truncated", self.rowcast(schema, "dump", name).stderr)


class Packages(WorkbookTest):
    def patched(self, sheets, options):
        """Both tables' hit points, and the warnings, when a package's workbook has `sheets`."""
        (self.folder / "mod").mkdir(exist_ok=True)
        with_openpyxl(self.book, {name: [["id", "hp"], [1, 5]] for name in ("Beast", "Hero")})
        with_openpyxl(self.folder / "mod/book.xlsx", {n: [["id", "hp"], [1, 9]] for n in sheets})
        schema = "".join(
            f'table {name} @source("book.xlsx"{options.format(name)}) {{ id: i32 @key  hp: i32 }}\n'
            for name in ("Beast", "Hero")
        )
        runs = [self.rowcast(schema, "dump", n, "--package", "mod") for n in ("Beast", "Hero")]
        return [json.loads(run.stdout)[0]["hp"] for run in runs], "".join(r.stderr for r in runs)

    def test_a_package_needs_only_the_sheets_that_it_patches(self):
        for options in ("", ', sheet: "{}"', ', sheet: "{}*"'):
            with self.subTest(options):
                self.assertEqual(self.patched(["Hero"], options), ([5, 9], ""))

    def test_a_misspelled_sheet_in_a_package_is_a_warning(self):
        points, warnings = self.patched(["Beasst"], ', sheet: "{}"')
        self.assertEqual(points, [5, 5])
        self.assertRegex(warnings, 'warning: .*"Beast"; did you mean "Beasst"')


class LibreOffice(WorkbookTest):
    def test_formulas_dates_and_merges_read_as_they_were_saved(self):
        shutil.copy(FIXTURES / "game.xlsx", self.book)
        fields = """id: i32 @key  title: string  opens: datetime  gold: i32  daily: bool
                    size: i32[2]  rewards: list<Reward> @multirow"""
        records = self.records(fields, types="struct Reward { item: string }")
        self.assertEqual(
            [list(record.values())[:-1] for record in records],
            [
                [1, "Lost goat", "2024-01-31T08:00:00Z", 3300, True, [2, 3]],
                [2, "薬草\na_x_b & <co>", "1999-12-31T00:00:00Z", 0, False, [4, 5]],
            ],
        )
        self.assertEqual(records[0]["rewards"], [{"item": "bell"}, {"item": "wool"}])

    def test_an_error_cell_is_named(self):
        shutil.copy(FIXTURES / "game.xlsx", self.book)
        faults = self.faults("id: i32  gold: i32", ', sheet: "Broken"')
        self.assertRegex(faults, "Broken!B2: error: .*the cell holds the error #DIV/0!")

    def test_an_old_or_locked_workbook_says_which_it_is(self):
        for name, words in (("old.xls", "old .xls"), ("locked.xlsx", "password-protected")):
            shutil.copy(FIXTURES / name, self.book)
            self.assertIn(words, self.faults("id: i32"))

    def test_an_xls_file_is_called_old_under_its_own_name(self):
        shutil.copy(FIXTURES / "old.xls", self.folder)
        result = self.rowcast('table Item @source("old.xls") { id: i32 }', "check")
        self.assertIn("old .xls", result.stderr)
