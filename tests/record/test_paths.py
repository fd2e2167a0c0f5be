"""Random nested values give the same records as columns and XML names as they do in JSON."""

import csv
import io
import os
import random
from xml.sax.saxutils import escape, quoteattr

from command_case import CommandCase

SEEDS = range(int(os.environ.get("PATH_SEEDS", "1")))
TABLES = 40

# No two of these join to give a third, so that each path has one reading.
FIELDS = ["hp", "pos", "drop_rate", "kit", "x", "add", "remove", "größe"]
MEMBERS = ["fire", "ice_storm", "void"]
PLAIN_KEYS = ["a", "Ab", "a_b", "a-b", "7", "-5", "add", "type", "é", "_", "-", "_a", "hp_i"]
BRACKETED_KEYS = ["a.b", "a b", "a@b.c", "a[0]", "(a)", "/", "a:b", ".", "a.add"]
SCALARS = {"i32": [-7, 0, 12, 345], "string": ["s", "two words", "9"], "f64": [0.5, -2.25]}


class Table:
    """A type is a scalar's name, or a tuple that starts with its kind."""

    def __init__(self, name, chance, is_xml):
        self.name, self.chance, self.is_xml = name, chance, is_xml
        self.declarations = []
        self.type = self.struct(4)
        self.records = [self.value(self.type) for _ in range(3)]

    def struct(self, depth, names=FIELDS):
        return ("struct", {name: self.any_type(depth - 1) for name in self.some(names)})

    def any_type(self, depth):
        kinds = ["scalar", "struct", "box", "list", "array", "map", "map", "union"]
        kind = self.chance.choice(kinds) if depth > 0 else "scalar"
        if kind == "scalar":
            return self.chance.choice(list(SCALARS))
        if kind in ("struct", "box"):
            return (kind, self.struct(depth)[1])
        if kind == "union":
            one, two = self.struct(depth, FIELDS[::2]), self.struct(depth, FIELDS[1::2])
            return (kind, {"one": one, "two": two})
        if kind == "map":
            return (kind, self.any_type(depth - 1), self.chance.choice(["i32", "string", "E"]))
        return (kind, self.any_type(depth - 1))

    def fields(self, fields):
        return " ".join(
            f'f{i}: {self.declare(type)} @name("{name}")'
            if not name.isascii()
            else f"{name}: {self.declare(type)}"
            for i, (name, type) in enumerate(fields.items())
        )

    def declare(self, type):
        if isinstance(type, str):
            return type + "?"
        kind, inner = type[:2]
        if kind == "list":
            return f"list<{self.declare(inner).rstrip('?')}>"
        if kind == "map":
            return f"map<{type[2]}, {self.declare(inner).rstrip('?')}>"
        if kind == "array":
            return f"{self.declare(inner)}[2]?"
        if kind == "union":
            members = (f"{name}: {self.declare(member)}" for name, member in inner.items())
            body = ", ".join(members)
        else:
            body = self.fields(inner)
        name = f"{self.name}S{len(self.declarations)}"
        self.declarations.append(f"{'union' if kind == 'union' else 'struct'} {name} {{ {body} }}")
        return name if kind == "struct" else name + "?"

    def schema(self):
        fields = self.fields(self.type[1])
        return "\n".join([*self.declarations, f"table {self.name} {{ {fields} }}"])

    def some(self, items):
        return self.chance.sample(items, self.chance.randint(1, min(3, len(items))))

    def value(self, type):
        """Never empty, since columns cannot tell an empty value from a missing one."""
        if isinstance(type, str):
            return self.chance.choice(SCALARS[type])
        kind, inner = type[:2]
        if kind == "list":
            return [self.value(inner) for _ in range(self.chance.randint(1, 3))]
        if kind == "array":
            values = [self.value(inner), self.value(inner)]
            if inner in ("i32", "f64") and self.chance.random() < 0.5:
                values[self.chance.randrange(2)] = None
            return values
        if kind == "map":
            strings = PLAIN_KEYS + ([] if self.is_xml else BRACKETED_KEYS)
            keys = {"i32": ["-12", "-5", "0", "5", "31"], "E": MEMBERS, "string": strings}
            return {key: self.value(inner) for key in self.some(keys[type[2]])}
        if kind == "union":
            tag = self.chance.choice(list(inner))
            return {"type": tag, **self.value(inner[tag])}
        return {name: self.value(inner[name]) for name in self.some(list(inner))}


def leaves(type, value, path=()):
    """Each scalar with its path. A step is its kind and its name."""
    if isinstance(type, str):
        yield path, value
    elif type[0] in ("list", "array"):
        for index, each in enumerate(value):
            yield from leaves(type[1], each, (*path, ("index", index)))
    elif type[0] == "map":
        for key, each in value.items():
            yield from leaves(type[1], each, (*path, (type[2], key)))
    else:
        fields = {"type": "string", **type[1][value["type"]][1]} if type[0] == "union" else type[1]
        for name, each in value.items():
            yield from leaves(fields[name], each, (*path, ("field", name)))


