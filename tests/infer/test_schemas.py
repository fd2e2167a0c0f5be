"""rowcast infer: the schemas that it prints. Every one is checked strictly against its data."""

import contextlib
import datetime
import json
import os
import re
import sqlite3
import string
import unittest

import openpyxl
from command_case import CommandCase, built_with


class InferCase(CommandCase):
    def infer(self, files, *options):
        """The schema for these files, on one line."""
        for name, content in files.items():
            self.write(name, content)
        return self.checked(self.output("infer", *options, *files))

    def checked(self, schema):
        self.write("game.schema", schema)
        self.output("check", "game.schema", "--strict")
        return re.sub(r"\s+", " ", schema)

    def assert_has(self, schema, *parts):
        for part in parts:
            self.assertIn(f" {part} ", schema)

    def assert_columns(self, columns, separator="\t"):
        """`columns` goes from a field as it should be declared to its cells."""
        height = max(map(len, columns.values()))
        rows = [["id", *(field.split(":")[0] for field in columns)]]
        for row in range(height):
            rows.append([str(row), *(cells[row % len(cells)] for cells in columns.values())])
        schema = self.infer({"things.txt": "".join(separator.join(row) + "\n" for row in rows)})
        self.assert_has(schema, *columns)
        return schema

    def dump(self, table):
        return self.value("dump", "game.schema", table)


class Scalars(InferCase):
    def test_each_column_gets_the_narrowest_type_that_loses_nothing(self):
        self.assert_columns(
            {
                "small: i32": ["1", "-7", "0x1F"],
                "wide: i64": ["1", "2147483648"],
                "huge: u64": ["18446744073709551615"],
                "rate: f32": ["0.5", "2", "25%"],
                "whole: f32": ["1.0", "2.0"],
                "exact: f64": ["0.1234567891"],
                "large: f64": ["0.5", "16777217"],
                "open: bool": ["Yes", "no"],
                "is_new: bool": ["0", "1"],
                "count: i32": ["0", "1"],
                "grade: string": ["F"],
                "maybe: i32?": ["", "1"],
                "made: datetime": ["2024-01-31", "2024-02-01T08:00:00Z"],
                'sold: datetime @format("%d/%m/%Y")': ["03/04/2024", "25/12/2024"],
            }
        )

    def test_what_a_number_would_change_stays_text_with_a_comment(self):
        columns = {
            "code: string": ["12", "007"],
            "pasted: string": ["12", "\u00a0007"],
            "phone: string": ["+442079460958"],
            "serial: string": ["123456789012345678901234567890"],
            "pi: string": ["3.14159265358979323846"],
            "mixed: string": ["0.5", "9007199254740993"],
            "version: string": ["1.1", "1.10"],
            "price: string": ["1,234"],
            "day: string": ["03/04/2024"],
            "part: string": ["1E15"],
        }
        self.assertEqual(self.assert_columns(columns).count("// Text: "), len(columns))
        self.assertEqual(self.dump("Thing")[1]["code"], "007")

    def test_a_date_with_an_offset_says_that_it_is_read_as_utc(self):
        schema = self.assert_columns({"made: datetime": ["2024-01-31T08:00:00+01:00"]})
        self.assertIn("// Read as UTC", schema)

    def test_other_numbers_in_the_table_settle_the_decimal_mark(self):
        schema = self.assert_columns({"price: f32": ["1.250,5"], "mass: f32": ["1,250"]}, ";")
        self.assertIn('separator: ";", decimal: ","', schema)
        self.assertEqual(self.dump("Thing"), [{"id": 0, "price": 1250.5, "mass": 1.25}])

    def test_a_few_words_that_recur_are_an_enum(self):
        words = ["common", "Very Rare", "common"] * 3
        schema = self.assert_columns({"rarity: Rarity": words, "name: string": words})
        self.assert_has(schema, "enum Rarity { common, very_rare }")

    def test_words_in_any_script_are_an_enum_and_prose_is_not(self):
        schema = self.assert_columns(
            {
                "side: Side": ["зверь", "Größe", "зверь"] * 3,
                "camp: Camp": ["普通", "魏", "蜀"],
                "cry: string": ["你好。", "再见！"],
            }
        )
        self.assert_has(schema, 'enum Side { zver @name("зверь"), grosse @name("Größe") }')
        self.assert_has(schema, 'common @name("普通"), value_2 @name("魏"), value_3 @name("蜀")')

    def test_european_letters_are_spelled_in_ascii(self):
        words = {"Φωτιά": "fotia", "Ёж": "ezh", "Żółć": "zolc", "Épée": "epee"}
        schema = self.assert_columns({"form: Form": [*words] * 3})
        self.assertEqual(
            re.findall(r'(\w+) @name\("(.*?)"', schema), [(b, a) for a, b in words.items()]
        )

    def test_packed_cells_are_lists_and_prose_is_not(self):
        schema = self.assert_columns(
            {
                'levels: list<i32> @sep(",")': ["1,2,3", "4", ""],
                'tags: list<string> @sep("|")': ["old|rusty", "new", "odd"],
                'home: list<f32> @sep(" ")': ["1 2 0.5"],
                'drops: list<Drop> @sep(";", ":")': ["ore:2;gem:1", "fur:3", "tin:1"],
                "size: Size": ['{"w": 1, "h": 2}'],
                "owner: string": ["Smith, John"],
                "hours: string": ["12:05"],
                "span: string": ["(1,2)"],
            }
        )
        self.assert_has(schema, "struct Drop { name: string, value: i32 }")

    def test_json_strings_stay_text_and_mixed_values_stay_json(self):
        records = [
            {
                "zip": "90210",
                "a": True,
                "b": {"x": 1},
                "c": "x",
                "d": "",
                "e": [1, None],
                "f": True,
            },
            {"zip": "10001", "a": 3, "b": 4, "c": ["y, z"], "d": 5, "e": []},
        ]
        schema = self.infer({"t.json": records})
        self.assert_has(schema, "zip: string", "a: json", "b: json", 'c: list<string> @sep("")')
        self.assert_has(schema, "d: i32?", "e: list<i32?>", "f: bool = false")


