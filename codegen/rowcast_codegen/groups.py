"""Applies `@only`: takes out what the chosen groups lack, and every trace of its names."""

from __future__ import annotations

import re

from .faults import Faults, distance, quote
from .model import Field, Schema, Type, reachable

SHORTEST_TYPO = 4
TYPO_EDITS = 2

# The letters, first and last, whose case the loader ignores. A test compares the two.
CASED = "AZ ÀÞ ĀŽ ƠƤ ƯƯ ǍǮ ǸȞ ΆΫ ЀЯ ѠҾ ӁԮ ḀẔ ẠỾ"
FOLDING = {
    **{
        code: chr(code).lower()[0]
        for span in CASED.split()
        for code in range(ord(span[0]), ord(span[1]) + 1)
    },
    ord("ς"): "σ",
    **dict.fromkeys(map(ord, "_- \t\r\n\xa0\u202f\u3000"), ""),
}


def mistyped(schema: Schema, group: str) -> str:
    """The declared group that this one seems to be a typo for, or ""."""
    declared = {name for table in schema.tables for name in table.only}
    declared.update(name for type_ in schema.named() for f in type_.fields for name in f.only)
    if group in declared or len(group) < SHORTEST_TYPO:
        return ""
    near = [(distance(group.lower(), name.lower(), TYPO_EDITS), name) for name in declared]
    edits, best = min(near, default=(0, ""))
    return best if edits <= TYPO_EDITS else ""


def fold(name: str) -> str:
    """The loose form of a name, as the loader's rc_name_fold gives it."""
    return name.translate(FOLDING)


def name_hash(name: str) -> int:
    """64-bit FNV-1a, for rowcast_omitted."""
    value = 0xCBF29CE484222325
    for byte in fold(name).encode():
        value = (value ^ byte) * 0x100000001B3 % (1 << 64)
    return value


def names_in(schema: Schema) -> set[str]:
    """The loose names of all types and fields."""
    names = {fold(type_.name) for type_ in schema.named()}
    fields = (field for type_ in schema.named() for field in type_.fields)
    return names | {fold(name) for field in fields for name in (field.name, *field.names)}


def drop_fields(type_: Type, groups: set[str]) -> list[Field]:
    dropped = []
    kept = []
    for position, field in enumerate(type_.fields):
        if field.only and groups.isdisjoint(field.only):
            dropped.append(field)
            hashes = dict.fromkeys(name_hash(name) for name in (field.name, *field.names))
            type_.omitted += [(position, value) for value in hashes]
        else:
            kept.append(field)
    type_.fields = kept
    return dropped


def drop(schema: Schema, groups: set[str], faults: Faults) -> None:
    tables = [table for table in schema.tables if not table.only or groups & set(table.only)]
    gone = {table.type for table in schema.tables} - {table.type for table in tables}
    dropped = {type_: drop_fields(type_, groups) for type_ in schema.named()}
    suspects = reachable([*gone, *(field.type for fields in dropped.values() for field in fields)])
    kept = reachable(type_ for type_ in schema.named() if type_ not in suspects)
    schema.tables = tables
    schema.declared = [type_ for type_ in schema.declared if type_ in kept]
    schema.ordered = [type_ for type_ in schema.ordered if type_ in kept]
    for table in tables:
        fields = set(table.type.fields)
        table.indexes = [index for index in table.indexes if fields.issuperset(index.fields)]
        for field in dropped[table.type]:
            if "key" in field.flags:
                faults.add(field.at, f"@only leaves out {field.name}, the key of {table.type.name}")
    for field in (field for type_ in schema.named() for field in type_.fields):
        ref = field.type.leaf()
        if ref.target and (ref.element in gone or ref.target in dropped[ref.element]):
            what = ref.element.name + ("" if ref.element in gone else f".{ref.target.name}")
            faults.add(field.at, f"{field.name} refers to {what}, which @only leaves out")


def hide(schema: Schema, hidden: set[str], faults: Faults) -> None:
    """Takes out the doc comments and `@ignore` names that mention a hidden name."""

    def mention(text: str) -> str:
        words = re.findall(r"\w+", text)
        # A name may be written as two or three words: "drop rate" for drop_rate.
        runs = (" ".join(words[i : i + n]) for i in range(len(words)) for n in (1, 2, 3))
        return next((run for run in runs if fold(run) in hidden), "")

    for type_ in schema.named():
        if mention(type_.doc):
            type_.doc = ""
        for part in type_.parts():
            if mention(part.doc):
                part.doc = ""
    for table in schema.tables:
        omitted = {value for _, value in table.type.omitted}
        table.ignore = [name for name in table.ignore if name_hash(name) not in omitted]
        for source in table.sources:
            for word in re.findall(r"\w+", str(source.options.get("query", ""))):
                if fold(word) in hidden and name_hash(word) in omitted:
                    message = f"this query would give away {quote(word)}, which @only leaves out"
                    faults.add(source.at, f"{message}; select * or from a view")


def select(schema: Schema, groups: list[str], faults: Faults) -> None:
    """Leaves in `schema` only what exists for at least one of `groups`."""
    before = names_in(schema)
    drop(schema, set(groups), faults)
    hide(schema, before - names_in(schema), faults)
