"""Gives the declarations their meaning: resolves names and types, and builds the model."""

from __future__ import annotations

import os
import re

from . import attributes, layout, values
from .faults import Faults, SchemaError, Token, quote, unknown
from .model import (
    INTEGERS,
    INVALID,
    KEY_KINDS,
    LONGEST_REF_CHAIN,
    SCALARS,
    Field,
    Member,
    Schema,
    Table,
    Type,
)
from .parse import Declaration, MemberSyntax, Syntax, TypeSyntax

RECORDS = ("table", "singleton", "save")
DATA_NAMES = ("_base", "_clear", "_delete")
LONGEST_ARRAY = 65536
MOST_FIELDS = 4096

# What other languages call our types.
FOREIGN = {
    **dict.fromkeys(("int", "integer", "int32"), "i32"),
    **dict.fromkeys(("long", "int64"), "i64"),
    **dict.fromkeys(("uint", "uint32"), "u32"),
    **dict.fromkeys(("str", "text"), "string"),
    "short": "i16",
    "byte": "u8",
    "uint8": "u8",
    "uint64": "u64",
    "boolean": "bool",
    "float": "f32",
    "double": "f64",
    "date": "datetime",
}


def namespace_of(syntax: Syntax) -> str:
    """The declared namespace, else the file's stem made into a name."""
    if syntax.namespace:
        return syntax.namespace.text
    stem = os.path.splitext(os.path.basename(syntax.paths[0]))[0]
    name = re.sub(r"[^A-Za-z0-9]+", "_", stem).strip("_")
    return name if name[:1].isalpha() else f"schema_{name}".rstrip("_")


def has_attribute(member: MemberSyntax, name: str) -> bool:
    return any(attribute.name.text == name for attribute in member.attributes)


