"""Packages against a plain model of the rules, their limits, and `rowcast explain`."""

import copy
import json
import random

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
