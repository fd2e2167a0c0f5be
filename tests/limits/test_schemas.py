"""A schema may reach each limit. Past it, it is refused by name, in little memory and time."""

import json

from capped import MIB, CappedCase


def fields(count, rest="i32"):
    return " ".join(f"f{i}: {rest}" for i in range(count))


def nested(depth, body="a: S%d"):
    """S1 is the innermost."""
    outer = (f"struct S{i + 1} {{ {body.replace('%d', str(i))} }}" for i in range(1, depth))
    return "struct S1 { a: bool }" + "".join(outer)


def keyed_by_refs(count):
    tables = (f"table T{i + 1} {{ id: ref T{i} @key }}" for i in range(count))
    return "table T0 { id: i32 @key }" + "".join(tables)


def indexed(count):
    return f"table T @index({', '.join(f'f{i}' for i in range(count))}) {{ {fields(count)} }}"


class Schemas(CappedCase):
    def assert_limit(self, most, words, schema_of):
        self.compile(schema_of(most))
        self.write("s.schema", schema_of(most + 1))
        self.assertIn("s.schema", self.assert_names(words, "gen", "s.schema", "-o", "out"))
        self.assertNotIn("out", self.names())

    def test_the_file(self):
        self.assert_limit(16 * MIB, "16 MiB", lambda size: "struct S {} //".ljust(size))

    def test_a_struct(self):
        self.assert_limit(32, "16 MiB", lambda count: f"struct S {{ a: i64[65536][{count}] }}")

    def test_a_name(self):
        self.assert_limit(255, "255 characters", lambda length: f"struct {'S' * length} {{}}")

    def test_containers_in_a_type(self):
        self.assert_limit(32, "32 levels", lambda n: f"struct S {{ a: {'list<' * n}i32{'>' * n} }}")

    def test_structs_in_each_other(self):
        self.assert_limit(64, "64 levels", nested)

    def test_keys_that_are_refs(self):
        self.assert_limit(64, "64 tables", keyed_by_refs)

    def test_fields(self):
        self.assert_limit(4096, "4096 fields", lambda count: f"struct S {{ {fields(count)} }}")

    def test_fields_of_a_key_or_index(self):
        self.assert_limit(16, "16 fields", lambda n: f"table T {{ {fields(n, 'i32 @key')} }}")
        self.assert_limit(16, "16 fields", indexed)

    def test_the_length_of_an_array(self):
        self.compile("struct S { a: bool[65536] }")
        self.write("s.schema", "struct S { a: bool[65537] }")
        self.assertRegex(self.refusal("gen", "s.schema", "-o", "out"), "length.*limited.*65536")

    def test_setters_that_double_at_each_level(self):
        self.write("s.schema", nested(16, "a: S%d, b: S%d") + "save P { s: S16 }")
        self.assert_names("20000 setters", "gen", "s.schema", "-o", "out")

    def test_fields_with_those_of_nested_structs(self):
        def schema_of(count):
            rest = " ".join(f"g{i}: bool" for i in range(count - 262144))
            return f"struct S {{ {fields(511, 'bool')} }} table T {{ {fields(512, 'S')} {rest} }}"

        self.assert_limit(262144, "262144 fields", schema_of)
        self.write("t.json", "[]")
        self.rowcast("check", "s.compiled")

    def test_fields_that_double_at_each_level_of_a_compiled_schema(self):
        self.write("s.schema", nested(24) + "table T { s: S24 }")
        compiled = json.loads(self.output("gen", "s.schema", "--compiled", "-"))
        for struct in compiled["types"]:
            struct["fields"].append({**struct["fields"][0], "name": "b"})
        self.write("s.compiled", json.dumps(compiled))
        self.assert_names("262144 fields", "check", "s.compiled")

    def test_a_chain_of_structs_needs_no_stack(self):
        self.compile(nested(3000, "a: S%d?") + "table T { id: i32 @key, s: S3000? }")
        self.write("t.tsv", "id\n1\n")
        result = self.rowcast("dump", "s.compiled", "T", "--as", "json", stack=MIB // 4)
        self.assertIn('"s"', result.stdout)