class Grids(InferCase):
    def test_titles_types_and_captions_around_the_header(self):
        text = "Shop\n\nid,speed,code\nint,float,string\nNumber,In m/s,As printed\n1,2,3\n2,4,5\n"
        schema = self.infer({"ships.csv": text})
        self.assert_has(schema, 'table Ship @source("ships.csv", header: 3, skip: 2)')
        self.assert_has(schema, "/// In m/s speed: f32", "code: string")
        self.assertEqual(len(self.dump("Ship")), 2)

    def test_a_first_record_with_text_among_numbers_is_still_a_record(self):
        self.infer({"items.csv": "name,price,mass\nCrown,N/A,varies\nAxe,5,1\nBow,7,2\n"})
        self.assertEqual(self.dump("Item")[0], {"name": "Crown", "price": "N/A", "mass": "varies"})

    def test_a_first_record_with_no_number_at_all_is_still_a_record(self):
        for first in ("boss,Crown,free,free", "none,Nothing,N/A,?", "-,Nothing,-,TBD"):
            self.infer({"items.csv": f"id,name,price,mass\n{first}\n1,Axe,5,1\n2,Bow,7,2\n"})
            self.assertEqual(",".join(self.dump("Item")[0].values()), first)

    def test_a_first_record_is_told_from_captions_by_its_first_cell(self):
        for first, count in (("Crown", 3), ("Épée", 3), ("Item name", 2), ("名称", 2)):
            text = f"name,price,mass,range\n{first},free,heavy,far\nAxe,5,1,2\nBow,7,2,3\n"
            self.infer({"items.csv": text})
            self.assertEqual(len(self.dump("Item")), count, first)

    def test_notes_of_several_cells_above_the_header(self):
        schema = self.infer({"mobs.csv": "Saved,today\nBy,Bob\n\nid,name,hp\n1,a,5\n2,b,6\n"})
        self.assert_has(schema, "header: 4) { id: i32 @key name: string hp: i32 }")
        self.assertIn("// The rows above the header are passed over", schema)

    def test_records_above_a_second_header_are_not_passed_over(self):
        self.write("mobs.csv", "id,name\n1,Axe\n2,Bow\n\nid,name,hp\n1,Orc,5\n")
        self.assertIn('"hp" lies past the header', self.refusal("infer", "mobs.csv"))

    def test_a_marked_header_and_comments(self):
        schema = self.infer({"items.tsv": "# Items\n#id\tname\n1\tAxe\n# gone\n#2\tBow\n3\tCap\n"})
        self.assert_has(schema, "id: i32 @key name: string }")
        self.assertEqual(len(self.dump("Item")), 2)

    def test_a_marked_name_beside_the_same_name_unmarked(self):
        for header in ("#id,id,hp", "##id,ID,hp", "# id,//id,hp", "#id,#,hp", "#pos.x,pos_x,pos_y"):
            with self.subTest(header):
                self.infer({"mobs.csv": f"{header}\n,1,5\n,2,6\n"})
                self.assertEqual(len(self.dump("Mob")), 2)

    def test_further_rows_fill_no_list_whose_columns_mean_something_else(self):
        for header in ("#id,id,hp,xp", "id,_base,hp,xp"):
            with self.subTest(header):
                self.infer({"mobs.csv": f"{header}\n1,7,5,1\n,8,6,\n2,9,7,1\n"})
                self.assertEqual(len(self.dump("Mob")), 3)

    def test_marked_rows_that_could_be_records_are_read(self):
        schema = self.infer({"dyes.csv": "colour,cost\n#ff0000,1\nnone,2\n"})
        self.assertIn("comments: false", schema)
        self.assertEqual(self.dump("Dye")[0]["colour"], "#ff0000")

    def test_columns_with_no_name_go_by_position(self):
        self.infer({"notes.csv": "id,,hp\n1,weak,5\n", "spots.csv": "1,Ford,0.5\n2,Weir,1.5\n"})
        self.assertEqual(self.dump("Note"), [{"id": 1, "column_2": "weak", "hp": 5}])
        self.assertEqual(len(self.dump("Spot")), 2)

    def test_dotted_numbered_and_repeated_columns(self):
        header = "id,size.w,size.h,pos_x,pos_y,Drop1Item,Drop1Rate,Drop2Item,Drop2Rate"
        header += ",tag,tag,slot1,slot2"
        self.infer(
            {"mobs.csv": f"{header}\n1,,,2,3,ore,0.5,,,a,b,,9\n2,4,5,6,7,gem,1,tin,1,,,8,\n"}
        )
        first = {"id": 1, "size": None, "pos": {"x": 2, "y": 3}, "tag": ["a", "b"]}
        first |= {"drop": [{"item": "ore", "rate": 0.5}], "slot1": None, "slot2": 9}
        self.assertEqual(self.dump("Mob")[0], first)

    def test_two_header_rows(self):
        schema = self.infer({"bows.tsv": "id\tDamage\t\n\tmin\tmax\n1\t2\t5\n"})
        self.assertIn('header: "1-2"', schema)
        self.assertEqual(self.dump("Bow"), [{"id": 1, "damage": {"min": 2, "max": 5}}])

    def test_rows_with_no_key_continue_a_record(self):
        self.infer({"chests.csv": "id,name,item,count\n1,Oak,ore,2\n,,gem,1\n2,Tin,fur,3\n"})
        self.assertEqual([len(chest["entries"]) for chest in self.dump("Chest")], [2, 1])

    def test_continued_rows_under_dotted_names_or_in_one_column(self):
        chests = "id,loot.kind,loot.item,loot.rare\n1,a,ore,x\n,,gem,\n"
        self.infer({"chests.csv": chests, "bags.csv": "id,name,tag\n1,Sack,old\n,,torn\n"})
        self.assertEqual([each["item"] for each in self.dump("Chest")[0]["loot"]], ["ore", "gem"])
        self.assertEqual(self.dump("Bag"), [{"id": 1, "name": "Sack", "tag": ["old", "torn"]}])

    def test_numbered_parts_in_any_order_and_a_repeated_part(self):
        header = "id,gem[0].kind,gem[1].kind,gem[0].size,gem[1].size,bag.size,bag.tag,bag.tag"
        self.infer({"mobs.csv": f"{header}\n1,a,b,2,3,4,c,d\n"})
        gems = [{"kind": "a", "size": 2}, {"kind": "b", "size": 3}]
        bag = {"size": 4, "tag": ["c", "d"]}
        self.assertEqual(self.dump("Mob"), [{"id": 1, "gem": gems, "bag": bag}])

    def test_numbered_columns_that_are_sorted_as_text(self):
        numbers = sorted(map(str, range(1, 12)))
        self.infer({"mobs.csv": f"id,slot{',slot'.join(numbers)}\n1,{','.join(numbers)}\n"})
        self.assertEqual(self.dump("Mob"), [{"id": 1, "slot": list(range(1, 12))}])

    def test_a_packed_list_may_have_brackets_but_is_not_cut_inside_them(self):
        self.assert_columns(
            {
                'buffs: list<string> @sep("|")': ["heal(5)|burn(2,3)", "slow[1]"],
                'steps: list<string> @sep(";")': ["(a|b);(c|d)"],
                "calls: string": ["hit(1,2)"],
            }
        )

    def test_numbered_columns_that_differ_are_no_list(self):
        text = "id,arg1,arg2,gem1_kind,gem1_size,gem2_kind\n1,a,2,b,3,c\n"
        self.assertNotIn("list<", self.infer({"t.csv": text}))

    def test_the_header_is_found_among_other_rows(self):
        heads = {
            "a column of marks": "##var,id,hp\n##type,int,Health\n##,Number,Life\n,1,5\n,2,6\n",
            "a title with a number": "Mobs of,2024\nid,hp\n1,5\n2,6\n",
            "captions above": "Its number,Its health\nid,hp\n1,5\n2,6\n",
            "captions of one column of numbers": "id,hp\nThe number,Health\n1,x\n2,y\n",
            "a comment with a comma": "#made by me,\n# old ones,are gone\nid,hp,xp\n1,a,b\n2,c,d\n",
            "types below a comment": "id,hp\n# note\nint,int\n1,5\n2,6\n",
            "a banner": "Who,Stats,,More,\nid,hp,lo,xp,lo\n1,5,1,1,1\n2,6,1,1,1\n",
        }
        for about, text in heads.items():
            with self.subTest(about):
                self.assert_has(self.infer({"mobs.csv": text}), "id: i32 @key")
                self.assertEqual([mob["id"] for mob in self.dump("Mob")], [1, 2])
                self.assertIn("hp", self.dump("Mob")[0])

    def test_marked_names_over_two_rows_or_down_a_column(self):
        bows = "##var,id,damage,\n##var,,min,max\n,1,2,5\n"
        self.infer({"bows.csv": bows, "rules.csv": "##column,\nlives,3\nspeed,4\n"})
        self.assertEqual(self.dump("Bow")[0]["damage"], {"min": 2, "max": 5})
        self.assertEqual(self.dump("Rules"), {"lives": 3, "speed": 4})

    def test_names_down_a_column(self):
        self.infer({"rules.csv": "lives,3\ntitle,Kiln\ngravity,9.5\n"})
        self.assertEqual(self.dump("Rules"), {"lives": 3, "title": "Kiln", "gravity": 9.5})

    def test_a_header_alone_and_an_empty_array(self):
        self.infer({"items.csv": "id,name\n", "quests.json": []})
        self.assertEqual(self.dump("Item") + self.dump("Quest"), [])


