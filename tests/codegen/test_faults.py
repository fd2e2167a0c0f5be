"""Each fault of a schema is reported once, at its place, and never as a traceback."""

import random
import re

from generator import EVERYTHING, GeneratorTest

SYNTAX = {
    "^tabel T { a: i32 }": 'did you mean "table"?',
    "struct S { a ^i32, b: i32 }": 'expected ":"',
    "struct S { a: i32 ^struct R { s: S }": "to close S",
    "struct S { a: i32[^] }": "list<T>",
    "struct S { a: ^List<i32> }": 'did you mean "list"?',
    "struct S { a: i32 @range(0, 1) ^= 1 }": "before the attributes",
    "struct S { a: i32 = ^12x }": "not a number",
    "struct S { a: string = ^'x' }": "double quotes",
    'struct S { a: string = ^"\\d" }': "backslash",
    'struct S { a: string = ^"\\u0000" }': "NUL",
    'struct S { a: string = ^"\\ud800" }': "surrogate",
    "struct S { ^größe: i32 }": "@name",
    "^# note": "//",
    "^/* note": "does not end",
    "namespace a namespace ^b": "a.schema:1:11",
    'import ^"."': "not a regular file",
    'import ^"lost.schema" struct S { a: FromThere }': "lost.schema",
}
DECLARATIONS = {
    "struct S {} enum ^S { a }": "a.schema:1:8",
    "struct ^list {}": "built-in",
    "enum ^E {}": "at least one",
    "enum E { a = 1, b = ^1 }": "as is a",
    "enum E : u8 { a = 255, ^b }": "256",
    "enum E : ^f32 { a }": "stored as",
    "flags F { a = ^3 }": "one bit",
    'enum E { a, ^b @name("a") }': 'already has "a"',
    "union U { a: ^i32 }": "is a struct",
    "struct S { type: i32 } union U { ^s: S }": "the tag",
    "struct S @^sparse {}": "does not apply",
    "struct S { a: i32 @^key }": "of a table",
    "singleton S { a: i32 @^unique }": "of a table",
    "struct S { ^a: S[2]? }": "holds itself",
    "struct S { ^a: list<S[2]> }": "put the array in a struct",
    "table T { id: ref ^T @key }": "cycle",
    "table T { a: f32 @unique, b: ref T.^a }": "not f32",
    "table T @index(a, ^a) { a: i32 }": "twice",
    "table T @^index(a) { a: i32 @index }": "already has",
    'table T @source("a", header: ^"1-3") {}': "adjacent",
    'table T @source("a", separator: ^"ab") {}': "one ASCII",
    'table T @source("a", format: ^"jsno") {}': 'did you mean "json"?',
    'table T @source("a", skip: 1, ^skip: 2) {}': "twice",
    'table T @source(^"a", table: "b", query: "c") {}': "not both",
    "table T { id: i32 @key } save P { ^a: ref T }": "ref T?",
    "struct S { ^a: i32 @range(1, 2) } save P { m: map<i32, S> }": "default",
    "enum E { a = 1 } save P { ^e: E }": "default",
    "struct S { b: i32 } save P { a: S, ^a_b: i32 }": "_p_set_a_b",
}
FIELDS = {
    "a: ^int": 'did you mean "i32"?',
    "a: ^T": '"ref T"',
    "a: i32?^?": "already optional",
    "a: i32[^0]": "1 to 65536",
    "a: map<^bool, i32>": "key",
    "^_base: i32": "in data",
    "^_: i32": "letter",
    "a: i32? @^key": "@key needs",
    "a: json @^index": "single values",
    "a: i32 @^length(0, 1)": "@length needs",
    "a: i32 @^range(1)": "two arguments",
    "a: i32 @range(^2, 1)": "lower bound",
    "a: u8 @range(0, ^256)": "does not fit",
    "a: i32 @range(0, 1) @^range(0, 2)": "twice",
    "a: ref T[2] @^weak": "@weak needs",
    "a: i32 @value, ^b: i32 @value": "already has a @value",
    'a: string @pattern(^"(a")': "unmatched",
    'a: datetime @format(^"%d/%Q")': "%Q",
    'a: datetime @format(^"dd/MM/yyyy")': "directives",
    "a: list<i32> = ^1": "cannot have a default",
    "a: i32 = ^5 @range(0, 4)": "@range(0, 4)",
    'a: string = ^"é" @length(2, 3)': "@length(2, 3)",
    "a: i64 = ^1e999999999": "does not fit",
    "a: i64 = ^1e-999999999": "whole",
    "a: f32 = ^3.5e38": "does not fit",
    "a: bool = ^True": 'did you mean "true"?',
    'a: datetime = ^"2023-02-29"': "datetime",
    'a: json = ^"NaN"': "JSON",
    'a: ref T = ^"x"': "not a number",
}
CLASHES = {
    "struct ItemRows {} table ^Item {}": "a_item_rows",
    "struct ^Schema {}": "a_schema",
    "enum A { b_c } enum AB { x } enum A_b { ^c }": "A_A_B_C",
    "struct S { maxHp: i32, ^max_hp: i32 }": "max_hp",
    "struct S { class: i32, ^class_: i32 }": "class_",
    "table T { a: i32 @^index, a_range: i32 @index }": "a_t_by_a_range",
    "namespace size struct ^T {}": "size_t",
    "namespace ^rowcast": "another namespace",
}


