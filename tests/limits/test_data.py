"""Each limit on data is refused by name in each format, with little memory and time."""

import os
import random
import sqlite3
import struct
import subprocess
import unittest
import zipfile
from contextlib import closing

from capped import MIB, CappedCase
from command_case import built_with
from tools import BUILD

SCHEMA = """
struct Node { next: Node?, n: i32 = 0 }
table T @ignore("other") { id: i32 @key, text: string = "", node: Node?, any: json? }
"""
SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
IS_DEBUG = "CMAKE_BUILD_TYPE:STRING=Debug" in (BUILD / "CMakeCache.txt").read_text("utf-8")

needs_workbooks = unittest.skipUnless(built_with("LIBZIP"), "built without libzip")
needs_sqlite = unittest.skipUnless(built_with("SQLITE"), "built without SQLite")


def links(**targets):
    items = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{items}</Relationships>'


def inline(text):
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


def nodes(depth):
    return '{"next":' * (depth - 1) + '{"n":1}' + "}" * (depth - 1)


def elements(name, depth):
    return f"<{name}>" * depth + f"</{name}>" * depth


class DataCase(CappedCase):
    def setUp(self):
        super().setUp()
        self.compile(SCHEMA)

    def dump(self, name):
        return "dump", "s.compiled", "T", "--from", name

    def assert_refused(self, name, untyped=True):
        """Commands with no schema refuse it too, unless only the schema makes it too much."""
        self.assertIn(name, self.assert_names(self.limit, *self.dump(name)))
        for command in ("cat", "infer") if untyped else ():
            self.assert_names(self.limit, command, name)

    def write_workbook(self, column, cell, shared="", ending=""):
        rows = f"<row>{inline('id')}{inline(column)}</row><row><c><v>1</v></c>{cell}</row>"
        parts = {
            "_rels/.rels": links(officeDocument="book.xml"),
            "_rels/book.xml.rels": links(worksheet="sheet.xml", sharedStrings="strings.xml"),
            "book.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">'
            '<sheets><sheet name="T" r:id="worksheet"/></sheets></workbook>',
            "strings.xml": f"<sst {MAIN}><si><t>{shared}</t></si></sst>",
            "sheet.xml": f"<worksheet {MAIN}><sheetData>{rows}</sheetData>{ending}</worksheet>",
        }
        with zipfile.ZipFile(self.folder / "t.xlsx", "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
            for name, text in parts.items():
                archive.writestr(name, text)

    def write_database(self, column, value):
        (self.folder / "t.db").unlink(missing_ok=True)
        with closing(sqlite3.connect(self.folder / "t.db")) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(f"CREATE TABLE T (id, {column})")
            database.execute("INSERT INTO T VALUES (1, ?)", [value])


class Nesting(DataCase):
    limit = "64 levels"
    DEEP = 100_000

    def test_json_has_64_levels_and_no_more(self):
        self.write("t.json", f'[{{"id":1,"node":{nodes(62)}}}]')
        self.assertEqual(self.output(*self.dump("t.json")).count('"next"'), 62)
        self.write("t.json", f'[{{"id":1,"node":{nodes(63)}}}]')
        self.assert_refused("t.json")

    def test_xml_has_64_levels_and_no_more(self):
        def write(depth):
            chain = "<next>" * depth + '<next n="1"/>' + "</next>" * depth
            self.write("t.xml", f'<r><t id="1"><node>{chain}</node></t></r>')

        write(60)
        self.assertEqual(self.output(*self.dump("t.xml")).count('"next"'), 62)
        write(61)
        self.assert_refused("t.xml")

    def test_values_that_are_read_kept_or_passed_over(self):
        for field in ("node", "any", "other"):
            record = f'{{"id":1,"{field}":{nodes(self.DEEP)}}}'
            self.write("t.json", f"[{record}]")
            self.write("t.jsonl", record)
            self.write(
                "t.xml", f'<r><t id="1"><{field}>{elements("next", self.DEEP)}</{field}></t></r>'
            )
            for name in ("t.json", "t.jsonl", "t.xml"):
                with self.subTest(field=field, name=name):
                    self.assert_refused(name)

    def test_json_in_a_cell_or_attribute(self):
        for field in ("node", "any"):
            self.write("t.tsv", f"id\t{field}\n1\t{nodes(self.DEEP)}")
            self.write("t.csv", f"id,{field}\n1,{nodes(self.DEEP)}")
            self.write("t.xml", f"<r><t id='1' {field}='{nodes(self.DEEP)}'/></r>")
            for name in ("t.tsv", "t.csv", "t.xml"):
                with self.subTest(field=field, name=name):
                    self.assert_refused(name, untyped=False)

    @needs_workbooks
    def test_a_workbook(self):
        self.write_workbook("node", inline(nodes(self.DEEP)))
        self.assert_refused("t.xlsx", untyped=False)
        self.write_workbook("text", "", ending=f"<extLst>{elements('x', self.DEEP)}</extLst>")
        self.assert_refused("t.xlsx")

    @needs_sqlite
    def test_a_database(self):
        self.write_database("node", nodes(self.DEEP))
        self.assert_refused("t.db", untyped=False)

    def test_the_index_tree(self):
        self.write("t.tsv", "id\n")
        self.write("indexes.json", nodes(self.DEEP))
        self.assert_names(self.limit, "check", "s.compiled")


class NestedUnions(CappedCase):
    def test_memory_does_not_grow_with_each_chain_of_members_that_the_rows_choose(self):
        types = "struct S0 { v: i32 }"
        for depth in range(6):
            members = ", ".join(f"m{i}: S{depth}" for i in range(400))
            types += (
                f' union U{depth} @tag("t") {{ {members} }} struct S{depth + 1} {{ u: U{depth} }}'
            )
        self.compile(f"{types} table T {{ id: i32 @key, u: U5 }}")
        chance = random.Random(1)
        chains = [[f"m{chance.randrange(400)}" for _ in range(6)] for _ in range(20_000)]
        header = ["id", *("u." * depth + "t" for depth in range(1, 7)), "u." * 6 + "v"]
        rows = [header, *([str(i), *chain, "7"] for i, chain in enumerate(chains))]
        self.write("t.csv", "".join(",".join(row) + "\n" for row in rows))
        wanted = {"v": 7}
        for member in reversed(chains[-1]):
            wanted = {"u": {"t": member, **wanted}}
        self.assertEqual(self.value("get", "s.compiled", "T", "19999"), {"id": 19999, **wanted})


class OneValue(DataCase):
    limit = "16 MiB"
    FORMS = {
        "t.tsv": "id\ttext\n1\t%s\n",
        "quoted.csv": 'id,text\n1,"%s"\n',
        "t.json": '[{"id":1,"text":"%s"}]',
        "t.jsonl": '{"id":1,"text":"%s"}',
        "element.xml": '<r><t id="1"><text>%s</text></t></r>',
        "attribute.xml": '<r><t id="1" text="%s"/></r>',
        "cdata.xml": '<r><t id="1"><text><![CDATA[%s]]></text></t></r>',
    }
    LONGEST = "a" * (16 * MIB)

    def assert_whole(self, name):
        self.assertTrue(f'"{self.LONGEST}"' in self.output(*self.dump(name)))

    def test_text_files_hold_16_mib_and_no_more(self):
        for name, form in self.FORMS.items():
            with self.subTest(name):
                self.write(name, form % self.LONGEST)
                self.assert_whole(name)
                self.write(name, form % (self.LONGEST + "a"))
                self.assert_refused(name)
                (self.folder / name).unlink()

    def test_reading_stops_long_before_a_huge_value_ends(self):
        """The value goes on as a hole in the file, which would be refused as NUL if reached."""
        for name in ("t.tsv", "t.json", "element.xml"):
            with self.subTest(name):
                self.write(name, self.FORMS[name].split("%s")[0] + self.LONGEST * 3)
                os.truncate(self.folder / name, 2000 * MIB)
                self.assert_names(self.limit, *self.dump(name), "--threads=1")
                (self.folder / name).unlink()

    def test_a_number_and_a_json_field(self):
        self.write("t.json", f'[{{"id":1{"0" * 16 * MIB}}}]')
        self.assert_refused("t.json")
        half = self.LONGEST[: 8 * MIB]
        self.write("t.json", f'[{{"id":1,"any":["{half}","{half}"]}}]')
        self.assert_refused("t.json", untyped=False)

    @needs_workbooks
    def test_a_workbook(self):
        self.write_workbook("text", inline(self.LONGEST))
        self.assert_whole("t.xlsx")
        self.write_workbook("text", inline(self.LONGEST + "a"))
        self.assert_refused("t.xlsx")
        self.write_workbook("text", '<c t="s"><v>0</v></c>', self.LONGEST + "a")
        self.assert_refused("t.xlsx")

    @needs_sqlite
    def test_a_database(self):
        self.write_database("text", self.LONGEST)
        self.assert_whole("t.db")
        self.write_database("text", self.LONGEST + "a")
        self.assert_refused("t.db")


@needs_sqlite
class ViewInAPackage(CappedCase):
    def assert_stopped(self, limit, select):
        self.compile('table T @source("t.db") { id: i32 @key }')
        (self.folder / "mod").mkdir()
        for name, sql in (("t.db", "TABLE T (id)"), ("mod/t.db", f"VIEW T AS {select}")):
            with closing(sqlite3.connect(self.folder / name)) as database:
                database.execute(f"CREATE {sql}")
        self.assertIn("T: ", self.assert_names(limit, "check", "s.compiled", "--package", "mod"))

    def test_it_cannot_hang_the_load(self):
        endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r)"
        self.assert_stopped("steps for a package", f"{endless} SELECT n AS id FROM r WHERE n < 0")

    def test_it_cannot_make_a_huge_value(self):
        self.assert_stopped("32 MiB", "SELECT hex(zeroblob(4e8)) AS id")


