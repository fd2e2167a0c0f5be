"""Random tables of every type and attribute, with records that fit them, as JSON values."""

import struct
from collections.abc import Callable
from dataclasses import dataclass

PRELUDE = """\
enum Hue : i8 { red, pale_blue = -3, int = 7 }
flags Trait : u64 { shy, loud, far = 9223372036854775808 }
table Target { id: i32 @key  code: string @unique }
"""
TARGETS = [{"id": -1, "code": "one"}, {"id": 0, "code": "007"}, {"id": 9, "code": "a b"}]

TAME_TEXT = ("axe", "Iron Sword", "007", "1e3", "true", "null", "稀有", "é🌙", "a-b", "x_y", "5%")
NASTY_TEXT = (
    *(
        "",
        " ",
        " lead",
        "trail ",
        "a,b",
        "a;b",
        "a|b",
        "a:b",
        "tab\there",
        "two\nlines",
        "cr\rlf\r\n",
    ),
    *('"', '""', '"quoted"', '"Big" axe', '5" nail', '"open', "it's", "back\\slash", "\t\n"),
    *(
        "# note",
        "#",
        "// note",
        "[1]",
        "{}",
        "[",
        '{"a":1}',
        "<b>&amp;</b>",
        "]]>",
        "int",
        "string",
    ),
    *("=1+1", "=SUM(A1,B1)", "+5 Sword", "-", "-5", "- item", "@home", "\t=1", "a;=1", "1,000"),
    *("_x000D_", "_x005F_x0041_", "\x01", "\x7f", "\x85", "\xa0", "\ufeff", "\ufffe", "\u2028"),
    *("#N/A", "id", "f0", "key", "value", "x" * 300, "1,5", "2024-01-31", "none", "0"),
    *("@a|b", "a\t", "a\n", "a\xa0", "\u3000a", "a/b", "0.0"),
)
INTEGERS = {f"i{n}": (-(2 ** (n - 1)), 2 ** (n - 1) - 1) for n in (8, 16, 32, 64)}
INTEGERS |= {f"u{n}": (0, 2**n - 1) for n in (8, 16, 32, 64)}
REALS = (0.0, -0.0, 0.75, 1.234, -2.5, 15.0, 1e-7, 1e21, 0.1 + 0.2, 1 / 3, 3.4e38, 1e-45)
DOUBLES = (5e-324, 1.7976931348623157e308, 123456789.12345679)
TIMES = (
    *("2024-01-31T08:00:00Z", "1999-12-31T23:59:59.999Z", "1970-01-01T00:00:00Z"),
    *("1900-02-28T00:00:00Z", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999Z"),
)
SOURCE_OPTIONS = (
    *('separator: ";"', 'separator: "|"', 'decimal: ","', 'separator: ";", decimal: ","'),
    *("header: 3", "skip: 2", 'header: "1-2"', "header: 2, skip: 1", "transposed: true"),
    *('encoding: "CP1252"', "comments: false", "comments: true", 'sheet: "Lv*"'),
    *('separator: "\\t"', 'decimal: "."'),
)


@dataclass
class Kind:
    name: str
    make: Callable[[], object]
    shape: str = "scalar"
    default: str = ""  # As a schema spells it.
    none: str = ""


class Tables:
    """With `nasty`, some values are ones that a format cannot hold. Without, none is.

    With `late`, a table starts with so many tame records that dump may take the rest on trust.
    In some tables those are bare as well: their lists are empty, and their optionals absent.
    """

    def __init__(self, chance, nasty, late=False):
        self.chance = chance
        self.nasty = nasty
        self.late = late
        self.tame = False
        self.bare = False
        self.declarations = [PRELUDE]

    def often(self, share):
        return self.chance.random() < share

    def among(self, values):
        return lambda: self.chance.choice(values)

    def text(self):
        is_nasty = self.nasty and not self.tame and self.often(0.4)
        return self.chance.choice(NASTY_TEXT if is_nasty else TAME_TEXT)

    def integer(self):
        name, (low, high) = self.chance.choice(list(INTEGERS.items()))
        values = [low, high, 0, 1, 100, *(self.chance.randint(low, high) for _ in range(3))]
        return Kind(name, self.among(values), default=self.chance.choice("01"), none="0")

    def scalar(self):
        singles = [struct.unpack("f", struct.pack("f", real))[0] for real in REALS]
        traits = ([], ["shy"], ["shy", "loud"], ["loud", "far"])
        shapes = ({"a": [1, None]}, [], [self.text()], 7, -1.5, True, "word", "12", "[1]")
        return self.chance.choice(
            (
                *(self.integer(), self.integer()),
                *[Kind("string", self.text, default='"axe"', none='"none"')] * 3,
                Kind("bool", self.among((True, False)), default="true"),
                Kind("f32", self.among(singles), default="0.75", none="0"),
                Kind("f64", self.among(REALS + DOUBLES), default="1.234"),
                Kind("datetime", self.among(TIMES), default=f'"{TIMES[0]}"'),
                Kind("Hue", self.among(("red", "pale_blue", "int")), default="red"),
                Kind("Trait", self.among(traits), "flags", default="shy"),
                Kind("ref Target", self.among((-1, 0, 9))),
                Kind("ref Target.code", self.among(("one", "007", "a b"))),
                Kind("json", self.among(shapes), "json"),
            )
        )

    def declare(self, keyword, body):
        name = f"{keyword.title()}{len(self.declarations)}"
        self.declarations.append(f"{keyword} {name} {body}")
        return name

    def struct(self, depth):
        fields = [self.field(name, depth) for name in "xyz"[: self.chance.randint(1, 3)]]
        # With one value that is always there, a struct is never taken for a missing one.
        if not self.nasty or self.often(0.5):
            marked = " @value" if self.often(0.2) else ""
            fields.insert(0, ("n", f"n: u8{marked}", self.among((1, 2))))
        elif self.often(0.3):
            name, text, make = fields[0]
            fields[0] = name, f"{text} @value", make
        name = self.declare("struct", "{ " + "  ".join(text for _, text, _ in fields) + " }")
        return Kind(name, lambda: {field: make() for field, _, make in fields}, "struct")

    def union(self, depth):
        members = {"heal": self.struct(depth), "hurt": self.struct(depth)}
        body = ", ".join(f"{member}: {kind.name}" for member, kind in members.items())
        name = self.declare("union", f'@tag("type") {{ {body} }}')

        def make():
            member = self.chance.choice(list(members))
            return {"type": member, **members[member].make()}

        return Kind(name, make, "union")

    def container(self, depth):
        inner = self.kind(depth)
        if self.nasty and self.often(0.15):
            inner = self.optional(inner)

        def count():
            if self.bare:
                return 0
            return self.chance.randint(0 if self.nasty and not self.tame else 1, 3)

        shape = self.chance.choice(("list", "list", "array", "map"))
        if shape == "array":
            return Kind(f"{inner.name}[2]", lambda: [inner.make(), inner.make()], shape)
        if shape == "list":
            return Kind(
                f"list<{inner.name}>",
                lambda: [inner.make() for _ in range(count())],
                shape,
                none=inner.none if self.nasty and inner.shape == "scalar" else "",
            )
        words = self.among(("hp", "mp", "Max_HP"))
        key, make_key = self.chance.choice(
            (
                ("i32", self.among(("-5", "0", "12"))),
                ("Hue", self.among(("red", "pale_blue"))),
                ("string", (lambda: self.text().strip() or "hp") if self.nasty else words),
            )
        )
        return Kind(
            f"map<{key}, {inner.name}>",
            lambda: {make_key(): inner.make() for _ in range(count())},
            shape,
        )

    def kind(self, depth):
        if depth == 0 or self.often(0.5):
            return self.scalar()
        return self.chance.choice((self.struct, self.union, self.container, self.container))(
            depth - 1
        )

    def optional(self, kind):
        def make():
            return None if self.bare or (self.often(0.3) and not self.tame) else kind.make()

        return Kind(f"{kind.name}?", make, kind.shape, kind.default, kind.none)

    def attributes(self, kind, in_table):
        choices = [f"@none({kind.none})"] if kind.none and kind.name[-1] in "?>" else []
        if kind.shape in ("list", "array", "map", "struct", "flags"):
            choices += ['@sep("|")', '@sep("|", ":")', '@sep(";", "~~", "/")', '@sep("")']
            choices += ['@sep(",", ":", "/")', '@sep(" ", ";", "|")', '@sep(", ")'] * self.late
            choices += ['@sep("-", "x", ":")', '@sep("x", "-")'] * self.late
            choices += ['@sep("+", "_", "=")', '@sep("_", "=")', '@sep("=", "+")'] * self.late
        if kind.shape in ("map", "struct"):
            choices += ['@entries("k", "v")'] * (1 + 3 * self.late)
        if kind.shape == "list" and in_table:
            choices += ["@multirow"] * (1 + 3 * self.late)
        if kind.name.rstrip("?") == "datetime":
            choices += ['@format("%d/%m/%Y")', '@format("%s")']
        if kind.name.rstrip("?") == "bool":
            choices += ["@present", '@none("")']
        return self.chance.choice(choices) if choices and self.often(0.4) else ""

    def field(self, name, depth, in_table=False):
        kind = self.kind(depth)
        if self.often(0.25):
            kind = self.optional(kind)
        default = f" = {kind.default}" if kind.default and self.often(0.3) else ""
        attributes = self.attributes(kind, in_table)
        return name, f"{name}: {kind.name}{default} {attributes}", kind.make

    def table(self):
        """Declares a table, and returns its name and its records."""
        keyword = "singleton" if self.often(0.1) and not self.late else "table"
        keyed = keyword == "table" and self.often(0.8)
        count = self.chance.randint(1, 2 if self.late else 4)
        fields = [self.field(f"f{i}", 2 if self.late else 3, keyed) for i in range(count)]
        numbers = iter(range(-1, 99))
        if keyed or not self.nasty:
            first = ("id", "id: i32 @key" if keyed else "id: i32", lambda: next(numbers))
            fields.insert(self.chance.randint(0, count), first)
        if self.late and self.often(0.1):
            fields.append(("text", "text: string @value", self.text))
        options = self.chance.choice(SOURCE_OPTIONS) if self.often(0.25) else ""
        source = f'@source("t.txt", {options}) ' if options else ""
        name = self.declare(
            keyword, source + "{ " + "  ".join(text for _, text, _ in fields) + " }"
        )
        records = []
        starts_bare = self.often(0.4)
        for row in range(-80 * self.late, 4):
            self.tame = row < 0
            self.bare = self.tame and starts_bare
            records.append({field: make() for field, _, make in fields})
        return name, records[0] if keyword == "singleton" else records