class Trees(InferCase):
    def test_every_table_in_a_json_file_is_found_and_the_rest_is_kept(self):
        content = {"version": 3, "data": {"items": [{"id": 1}], "mobs": {"4": {"hp": 2}}}}
        schema = self.infer({"world.json": content})
        self.assert_has(schema, 'table Item @source("world.json", path: "data/items")')
        self.assertEqual(self.dump("Mob"), [{"id": 4, "hp": 2}])
        self.assertEqual(self.dump("WorldInfo"), {"version": 3})

    def test_names_that_are_data_make_keys_and_maps(self):
        mobs = {
            "wolf": {"name": "wolf", "tools": {"7": True}},
            "bear": {"name": "bear", "tools": {}},
        }
        schema = self.infer(
            {"mobs.json": mobs, "names.json": {"1": "Axe"}, "cuts.jsonl": "[1]\n[2]\n"}
        )
        self.assert_has(schema, "{ name: string @key tools: map<i32, bool> }")
        self.assertEqual(self.dump("Name"), [{"id": 1, "value": "Axe"}])
        self.assertEqual(self.dump("Cut"), [{"value": [1]}, {"value": [2]}])

    def test_keys_that_are_null_empty_or_repeated(self):
        self.infer(
            {"names.json": {"1": "Axe", "2": None}, "mobs.json": '{"1": {"n": 1}, "1": {"n": 2}}'}
        )
        self.assertEqual(self.dump("Name")[1], {"id": 2, "value": None})
        self.assertEqual(self.dump("Mob"), [{"id": 1, "n": 1}, {"id": 1, "n": 2}])

    def test_an_unknown_extension_gets_a_format(self):
        files = {"a.tmx": '<r><i id="1"/></r>', "b.bytes": [{"id": 1}], "c.dat": "id,n\n1,2\n"}
        formats = re.findall(r'format: "(\w+)"', self.infer(files))
        self.assertEqual(formats, ["xml", "json", "tsv"])

    def test_equal_structs_are_declared_once(self):
        schema = self.infer(
            {"t.json": [{"minCost": {"a": 1, "b": 2}, "maxCost": {"a": 3, "b": 4}}]}
        )
        self.assert_has(schema, "min_cost: Cost max_cost: Cost")

    def test_the_forms_of_xml(self):
        text = """<mobs>
            <mob id="1"><boss/><tags><tag>a</tag><tag>b</tag></tags><say loud="yes">Hi</say>
                <stat key="hp" value="5"/><stat key="mp" value="2"/><line>a, b</line></mob>
            <mob id="2"><name xml:lang="de">Bär</name><line>c</line><line>d</line></mob></mobs>"""
        self.assert_has(self.infer({"mobs.xml": text}), 'table Mob @source("mobs.xml")')
        first, second = self.dump("Mob")
        self.assertEqual((first["boss"], second["boss"], second["name_de"]), (True, False, "Bär"))
        self.assertEqual((first["tags"], first["line"]), (["a", "b"], ["a, b"]))
        self.assertEqual(first["say"], {"value": "Hi", "loud": True})
        self.assertEqual(first["stat"], {"hp": 5, "mp": 2})

    def test_a_wrapper_whose_child_only_starts_like_one_of_its_fields(self):
        text = '<r><m id="1"><points><point p="1"/><point p="2"/></points></m></r>'
        self.assert_has(self.infer({"t.xml": text}), "points: list<Point>")

    def test_entries_that_stay_text_say_why(self):
        text = '<r><m id="1"><s name="a" value="007"/><s name="b" value="1"/></m></r>'
        field = 's: map<string, string> @entries("name", "value")'
        self.assert_has(self.infer({"t.xml": text}), f"its leading zero. {field}")

    def test_names_are_numbers_only_if_they_have_digits(self):
        schema = self.infer({"t.json": [{"id": 1, "say": {"_": "Hi"}, "odds": {"1-5": 2}}]})
        self.assert_has(schema, "say: Say odds: map<string, i32>")

    def test_an_attribute_beside_a_child_of_its_name_may_be_the_key(self):
        text = '<r><m id="1"><id>a</id></m><m id="2"><id>a</id></m></r>'
        self.assert_has(self.infer({"t.xml": text}), 'id_attribute: i32 @key @name("@id")')

    def test_wrapped_entries_are_a_map_unless_one_is_empty(self):
        text = '<r><m id="1"><stats><stat key="a" value="1"/>%s</stats></m></r>'
        self.assert_has(self.infer({"t.xml": text % ""}), "stats: map<string, i32>")
        self.assert_has(self.infer({"t.xml": text % "<stat/>"}), "stats: list<Stat>")

    def test_like_files_of_nothing_but_arrays(self):
        self.infer({"map1.json": [[1, 2], [3, 4]], "map2.json": [[5, 6]]})
        self.assertEqual([row["value"] for row in self.dump("Map")], [[1, 2], [3, 4], [5, 6]])

    def test_text_around_a_child_that_is_elsewhere_an_attribute_gets_its_comment(self):
        text = '<r><m b="1">Hi</m><m>Say <b>2</b> now</m></r>'
        self.assertIn("Their places in it are not kept", self.infer({"t.xml": text}))

    def test_an_empty_object_counts_as_a_value_of_one_thing(self):
        boss = {"hp": 1, "mp": 2, "speed": 3, "flags": {}, "drops": [{"n": 1}]}
        self.assert_has(self.infer({"boss.json": boss}), "drops: list<Drop>")

    def test_suffixes_tell_types_unless_they_tell_names_apart(self):
        text = '<r><m hp_i="5" code_s="12" n_i="1" n_f="0.5"/></r>'
        self.assert_has(
            self.infer({"t.xml": text}), "{ hp: i32 code: string @key n_i: i32 n_f: f32 }"
        )

    def test_xsi_type_is_a_field_at_any_depth(self):
        text = """<r xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
            <spell id="1" xsi:type="Bolt" type="fire"><effect xsi:type="g:Stun"/></spell>
            <spell id="2" xsi:type="Aura"><cost xsi:type="Gold">5</cost>
                <effect xsi:type="Heal" hp="2"/><effect xsi:type="Stun"/></spell></r>"""
        self.assert_has(self.infer({"spells.xml": text}), 'type: string @name("xsi:type")')
        bolt, aura = self.dump("Spell")
        self.assertEqual((bolt["type_2"], bolt["type"], aura["type_2"]), ("Bolt", "fire", "Aura"))
        self.assertEqual(bolt["effect"], [{"type": "Stun", "hp": None}])
        self.assertEqual(aura["cost"], {"value": 5, "type": "Gold"})

    def test_xsi_type_alone_makes_a_record_and_is_apart_from_a_child_named_type(self):
        text = """<r xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><t xsi:type="Idle"/>
            <t><op xsi:type="Add"><type>5</type></op><op><type>6</type></op></t></r>"""
        self.infer({"t.xml": text})
        ops = [{"type_2": "Add", "type": 5}, {"type_2": None, "type": 6}]
        self.assertEqual(self.dump("T"), [{"type": "Idle", "op": []}, {"type": None, "op": ops}])

    def test_xml_records_with_names_of_their_own_and_text_between_records(self):
        files = {"mobs.xml": '<r><wolf hp="1"/><bear hp="2"/></r>', "none.xml": "<r/>"}
        self.infer({**files, "bows.xml": '<r>Made in <b id="1"/><b id="2"/>May</r>'})
        self.assertEqual(self.dump("Mob")[1], {"element": "bear", "hp": 2})
        self.assertEqual(self.dump("None"), [])
        self.assertRegex(self.dump("BowsInfo")["value"], "Made in *May")

    def test_very_many_names_are_a_map_and_repeated_keys_are_not(self):
        words = "".join(f"<w{number}>{number}</w{number}>" for number in range(1100))
        stats = '<stat key="a" value="1"/><stat key="a" value="2"/>'
        schema = self.infer({"t.xml": f'<r><t id="1"><words>{words}</words>{stats}</t></r>'})
        self.assert_has(schema, "words: map<string, i32> stat: list<Stat>")

    def test_json_that_no_struct_can_hold(self):
        deep = "[" * 30 + "]" * 30
        self.infer({"t.json": f'[{{"id": 1, "odd": {{"": 1}}, "deep": {deep}}}]'})
        self.assertEqual(self.dump("T")[0]["odd"], {"": 1})
        self.assertEqual(json.dumps(self.dump("T")[0]["deep"]), deep)

    def test_many_like_members_are_records_or_entries(self):
        texts = {f"line_{letter}": "Hi" for letter in string.ascii_lowercase}
        skills = {name: {"cost": 1} for name in ("dig", "run", "fly")}
        files = {"texts.json": texts, "orcs.json": [{"id": 1, "skills": skills}]}
        schema = self.infer({**files, "users.json": {"5000000000": {"age": 1}}})
        self.assert_has(schema, "key: string @key value: string @value", "id: i64 @key")
        self.assert_has(schema, "skills: map<string, Skill>")

    def test_an_attribute_and_children_of_one_name(self):
        self.infer({"mobs.xml": '<r><mob guard="5"><guard>a</guard><guard>b</guard></mob></r>'})
        self.assertEqual(self.dump("Mob"), [{"guard_attribute": 5, "guard": ["a", "b"]}])

    def test_such_an_attribute_in_two_letter_cases(self):
        text = '<r><m a="5"><a>x</a></m><m A="6"><A>y</A></m></r>'
        self.infer({"mobs.xml": text})
        self.assertEqual(
            [[*mob.values()] for mob in self.dump("Mob")],
            [[5, "x", None, None], [None, None, 6, "y"]],
        )

    def test_an_element_is_no_wrapper_if_its_child_reads_as_a_path_or_has_a_name_to_keep(self):
        text = """<r><mob id="1"><stats><hp>5</hp></stats><tags><tag>a</tag></tags>
            <ws><w.x><w><x>1</x></w></w.x><w.x><w><x>2</x></w></w.x></ws></mob></r>"""
        self.infer({"mobs.xml": text})
        ws = {"w_x": [{"w": {"x": 1}}, {"w": {"x": 2}}]}
        self.assertEqual(self.dump("Mob"), [{"id": 1, "stats": {"hp": 5}, "tags": ["a"], "ws": ws}])

    def test_a_null_that_is_named_like_a_field_before_keyed_records(self):
        for name in ("hp", "key"):
            content = {name: None, "wolf": {"hp": 1}, "bear": {"hp": 2}}
            self.infer({"mobs.json": content})
            self.assertEqual(self.dump("Mobs"), content)

    def test_a_file_for_each_record_is_one_table(self):
        for name, health in (("wolf", 5), ("bear", 9)):
            self.write(f"monsters/{name}.xml", f"<monster><hp>{health}</hp><xp>1</xp></monster>")
        schema = self.checked(self.output("infer", "./monsters/"))
        self.assert_has(schema, 'table Monster @source("monsters/*.xml", path: ".")')
        self.assertEqual(self.value("get", "game.schema", "Monster", "bear")["hp"], 9)

    def test_numbered_files_share_a_table_unless_their_keys_clash(self):
        files = {
            "a1.csv": "id\n1\n",
            "a2.csv": "id\n2\n",
            "b1.csv": "id,n\n1,1\n",
            "b2.csv": "id,n\n1,1\n",
        }
        self.assert_has(self.infer(files), 'table A @source("a*.csv")', "table B1", "table B2")