class OtherLimits(DataCase):
    @unittest.skipUnless(built_with("PCRE2"), "built without PCRE2")
    def test_a_pattern_that_backtracks_without_end(self):
        self.compile('table T { text: string @pattern("(a|aa)+") }')
        self.write("t.tsv", f"text\n{'a' * 200}!\n")
        self.assert_names("the pattern", *self.dump("t.tsv"))

    @needs_workbooks
    def test_a_row_of_a_million_cells(self):
        self.write_workbook("text", "<c><v>1</v></c>" * 1_000_000)
        self.assert_names("16,384 columns", *self.dump("t.xlsx"))

    def test_a_glob_over_folders_that_are_far_too_deep(self):
        self.compile('table T @source("**/t.tsv") { id: i32 }')
        self.write("d/" * 200 + "t.tsv", "id\n")
        self.assert_names("64 levels of folders", "check", "s.compiled")


class OneSource(DataCase):
    limit = "2 GiB"

    def write_sparse(self, name):
        self.write(name, "")
        os.truncate(self.folder / name, 2048 * MIB + 1)

    def test_a_file_of_any_format(self):
        extensions = ["tsv", "csv", "txt", "json", "jsonl", "xml"]
        for extension in extensions + ["xlsx"] * built_with("LIBZIP"):
            with self.subTest(extension):
                self.write_sparse(f"t.{extension}")
                self.assert_refused(f"t.{extension}")

    def test_a_package_the_index_tree_and_a_manifest(self):
        self.write("t.tsv", "id\n")
        self.write_sparse("p/t.tsv")
        self.assert_names(self.limit, "check", "s.compiled", "--package", "p")
        self.write_sparse("manifest.json")
        self.assert_names(self.limit, "check", "s.compiled", "--data", "manifest.json")
        self.write_sparse("indexes.json")
        self.assert_names(self.limit, "check", "s.compiled")

    @unittest.skipIf(IS_DEBUG, "a debug build takes minutes to make that much text")
    def test_dump_writes_no_file_that_would_be_past_it_but_prints_any_size(self):
        self.compile(f'table T {{ id: i32  text: string = "{"a" * 30_000}" }}')
        self.write("t.tsv", "id\n" + "1\n" * 72_000)
        dump = (*self.dump("t.tsv"), "--threads", "2", "--as", "csv")
        self.assert_names(self.limit, *dump, "-o", os.devnull)
        self.rowcast(*dump, stdout=subprocess.DEVNULL)

    def claim_sizes(self, size, *parts):
        """Rewrites the unpacked size of each part in the archive's directory, and in its header."""
        data = bytearray((self.folder / "t.xlsx").read_bytes())
        for part in parts:
            struct.pack_into("<I", data, data.index(part) - 8, size)
            struct.pack_into("<I", data, data.rindex(part) - 22, size)
        (self.folder / "t.xlsx").write_bytes(data)

    @needs_workbooks
    def test_a_workbook_whose_parts_unpack_past_it_together(self):
        self.write_workbook("text", inline("a"))
        self.claim_sizes(1025 * MIB, b"sheet.xml", b"strings.xml")
        self.assert_refused("t.xlsx")

    @needs_workbooks
    def test_a_workbook_cannot_unpack_past_the_size_that_it_claims(self):
        self.write_workbook("text", inline("a") + " " * MIB)
        self.claim_sizes(1000, b"sheet.xml")
        self.assertIn("damaged", self.refusal(*self.dump("t.xlsx")))

    @needs_sqlite
    def test_a_query_that_never_ends(self):
        self.write_database("text", "a" * MIB)
        query = "WITH RECURSIVE e(id, other) AS (SELECT id, text FROM T UNION ALL SELECT * FROM e) "
        source = f'@source("t.db", query: "{query} SELECT * FROM e")'
        self.compile(f'table T {source} @ignore("other") {{ id: i32 }}')
        self.assert_names(self.limit, "check", "s.compiled")