class Faults(GeneratorTest):
    def test_a_fault_is_reported_once_at_its_place(self):
        fields = {f"table T {{ id: i32 @key, {text} }}": words for text, words in FIELDS.items()}
        for marked, words in {**SYNTAX, **DECLARATIONS, **fields, **CLASHES}.items():
            self.assert_one_fault(marked, words)

    def test_one_run_finds_faults_of_syntax_and_of_meaning_in_source_order(self):
        faults = self.faults("struct S {\r\n a: Nope\r b i32\n c: u8 = 300\n}\nenum E { x y = }")
        self.assertEqual([fault.split(":")[1] for fault in faults], ["2", "3", "4", "6"])

    def test_the_report_stops_at_100_faults(self):
        faults = self.faults("".join(f"struct S{i} {{ a: Nope }}\n" for i in range(130)))
        self.assertEqual(faults[100:], ["and 30 more errors"])

    def test_bytes_that_are_not_text_have_a_place(self):
        self.assertIn("a.schema:2:5: error: this is not UTF-8", self.faults(b"\n// a\xe9")[0])
        self.assertIn("a.schema:1:2: error: ", self.faults(b"a\0b\0")[0])

    def test_control_characters_do_not_reach_the_terminal(self):
        self.assertIn("\\x1b", self.faults('struct S { a: i32 = "\\u001b[2J" }')[0])

    def test_each_limit_is_named(self):
        def chain(count, fields):
            links = (f"struct S{i} {{ {fields.format(i + 1)} }}" for i in range(count))
            return "\n".join([*links, f"struct S{count} {{}}"])

        limits = [
            ("32 levels", "struct S { a: " + "list<" * 5000 + " }"),
            ("32 levels", "struct S { a: i32" + "[1]" * 5000 + " }"),
            ("64 levels", chain(3000, "a: S{0}")),
            ("64 levels", 'struct S { a: json = "' + "[" * 5000 + '" }'),
            ("262144 fields", chain(60, "a: S{0}, b: S{0}")),
            ("20000 setters", chain(60, "a: S{0}?, b: S{0}?") + " save P { s: S0 }"),
            ("16 MiB", "struct S { a: u8[65536][65536] }"),
            ("255 characters", "struct S { a: i32 = " + "9" * 5000 + " }"),
            ("4096 fields", "struct S {" + "".join(f"a{i}: u8 " for i in range(4097)) + "}"),
        ]
        for limit, schema in limits:
            (fault,) = self.faults(schema)
            self.assertIn(f"limit of {limit}", fault)

    def test_a_mutated_schema_generates_or_gives_places(self):
        schema = EVERYTHING.replace("@present", "@present @only(server)")
        words = re.findall(r'///?.*\n|"(?:[^"\\]|\\.)*"|[-.\w]+|\S', schema)
        chance = random.Random(1)
        statuses = []
        for _ in range(300):
            mutant = list(words)
            for _ in range(chance.choice((1, 1, 2, 8))):
                at = chance.randrange(len(mutant))
                alike = [word for word in words if word[0].isalnum() == mutant[at][0].isalnum()]
                mutant[at : at + chance.choice((0, 1, 1, 1))] = chance.sample(
                    alike, chance.choice((0, 1, 1))
                )
            self.write("a.schema", " ".join(mutant))
            status, _, errors = self.call("a.schema", "-o", "out", "--group", "client")
            statuses.append(status)
            for line in errors.splitlines():
                self.assertRegex(line, r"^a\.schema:\d+:\d+: error: |^and \d+ more")
        self.assertEqual(set(statuses), {0, 1})