class KeysAndRefs(InferCase):
    def test_keys(self):
        schema = self.infer(
            {
                "items.csv": "name,ItemID\nAxe,1\nBow,2\n",
                "words.csv": "id,code\n1,a\n1,b\n",
                "ranks.csv": "skill_id,level,cost\n1,1,5\n1,2,6\n2,1,7\n",
                "spots.csv": "x,y\n1,2\n3,4\n",
            }
        )
        self.assert_has(schema, "item_id: i32 @key", "id: i32 code: string @key", "x: i32 y: i32 }")
        self.assert_has(schema, "skill_id: i32 @key level: i32 @key")

    def test_a_ref_needs_both_its_name_and_all_its_values(self):
        mobs = [
            {"id": 1, "level": 2, "rewardItem": 1, "item_count": 2, "drops": [{"item_id": 2}]},
            {"id": 2, "level": 1, "parent": 1, "item_ids": [1, 2], "key_item": 9, "old_item_id": 0},
            {"id": 3, "level": 3, "key_item": 1, "old_item_id": 2, "item_code": "axe"},
        ]
        schema = self.infer({"items.csv": "id,code\n1,axe\n2,bow\n3,cap\n", "mobs.json": mobs})
        self.assert_has(schema, "reward_item: ref Item?", "item_id: ref Item", "parent: ref Mob?")
        self.assert_has(schema, "item_ids: list<ref Item>", "item_code: ref Item.code?")
        self.assert_has(schema, "level: i32", "item_count: i32?", "code: string @unique")
        self.assert_has(schema, '// No ref, since Item has no "9". key_item: i32?')
        self.assert_has(schema, "@none(0) if that means none. old_item_id: i32?")

    def test_one_value_for_none_makes_an_optional_ref_if_nothing_is_lost(self):
        first = {"id": 1, "item_id": 0, "next": -1, "key_item_code": "none", "item_ids": [0, 1]}
        first |= {"item_codes": ["", "axe"], "level": 0, "old_item_id": 0, "loot": [{"item_id": 0}]}
        second = {"id": 2, "item_id": 2, "next": 1, "key_item_code": "bow", "item_ids": [2]}
        second |= {"item_codes": [], "level": 1, "old_item_id": 0, "loot": [{"item_id": 1}]}
        files = {"items.csv": "id,code\n1,axe\n2,bow\n", "levels.csv": "id\n1\n2\n"}
        schema = self.infer({**files, "mobs.json": [first, second]})
        self.assert_has(schema, "item_id: ref Item? @none(0)", "next: ref Mob? @none(-1)")
        self.assert_has(schema, 'key_item_code: ref Item.code? @none("none")')
        self.assert_has(schema, "item_codes: list<ref Item.code?>")
        first |= {"item_id": None, "next": None, "key_item_code": None, "item_codes": [None, "axe"]}
        self.assertEqual(self.dump("Mob"), [first, second])

    def test_names_with_no_mark_between_their_words_or_in_another_script(self):
        schema = self.infer(
            {
                "vocations.csv": "id,fromvoc\n1,2\n2,2\n",
                "宠物.csv": "id\n1\n2\n",
                "upgrade_grades.csv": "id\n1\n2\n",
                "mobs.csv": "id,vocationid,parentid,宠物ID,grade,liquid\n5,2,5,2,2,2\n6,2,5,2,2,2",
            }
        )
        self.assert_has(schema, "fromvoc: ref Vocation", "vocationid: ref Vocation")
        self.assert_has(schema, "parentid: ref Mob", 'ref Table2 @name("宠物ID")')
        self.assert_has(schema, "grade: i32", "liquid: i32")

    def test_ids_that_two_tables_have_are_no_ref(self):
        ids = "id\n1000\n2000\n"
        schema = self.infer({"aa.csv": ids, "bb.tsv": ids, "ships.csv": "id,motor_id\n1,2000\n"})
        self.assert_has(schema, "// It could be a ref to Aa or to Bb. motor_id: i32")

    def test_a_table_that_is_named_where_it_is_meant_loses_a_tie(self):
        ids = "id\n1000\n2000\n3000\n"
        ships = "id,motor_id,horn_sound_id\n1,2000,3000\n"
        schema = self.infer({"parts.csv": ids, "sounds.tsv": ids, "ships.csv": ships})
        self.assert_has(schema, "motor_id: ref Part", "horn_sound_id: ref Sound")

    def test_a_key_is_a_ref_if_it_takes_a_block_of_another_tables_keys(self):
        def table(*ids):
            return "id\n" + "".join(f"{each}\n" for each in ids)

        files = {"things.csv": table(*range(1000, 1005), *range(7000, 7005))}
        files |= {"bows.tsv": table(7000, 7001, 7002), "quests.txt": table(1001, 1002, 1003)}
        schema = self.infer(files)
        self.assertEqual(re.findall(r"id: ([\w ]+) @key", schema), ["i32", "ref Thing", "i32"])

    def test_a_name_that_is_cut_short_or_ends_in_two_words_with_no_mark(self):
        mobs = "id,fire_ani_id,nextquest,side_questids,typeid\n5,1,2,2,2\n"
        files = dict.fromkeys(("animations.csv", "quests.tsv", "mob_types.txt"), "id\n1\n2\n")
        schema = self.infer({**files, "mobs.csv": mobs})
        self.assert_has(schema, "fire_ani_id: ref Animation nextquest: ref Quest")
        self.assert_has(schema, "side_questids: ref Quest typeid: ref MobType")

    def test_the_key_may_follow_empty_columns(self):
        schema = self.infer({"t.csv": "spare,unused,entry,hp\n,,7,1\n,,8,1\n"})
        self.assert_has(schema, "entry: i32 @key")

    def test_values_alone_make_a_ref_but_not_of_a_lone_key(self):
        files = {"parts.csv": "id\n1000\n2000\n3000\n", "ships.csv": "id,motor_id\n2000,3000\n"}
        schema = self.infer(files)
        self.assert_has(schema, "id: i32 @key // A ref by its values alone. motor_id: ref Part")

    def test_a_word_for_a_relative_points_into_its_own_table(self):
        schema = self.infer(
            {"units.csv": "id,Upgrades To,Requires,required_level\n1,2,,1\n2,,1,2\n"}
        )
        self.assert_has(schema, "upgrades_to: ref Unit? requires: ref Unit? required_level: i32")

    def test_numbered_ids_name_their_table(self):
        files = {"bows.csv": "id\n1\n2\n", "orcs.csv": "id,bow_id2,bow_id5\n1,2,1\n"}
        self.assert_has(self.infer(files), "bow_id2: ref Bow bow_id5: ref Bow")

    def test_short_numbers_among_text_are_no_sign_of_a_ref(self):
        files = {"gates.csv": "id\nx\n1\n2\n3\n", "mobs.csv": "id,hp\n1,1\n2,2\n3,x\n"}
        self.assertNotIn(" ref ", self.infer(files))

    def test_keys_that_name_each_other_do_not_go_round(self):
        schema = self.infer({"cats.csv": "dog_id\n1\n2\n", "dogs.csv": "cat_id\n1\n2\n"})
        self.assertEqual(schema.count(": ref "), 1)

    def test_base_is_left_to_inherit_only_where_it_can(self):
        bows = "id,_base,range\na,,20\nb,a,\n"
        schema = self.infer({"bows.csv": bows, "caps.csv": "id,_base\na,a\n"})
        self.assert_has(schema, "id: string @key", "records would inherit from it.")
        self.assertEqual(self.dump("Bow")[1], {"id": "b", "range": 20})
        self.assertEqual(self.dump("Cap"), [{"id": "a", "base": "a"}])
        self.infer({"caps.json": {"a": {"_base": "z"}, "b": {"_base": "z"}}})
        self.assertEqual(self.dump("Cap")[1], {"key": "b", "base": "z"})


