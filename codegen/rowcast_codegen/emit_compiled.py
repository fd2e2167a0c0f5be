"""Writes the compiled schema: the model as JSON, with no layout and nothing about C.

Snapshots hold it, so a format, once released, is read for ever. src/schema/compiled.c reads it.
"""

from __future__ import annotations

import json

from .model import Field, Member, Schema, Table, Type

FORMAT = 1


def filled(**members: object) -> dict[str, object]:
    """An object without its empty members."""
    return {name: value for name, value in members.items() if value}


def type_use(type_: Type) -> object:
    kind = type_.kind
    if kind == "ref":
        return filled(ref=type_.element.name, by=type_.name.partition(".")[2])
    if kind == "map":
        return {"map": type_use(type_.inner()), "key": type_.element.fields[0].type.name}
    if kind in ("list", "optional", "array"):
        return {kind: type_use(type_.element), **filled(length=type_.length)}
    return type_.name


def field_of(field: Field) -> dict[str, object]:
    return {
        **filled(name=field.name, type=type_use(field.type), doc=field.doc, names=field.names),
        **dict.fromkeys(sorted(field.flags), True),
        **field.settings(),
    }


def member_of(member: Member) -> dict[str, object]:
    meaning = {"type": member.type.name} if member.type else {"value": str(member.value)}
    return filled(name=member.name, **meaning, doc=member.doc, names=member.names)


def declaration_of(type_: Type) -> dict[str, object]:
    return filled(
        name=type_.name,
        doc=type_.doc,
        storage=type_.kind in ("enum", "flags") and type_.element.name,
        tag=type_.tag,
        members=[member_of(member) for member in type_.members],
        fields=[field_of(field) for field in type_.fields],
        omitted=[{"position": position, "hash": str(value)} for position, value in type_.omitted],
    )


def table_of(table: Table) -> dict[str, object]:
    indexes = [
        filled(fields=[field.name for field in index.fields], unique=index.unique)
        for index in table.indexes
    ]
    sources = [dict(sorted(source.options.items())) for source in table.sources]
    return {
        **declaration_of(table.type),
        **dict.fromkeys(sorted(table.flags), True),
        **filled(indexes=indexes, sources=sources, ignore=table.ignore),
    }


def compiled_text(schema: Schema) -> str:
    """Compact, and all ASCII."""
    document = filled(
        format=FORMAT,
        namespace=schema.namespace,
        types=[filled(kind=type_.kind, **declaration_of(type_)) for type_ in schema.declared],
        tables=[table_of(table) for table in schema.tables],
        saves=[declaration_of(type_) for type_ in schema.saves],
    )
    return json.dumps(document, separators=(",", ":"))
