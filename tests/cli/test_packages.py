"""Packages against a plain model of the rules, their limits, and `rowcast explain`."""

import copy
import json
import random
import re

from command_case import CommandCase

SCHEMA = """
struct Hide { armor: i32 = 0  marks: list<i32> }
table Beast @source("beasts.json") {
    id: i32 @key
    speed: i32 = 1
    name: string?
    tags: list<i32>
    hide: Hide
    spare: Hide?
}
"""
PLAIN = {"speed": 1, "name": None, "tags": [], "hide": {"armor": 0, "marks": []}, "spare": None}
PATHS = ["speed", "name", "tags", "hide", "hide.armor", "hide.marks", "spare", "spare.armor"]


def some(rng, **makers):
    return {name: make() for name, make in makers.items() if rng.random() < 0.35}


def random_record(rng, key, is_patch):
    def number():
        return rng.randrange(4)

    def numbers():
        return [number() for _ in range(number())]

    def hide():
        return some(rng, armor=number, marks=numbers)

    record = some(rng, speed=number, name=lambda: "ab"[number() % 2], tags=numbers, hide=hide)
    record |= some(rng, spare=hide, **{"tags.add": numbers, "hide.marks.remove": numbers})
    # Only lower keys are bases, so there is no cycle; and those below 4 are never deleted.
    if key and rng.random() < 0.4:
        record["_base"] = rng.randrange(min(key, 4))
    if is_patch:
        record |= some(rng, _clear=lambda: rng.sample(PATHS, 2))
    if is_patch and key >= 4 and rng.random() < 0.2:
        record["_delete"] = True
    return {"id": key, **record}


def merged(lower, upper):
    result = copy.deepcopy(lower)
    for name, value in upper.items():
        both = isinstance(value, dict) and isinstance(result.get(name), dict)
        result[name] = merged(result[name], value) if both else copy.deepcopy(value)
    return result


def given(histories, key):
    """The fields that a record ends up with, before defaults."""
    bases = [record["_base"] for record in histories[key] if "_base" in record]
    base = given(histories, bases[-1]) if bases else {}
    result = merged(base, {})
    for record in histories[key]:
        for path in record.get("_clear", []):
            outer, _, name = path.rpartition(".")
            (result.get(outer, {}) if outer else result).pop(name, None)
        result = merged(merged(base, result), {k: v for k, v in record.items() if k in PLAIN})
        if "tags.add" in record:
            result["tags"] = result.get("tags", []) + record["tags.add"]
        if "hide.marks.remove" in record:
            hide = result.setdefault("hide", {})
            hide["marks"] = [
                m for m in hide.get("marks", []) if m not in record["hide.marks.remove"]
            ]
    return result


def expected(layers):
    histories = {}
    for record in (record for layer in layers for record in layer):
        if record.get("_delete"):
            histories.pop(record["id"], None)
        else:
            histories.setdefault(record["id"], []).append(record)
    records = [{"id": key, **merged(PLAIN, given(histories, key))} for key in histories]
    for record in records:
        if record["spare"] is not None:
            record["spare"] = merged(PLAIN["hide"], record["spare"])
    return records


