"""Chooses every C name, in one table, so that a clash is a schema error and never a C error."""

from __future__ import annotations

import re

from .faults import Faults, Token
from .model import Field, Index, Member, Schema, Table, Type
from .setters import Setter, setters_of

MOST_SETTERS = 20000

# Keywords of C and C++, and what common headers and compilers define as macros or types.
RESERVED_WORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
    return short signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using
    virtual void volatile wchar_t while xor xor_eq
    assert complex errno far h_errno i386 imaginary interface linux math_errhandling max min mips
    near noreturn offsetof pascal cdecl small sparc stderr stdin stdout sun unix
    st_atime st_ctime st_mtime sa_handler si_pid si_uid si_status si_value si_addr
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t
    uintmax_t size_t ssize_t ptrdiff_t max_align_t off_t fpos_t time_t va_list va_start va_end
    va_arg va_copy
    INT_LEAST8_MAX INT_FAST8_MAX SIG_ATOMIC_MAX SIG_ATOMIC_MIN
"""
RESERVED = frozenset(RESERVED_WORDS.split())
WORD_START = re.compile(
    r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
)
UNDERSCORES = re.compile("__+")


def snake(name: str) -> str:
    """`HTTPServer` is http_server, `maxHP` max_hp, `NPCs` npcs and `Vec3D` vec3d."""
    return UNDERSCORES.sub("_", WORD_START.sub("_", name).lower())


def slug(type_: Type) -> str:
    """A type's part of a C name. Containers lead, so that list<Drop> leaves room for DropList."""
    kind, element = type_.kind, type_.element
    if kind == "map" or type_.keyword == "entry":
        key, value = (slug(field.type) for field in element.fields)
        return f"{type_.keyword or kind}_{key}_to_{value}"
    if kind == "ref":
        return snake(type_.name.replace(" ", "_").replace(".", "_by_"))
    lead = {"list": "list_of", "optional": "optional", "array": f"array{type_.length}_of"}.get(kind)
    return f"{lead}_{slug(element)}" if lead else snake(type_.name).strip("_")


def has_typedef(type_: Type) -> bool:
    """Whether the header defines this type, which is no scalar, under a name."""
    return type_.kind != "array" and not type_.is_pointer()


def ordered_indexes(table: Table) -> list[Index]:
    return [index for index in table.indexes if not index.unique]


def equality_indexes(table: Table) -> list[Index]:
    """Those that give a `_by_` function. If fields have both kinds, it is the `@unique`'s."""
    unique = {tuple(index.fields) for index in table.indexes if index.unique}
    return [index for index in table.indexes if index.unique or tuple(index.fields) not in unique]


