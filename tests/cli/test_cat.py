"""rowcast cat: each format as JSON, with no schema."""

import contextlib
import sqlite3
import unittest

import openpyxl
from command_case import CommandCase, built_with


class CatCase(CommandCase):
    def cat(self, name, content, *options):
        self.write(name, content)
        return self.value("cat", name, *options)


class Grids(CatCase):
    def test_a_column_is_numbers_only_if_every_cell_is_one_as_json_spells_it(self):
        text = "a\tb\tc\td\n1\t007\t1.5\ttrue\n-2e3\t8\t+1\t\n"
        self.assertEqual(
            self.cat("t.tsv", text),
            [
                {"a": 1, "b": "007", "c": "1.5", "d": "true"},
                {"a": -2000, "b": "8", "c": "+1", "d": None},
            ],
        )

    def test_large_integers_and_long_fractions_keep_their_digits(self):
        self.write("t.csv", "n\n9007199254740993\n0.30000000000000004\n")
        self.assertEqual(
            self.output("cat", "t.csv"),
            '[\n  {"n": 9007199254740993},\n  {"n": 0.30000000000000004}\n]\n',
        )

    def test_the_separator_is_found(self):
        texts = {
            "a.csv": "id;price\r\n1;0,5\r\n",
            "b.txt": 'id,price\n1,"0,5"\n',
            "c.csv": "\ufeffid\tprice\n1\t0,5\n",
            "d.csv": "sep=;\nid;price\n1;0,5\n",
        }
        for name, text in texts.items():
            self.assertEqual(self.cat(name, text), [{"id": 1, "price": "0,5"}], name)
        self.assertEqual(self.cat("e.tsv", "tags\na,b\nc,d\n"), [{"tags": "a,b"}, {"tags": "c,d"}])

    def test_comments_and_empty_rows_are_passed_over(self):
        text = "# Items\n\nid,name\n// old\n#2,Bow\n1,#1 Axe\n"
        self.assertEqual(self.cat("t.csv", text), [{"id": 1, "name": "#1 Axe"}])
        self.assertEqual(self.cat("t.csv", "#id,name\n1,Axe\n"), [{"id": 1, "name": "Axe"}])

    def test_a_comment_that_could_be_a_record_must_be_settled(self):
        self.write("t.csv", "colour,name\n#f00,red\n")
        self.assertIn("t.csv:2:1", self.refusal("cat", "t.csv"))
        self.assertEqual(self.value("cat", "t.csv", "--comments", "true"), [])
        self.assertEqual(self.value("cat", "t.csv", "--comments", "false")[0]["colour"], "#f00")

    def test_repeated_and_nameless_columns_keep_their_values(self):
        self.assertEqual(self.cat("t.csv", "a,,a,\n1,x,2,\n"), [{"a": [1, 2], "#2": "x"}])

    def test_options_place_the_header(self):
        text = "Shop\nid,name\nint,string\n1,Axe\n"
        self.assertEqual(
            self.cat("t.csv", text, "--header=2", "--skip=1"), [{"id": 1, "name": "Axe"}]
        )
        self.assertEqual(self.cat("t.csv", "1,a\n", "--header=false"), [{"#1": 1, "#2": "a"}])
        self.refusal("cat", "t.csv", "--header=0", status=2)

    def test_another_encoding_must_be_named(self):
        (self.folder / "t.tsv").write_bytes("名\n剑\n".encode("gbk"))
        self.assertIn("encoding", self.refusal("cat", "t.tsv"))
        self.assertEqual(self.value("cat", "t.tsv", "--encoding", "GBK"), [{"名": "剑"}])

    def test_bad_input_is_named_with_its_place(self):
        files = {
            "a.csv": "a,b\n1,2,3\n",
            "b.csv": 'a\n"open\n',
            "c.json": "[\n1",
            "d.xml": "<r>\n<i></r>",
        }
        for name, text in files.items():
            self.write(name, text)
            self.assertIn(f"{name}:2:", self.refusal("cat", name))
        for name in ("e.tsv", "e.json"):
            self.write(name, "")
            self.assertIn(name, self.refusal("cat", name))


