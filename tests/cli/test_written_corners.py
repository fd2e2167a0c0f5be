"""Values and layouts that the writers seldom meet: each reads back, or is refused by name."""

import unittest

from command_case import HAS_WORKBOOKS, CommandCase

FORMATS = ["csv", "tsv", "xml", "json"] + ["xlsx"] * HAS_WORKBOOKS
TYPES = """
enum Size { small, large }
flags Mark { a, b }
struct Spot { x: i32 = 1  y: i32 = 2 }
"""


class Corners(CommandCase):
    def compile(self, fields, source=""):
        self.write("a.schema", f"{TYPES}\ntable Row {source} {{\n{fields}\n}}")
        self.rowcast("gen", "a.schema", "--compiled", "a.compiled")

    def assert_reads_back(self, records, formats=FORMATS):
        self.write("given.json", records)
        dump = ("dump", "a.compiled", "Row", "--from")
        wanted = self.value(*dump, "given.json")
        for suffix in formats:
            with self.subTest(suffix):
                self.rowcast(*dump, "given.json", "-o", f"written.{suffix}")
                self.assertEqual(self.value(*dump, f"written.{suffix}"), wanted)

    def test_text_that_looks_like_a_comment_or_an_escape(self):
        self.compile("text: string  other: i32 = 0")
        self.assert_reads_back([{"text": "//x"}, {"text": "#x"}], ["csv", "tsv"])
        texts = ["/", "/x", "_x0041_", "_x00", "_y", "\uf8ff", "\uff01", "\ufffd"]
        self.assert_reads_back([{"text": text} for text in texts])

    def test_characters_that_xml_forbids(self):
        self.compile("text: string")
        for character in "\ufffe\uffff":
            self.assert_reads_back([{"text": f"a{character}"}], set(FORMATS) - {"xml"})
            message = self.refusal("dump", "a.compiled", "Row", "--from", "given.json", "--as=xml")
            self.assertIn(f"U+{ord(character):X}", message)

    def test_numbers_at_the_ends_of_a_double(self):
        self.compile("value: f64")
        self.assert_reads_back([{"value": v} for v in (0.0, -0.0, 5e-324, 1e-308, 1.7e308, 0.125)])

    def test_map_keys_that_are_no_xml_names(self):
        self.compile("id: i32 @key  counts: map<string, i32>")
        keys = ["1a", "-a", ".a", "a b", "xml", "xm", "xa", "XMLa", "ok"]
        self.assert_reads_back([{"id": i, "counts": {key: i}} for i, key in enumerate(keys)])

    def test_absent_values_that_have_a_default_and_a_stand_in(self):
        self.compile(
            """id: i32 @key
            count: i32? = 5 @none(-1)  size: Size? = large @none("no")
            rate: f64? = 1.5 @none("n/a", 0)  name: string? = "x" @none("-")"""
        )
        absent = {"id": 1, "count": -1, "size": "no", "rate": 0, "name": "-"}
        self.assert_reads_back(
            [absent, {"id": 2}, {"id": 3, "count": 0, "rate": 2, "name": "y"}],
            set(FORMATS) - {"json"},
        )

    def test_stand_ins_inside_json(self):
        self.write(
            "a.schema",
            """
            struct Part { size: i32? = 5 @none(-1)  name: string? = "-" @none("-")  on: json? }
            table Row { id: i32 @key  parts: map<i32, Part> }""",
        )
        self.rowcast("gen", "a.schema", "--compiled", "a.compiled")
        parts = {"1": {"size": -1}, "2": {"name": "-"}}
        self.assert_reads_back([{"id": 1, "parts": parts}], set(FORMATS) - {"json"})

    def test_an_absent_value_with_a_default_is_refused_inside_json_too(self):
        self.write(
            "a.schema",
            """
            struct Link { to: ref Row? = 1 @weak }
            table Row { id: i32 @key  links: map<i32, Link> }""",
        )
        self.write("row.json", [{"id": 1, "links": {"1": {"to": 9}}}])
        for suffix in ("csv", "xml", "json"):
            message = self.refusal("dump", "a.schema", "Row", "-o", f"out.{suffix}")
            self.assertRegex(message, r"links\[1\].* cannot hold .*null")

    def test_names_that_xml_reserves(self):
        self.compile("id: i32 @key  xml_path: string")
        self.assert_reads_back([{"id": 1, "xml_path": "a"}])
        self.compile("id: i32 @key  xmlns: string")
        self.write("row.json", [{"id": 1, "xmlns": "a"}])
        self.assertIn("xmlns", self.refusal("dump", "a.compiled", "Row", "--as=xml"))

    def test_a_first_record_of_type_words_is_refused(self):
        self.compile("a: string  b: string")
        self.write("row.json", [{"a": "int", "b": "string"}])
        self.assertIn("names of types", self.refusal("dump", "a.compiled", "Row", "--as=csv"))

    def test_more_columns_or_rows_than_a_sheet_has_are_refused(self):
        self.compile('id: i32 @key  tags: list<string> @sep("|")')
        self.write("row.json", [{"id": 1, "tags": ["a|b"] * 16384}])
        self.assertIn("16384 columns", self.refusal("dump", "a.compiled", "Row", "--as=csv"))
        if HAS_WORKBOOKS:
            self.compile("id: i32", '@source("row.tsv", skip: 1048576)')
            self.write("given.json", [{"id": 1}])
            message = self.refusal("dump", "a.compiled", "Row", "--from=given.json", "--as=xlsx")
            self.assertIn("does not fit", message)

    def test_fields_whose_names_look_like_each_others_columns(self):
        self.compile("id: i32 @key  spot: Spot  spot_x: i32  level: list<i32>  level1: i32")
        self.assert_reads_back(
            [{"id": 1, "spot": {"x": 3}, "spot_x": 4, "level": [5], "level1": 6}]
        )

    def test_a_source_keeps_its_layout(self):
        fields = """/// The key.
            id: i32 @key
            /// How big.
            size: Size = large  mark: Mark  spot: Spot  rate: f64 = 0.125  seen: datetime?"""
        records = [{"id": 1, "mark": "a", "seen": "2024-01-31"}, {"id": 2, "size": "small"}]
        for suffix, options in [
            ("csv", 'separator: ";"'),
            ("csv", 'separator: ";", decimal: ","'),
            ("csv", 'decimal: "."'),
            ("csv", "transposed: true"),
            ("tsv", "header: 2, skip: 1"),
            ("xlsx", "transposed: true"),
            ("xlsx", "header: false"),
            ("xlsx", "header: 3, skip: 2"),
            ("xlsx", 'decimal: ","'),
            ("xlsx", 'sheet: "*"'),
            ("xlsx", 'sheet: "[Rr]ow?"'),
        ]:
            if suffix not in FORMATS:
                continue
            with self.subTest(options):
                self.compile(fields, f'@source("rows.{suffix}", {options})')
                self.write("given.json", records)
                dump = ("dump", "a.compiled", "Row")
                self.rowcast(*dump, "--from", "given.json", "-o", f"rows.{suffix}")
                self.assertEqual(self.value(*dump), self.value(*dump, "--from", "given.json"))

    @unittest.skipUnless(HAS_WORKBOOKS, "needs libxlsxwriter and libzip")
    def test_text_too_long_for_a_cell_is_refused(self):
        self.compile("text: string")
        self.write("given.json", [{"text": "a" * 40000}])
        self.assertIn(
            "text", self.refusal("dump", "a.compiled", "Row", "--from=given.json", "-o", "a.xlsx")
        )
        self.assertNotIn("a.xlsx", self.names())