class Names(InferCase):
    def test_names_in_any_script_become_fields(self):
        schema = self.infer(
            {"道具.csv": "编号,等級上限,Größe,Цена,2nd,maxHP,a,A\n1,剑,2,3,4,5,6,7\n"}
        )
        self.assert_has(schema, 'id: i32 @key @name("编号")', 'field_2: string @name("等級上限")')
        self.assert_has(
            schema, 'grosse: i32 @name("Größe")', 'tsena: i32 @name("Цена")', "max_hp: i32"
        )
        self.assertEqual(list(self.dump("Item")[0].values()), [1, "剑", 2, 3, 4, 5, 6, 7])

    def test_common_east_asian_words_are_put_into_english(self):
        schema = self.infer({"怪物表.csv": "番号,最大生命值,이름,スキルID\n1,2,a,3\n"})
        names = re.findall(r"(\w+): \w+ @", schema)
        self.assertEqual(names, ["id", "max_hp", "name", "skill_id"])
        self.assert_has(schema, "table Monster")

    def test_the_words_for_id_and_table_tell_a_ref_beside_unknown_ones(self):
        schema = self.infer({"宠物表.csv": "番号\n1\n2\n", "mobs.csv": "id,宠物编号\n5,2\n"})
        self.assert_has(schema, 'field_2: ref Table1 @name("宠物编号")')

    def test_no_two_names_clash_in_c(self):
        stems = ("item", "items", "item_get", "item_rows", "schema", "string", "list_of_i32", "2d")
        self.infer({f"{stem}.json": [{"id": 1, stem: {"class": [1]}}] for stem in stems})

    def test_text_from_the_data_stays_text(self):
        text = 'id,"a""); table X {\nb",n\n"The id\n} table Y {",*/,Count\n1,007,2\n'
        self.infer({"a[1]*.csv": text, "a1.csv": "x\n1\n"}, "--namespace", "shop")
        self.assertEqual(len(re.findall(r"^table", self.read("game.schema"), re.MULTILINE)), 2)
        for name in ("a b", "rowcast"):
            self.refusal("infer", "a1.csv", "--namespace", name, status=2)