class Trees(CatCase):
    def test_json_comes_back_as_it_is(self):
        value = {"a": [1, 2**64, None, {"": 'é\n"'}], "b": True, "c": {}}
        self.assertEqual(self.cat("t.json", value), value)
        self.assertEqual(self.cat("t.txt", "[1, /* two */ 2,]"), [1, 2])

    def test_json_lines_are_an_array(self):
        self.assertEqual(self.cat("t.jsonl", '{"a": 1}\n'), [{"a": 1}])
        self.assertEqual(self.cat("t.jsonl", ""), [])
        self.assertEqual(self.cat("t.json", '{"a": 1}\n{"a": 2}\n'), [{"a": 1}, {"a": 2}])

    def test_each_child_of_the_root_is_an_object(self):
        text = (
            '<r v="2"><i id="7">hi<t>a</t><e/><t k="">b</t><t xml:lang="de">c</t></i><i>x</i></r>'
        )
        first = {
            "id": "7",
            "t": ["a", {"k": "", "#text": "b"}],
            "e": None,
            "t@de": "c",
            "#text": "hi",
        }
        self.assertEqual(self.cat("t.xml", text), [first, {"#text": "x"}])
        self.assertEqual(self.value("cat", "t.xml", "--root"), {"v": "2", "i": [first, "x"]})

    def test_the_output_can_be_a_file(self):
        self.write("t.csv", "id\n1\n")
        self.assertEqual(self.output("cat", "t.csv", "-o", "out.json"), "")
        self.assertEqual(self.value("cat", "out.json"), [{"id": 1}])


@unittest.skipUnless(built_with("LIBZIP"), "built without ROWCAST_WITH_LIBZIP")
class Workbooks(CatCase):
    def test_several_sheets_are_an_object_and_one_is_an_array(self):
        book = openpyxl.Workbook()
        for name, rows in {"A": [["id", "ok"], [1.5, True]], "B": [["n"], ["007"]]}.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(self.folder / "t.xlsx")
        first = [{"id": 1.5, "ok": True}]
        self.assertEqual(self.value("cat", "t.xlsx"), {"A": first, "B": [{"n": "007"}]})
        self.assertEqual(self.value("cat", "t.xlsx", "--sheet", "a"), first)
        self.assertIn('no sheet named "Other"', self.refusal("cat", "t.xlsx", "--sheet", "Other"))

        book["A"]["A2"] = "=1+1"
        book.save(self.folder / "t.xlsx")
        self.assertIn("t.xlsx:A!A2", self.refusal("cat", "t.xlsx"))


@unittest.skipUnless(built_with("SQLITE"), "built without ROWCAST_WITH_SQLITE")
class Databases(CatCase):
    def test_a_table_is_found_by_any_data_path(self):
        with contextlib.closing(sqlite3.connect(self.folder / "g.db")) as db:
            db.executescript(
                "CREATE TABLE item (id, name); CREATE TABLE empty (a);"
                "INSERT INTO item VALUES (9223372036854775807, '# 1'), (NULL, NULL);"
            )
        items = [{"id": 2**63 - 1, "name": "# 1"}, {"id": None, "name": None}]
        self.write("manifest.json", {"data": "g.db"})
        self.assertEqual(self.value("cat", "g.db"), {"empty": [], "item": items})
        self.assertEqual(self.value("cat", "g.db", "--table", "Item"), items)
        self.assertEqual(self.value("cat", "item", "--data", "g.db"), items)
        self.assertEqual(self.value("cat", "Item.txt", "--data", "manifest.json"), items)
        self.assertIn("sword", self.refusal("cat", "sword", "--data", "g.db"))

        self.write("files/item.csv", "id\n1\n")
        self.assertEqual(self.value("cat", "Item", "--data", "files"), [{"id": 1}])


if __name__ == "__main__":
    unittest.main()
