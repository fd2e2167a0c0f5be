"""Writes the C source: descriptors, which the compiler lays out, and the compiled schema."""

from __future__ import annotations

from .ctext import BANNER, declare, integer, string, strings, wrapped
from .model import SCALARS, Field, Member, Schema, Source, Table, Type
from .names import Names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .model import Setting

COMPILED_PIECE = 3900
COMPILED_LINE = 78


def members_of(**members: object) -> list[str]:
    """Designated initializers, without those that are zero or empty."""
    return [f".{name} = {value}" for name, value in members.items() if value]


def row(members: list[str]) -> list[str]:
    return wrapped("    {", members, "},")


def array(declaration: str, rows: list[list[str]]) -> list[str]:
    lines = [line for members in rows for line in row(members)]
    return [f"static const {declaration}[] = {{", *lines, "};", ""] if rows else []


def definition(declaration: str, members: list[str]) -> list[str]:
    return [f"{declaration} = {{", *(f"    {member}," for member in members), "};", ""]


def filled(text: str) -> str:
    return text and string(text)


def braces(items: list[str]) -> str:
    return "{" + ", ".join(items) + "}" if items else ""


def flag_list(prefix: str, flags: list[str]) -> str:
    return " | ".join(prefix + flag.upper() for flag in flags)


def field_setting(name: str, setting: Setting) -> tuple[str, str]:
    """The member of rowcast_field that holds one of a field's settings, and its value."""
    if name == "from":
        return name, f"ROWCAST_FROM_{str(setting).upper()}"
    if isinstance(setting, str):
        return "default_text" if name == "default" else name, string(setting)
    if name in ("none", "separators"):
        return name, strings([str(item) for item in setting])
    return name, braces([string(item) if isinstance(item, str) else str(item) for item in setting])


def source_option(name: str, value: str | int | bool) -> str:
    if name == "format":
        return f"ROWCAST_FORMAT_{str(value).upper()}"
    if name in ("separator", "decimal"):
        return "'\\''" if value == "'" else f"'{string(str(value))[1:-1]}'"
    if name in ("quotes", "comments"):
        return "ROWCAST_YES" if value else "ROWCAST_NO"
    if name == "header" and value is False:
        return "ROWCAST_NO_HEADER"
    return string(value) if isinstance(value, str) else str(value).lower()


def signed_value(member: Member) -> int:
    """As an int64_t holds it."""
    return member.value - (1 << 64) if member.value >= 1 << 63 else member.value


def source_members(source: Source) -> list[str]:
    return [f".{name} = {source_option(name, value)}" for name, value in source.options.items()]


def index_members(record: Type, fields: list[Field], unique: bool) -> list[str]:
    positions = braces([str(record.fields.index(field)) for field in fields])
    return members_of(
        fields=f"(const size_t[]){positions}", field_count=len(fields), unique=unique and "true"
    )


def compiled_pieces(text: str) -> list[str]:
    lines = []
    for start in range(0, len(text), COMPILED_PIECE):
        piece = text[start : start + COMPILED_PIECE]
        parts = [string(piece[i : i + COMPILED_LINE]) for i in range(0, len(piece), COMPILED_LINE)]
        # The brackets tell compilers that no comma is missing.
        lines.append("    (" + "\n     ".join(parts) + "),")
    return ["static const char *const compiled[] = {", *lines, "    NULL,", "};", ""]


