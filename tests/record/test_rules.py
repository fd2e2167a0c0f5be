"""Corners of the reading rules, each with a small schema and one file."""

import json
import os
import sys
import unittest

from command_case import CommandCase, built_with

XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
EFFECT = "struct Stun { turns: i32 = 1 } union Effect { stun: Stun }"


class RulesCase(CommandCase):
    def dump(self, fields, file, data, types="", attributes="", *options):
        source = f'@source("*{os.path.splitext(file)[1]}")'
        self.write("s.schema", f"{types} table T {source} {attributes} {{ {fields} }}")
        self.write(file, data)
        return self.attempt("dump", "s.schema", "T", *options)

    def assert_reads(self, records, *arguments, warning=""):
        result = self.dump(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(json.loads(result.stdout), records)
        self.assertIn(warning, result.stderr)
        self.assertEqual(bool(warning), bool(result.stderr), result.stderr)

    def assert_refuses(self, words, *arguments):
        result = self.dump(*arguments)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(words, result.stderr)


class Values(RulesCase):
    def assert_every_format_reads_back(self, records):
        for form in ("json", "tsv", "csv", "xml"):
            self.output("dump", "s.schema", "T", "-o", f"out/t.{form}", "--as", form)
            self.assertEqual(
                self.value("dump", "s.schema", "T", "--from", f"out/t.{form}"), records
            )

    def test_flags_split_at_their_own_separator_too(self):
        records = [{"f": ["a", "c"]}, {"f": ["a", "b", "c"]}]
        data = "f\na ;; c\na|b;;c;;\n"
        self.assert_reads(records, 'f: F @sep(";;")', "t.tsv", data, "flags F { a, b, c }")
        self.write("out/keep", "")
        self.assert_every_format_reads_back(records)

    def test_a_union_splits_at_its_own_separator(self):
        records = [{"e": {"type": "stun", "turns": 3}}]
        self.assert_reads(records, 'e: Effect @sep("/")', "t.tsv", "e\nstun/3\n", EFFECT)
        self.write("out/keep", "")
        self.assert_every_format_reads_back(records)

    def test_a_union_with_a_syntax_error_before_its_tag_has_no_other_fault(self):
        for members in ('"turns": "x", "n": 01', '"turns": "x" "n": 1', '"turns": "x", "n": tru'):
            data = f'[{{"e": {{{members}, "type": "stun"}}}}]'
            result = self.dump("e: Effect", "t.json", data, EFFECT)
            self.assertEqual(result.stderr.count("error:"), 1, result.stderr)

    def test_a_loose_name_may_fit_two_members(self):
        types = 'enum E { a @name("x-y"), b @name("XY") }'
        self.assert_refuses("fits two members", "e: E", "t.tsv", "e\nxy\n", types)

    def test_a_datetime_loses_no_digit(self):
        data = [{"d": "2024-01-31T08:00:00.0001Z"}]
        self.assert_refuses("finer than a millisecond", "d: datetime", "t.json", data)

    def test_packed_text_cannot_go_down_for_ever(self):
        types = "struct S { s: S? }"
        self.assert_refuses("limit of 64", "s: S", "t.tsv", "s\n1\n", types)

    def test_an_empty_cell_for_a_struct_is_its_empty_value_field(self):
        types = "struct S { text: string @value }"
        records = [{"n": 1, "s": {"text": ""}}]
        self.assert_reads(records, "n: i32 s: S", "t.tsv", "n\ts\n1\t\n", types)

    def test_keys_that_start_alike_are_sorted_and_may_not_repeat(self):
        keys = {"resistance_ice": 1, "a": 2, "resistance_fire": 3}
        result = self.dump("m: map<string, i32>", "t.json", [{"m": keys}])
        self.assertEqual(list(json.loads(result.stdout)[0]["m"]), sorted(keys))
        data = '[{"m": {"7": 1, "07": 2}}]'
        self.assert_refuses('the key "7" is given twice', "m: map<i32, i32>", "t.json", data)


class Names(RulesCase):
    def test_a_member_name_goes_to_its_own_field_if_the_record_has_a_key(self):
        fields = "id: i32 @key label: string @from(name)"
        self.assert_reads([{"id": 1, "label": "axe"}], fields, "t.json", {"axe": {"id": 1}})

    def test_an_empty_base_is_none(self):
        data = [{"id": 1, "_base": None, "n": 1}, {"id": 2, "_base": ""}, {"id": 3, "_base": 1}]
        records = [{"id": 1, "n": 1}, {"id": 2, "n": 0}, {"id": 3, "n": 1}]
        self.assert_reads(records, "id: i32 @key n: i32 = 0", "t.json", data)

    def test_an_element_takes_its_own_name(self):
        types = "struct S { kind: string @from(name) n: i32 }"
        data = '<t><r><s><hp n="1"/><mp n="2"/></s></r></t>'
        records = [{"s": [{"kind": "hp", "n": 1}, {"kind": "mp", "n": 2}]}]
        self.assert_reads(records, "s: list<S>", "t.xml", data, types)

    @unittest.skipUnless(sys.platform == "linux", "other systems refuse the name")
    def test_a_file_name_that_is_not_utf8_is_no_string(self):
        self.write("s.schema", 'table T @source("*.json") { s: string @from(file) }')
        self.write(os.fsdecode(b"caf\xe9.json"), [{}])
        result = self.rowcast("check", "s.schema", status=1, errors="replace")
        self.assertIn("T.s: comes from a file or folder whose name is not UTF-8", result.stderr)

    def test_a_path_needs_a_short_number_or_a_known_key(self):
        fields, types = "n: list<i32> m: map<E, i32>", "enum E { a }"
        for name in ("n1234567890", "m_b"):
            data, records = f"m_a\t{name}\n1\t2\n", [{"n": [], "m": {"a": 1}}]
            self.assert_reads(records, fields, "t.tsv", data, types, warning=f'"{name}" is not')

    def test_a_map_key_in_a_path_keeps_its_sign_and_may_follow_a_bracket(self):
        fields = "f: list<map<i32, i32>> g: list<map<string, i32>> mod: map<i32, i32>"
        data = "f[0][-5],g[1][hp],mod_-5,mod-6\n1,2,3,4\n"
        records = [{"f": [{"-5": 1}], "g": [{"hp": 2}], "mod": {"-5": 3, "6": 4}}]
        self.assert_reads(records, fields, "t.csv", data)

    def test_a_key_in_brackets_may_hold_any_mark(self):
        keys = {"a@b.c": 1, "a[0]": 2, "-": 3}
        data = ",".join(f"m[{key}]" for key in keys) + "\n1,2,3\n"
        self.assert_reads([{"m": keys}], "m: map<string, i32>", "t.csv", data)

    def test_an_index_has_no_sign(self):
        data = "n[-1],n[0]\n1,2\n"
        self.assert_reads([{"n": [2]}], "n: list<i32>", "t.csv", data, warning='"n[-1]" is not')

    def test_empty_brackets_are_a_step(self):
        data = "n[][0],n[][1]\n1,2\n"
        self.assert_reads([{"n": [[1, 2]]}], "n: list<list<i32>>", "t.csv", data)

    def test_a_step_keeps_its_leading_underscore(self):
        types, value = "struct S { id: i32 = 0 _id: i32 = 0 }", {"id": 0, "_id": 1}
        records = [{"a": value, "b": [value]}]
        self.assert_reads(records, "a: S b: list<S>", "t.csv", "a._id,b._id\n1,1\n", types)

    def test_a_field_called_add_is_no_edit_of_its_list(self):
        types, data = "struct S { mul: i32 = 1 add: i32 = 0 }", "id,s.add\n1,5\n,6\n"
        records = [{"id": 1, "s": [{"mul": 1, "add": 5}, {"mul": 1, "add": 6}]}]
        self.assert_reads(records, "id: i32 @key s: list<S> @multirow", "t.csv", data, types)

    def test_a_blank_cell_keeps_its_place_in_an_array(self):
        data = 'a0,a1\n" ",5\n\u00a0,6\n'
        self.assert_reads([{"a": [None, 5]}, {"a": [None, 6]}], "a: i32?[2]", "t.csv", data)

    def test_a_blank_attribute_makes_no_element_or_struct(self):
        data, types = '<t><r n0=" " n1="5" s.a=" "/></t>', "struct S { a: i32 = 0 }"
        self.assert_reads([{"n": [5], "s": None}], "n: list<i32> s: S?", "t.xml", data, types)

    def test_a_variant_replaces_an_entry_or_a_dropped_element(self):
        fields, data = "m: map<string, i32> n: list<i32> @none(0)", "m.a,m.a@de,n0,n0@de\n1,2,0,3\n"
        result = self.dump(fields, "t.csv", data, "", "", "--variant", "de")
        self.assertEqual(result.stderr, "")
        self.assertEqual(json.loads(result.stdout), [{"m": {"a": 2}, "n": [3]}])

    def test_one_step_of_a_path_may_be_ignored(self):
        data = "n\tstats.note\n1\tx\n"
        self.assert_reads([{"n": 1}], "n: i32", "t.tsv", data, "", '@ignore("note")')

    def test_a_variant_replaces_a_whole_struct(self):
        types = "struct S { a: i32 = 0 b: list<i32> }"
        data = "s.a\ts.b0\ts@de\n1\t2\t3\n"
        result = self.dump("s: S", "t.tsv", data, types, "", "--variant", "de")
        self.assertEqual(json.loads(result.stdout), [{"s": {"a": 3, "b": []}}])

    def test_a_struct_may_not_be_given_twice(self):
        data = '[{"s": {"a": 1}, "s": {"b": 2}}]'
        types = "struct S { a: i32 = 0 b: i32 = 0 }"
        self.assert_refuses("T.s: is given twice", "s: S", "t.json", data, types)


class Entries(RulesCase):
    FIELD = 'm: map<string, list<i32>> @entries("k", "v")'

    def test_entries_inside_an_element_are_closed_with_it(self):
        data = [{"s": [{"m": [{"k": "a", "v": 1}]}, {"m": [{"k": "b", "v": 2}]}]}]
        records = [{"s": [{"m": {"a": [1]}}, {"m": {"b": [2]}}]}]
        self.assert_reads(records, "s: list<S>", "t.json", data, f"struct S {{ {self.FIELD} }}")

    def test_entries_fill_an_optional_struct(self):
        data, types = [{"s": [{"k": "a", "v": 1}]}], "struct S { a: i32 }"
        self.assert_reads([{"s": {"a": 1}}], 's: S? @entries("k", "v")', "t.json", data, types)

    def test_an_entry_with_parts_is_one_element(self):
        field, types = self.FIELD.replace("i32", "S"), "struct S { a: i32 }"
        data = '<t><r><m k="x"><v a="1"/></m><m k="x"><v a="2"/></m></r></t>'
        self.assert_reads([{"m": {"x": [{"a": 1}, {"a": 2}]}}], field, "t.xml", data, types)

    def test_what_is_no_entry_is_reported(self):
        data = [{"m": [{"k": "a", "v": 1, "w": 2}]}]
        self.assert_reads([{"m": {"a": [1]}}], self.FIELD, "t.json", data, warning='"w" is not')
        self.assert_refuses('but found "5"', self.FIELD, "t.json", [{"m": [5]}])

    def test_a_flag_is_no_array(self):
        self.assert_refuses("found an array", "f: F", "t.json", [{"f": [["a"]]}], "flags F { a }")


class Xml(RulesCase):
    def test_an_attribute_of_a_scalar_is_not_read(self):
        data = '<t><r><n unit="kg">1</n></r></t>'
        self.assert_reads([{"n": 1}], "n: i32", "t.xml", data, warning='"unit" is not read')

    def test_a_lone_union_in_a_list_may_have_only_its_schema_type(self):
        data = f'<t {XSI}><r><e xsi:type="Stun"/></r></t>'
        records = [{"e": [{"type": "stun", "turns": 1}]}]
        self.assert_reads(records, "e: list<Effect>", "t.xml", data, EFFECT)

    def test_a_child_named_like_the_schema_type_is_still_a_field(self):
        data = f'<t {XSI}><r><s xsi:type="a"><type>1</type></s></r></t>'
        types = "struct S { type: i32 }"
        self.assert_reads([{"s": [{"type": 1}]}], "s: list<S>", "t.xml", data, types)

    def test_only_a_field_that_names_the_schema_type_takes_it(self):
        data = f'<t {XSI}><r xsi:type="Axe" type="x"/></t>'
        self.assert_reads([{"type": "x"}], "type: string", "t.xml", data)
        fields = 'type: string kind: string @name("xsi:type")'
        self.assert_reads([{"type": "x", "kind": "Axe"}], fields, "t.xml", data)


@unittest.skipUnless(built_with("PCRE2"), "needs PCRE2")
class Patterns(RulesCase):
    def test_long_text_is_no_runaway(self):
        records = [{"s": "a" * 150_000}]
        self.assert_reads(records, 's: string @pattern("(?:[a-z]| )*")', "t.json", records)

    def test_the_whole_text_must_match(self):
        field = 's: string @pattern("a|(a)(b)$")'
        self.assert_reads([{"s": "ab"}], field, "t.json", [{"s": "ab"}])
        self.assert_refuses("does not match", field, "t.json", [{"s": "ab\n"}])

    def test_classes_take_other_letters_when_asked(self):
        records = [{"s": "Épée"}]
        self.assert_refuses("does not match", r's: string @pattern("\\w+")', "t.json", records)
        self.assert_reads(records, r's: string @pattern("(*UCP)\\w+")', "t.json", records)

    def test_a_bad_pattern_is_named(self):
        words = 'the @pattern("a{2,1}") of s: numbers out of order'
        self.assert_refuses(words, 's: string @pattern("a{2,1}")', "t.json", [])
