"""Spells columns of values as JSON, TSV, CSV and XML."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any
from xml.sax.saxutils import escape

from bench.data.model import Column, Field, ListOf, Struct, Type


def parts(kind: ListOf | Struct, value: Any) -> Iterable[tuple[str, Type, Any]]:
    """The name, type and value of each item or member."""
    if isinstance(kind, ListOf):
        return (("entry", kind.item, item) for item in value)
    return zip(kind.members, kind.members.values(), value, strict=True)


def rows(columns: Sequence[Column], spell: Callable[[Field, Any], str]) -> Iterator[Sequence[str]]:
    return zip(*(column.spelled(spell) for column in columns), strict=True)


def packed(kind: Type, value: Any, separator: str = ",") -> str:
    """A value as plain text."""
    if isinstance(kind, ListOf | Struct):
        return separator.join(packed(inner, part, ":") for _, inner, part in parts(kind, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def plain(kind: Type, value: Any) -> Any:
    """A value as the json module takes it."""
    if isinstance(kind, Struct):
        return {name: plain(inner, part) for name, inner, part in parts(kind, value)}
    return [plain(kind.item, item) for item in value] if isinstance(kind, ListOf) else value


def json_text(columns: Sequence[Column], indent: int | None) -> str:
    colon = ": " if indent else ":"
    outer, inner = (f"\n{' ' * indent * depth}" if indent else "" for depth in (1, 2))
    flat = json.JSONEncoder(ensure_ascii=False)
    nested = json.JSONEncoder(ensure_ascii=False, indent=indent, separators=(",", colon))

    def spell(field: Field, value: Any) -> str:
        encoder = nested if isinstance(field.type, ListOf | Struct) else flat
        text = encoder.encode(plain(field.type, value)).replace("\n", inner)
        return f',{inner}"{field.name}"{colon}{text}'

    records = (f"{outer}{{{''.join(row)[1:]}{outer}}}" for row in rows(columns, spell))
    return f"[{','.join(records)}{outer[:1]}]\n"


def grid_text(columns: Sequence[Column], separator: str) -> str:
    def spell(field: Field, value: Any) -> str:
        text = packed(field.type, value)
        if separator in text or '"' in text or "\n" in text:
            return '"' + text.replace('"', '""') + '"'
        return text

    header = [column.field.name for column in columns]
    return "".join(separator.join(row) + "\n" for row in (header, *rows(columns, spell)))


def attribute(name: str, kind: Type, value: Any) -> str:
    text = escape(packed(kind, value), {'"': "&quot;", "\n": "&#10;"})
    return f' {name}="{text}"'


def tag(name: str, attributes: str, children: str, depth: int) -> str:
    line = "\n" + "  " * depth
    ending = f">{children}{line}</{name}>" if children else "/>"
    return f"{line}<{name}{attributes}{ending}"


def is_attribute(kind: Type, as_attributes: bool) -> bool:
    return as_attributes and not isinstance(kind, ListOf | Struct)


def element(name: str, kind: Type, value: Any, depth: int, as_attributes: bool) -> str:
    if not isinstance(kind, ListOf | Struct):
        return f"\n{'  ' * depth}<{name}>{escape(packed(kind, value))}</{name}>"
    attributes = children = ""
    for part in parts(kind, value):
        if isinstance(kind, Struct) and is_attribute(part[1], as_attributes):
            attributes += attribute(*part)
        else:
            children += element(*part, depth + 1, as_attributes)
    return tag(name, attributes, children, depth)


def xml_text(columns: Sequence[Column], as_attributes: bool) -> str:
    def spell(field: Field, value: Any) -> str:
        if is_attribute(field.type, as_attributes):
            return attribute(field.name, field.type, value)
        return element(field.name, field.type, value, 2, as_attributes)

    first = [column for column in columns if is_attribute(column.field.type, as_attributes)]
    rest = [column for column in columns if not is_attribute(column.field.type, as_attributes)]
    records = "".join(
        tag("record", "".join(row[: len(first)]), "".join(row[len(first) :]), 1)
        for row in rows(first + rest, spell)
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>{tag("records", "", records, 0)}\n'


# A form's name starts with its file extension.
FORMS: dict[str, Callable[[Sequence[Column]], str]] = {
    "json-compact": partial(json_text, indent=None),
    "json-indented": partial(json_text, indent=2),
    "tsv": partial(grid_text, separator="\t"),
    "csv": partial(grid_text, separator=","),
    "xml-elements": partial(xml_text, as_attributes=False),
    "xml-attributes": partial(xml_text, as_attributes=True),
}
