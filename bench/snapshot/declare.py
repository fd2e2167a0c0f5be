"""Writes each shape as a FlatBuffers schema, NAME.fbs, in the folder that it is given."""

import sys
from collections.abc import Iterator
from pathlib import Path

from bench.data.model import Enum, Field, ListOf, Ref, Shape, Struct, Type
from bench.data.tables import SHAPES

SCALARS = {"i": "int", "u": "uint", "f": "float"}


def spell(kind: Type, shape: Shape) -> str:
    """A ref is its key, since FlatBuffers cannot hold a cycle."""
    if isinstance(kind, Ref):
        return spell(shape.fields[0].type, shape)
    if isinstance(kind, ListOf):
        return f"[{spell(kind.item, shape)}]"
    if isinstance(kind, Enum | Struct):
        return kind.name
    return SCALARS[kind[0]] + kind[1:] if kind[0] in SCALARS else kind


def declarations(kind: Type, shape: Shape) -> Iterator[str]:
    if isinstance(kind, ListOf):
        yield from declarations(kind.item, shape)
    elif isinstance(kind, Enum):
        yield f"enum {kind.name} : ubyte {{ {', '.join(kind.members)} }}"
    elif isinstance(kind, Struct):
        for inner in kind.members.values():
            yield from declarations(inner, shape)
        members = {name: spell(inner, shape) for name, inner in kind.members.items()}
        inline = not any(text == "string" or "[" in text for text in members.values())
        body = " ".join(f"{name}: {text};" for name, text in members.items())
        yield f"{'struct' if inline else 'table'} {kind.name} {{ {body} }}"


def member(field: Field, shape: Shape) -> str:
    mark = " (key)" if field is shape.fields[0] else ""
    return f"{field.name}: {spell(field.type, shape)}{mark};"


def schema_text(shape: Shape) -> str:
    types = dict.fromkeys(text for f in shape.fields for text in declarations(f.type, shape))
    members = " ".join(member(field, shape) for field in shape.fields)
    root = ["table Rows { rows: [Record]; }", "root_type Rows;"]
    return "\n".join([*types, f"table Record {{ {members} }}", *root, ""])


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, shape in SHAPES.items():
        path, text = folder / f"{name}.fbs", schema_text(shape)
        if not path.exists() or path.read_text() != text:
            path.write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