class Checker:
    def __init__(self, syntax: Syntax, faults: Faults) -> None:
        self.syntax = syntax
        self.faults = faults
        self.schema = Schema(namespace_of(syntax), syntax.namespace or syntax.start)
        self.named = {name: Type(name, name) for name in SCALARS}
        self.derived: dict[str, Type] = {}
        self.declarations: dict[Type, Declaration] = {}
        self.tables: dict[str, Table] = {}
        self.refs: list[tuple[Token, Type]] = []

    def run(self) -> Schema:
        for declaration in self.syntax.declarations:
            with self.faults:
                self.declare(declaration)
        # Each pass needs the one before it done for all: refs need keys, and defaults need types.
        for step in (self.read_members, self.resolve_fields, self.apply_attributes):
            for type_, declaration in self.declarations.items():
                step(type_, declaration)
        for at, ref in self.refs:
            with self.faults:
                check_ref_key(at, ref)
        for type_ in self.declarations:
            check_spellings(type_, self.faults)
            check_tag(type_, self.faults)
        layout.arrange(self.schema, self.faults)
        check_saves(self.schema, self.faults)
        return self.schema

    def declare(self, declaration: Declaration) -> None:
        at, keyword = declaration.name, declaration.keyword
        check_name(at)
        if at.text in (*SCALARS, "list", "map", "ref"):
            raise SchemaError(at, f"{quote(at.text)} is the name of a built-in type")
        if at.text in self.named:
            raise SchemaError(at, f"{at.text} is already declared", self.named[at.text].at)
        type_ = Type("struct" if keyword in RECORDS else keyword, at.text, at)
        type_.keyword, type_.doc = keyword, declaration.doc
        self.named[at.text] = type_
        self.declarations[type_] = declaration
        if keyword in ("table", "singleton"):
            table = self.tables[at.text] = Table(type_)
            table.flags = ["singleton"] if keyword == "singleton" else []
            self.schema.tables.append(table)
        else:
            (self.schema.saves if keyword == "save" else self.schema.declared).append(type_)

    def read_members(self, type_: Type, declaration: Declaration) -> None:
        for member in declaration.members:
            with self.faults:
                check_name(member.name)
        if type_.kind == "struct":
            for member in declaration.members:
                field = Field(member.name.text, member.name, member.doc)
                field.flags = ["key"] if has_attribute(member, "key") else []
                type_.fields.append(field)
                if field.flags and type_.name in self.tables:
                    self.tables[type_.name].key.append(field)
            if len(type_.fields) > MOST_FIELDS:
                message = f"{type_.name} is past the limit of {MOST_FIELDS} fields"
                self.faults.add(declaration.name, message)
            return
        if not declaration.members and not declaration.broken:
            self.faults.add(declaration.name, f"{type_.name} needs at least one member")
        type_.members = [Member(member.name, member.doc) for member in declaration.members]
        if type_.kind != "union":
            type_.element = self.storage(declaration)
            number_members(type_, declaration, self.faults)
            type_.values = {member.name: member.value for member in type_.members}

    def storage(self, declaration: Declaration) -> Type:
        at, flags = declaration.storage, declaration.keyword == "flags"
        allowed = [name for name in INTEGERS if name[0] == "u" or not flags]
        if not at:
            return self.named["u32" if flags else "i32"]
        if at.text not in allowed:
            message = f"{declaration.name.text} cannot be stored as {at.text}"
            self.faults.add(at, f"{message}; choose from {', '.join(allowed)}")
            return self.named["u64" if flags else "i64"]
        return self.named[at.text]

    def resolve_fields(self, type_: Type, declaration: Declaration) -> None:
        for position, member in enumerate(declaration.members):
            if not member.type:
                continue
            with self.faults:
                resolved = self.resolve(member.type)
                if type_.kind == "struct":
                    type_.fields[position].type = resolved
                elif member.value:
                    raise SchemaError(member.value, "a member of a union cannot have a value")
                elif resolved.kind == "struct":
                    type_.members[position].type = resolved
                    type_.members[position].value = position
                elif resolved is not INVALID:
                    message = f"a member of a union is a struct, and {resolved.name} is not"
                    raise SchemaError(member.type.at, message)

    def resolve(self, syntax: TypeSyntax) -> Type:
        if syntax.kind == "name":
            return self.resolve_name(syntax.at)
        if syntax.kind == "ref":
            return self.resolve_ref(syntax)
        inner = [self.resolve(part) for part in syntax.inner]
        element = inner[-1]
        if INVALID in inner:
            return INVALID
        if syntax.kind == "map":
            return self.map_of(syntax, inner[0], element)
        if syntax.kind == "list":
            return self.derive(syntax, f"list<{element.name}>", element)
        if syntax.kind == "array":
            length = values.integer(syntax.at, range(1, LONGEST_ARRAY + 1), "an array's length")
            array = self.derive(syntax, f"{element.name}[{length}]", element)
            array.length = length
            return array
        if element.kind == "optional":
            raise SchemaError(syntax.at, f"{element.name} is already optional")
        return self.derive(syntax, f"{element.name}?", element)

    def derive(self, syntax: TypeSyntax, name: str, element: Type) -> Type:
        if name not in self.derived:
            self.derived[name] = Type(syntax.kind, name, syntax.at)
            self.derived[name].element = element
        return self.derived[name]

    def map_of(self, syntax: TypeSyntax, key: Type, value: Type) -> Type:
        if key.kind not in (*INTEGERS, "string", "enum"):
            message = f"a map's key is an integer, string or enum, not {key.name}"
            raise SchemaError(syntax.inner[0].at, message)
        entry = Type("struct", f"entry<{key.name}, {value.name}>", syntax.at)
        entry.keyword = "entry"
        entry.fields = [Field("key", syntax.at, "", key), Field("value", syntax.at, "", value)]
        return self.derive(syntax, f"map<{key.name}, {value.name}>", entry)

    def resolve_name(self, at: Token) -> Type:
        type_ = self.named.get(at.text)
        if not type_:
            if at.text.lower() in FOREIGN:
                hint = f"did you mean {quote(FOREIGN[at.text.lower()])}?"
                raise SchemaError(at, f"unknown type {quote(at.text)}; {hint}")
            if self.syntax.complete:
                raise unknown(at, f"unknown type {quote(at.text)}", self.named)
            return INVALID
        if type_.keyword == "table":
            raise SchemaError(at, f'{at.text} is a table; did you mean "ref {at.text}"?')
        if type_.keyword in RECORDS:
            raise SchemaError(at, f"{at.text} is a {type_.keyword}, which no field can hold")
        return type_

    def resolve_ref(self, syntax: TypeSyntax) -> Type:
        at = syntax.at
        if at.text not in self.named:
            if self.syntax.complete:
                raise unknown(at, f"unknown table {quote(at.text)}", self.tables)
            return INVALID
        if self.named[at.text].keyword != "table":
            raise SchemaError(at, f"a ref needs a table, and {at.text} is not one")
        table = self.tables[at.text]
        try:
            target = self.ref_target(syntax, table)
        except SchemaError:
            if self.declarations[table.type].broken:
                return INVALID
            raise
        by = "" if [target] == table.key else f".{target.name}"
        ref = self.derive(syntax, f"ref {at.text}{by}", table.type)
        ref.target = target
        self.refs.append((syntax.by or at, ref))
        return ref

    def ref_target(self, syntax: TypeSyntax, table: Table) -> Field:
        key, by, name = table.key, syntax.by, table.type.name
        if len(key) == 1 and (not by or by.text == key[0].name):
            return key[0]
        if not by:
            has = "a key of several fields" if key else "no @key"
            message = (
                f"{name} has {has}; a ref needs a single key, or ref {name}.field for a @unique"
            )
            raise SchemaError(syntax.at, message)
        declaration = self.declarations[table.type]
        spans = [a.arguments for a in declaration.attributes if a.name.text == "unique"]
        alone = any([token.text for token in span] == [by.text] for span in spans)
        for field, member in zip(table.type.fields, declaration.members):
            if field.name == by.text:
                if alone or has_attribute(member, "unique"):
                    return field
                raise SchemaError(by, f"a ref cannot go by {name}.{by.text}, which is not @unique")
        choices = [field.name for field in table.type.fields]
        raise unknown(by, f"{name} has no field {quote(by.text)}", choices)

    def apply_attributes(self, type_: Type, declaration: Declaration) -> None:
        faults = self.faults
        for member, syntax in zip(type_.members, declaration.members):
            for name in attributes.well_formed(
                syntax.attributes, attributes.NAME, "a member", faults
            ):
                with faults:
                    member.names += attributes.spellings(name)
        indexes = []
        for field, syntax in zip(type_.fields, declaration.members):
            indexes += attributes.apply_to_field(field, syntax, type_, faults)
        takers = [field for field in type_.fields if "value" in field.flags]
        for field in takers[1:]:
            faults.add(field.at, f"{type_.name} already has a @value field", takers[0].at)
        if type_.name in self.tables:
            self.tables[type_.name].indexes = indexes
            attributes.apply_to_table(self.tables[type_.name], declaration, faults)
            return
        allowed = attributes.UNION if type_.kind == "union" else {}
        type_.tag = "type" if allowed else ""
        home = f"{type_.keyword} {type_.name}"
        for tag in attributes.well_formed(declaration.attributes, allowed, home, faults):
            with faults:
                type_.tag = values.filled_string(tag.arguments[0])