class Speller:
    """Spells each path in one of the ways that the reading rules allow."""

    def __init__(self, chance, is_xml):
        self.chance, self.is_xml = chance, is_xml
        self.first, self.stride = chance.choice([(0, 1), (1, 1), (8, 1), (10, 10)])
        self.steps = {}

    def loose(self, name):
        forms = [name, name.title().replace("_", ""), name.replace("_", "-")]
        return self.chance.choice(forms if self.is_xml else [*forms, name.replace("_", " ")])

    def forms(self, kind, name, before):
        strict = [".{}"] if self.is_xml else [".{}", "[{}]"]
        if kind == "string":
            return ["[{}]"] if name in BRACKETED_KEYS else strict
        # Nothing but `.` or `[` ends a key that follows a `.`.
        if before[0] in ("string", "i32", "E") and before[1].startswith("."):
            return strict
        forms = [*strict, "_{}", *([] if self.is_xml else [" {}", "/{}", ":{}", "({})"])]
        if not name.startswith("-"):
            forms.append("-{}")
        if name[0].isalpha() or (name[0].isdigit() and not before[1][-1].isdigit()):
            forms.append("{}")
        return forms

    def step(self, path):
        if path not in self.steps:
            kind, name = path[-1]
            if kind == "index":
                name = str(self.first + self.stride * name)
            elif kind in ("field", "E"):
                name = self.loose(name)
            if len(path) > 1:
                before = (path[-2][0], self.step(path[:-1]))
                name = self.chance.choice(self.forms(kind, name, before)).format(name)
            self.steps[path] = name
        return self.steps[path]

    def spell(self, path):
        return "".join(self.step(path[: i + 1]) for i in range(len(path)))

    def cell(self, value):
        return self.chance.choice(["", " ", "\u00a0"]) if value is None else str(value)


def rows_of(table):
    speller = Speller(table.chance, table.is_xml)
    rows = []
    for record in table.records:
        row = {}
        for path, value in leaves(table.type, record):
            row[speller.spell(path)] = speller.cell(value)
        rows.append(row)
    return rows


def as_csv(table):
    rows = rows_of(table)
    names = sorted({name for row in rows for name in row})
    table.chance.shuffle(names)
    text = io.StringIO()
    quoting = table.chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    writer = csv.DictWriter(text, names, quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_xml(table):
    records = []
    for row in rows_of(table):
        cells = table.chance.sample(list(row.items()), len(row))
        cut = table.chance.choice([0, len(cells) // 2, len(cells)])
        attributes = "".join(f" {name}={quoteattr(text)}" for name, text in cells[:cut])
        children = "".join(f"<{name}>{escape(text)}</{name}>" for name, text in cells[cut:])
        records.append(f"<r{attributes}>{children}</r>\n")
    return f"<t>\n{''.join(records)}</t>\n"


class Paths(CommandCase):
    def assert_same_as_json(self, extension, write):
        for seed in SEEDS:
            chance = random.Random(seed)
            tables = [Table(f"T{i}", chance, extension == "xml") for i in range(TABLES)]
            schemas = [f"enum E {{ {', '.join(MEMBERS)} }}", *(each.schema() for each in tables)]
            self.write("s.schema", "\n".join(schemas))
            for table in tables:
                self.write(f"json/{table.name}.json", table.records)
                self.write(f"paths/{table.name}.{extension}", write(table))
            self.output("gen", "s.schema", "--compiled", "s.json")
            for table in tables:
                data = self.read(f"paths/{table.name}.{extension}")
                with self.subTest(seed=seed, schema=table.schema(), data=data):
                    dump = ("dump", "s.json", table.name, "--data")
                    self.assertEqual(self.value(*dump, "paths"), self.value(*dump, "json"))

    def test_columns(self):
        self.assert_same_as_json("csv", as_csv)

    def test_xml_attributes_and_elements(self):
        self.assert_same_as_json("xml", as_xml)

    def test_empty_elements_before_filled_ones_count_as_they_do_with_no_path(self):
        self.write(
            "s.schema",
            """flags F { a, b }
            struct S { l: list<i32> f: F? a: i32?[3]? }
            union U { one: S }
            table T { s: S? m: map<string, S> u: U? }
            table Plain { l: list<i32> f: F? a: i32?[3]? }""",
        )
        parts = "<@l/><@l/><@f/><@a/><@l>1</@l><@f>a</@f><@a>2</@a><@l>2</@l><@f>b</@f><@a>3</@a>"
        paths = "".join(parts.replace("@", path) for path in ("s.", "m.k.", "u."))
        self.write("T.xml", f"<t><r>{paths}<u.type>one</u.type></r></t>")
        self.write("Plain.xml", f"<t><r>{parts.replace('@', '')}</r></t>")
        value = {"l": [1, 2], "f": ["a", "b"], "a": [None, 2, 3]}
        self.assertEqual(self.value("dump", "s.schema", "Plain"), [value])
        self.assertEqual(
            self.value("dump", "s.schema", "T"),
            [{"s": value, "m": {"k": value}, "u": {"type": "one", **value}}],
        )
