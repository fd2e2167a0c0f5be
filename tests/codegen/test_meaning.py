"""What a valid schema means, as its compiled form shows."""

import json
import os
import unicodedata
from pathlib import Path

from generator import GeneratorTest
from rowcast_codegen.names import snake
from tools import BUILD, run

SHARED = """
enum Odds { slim, fair }
struct Look { size: i32  tint_code: string @only(server) }
struct Unused { a: i32 }
/// A box. Its drop rate is secret.
table Crate @index(id, drop_rate) @ignore("drop_rate", "note") {
    id: i32 @key                /// Its number.
    drop_rate: Odds @only(server) @name("luck") @index
    look: Look                  /// See the Audit.
}
table Audit @only(server) { id: i32 @key }
"""


class Meaning(GeneratorTest):
    def test_defaults_become_plain_text(self):
        defaults = {
            "i32 = +0x10": "16",
            "i32 = 010": "10",
            "u64 = 1.8e19": "18000000000000000000",
            "f32 = -.50": "-0.50",
            "f32 = 3.4028235e38": "3.4028235e38",
            "f64 = 5.": "5",
            'string = "\\ud83d\\ude00\\n"': "😀\n",
            'datetime = "2024-03-01 00:30:00.5+01:00"': "2024-02-29T23:30:00.500Z",
            'json = "[ 1.0, \\"a b\\" ]"': '[1.0,"a b"]',
            "F = b": "2",
            'F = "a, b"': "3",
            "bool @present": "false",
            "bool? @present": None,
        }
        for field, text in defaults.items():
            compiled = self.generate(f"flags F {{ a, b }} table T {{ a: {field} }}")
            self.assertEqual(compiled["tables"][0]["fields"][0].get("default"), text, field)

    def test_a_doc_comment_belongs_to_what_follows_or_to_its_own_line(self):
        compiled = self.generate("struct S {\n/// A\n/// B\na: u8\nb: u8, /// C\n//// D\nc: u8 }")
        docs = [field.get("doc") for field in compiled["types"][0]["fields"]]
        self.assertEqual(docs, ["A\nB", "C", None])

    def test_marks_and_line_ends_change_nothing(self):
        schema = "/// Größe\nstruct S { a: u8 }\n"
        saved = schema.replace("\n", "\r\n")
        for data in (saved.encode("utf-8-sig"), saved.encode("utf-16")):
            self.assertEqual(self.generate(data), self.generate(schema))

    def test_imports_may_form_a_cycle_and_are_read_once(self):
        self.write("parts/b.schema", 'namespace other import "../a.schema" struct B { a: A? }')
        compiled = self.generate('import "parts/b.schema" import "./parts/b.schema" struct A {}')
        self.assertEqual([type_["name"] for type_ in compiled["types"]], ["B", "A"])
        self.assertEqual(compiled["namespace"], "a")

    def test_c_names_are_snake_case(self):
        names = {"HTTPServer": "http_server", "maxHP": "max_hp", "NPCs": "npcs", "Vec3D": "vec3d"}
        self.assertEqual({name: snake(name) for name in names}, names)


class Groups(GeneratorTest):
    def test_no_name_of_what_is_left_out_remains(self):
        def written(*options):
            compiled = json.dumps(self.generate(SHARED, *options))
            return (compiled + "".join(p.read_text() for p in Path("out").iterdir())).lower()

        whole, client = written(), written("--group", "client")
        for word in ("drop_rate", "drop rate", "luck", "odds", "slim", "tint_code", "audit"):
            self.assertIn(word, whole)
            self.assertNotIn(word, client)
        for word in ("its number", "unused", "note"):
            self.assertIn(word, client)

    def test_a_left_out_field_keeps_its_position_under_a_hash(self):
        compiled = self.generate("table T { b: u8, A_: u8 @only(server) }", "--group", "client")
        fnv1a_of_a = str(0xAF63DC4C8601EC8C)
        self.assertEqual(compiled["tables"][0]["omitted"], [{"position": 1, "hash": fnv1a_of_a}])

    def test_the_loader_knows_a_left_out_name_in_any_script(self):
        characters = map(chr, [*range(0xA0, 0x600), *range(0x1E00, 0x2040), 0x3000])
        letters = "".join(c for c in characters if unicodedata.category(c) != "Cn")
        names = [letters[i : i + 16] for i in range(0, len(letters), 16)]
        fields = (f"f{i}: u8 @only(server) @name({json.dumps(n)})" for i, n in enumerate(names))
        self.write("a.schema", f"table T {{ id: u8 {' '.join(fields)} }}")
        self.write("t.json", json.dumps([{"id": 1, **dict.fromkeys(names, 1)}]))
        command = os.environ.get("ROWCAST", BUILD / "rowcast")
        output = run(command, "dump", "a.schema", "T", "--group", "client")
        self.assertNotIn("warning", output)
        self.assertEqual(json.loads(output), [{"id": 1}])

    def test_what_is_needed_cannot_be_left_out(self):
        for marked, words in {
            "table T { ^id: u8 @key @only(server) }": "the key",
            "table T @only(server) { id: u8 @key } table U { ^t: map<u8, ref T> }": "refers to T",
            "table T { c: u8 @unique @only(server), ^t: ref T.c }": "refers to T.c",
            'table T @source(^"a", query: "SELECT c FROM t") { c: u8 @only(server) }': "give away",
        }.items():
            self.assert_one_fault(marked, words, "--group", "client")

    def test_a_near_miss_of_a_declared_group_is_a_wrong_call(self):
        self.write("a.schema", SHARED)
        for group, status in {"sevrer": 2, "Server": 2, "servers": 2, "ser": 0, "tools": 0}.items():
            self.assertEqual(self.call("a.schema", "-o", "out", "--group", group)[0], status, group)