class Packages(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", SCHEMA)
        self.rowcast("gen", "game.schema", "--compiled", "game.json")

    def test_random_packages_give_what_the_rules_say(self):
        for seed in range(60):
            rng = random.Random(seed)
            layers = [[random_record(rng, key, False) for key in rng.sample(range(7), 7)]]
            self.write("beasts.json", layers[0])
            options = []
            for name in "abcd":
                layers.append([random_record(rng, key, True) for key in rng.sample(range(10), 5)])
                self.write(f"{name}/beasts.json", layers[-1])
                options += ["--package", name]
            output = self.rowcast("dump", "game.json", "Beast", *options).stdout
            self.assertEqual(json.loads(output), expected(layers), f"seed {seed}")

    def test_a_long_chain_of_bases_resolves_and_a_long_cycle_is_one_error(self):
        chain = [{"id": key, "_base": key + 1} for key in range(100_000)]
        self.write("beasts.json", [*chain, {"id": 100_000, "speed": 7}])
        self.assertEqual(self.value("get", "game.json", "Beast", "0")["speed"], 7)
        self.write("beasts.json", [*chain, {"id": 100_000, "_base": 0}])
        self.assertEqual(self.refusal("check", "game.json").count("leads back"), 1)

    def test_a_package_cannot_link_to_a_file_outside_itself(self):
        self.write("beasts.json", [{"id": 1}])
        self.write("private/notes.json", [{"id": 1, "name": "secret"}])
        (self.folder / "mod").mkdir()
        (self.folder / "mod/beasts.json").symlink_to("../private/notes.json")
        faults = self.refusal("dump", "game.json", "Beast", "--package", "mod")
        self.assertIn("mod/beasts.json: error: Beast: the file leads outside its package", faults)

    def test_a_package_that_is_not_there_is_an_error(self):
        self.write("beasts.json", [])
        faults = self.refusal("check", "game.json", "--package", "wintr")
        self.assertIn("wintr: error: there is no such package folder", faults)

    def test_a_second_file_for_one_table_is_not_passed_over_in_silence(self):
        self.write("beasts.json", [{"id": 1}])
        self.write("mod/beasts.json", [{"id": 1, "speed": 2}])
        self.write("mod/beast.csv", "id,speed\n1,3\n")
        result = self.rowcast("check", "game.json", "--package", "mod")
        self.assertIn("mod/beast.csv: warning: Beast: nothing reads this file", result.stderr)

    def test_list_edits_apply_and_warn_in_the_order_of_their_packages(self):
        for seed in range(30):
            rng = random.Random(seed)
            tags, absent, options = [0, 1, 1], [], []
            self.write("beasts.json", [{"id": 1, "spare": {"marks": tags}}])
            for name in "abcdefgh":
                own, removed, added = (rng.choices(range(5), k=rng.randrange(4)) for _ in range(3))
                patch = {"id": 1, "spare.marks.remove": removed, "spare.marks.add": added}
                if rng.random() < 0.2:
                    patch["spare"], tags = {"marks": own}, own
                absent += [(name, str(tag)) for tag in removed if tag not in tags]
                tags = [tag for tag in tags if tag not in removed] + added
                self.write(f"{name}/beasts.json", [patch])
                options += ["--package", name]
            result = self.rowcast("get", "game.json", "Beast", "1", *options)
            self.assertEqual(json.loads(result.stdout)["spare"]["marks"], tags, f"seed {seed}")
            warned = re.findall(r'(\w)/beasts.*Beast\[1\].spare.marks: "(\d)" is to', result.stderr)
            self.assertEqual(warned, absent, f"seed {seed}")

    def test_a_patch_reaches_whichever_of_a_lenient_tables_duplicates_stays(self):
        self.write("game.schema", "table T @lenient { id: i32 @key  a: i32 @range(0, 9)  b: i32 }")
        self.write("t.csv", "id,a,b\n1,10,0\n1,1,0\n1,2,0\n2,1,0\n2,2,0\n3,10,0\n3,1,0\n")
        self.write("mod/t.csv", "id,a,b,_delete\n1,,5,\n2,,,yes\n3,4,,\n")
        self.write("more/t.csv", "id,a,b\n2,7,7\n")
        call = ("dump", "game.schema", "T", "--as", "csv", "--package", "mod")
        self.assertEqual(self.rowcast(*call).stdout.split(), ["id,a,b", "1,1,5", "3,4,0"])
        self.assertEqual(self.rowcast(*call, "--package", "more").stdout.split()[3:], ["2,7,7"])

    def test_a_patchs_fault_is_reported_once_however_many_duplicates_it_reaches(self):
        self.write("game.schema", "table T @lenient { id: i32 @key  a: list<i32>  b: list<i32> }")
        self.write("t.csv", "id,a,_base\n1,1,\n1,2,\n2,,\n2,,\n2,,8\n3,,\n3,,\n")
        self.write("mod/t.csv", "id,a.remove,b.remove,_clear,_base\n1,1,,c,\n2,5,6,,\n3,,,,9\n")
        faults = self.refusal("check", "game.schema", "--package", "mod")
        named = re.findall(r'"(\w)" (?:in _clear|is to be removed|is not a key)', faults)
        self.assertEqual(named, ["8", "c", "5", "6", "9"])

    def test_a_file_is_found_by_name_in_a_sources_folder_with_brackets(self):
        self.write("game.schema", 'table T @source("[DLC]/t.csv") { id: i32 @key }')
        self.write("[DLC]/t.csv", "id\n1\n")
        self.write("mod/[DLC]/t.json", [{"id": 2}])
        call = ("dump", "game.schema", "T", "--package", "mod")
        self.assertEqual(self.value(*call), [{"id": 1}, {"id": 2}])

    def test_clear_takes_the_base_and_refuses_a_name_of_two_fields(self):
        self.write("beasts.json", [{"id": 1, "speed": 5}, {"id": 2, "_base": 1}])
        self.write("mod/beasts.json", [{"id": 2, "_clear": ["_base"]}])
        call = ("get", "game.json", "Beast", "2", "--package", "mod")
        self.assertEqual(self.value(*call)["speed"], 1)
        self.write("game.schema", "table T { id: i32 @key  a_bc: i32?  ab_c: i32? }")
        self.write("t.csv", "id\n1\n")
        self.write("mod/t.csv", "id,_clear\n1,abc\n")
        self.assertIn("fits two fields", self.refusal("check", "game.schema", "--package", "mod"))

    def test_a_file_is_found_by_name_unless_a_source_really_matches_it(self):
        self.write("game.schema", 'table T @source("*/t.csv") { id: i32 @key }')
        self.write("a/t.csv", "id\n1\n")
        self.write("mods/one/t.csv", "id\n2\n")
        call = ("dump", "game.schema", "T", "--package", "mods/one")
        self.assertEqual(self.value(*call), [{"id": 1}, {"id": 2}])

    def test_a_source_goes_down_64_folders_and_no_more(self):
        self.write("game.schema", 'table T @source("**/t.csv") { id: i32 @key }')
        self.write("data/" + "a/" * 64 + "t.csv", "id\n1\n")
        call = ("dump", "game.schema", "T", "--data", "data")
        self.assertEqual(self.value(*call), [{"id": 1}])
        self.write("mod/" + "a/" * 65 + "t.csv", "id\n2\n")
        fault = 'mod: error: T: the source "**/t.csv" leads past the limit of 64 levels of folders'
        self.assertIn(fault, self.refusal(*call, "--package", "mod"))

    def test_explain_names_the_place_that_last_gave_each_field(self):
        self.write(
            "beasts.json",
            '[{"id": 1,\n  "name": "Boar", "speed": 4},\n {"id": 2, "_base": 1, "tags": [5]}]',
        )
        self.write("mod/beast.csv", "id,tags.add,hide.armor\n2,6,3\n")
        lines = self.output("explain", "game.json", "Beast", "2", "--package", "mod").splitlines()
        self.assertEqual(
            [" ".join(line.split()) for line in lines],
            [
                "id = 2 beasts.json:3:9",
                "speed = 4 beasts.json:2:28 (inherited)",
                'name = "Boar" beasts.json:2:11 (inherited)',
                "tags = [5,6] mod/beast.csv:2:2 (package mod)",
                "hide.armor = 3 mod/beast.csv:2:3 (package mod)",
                "hide.marks = [] (not given)",
                "spare = null (not given)",
            ],
        )
        self.assertIn("no record", self.refusal("explain", "game.json", "Beast", "9"))