class SourceWriter:
    def __init__(self, schema: Schema, names: Names) -> None:
        self.schema = schema
        self.names = names
        self.tables = {table.type: table for table in schema.tables}

    def address(self, type_: Type) -> str:
        if type_.kind in SCALARS:
            return f"&scalars[ROWCAST_{type_.kind.upper()}]"
        return "&" + self.names.descriptor(type_)

    def field(self, owner: Type, field: Field) -> list[str]:
        return members_of(
            name=string(field.name),
            type=self.address(field.type),
            offset=f"offsetof({self.names.type(owner)}, {self.names.members[field]})",
            doc=filled(field.doc),
            flags=flag_list("ROWCAST_FIELD_", field.flags + ["length"] * bool(field.length)),
            names=strings(field.names),
            **dict(field_setting(name, setting) for name, setting in field.settings().items()),
        )

    def member(self, member: Member, to_sorted: int) -> list[str]:
        return members_of(
            name=string(member.name),
            value=integer(signed_value(member)),
            to_sorted=to_sorted,
            type=member.type and self.address(member.type),
            names=strings(member.names),
            doc=filled(member.doc),
        )

    def counted(self, what: str, counter: str, owner: Type, count: int) -> list[str]:
        """The two members that point to one of `owner`'s static arrays."""
        return members_of(**{what: self.names.part(what, owner), counter: count}) if count else []

    def type(self, type_: Type) -> list[str]:
        names, c_type = self.names, declare(self.names, type_)
        omitted = [
            [f".position = {at}", f".hash = UINT64_C({value:#x})"] for at, value in type_.omitted
        ]
        fields = [self.field(type_, field) for field in type_.fields]
        order = sorted(range(len(type_.members)), key=lambda i: signed_value(type_.members[i]))
        members = [self.member(member, order[i] - i) for i, member in enumerate(type_.members)]
        lines = array(f"rowcast_field {names.part('fields', type_)}", fields)
        lines += array(f"rowcast_omitted {names.part('omitted', type_)}", omitted)
        lines += array(f"rowcast_member {names.part('members', type_)}", members)
        boxed = type_.kind == "optional" and not type_.is_pointer()
        body = members_of(
            kind=f"ROWCAST_{type_.kind.upper()}",
            name=string(type_.name),
            doc=filled(type_.doc),
            size=f"sizeof({c_type})",
            alignment=f"_Alignof({c_type})",
            element=type_.element is not type_ and self.address(type_.element),
            length=type_.length,
            value_offset=boxed and f"offsetof({c_type}, value)",
            tag=filled(type_.tag),
            table=type_.target and names.position(self.tables[type_.element]),
            target=type_.target and type_.element.fields.index(type_.target),
        )
        body += self.counted("fields", "field_count", type_, len(fields))
        body += self.counted("omitted", "omitted_count", type_, len(omitted))
        body += self.counted("members", "member_count", type_, len(members))
        storage = "" if type_.kind == "map" else "static "
        return lines + definition(f"{storage}const rowcast_type {names.descriptor(type_)}", body)

    def table_parts(self, table: Table) -> list[str]:
        record = table.type
        indexes = [index_members(record, index.fields, index.unique) for index in table.indexes]
        sources = [source_members(source) for source in table.sources]
        lines = array(f"rowcast_index_info {self.names.part('indexes', record)}", indexes)
        return lines + array(f"rowcast_source {self.names.part('sources', record)}", sources)

    def table(self, table: Table) -> list[str]:
        record, key = table.type, table.key
        members = members_of(
            type=self.address(record),
            flags=flag_list("ROWCAST_TABLE_", table.flags),
            key=key and braces(index_members(record, key, True)),
            ignore=strings(table.ignore),
        )
        members += self.counted("indexes", "index_count", record, len(table.indexes))
        return members + self.counted("sources", "source_count", record, len(table.sources))

    def type_list(self, name: str, types: list[Type]) -> list[str]:
        addresses = [self.address(type_) for type_ in types]
        return definition(f"static const rowcast_type *const {name}[]", addresses) if types else []

    def text(self, compiled: str) -> str:
        schema, names = self.schema, self.names
        lines = [BANNER, f'#include "{schema.namespace}.rowcast.h"', ""]
        if any(used.kind in SCALARS for type_ in schema.ordered for used in type_.uses()):
            lines += ["static const rowcast_type scalars[] = ROWCAST_SCALAR_TYPES;", ""]
        statics = [type_ for type_ in schema.ordered if type_.kind != "map"]
        lines += [f"static const rowcast_type {names.descriptor(type_)};" for type_ in statics]
        lines += [""] if statics else []
        for type_ in schema.ordered:
            lines += self.type(type_)
        for table in schema.tables:
            lines += self.table_parts(table)
        lines += array("rowcast_table_info tables", [self.table(table) for table in schema.tables])
        lines += self.type_list("saves", schema.saves) + self.type_list("types", schema.declared)
        lines += compiled_pieces(compiled)
        members = members_of(abi="ROWCAST_ABI", name=string(schema.namespace))
        counts = {
            "table": len(schema.tables),
            "save": len(schema.saves),
            "type": len(schema.declared),
        }
        for name, count in counts.items():
            members += [f".{name}s = {name}s", f".{name}_count = {count}"] if count else []
        members.append(".compiled = compiled")
        return "\n".join(lines + definition(f"const rowcast_schema {names.schema}", members))


def source_text(schema: Schema, names: Names, compiled: str) -> str:
    return SourceWriter(schema, names).text(compiled)