class Names:
    """The C names of a schema. Making it reports their clashes."""

    def __init__(self, schema: Schema, faults: Faults) -> None:
        self.faults = faults
        self.prefix = snake(schema.namespace).strip("_")
        self.schema = f"{self.prefix}_schema"
        self.guard = f"{self.prefix.upper()}_ROWCAST_H"
        self.symbols: dict[str, tuple[Token, str]] = {}
        self.members: dict[Field | Member, str] = {}
        self.setters: dict[Type, list[Setter]] = {}
        self.slugs = {type_: slug(type_) for type_ in schema.ordered}
        if not self.prefix[:1].isalpha() or self.prefix.split("_")[0] == "rowcast":
            message = f"{schema.namespace} cannot lead C names; declare another namespace"
            faults.add(schema.at, message)
        self.claim(schema.at, "the schema itself", self.schema, self.guard)
        for type_ in schema.ordered:
            self.claim_type(type_, type_.at or schema.at)
        for table in schema.tables:
            self.claim_table(table, table.type.at or schema.at)
        for save in schema.saves:
            self.claim_save(save, save.at or schema.at)
        for type_ in schema.ordered:
            self.name_members(type_)

    def type(self, type_: Type) -> str:
        return f"{self.prefix}_{self.slugs[type_]}"

    def descriptor(self, type_: Type) -> str:
        """A map's is public, since its inline lookup needs it. The others are static."""
        name = f"type_of_{self.slugs[type_]}"
        return f"{self.prefix}_{name}" if type_.kind == "map" else name

    def part(self, what: str, type_: Type) -> str:
        """A static array of descriptors, such as a struct's "fields"."""
        return f"{what}_of_{self.slugs[type_]}"

    def constant(self, type_: Type, member: Member) -> str:
        return f"{self.type(type_)}_{snake(member.name).strip('_')}".upper()

    def position(self, table: Table) -> str:
        return f"{self.prefix}_table_{self.slugs[table.type]}".upper()

    def finder(self, table: Table, index: Index) -> str:
        fields = "_".join(snake(field.name).strip("_") for field in index.fields)
        return f"{self.type(table.type)}_by_{fields}"

    def setter(self, save: Type, setter: Setter) -> str:
        words = "_".join(snake(word).strip("_") for word in setter.words)
        return f"{self.type(save)}_{setter.verb}_{words}"

    def local(self, name: str, taken: tuple[str, ...] = ()) -> str:
        """The name of a member or parameter, with `_` added if it means something else in C."""
        name = snake(name)
        reserved = name in RESERVED or name in self.symbols or name.startswith("rowcast_")
        return name + "_" if reserved or name in taken else name

    def claim(self, at: Token, what: str, *symbols: str) -> None:
        """Reports only the first clash among `symbols`, since the others follow from it."""
        for symbol in symbols:
            if symbol in RESERVED:
                self.faults.add(at, f"{what} would be {symbol} in C, which is reserved")
                return
            if symbol in self.symbols:
                other, owner = self.symbols[symbol]
                self.faults.add(at, f"{what} needs the C name {symbol}, as does {owner}", other)
                return
            self.symbols[symbol] = (at, what)

    def claim_type(self, type_: Type, at: Token) -> None:
        name = self.type(type_)
        symbols = [name] if has_typedef(type_) else []
        suffix = {"map": "_get", "union": "_kind"}.get(type_.kind)
        symbols += [name + suffix] if suffix else []
        statics = ("fields", "members", "omitted", "indexes", "sources") if type_.keyword else ()
        symbols += [self.descriptor(type_), *(self.part(what, type_) for what in statics)]
        self.claim(at, type_.name, *symbols)
        for member in type_.members:
            self.claim(member.at, f"{type_.name}.{member.name}", self.constant(type_, member))

    def claim_table(self, table: Table, at: Token) -> None:
        record = table.type
        if self.symbols.get(self.type(record), (None,))[0] is not at:
            return  # Its own name clashed.
        suffixes = ["get"] if table.key or "singleton" in table.flags else []
        suffixes += [] if "singleton" in table.flags else ["rows", "all"]
        suffixes += ["matches", "match"] if ordered_indexes(table) else []
        functions = (f"{self.type(record)}_{suffix}" for suffix in suffixes)
        self.claim(at, record.name, self.position(table), *functions)
        for index in equality_indexes(table):
            self.claim(index.at, f"an index of {record.name}", self.finder(table, index))
        for index in ordered_indexes(table):
            name = self.finder(table, index)
            self.claim(index.at, f"an index of {record.name}", f"{name}_range", f"{name}_nearest")

    def claim_save(self, save: Type, at: Token) -> None:
        setters = self.setters[save] = []
        if self.symbols.get(self.type(save), (None,))[0] is not at:
            return  # Its own name clashed.
        self.claim(at, save.name, f"{self.type(save)}_open", f"{self.type(save)}_view")
        for setter in setters_of(save, at):
            if len(setters) == MOST_SETTERS:
                self.faults.add(at, f"{save.name} is past the limit of {MOST_SETTERS} setters")
                return
            setters.append(setter)
            what = f"the setter of {'.'.join([save.name, *setter.place.words])}"
            self.claim(setter.place.at, what, self.setter(save, setter))

    def name_members(self, type_: Type) -> None:
        is_union = type_.kind == "union"
        owners: dict[str, Field | Member] = {}
        for part in type_.parts() if type_.kind in ("struct", "union") else []:
            name = self.members[part] = self.local(part.name, ("kind",) if is_union else ())
            first = owners.setdefault(name, part)
            if first is not part:
                message = f"{part.name} needs the C name {name}, as does {first.name}"
                self.faults.add(part.at, message, first.at)