class Containers(InferCase):
    def infer_database(self, script):
        with contextlib.closing(sqlite3.connect(self.folder / "game.db")) as db:
            db.executescript(script)
        return self.checked(self.output("infer", "game.db"))

    @unittest.skipUnless(built_with("LIBZIP"), "built without ROWCAST_WITH_LIBZIP")
    def test_each_sheet_is_a_table(self):
        book = openpyxl.Workbook()
        weapons, spells = book.create_sheet("Weapons"), book.create_sheet("Spells")
        for row in (["Armoury"], ["id", "damage", None, "time"], [1, 2, 5, 45322]):
            weapons.append(row)
        weapons.merge_cells("A1:D1")
        weapons.merge_cells("B2:C2")
        for row in (["id", "weapon", "cost"], [1, 1, "=1+1"]):
            spells.append(row)
        book.save(self.folder / "game.xlsx")
        result = self.rowcast("infer", "game.xlsx", status=1)
        self.assertIn('game.xlsx:Spells: error: "cost" cannot be loaded', result.stderr)
        self.assert_has(self.checked(result.stdout), "weapon: ref Weapon")
        weapon = {"id": 1, "damage": [2, 5], "time": 45322}
        self.assertEqual(self.dump("Weapon"), [weapon])

    @unittest.skipUnless(built_with("LIBZIP"), "built without ROWCAST_WITH_LIBZIP")
    def test_a_sheet_with_the_name_that_it_was_made_with_is_named_after_its_file(self):
        for title in ("Sheet1", "工作表1", "シート1"):
            book = openpyxl.Workbook()
            book.active.title = title
            book.active.append(["id"])
            book.save(self.folder / "bows.xlsx")
            self.assert_has(self.checked(self.output("infer", "bows.xlsx")), "table Bow")

    @unittest.skipUnless(built_with("LIBZIP"), "built without ROWCAST_WITH_LIBZIP")
    def test_a_column_with_an_error_is_left_out_and_not_its_family(self):
        book = openpyxl.Workbook()
        book.active.append(["id", "slot1", "slot2", "pos_x", "pos_y"])
        book.active.append([1, 2, "#N/A", 3, "#N/A"])
        book.save(self.folder / "mobs.xlsx")
        result = self.rowcast("infer", "mobs.xlsx", status=1)
        self.assertIn('"slot2" cannot be loaded', result.stderr)
        self.checked(result.stdout)
        self.assertEqual(self.dump("Mob"), [{"id": 1, "slot1": 2, "pos_x": 3}])

    def infer_sheet(self, rows, merged=None, status=1):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row.split(","))
        if merged:
            book.active.merge_cells(merged)
        book.save(self.folder / "mobs.xlsx")
        return self.rowcast("infer", "mobs.xlsx", status=status)

    @unittest.skipUnless(built_with("LIBZIP"), "built without ROWCAST_WITH_LIBZIP")
    def test_a_row_of_types_is_whatever_the_reader_takes_for_one(self):
        for rows, merged, status in (
            (["id,a,b", "int,int,#N/A", "x,y,z"], None, 0),
            (["id,a,b", "str,str,own", "x,y,#N/A"], None, 1),
            (["id,a,a", "str,own,own", "x,y,#N/A"], None, 1),
            (["id,a", "text", "x,y"], "A2:B2", 0),
        ):
            with self.subTest(rows):
                self.checked(self.infer_sheet(rows, merged, status).stdout)
                self.assertEqual([mob["id"] for mob in self.dump("Mob")], ["x"])

    @unittest.skipUnless(built_with("LIBZIP"), "built without ROWCAST_WITH_LIBZIP")
    def test_no_table_is_drafted_if_a_column_with_an_error_cannot_be_left_out(self):
        for rows in (
            ["id,ID", "1,#N/A"],
            ["id,_base", "1,#N/A"],
            ["id,pos.x,#pos.x", "1,#N/A,2"],
            ["id,dye,hp", "#N/A,red,1", ",#f00,2"],
            ["id,hp,drop", "1,5,#N/A", ",,7", "2,6,8"],
        ):
            with self.subTest(rows):
                result = self.infer_sheet(rows)
                self.assertIn("cannot be loaded", result.stderr)
                self.assertNotIn("table", result.stdout)

    @unittest.skipUnless(built_with("LIBZIP"), "built without ROWCAST_WITH_LIBZIP")
    def test_a_sheets_dates_are_known_by_their_format(self):
        book = openpyxl.Workbook()
        events, rules = book.create_sheet("Events"), book.create_sheet("Rules")
        day = datetime.datetime(1990, 1, 31, 8)
        for row in (["id", "a", "b", "c"], [1, day, 45322, day], [2, "2024-02-01", 7, "soon"]):
            events.append(row)
        events["C2"].number_format = events["C3"].number_format = '[Red]0\\d "days"'
        for row in (["lives", 3], ["opens", day], ["title", "Kiln"]):
            rules.append(row)
        rules["B2"].number_format = "mm-dd-yy"
        book.save(self.folder / "game.xlsx")
        schema = self.checked(self.output("infer", "game.xlsx"))
        self.assert_has(schema, "a: datetime b: i32", "as their day numbers. c: string")
        self.assertEqual(self.dump("Event")[0]["a"], "1990-01-31T08:00:00Z")
        self.assertEqual(self.dump("Rules")["opens"], "1990-01-31T08:00:00Z")

    @unittest.skipUnless(built_with("SQLITE"), "built without ROWCAST_WITH_SQLITE")
    def test_each_sql_table_is_a_table(self):
        schema = self.infer_database(
            "CREATE TABLE ports (id, depth REAL); CREATE TABLE ships (id, port_id, name);"
            "INSERT INTO ports VALUES (5, 3);"
            "INSERT INTO ships VALUES (1, 5, NULL), (2, 5, '#')"
        )
        self.assert_has(schema, 'table Ship @source("game.db", table: "ships")')
        self.assert_has(schema, "depth: f32", "port_id: ref Port", "name: string?")

    @unittest.skipUnless(built_with("SQLITE"), "built without ROWCAST_WITH_SQLITE")
    def test_the_keys_that_a_database_declares(self):
        schema = self.infer_database(
            "CREATE TABLE ports (name, entry INTEGER PRIMARY KEY, depth REAL, icy BOOLEAN);"
            "CREATE TABLE trips (id, home REFERENCES ports, day, PRIMARY KEY (home, day));"
            "INSERT INTO ports VALUES ('Ford', 5, NULL, 1);"
            "INSERT INTO trips VALUES (1, 5, 7), (2, 5, 8)"
        )
        self.assert_has(schema, "name: string entry: i32 @key depth: f64? icy: bool")
        self.assert_has(schema, "id: i32 home: ref Port @key day: i32 @key")


