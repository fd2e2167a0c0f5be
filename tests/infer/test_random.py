"""Whatever the data, the schema that infer prints loads it strictly and with every value."""

import collections
import csv
import io
import json
import os
import random
import re
import unittest
from xml.sax.saxutils import escape, quoteattr

from command_case import CommandCase

NAMES = [
    *("id", "ID", "name", "Name", "key", "value", "type", "class", "table", "min", "file", "x"),
    *("display_name", "displayName", "tags", "item_id", "parent", "slot0", "slot1", "slot2"),
    *("pos", "pos.x", "pos.y", "pos_x", "pos_y", "drop1_item", "drop2_item", "hp_i", "rate_f"),
    *("name_s", "名称", "价格", "Цена", "größe", "schema", "list", "item", "items", "_", "a-b"),
]
LOOSE_NAMES = [
    "7",
    "2nd",
    "a b",
    "a[0]",
    "a[1]",
    "x*",
    "q?",
    'say "hi"',
    "name@de",
    "a/b",
    "%",
    "*/",
]
KINDS = [
    ["0", "1"],
    ["1", "2", "3", "-4", "1000", "2147483648"],
    ["18446744073709551615", "7"],
    ["99999999999999999999999", "-1", "18446744073709551615"],
    ["0.5", "1.25", "3", "0.1234567891234", "9007199254740993"],
    ["007", "12", "000"],
    ["true", "false"],
    ["fire", "ice", "Ice", "ice storm", "class"],
    ["fire", "ice"],
    ["1|2", "3", "4|5|6"],
    ["a;b", "c"],
    ["5:2;9:1", "4:4"],
    ["Hits hard, and then some.", "稀有", "[new", "{x}", "a\nb", "<b>&", "N/A", "-"],
]
FILES = 25
SEEDS = range(int(os.environ.get("ROWCAST_INFER_SEEDS", "4")))


def atoms(value):
    """The smallest pieces of all values, so that it does not matter how they are grouped."""
    if isinstance(value, (list, dict)):
        parts = value.values() if isinstance(value, dict) else value
        return [atom for part in parts for atom in atoms(part)]
    text = "" if value is None else json.dumps(value) if not isinstance(value, str) else value
    words = re.split(r"[|;:,_\s]+", text.lower())
    return [
        {"true": "1", "false": "0"}.get(word, word.removesuffix(".0")) for word in words if word
    ]


class Maker:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.values = []

    def scalar(self, kind):
        self.values.append(self.dice.choice(kind))
        return self.values[-1]

    def shape(self, names, depth):
        """A list of values, a dict of shapes, or a tuple of the one shape that repeats."""
        roll = self.dice.random()
        if depth and (roll < 0.6 or depth > 3):
            return self.dice.choice(KINDS)
        if depth and roll < 0.8:
            return (self.shape(names, depth + 1),)
        chosen = self.dice.sample(names, self.dice.randint(1, 6))
        return {name: self.shape(names, depth + 1) for name in chosen}

    def json_value(self, shape):
        if self.dice.random() < 0.04:
            shape = self.shape(NAMES, 3)
        if isinstance(shape, dict):
            return self.json_object(shape)
        if isinstance(shape, tuple):
            return [self.json_value(shape[0]) for _ in range(self.dice.randint(0, 3))]
        if self.dice.random() < 0.06:
            return self.dice.choice([None, ""])
        text = self.scalar(shape)
        is_bare = re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?|true|false", text)
        return json.loads(text) if is_bare and self.dice.random() < 0.95 else text

    def json_object(self, shape):
        return {n: self.json_value(part) for n, part in shape.items() if self.dice.random() < 0.9}

    def json_file(self):
        shape = self.shape(NAMES + LOOSE_NAMES, 0)
        records = [self.json_object(shape) for _ in range(self.dice.choice([1, 2, 5, 12]))]
        keyed = {f"k{number}": record for number, record in enumerate(records)}
        wrapped = {"version": 2, "data": {self.dice.choice(NAMES): records}}
        return json.dumps(self.dice.choice([records, records, keyed, wrapped, {"all": keyed}]))

    def element(self, name, shape):
        if isinstance(shape, tuple):
            return "".join(self.element(name, shape[0]) for _ in range(self.dice.randint(0, 3)))
        if self.dice.random() < 0.08:
            return f"<{name}/>"
        if isinstance(shape, list):
            mark = self.dice.choice([""] * 40 + [' xml:lang="de"', ' xsi:nil="false"'])
            return f"<{name}{mark}>{escape(self.scalar(shape))}</{name}>"
        attributes = inside = ""
        for child, part in shape.items():
            if isinstance(part, list) and len(child) % 2:
                attributes += f" {child}={quoteattr(self.scalar(part))}"
            elif self.dice.random() < 0.9:
                inside += self.element(child, part)
        if self.dice.random() < 0.05:
            attributes += f' xsi:type="{self.scalar(KINDS[8])}"'
        if self.dice.random() < 0.03:
            attributes += ' xml:lang="de"'
        if self.dice.random() < 0.05:
            attributes += f' extra="{self.scalar(KINDS[1])}"'
        for _ in range(self.dice.choice([0] * 30 + [1, 2])):
            inside += self.element("extra", self.dice.choice([KINDS[1], {"x": KINDS[0]}]))
        if self.dice.random() < 0.1:
            inside += self.scalar(KINDS[1])
        return f"<{name}{attributes}>{inside}</{name}>"

    def xml_file(self):
        shape = self.shape(NAMES, 0)
        records = "".join(self.element("thing", shape) for _ in range(self.dice.choice([1, 3, 12])))
        root = self.dice.choice([">%s", ' version="2"><things>%s</things>']) % records
        return f'<r xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"{root}</r>'

    def grid_file(self, separator):
        names = self.dice.choices(NAMES + LOOSE_NAMES[1:], k=self.dice.randint(1, 8))
        kinds = [self.dice.choice(KINDS) for _ in names]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerow(["serial", *names])
        for number in range(self.dice.choice([1, 2, 5, 12])):
            cells = [self.scalar(kind) if self.dice.random() < 0.85 else "" for kind in kinds]
            writer.writerow([self.scalar([str(number)]), *cells])
        return text.getvalue()


class RandomData(CommandCase):
    def assert_loads_whole(self, extension, make):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                wanted = {}
                for number in range(FILES):
                    maker = Maker(f"{seed} {number}")
                    name = f"data{seed}/{chr(97 + number)}_{maker.dice.choice(NAMES)}.{extension}"
                    self.write(name, make(maker))
                    wanted[name] = collections.Counter(atoms(maker.values))
                self.write("game.schema", self.output("infer", f"data{seed}"))
                self.output("gen", "game.schema", "--compiled", "game.json")
                self.output("check", "game.json", "--strict")
                for table in json.loads(self.read("game.json"))["tables"]:
                    loaded = collections.Counter(
                        atoms(self.value("dump", "game.json", table["name"]))
                    )
                    for source in table["sources"]:
                        wanted[source["glob"]] -= loaded
                self.assertEqual({name: lost for name, lost in wanted.items() if lost}, {})

    def test_json(self):
        self.assert_loads_whole("json", Maker.json_file)

    def test_xml(self):
        self.assert_loads_whole("xml", Maker.xml_file)

    def test_csv(self):
        self.assert_loads_whole("csv", lambda maker: maker.grid_file(maker.dice.choice(",;")))

    def test_tsv(self):
        self.assert_loads_whole("tsv", lambda maker: maker.grid_file("\t"))


if __name__ == "__main__":
    unittest.main()
