"""A checked schema: what the emitters read."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .faults import Token

    Setting = str | list[str] | list[int]

INTEGERS = {
    **{f"i{bits}": range(-(1 << bits - 1), 1 << bits - 1) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": range(1 << bits) for bits in (8, 16, 32, 64)},
}
FLOATS = ("f32", "f64")
# Each with its type in C, and its size on a 64-bit machine.
SCALARS = {
    "bool": ("bool", 1),
    **{f"i{bits}": (f"int{bits}_t", bits // 8) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": (f"uint{bits}_t", bits // 8) for bits in (8, 16, 32, 64)},
    "f32": ("float", 4),
    "f64": ("double", 8),
    "string": ("const char *", 8),
    "datetime": ("int64_t", 8),
    "json": ("const char *", 8),
}
KEY_KINDS = (*INTEGERS, "string", "enum", "ref")
CONTAINERS = ("optional", "list", "array", "map")
NULLABLE = ("string", "json", "struct", "ref")  # Optional as a pointer that may be NULL.
LONGEST_REF_CHAIN = 64


class Type:
    """Any type. There is one object for each, so that `is` compares them.

    `kind` is a scalar's name, a container, "enum", "flags", "struct", "union", "ref" or "invalid".
    """

    def __init__(self, kind: str, name: str, at: Token | None = None) -> None:
        self.kind = kind
        self.name = name
        self.at = at  # Its declaration, or its first use.
        self.keyword = ""  # What declared it, or "entry" for a map's.
        self.doc = ""
        self.element: Type = self  # As in rowcast_type, for the kinds that have one.
        self.length = 0
        self.fields: list[Field] = []
        self.omitted: list[tuple[int, int]] = []  # Position and hash.
        self.members: list[Member] = []
        self.values: dict[str, int] = {}  # Of an enum's or flags' members, by name.
        self.tag = ""
        self.target: Field | None = None  # The key or unique field that a ref goes by.

    def required(self) -> Type:
        """The type without its `?`."""
        return self.element if self.kind == "optional" else self

    def inner(self) -> Type:
        """What a container holds: for a map, its values."""
        return self.element.fields[1].type if self.kind == "map" else self.element

    def leaf(self, through: tuple[str, ...] = CONTAINERS) -> Type:
        result = self
        while result.kind in through:
            result = result.inner()
        return result

    def plain(self) -> Type | None:
        """The type in which data writes a value: for a ref, its key's. None if refs never end."""
        result = self.required()
        for _ in range(LONGEST_REF_CHAIN + 1):
            if not result.target:
                return result
            result = result.target.type.required()
        return None

    def is_pointer(self) -> bool:
        """Whether C holds it as one pointer."""
        if self.kind == "optional":
            return self.element.kind in NULLABLE
        return self.kind in ("string", "json", "ref")

    def parts(self) -> list[Field | Member]:
        return [*self.fields, *self.members]

    def uses(self) -> list[Type]:
        """The types that its descriptor points to, a ref's table aside."""
        used = [field.type for field in self.fields]
        used += [member.type for member in self.members if member.type]
        return used if self.element is self or self.kind == "ref" else [self.element]


INVALID = Type("invalid", "?")  # Stands for a type whose fault has been reported.


class Member:
    """A member of an enum, flags or union."""

    def __init__(self, at: Token, doc: str) -> None:
        self.at = at
        self.name = at.text
        self.doc = doc
        self.names: list[str] = []
        self.value = 0
        self.type: Type | None = None


class Field:
    def __init__(self, name: str, at: Token, doc: str = "", type_: Type = INVALID) -> None:
        self.name = name
        self.at = at
        self.doc = doc
        self.type = type_
        self.names: list[str] = []
        self.flags: list[str] = []  # Of "key", "value", "present", "weak" and "multirow".
        self.default: str | None = None
        self.origin = ""  # @from
        self.none: list[str] = []
        self.separators: list[str] = []
        self.format = ""
        self.entries: list[str] = []
        self.range: list[str] = []
        self.length: list[int] = []
        self.pattern: str | None = None
        self.file: str | None = None
        self.only: list[str] = []

    def settings(self) -> dict[str, Setting]:
        """The default and the attributes with arguments, as the compiled schema has them."""
        texts = {"default": self.default, "pattern": self.pattern, "file": self.file}
        others: dict[str, Setting] = {
            "none": self.none,
            "separators": self.separators,
            "format": self.format,
            "entries": self.entries,
            "range": self.range,
            "length": self.length,
            "from": self.origin,
        }
        return {
            **{name: text for name, text in texts.items() if text is not None},
            **{name: setting for name, setting in others.items() if setting},
        }


class Index:
    """One `@unique` or `@index`."""

    def __init__(self, at: Token, fields: list[Field]) -> None:
        self.at = at
        self.fields = fields
        self.unique = at.text == "unique"


class Source:
    """One `@source`. Its options are named and spelled as in the compiled schema."""

    def __init__(self, at: Token) -> None:
        self.at = at
        self.options: dict[str, str | int | bool] = {"glob": at.text}


class Table:
    def __init__(self, type_: Type) -> None:
        self.type = type_
        self.flags: list[str] = []  # Of "singleton", "partial", "sparse" and "lenient".
        self.key: list[Field] = []
        self.indexes: list[Index] = []
        self.sources: list[Source] = []
        self.ignore: list[str] = []
        self.only: list[str] = []


class Schema:
    def __init__(self, namespace: str, at: Token) -> None:
        self.namespace = namespace
        self.at = at
        self.declared: list[Type] = []  # Enums, flags, structs and unions.
        self.tables: list[Table] = []
        self.saves: list[Type] = []
        self.ordered: list[Type] = []  # All but scalars, each after those that C needs first.

    def named(self) -> list[Type]:
        """Every type that a declaration names."""
        return [*self.declared, *(table.type for table in self.tables), *self.saves]


def reachable(roots: Iterable[Type]) -> set[Type]:
    """The roots and all the types that they use."""
    found = set(roots)
    waiting = list(found)
    while waiting:
        for used in waiting.pop().uses():
            if used not in found:
                found.add(used)
                waiting.append(used)
    return found