def check_name(at: Token) -> None:
    if not at.text.strip("_"):
        raise SchemaError(at, "a name needs a letter or a digit")


def number_members(type_: Type, declaration: Declaration, faults: Faults) -> None:
    flags, storage = type_.kind == "flags", type_.element.kind
    taken: dict[int, Member] = {}
    following = int(flags)
    for member, syntax in zip(type_.members, declaration.members):
        with faults:
            at, value = syntax.value or member.at, following
            if syntax.value:
                value = values.integer(at, INTEGERS[storage], storage)
            elif value not in INTEGERS[storage]:
                raise SchemaError(
                    at, f"{member.name} would be {value}, which does not fit {storage}"
                )
            if flags and (value == 0 or value & value - 1):
                raise SchemaError(at, f"a member of flags is one bit, and {value} is not")
            member.value, following = value, value * 2 if flags else value + 1
            first = taken.setdefault(value, member)
            if first is not member:
                raise SchemaError(at, f"{member.name} is {value}, as is {first.name}", first.at)


def check_ref_key(at: Token, ref: Type) -> None:
    if not ref.plain():
        limit = f"or past the limit of {LONGEST_REF_CHAIN} tables"
        raise SchemaError(at, f"{ref.name} goes by refs that lead round in a cycle, {limit}")
    target = ref.target
    if target and "." in ref.name and target.type.required().kind not in (*KEY_KINDS, "invalid"):
        raise SchemaError(
            at, f"a ref goes by an integer, string, enum or ref, not {target.type.name}"
        )


def check_spellings(type_: Type, faults: Faults) -> None:
    """No two fields or members may be spelled alike in data."""
    owners: dict[str, Field | Member] = {}
    for part in type_.parts():
        for spelling in (part.name, *part.names):
            first = owners.setdefault(spelling, part)
            if first is not part:
                faults.add(part.at, f"{type_.name} already has {quote(spelling)}", first.at)
            elif spelling in DATA_NAMES and type_.keyword in ("table", "singleton"):
                faults.add(part.at, f"{quote(spelling)} has a meaning of its own in data")


def check_tag(union: Type, faults: Faults) -> None:
    for member in union.members:
        for field in member.type.fields if member.type else ():
            if union.tag in (field.name, *field.names):
                message = f"the tag {quote(union.tag)} of {union.name} is also the name of a field"
                faults.add(member.at, message, field.at)


def missing_start(field: Field) -> str:
    """What a field lacks to have a value in a new save, if anything. With no default it is zero."""
    type_ = field.type.leaf(("array",))
    if type_.kind in ("ref", "union"):
        return f"it must be optional, as {type_.name}?"
    if field.default is not None or type_.kind in ("optional", "struct", "invalid"):
        return ""
    if type_.kind in ("list", "map"):
        return "its @length must allow none" if field.length and field.length[0] else ""
    zero = {"string": "", "datetime": "1970-01-01T00:00:00.000Z"}.get(type_.kind, "0")
    no_zero = type_.kind == "enum" and all(member.value for member in type_.members)
    if no_zero or type_.kind == "json" or values.failed_check(field, zero):
        return "it must have a default or be optional"
    return ""


def check_saves(schema: Schema, faults: Faults) -> None:
    waiting = list(schema.saves)
    seen = set(waiting)
    while waiting:
        for field in waiting.pop().fields:
            lack = missing_start(field)
            if lack:
                faults.add(field.at, f"{field.name} needs a value to start a save from, so {lack}")
            # A setter under an absent key makes the map's value from nothing, too.
            inner = field.type.leaf(("array", "map"))
            if inner.kind == "struct" and inner not in seen:
                seen.add(inner)
                waiting.append(inner)


def check(syntax: Syntax, faults: Faults) -> Schema:
    """The model, which is sound only if no fault was added."""
    return Checker(syntax, faults).run()