class BadInput(InferCase):
    def test_each_unreadable_file_is_named_and_the_rest_is_printed(self):
        files = {
            "cut.json": "[{",
            "empty.csv": "",
            "long.csv": "a,b\n1,2\n3,4,5\n",
            "bad.xml": "<a>",
        }
        for name, text in {**files, "items.csv": "id\n1\n", "README.txt": "", ".x.csv": ""}.items():
            self.write(f"data/{name}", text)
        result = self.rowcast("infer", "data", "gone.tsv", status=1)
        named = re.findall(r"^(?:data/)?([^:]+):.*error", result.stderr, re.MULTILINE)
        self.assertEqual(sorted(named), sorted([*files, "gone.tsv"]))
        self.assertEqual(re.findall(r"table (\w+)", self.checked(result.stdout)), ["Item"])

    def test_a_folder_with_no_data_is_an_error(self):
        self.write("docs/notes.md", "")
        self.write("items.csv", "id\n1\n")
        self.assertIn("docs: error", self.rowcast("infer", "items.csv", "docs", status=1).stderr)

    def test_a_value_that_no_schema_can_load_is_never_dropped_in_silence(self):
        self.write("items.json", '[{"id": 1, "cost": 2, "cost": 3}]')
        result = self.rowcast("infer", "items.json", status=1)
        self.assertIn('"cost" cannot be loaded: one object has it twice', result.stderr)
        self.assertIn('@ignore("cost")', self.checked(result.stdout))

    def test_what_no_schema_can_describe_is_refused_with_its_reason(self):
        names = [f"c{number}x" for number in range(4100)]
        for name, content, reason in (
            ("one.json", "5", 'expected "[" or "{"'),
            ("wide.csv", ",".join(names), "limit of 4096 fields"),
            ("wide.jsonl", dict.fromkeys(names, 1), "limit of 4096 fields"),
            ("kin.csv", "id,_base,base\n1,2,3\n", "differs only by its _"),
            ("two.xml", '<r xmlns:p="p"><t a="1" p:a="2"/><t a="1"/></r>', "two attributes"),
        ):
            self.write(name, content)
            self.assertIn(reason, self.refusal("infer", name))

    def test_an_encoding_reaches_the_schema(self):
        (self.folder / "items.csv").write_bytes("id,name\n1,剑\n".encode("gbk"))
        self.assertIn("encoding", self.refusal("infer", "items.csv"))
        self.checked(self.output("infer", "items.csv", "--encoding", "GBK"))
        self.assertEqual(self.dump("Item"), [{"id": 1, "name": "剑"}])

    def test_a_closed_pipe_is_quiet_and_a_full_disk_is_an_error(self):
        self.write("items.csv", "id\n1\n")
        for command in ("infer", "cat"):
            reader, writer = os.pipe()
            os.close(reader)
            self.assertEqual(self.rowcast(command, "items.csv", stdout=writer).stderr, "")
            os.close(writer)
            with open("/dev/full", "w") as full:
                self.assertIn(
                    "space", self.rowcast(command, "items.csv", stdout=full, status=1).stderr
                )


if __name__ == "__main__":
    unittest.main()
