"""Declares shapes to rowcast, as schemas, and to the peers, as C++ structs.

CMake runs this with the folder to write to.
"""

import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from bench.data.model import Enum, ListOf, Ref, Shape, Struct, Type
from bench.data.tables import LINKED, SHAPES


def within(kind: Type) -> Iterator[Type]:
    """The types inside a type, innermost first, and then itself."""
    if isinstance(kind, ListOf):
        yield from within(kind.item)
    elif isinstance(kind, Struct):
        for member in kind.members.values():
            yield from within(member)
    yield kind


def named_types(shape: Shape) -> Iterable[Enum | Struct]:
    kinds = within(shape.record)
    return {kind.name: kind for kind in kinds if isinstance(kind, Enum | Struct)}.values()


def schema_type(kind: Type, shape: Shape) -> str:
    if isinstance(kind, Ref):
        return f"ref {kind.table or shape.table}{'?' if kind.optional else ''}"
    if isinstance(kind, ListOf):
        return f"list<{schema_type(kind.item, shape)}>"
    return kind if isinstance(kind, str) else kind.name


def schema_text(shapes: Iterable[Shape], attributes: str = "") -> str:
    """A schema with a table for each shape. Its namespace is the stem of its file."""
    declarations = {}
    for shape in shapes:
        for kind in named_types(shape):
            if isinstance(kind, Enum):
                head, lines = f"enum {kind.name} : u8", list(kind.members)
            else:
                head = f"struct {kind.name}"
                lines = [f"{name}: {schema_type(of, shape)}" for name, of in kind.members.items()]
            if kind.name == shape.table:
                head = f"table {kind.name}{' @sparse' if shape.sparse else ''}{attributes}"
                lines[0] += " @key"
            declarations[kind.name] = "\n    ".join([head + " {", *lines]) + "\n}\n"
    return "\n".join(declarations.values())


def cpp_type(kind: Type, shape: Shape) -> str:
    if isinstance(kind, Ref):
        return f"Ref<{shape.table}, {cpp_type(shape.fields[0].type, shape)}>"
    if isinstance(kind, ListOf):
        return f"List<{cpp_type(kind.item, shape)}>"
    if not isinstance(kind, str):
        return kind.name
    named = {"bool": "bool", "f32": "float", "f64": "double", "string": "const char *"}
    return named.get(kind, f"{'u' if kind[0] == 'u' else ''}int{kind[1:]}_t")


def cpp_search(results: Mapping[str, str]) -> str:
    """Statements that return the result for `name`: a switch on its length, then comparisons."""
    cases = "".join(
        f"case {length}:\n"
        + "".join(f'if (name == "{name}") return {results[name]};\n' for name in names)
        + "break;\n"
        for length, names in groupby(sorted(results, key=len), len)
    )
    return f'switch (name.size()) {{\n{cases}}}\nbench_fail("an unknown name");\n'


def cpp_enum(enum: Enum) -> str:
    search = cpp_search({name: f"{enum.name}::{name}" for name in enum.members})
    return (
        f"enum class {enum.name} : uint8_t {{ {', '.join(enum.members)} }};\n"
        f"inline {enum.name} member_named(std::string_view name, {enum.name}) {{\n{search}}}\n"
    )


def cpp_struct(struct: Struct, shape: Shape) -> str:
    """The members; `find`, from a name to a position; `visit`, for one member; and `each`."""
    members = "".join(
        f"{cpp_type(kind, shape)} {name}" + ('{""};\n' if kind == "string" else "{};\n")
        for name, kind in struct.members.items()
    )
    has_refs = any(isinstance(kind, Ref) for kind in within(struct))
    search = cpp_search({name: str(i) for i, name in enumerate(struct.members)})
    cases = "".join(f"case {i}: return f(self.{name});\n" for i, name in enumerate(struct.members))
    calls = "".join(f"f(self.{name});\n" for name in struct.members)
    generic = "template <class Self, class F> static void"
    return (
        f"struct {struct.name} {{\n{members}"
        f"static constexpr bool has_refs = {str(has_refs).lower()};\n"
        f"static int find(std::string_view name) {{\n{search}}}\n"
        f"{generic} visit(Self &self, int position, F f) {{\nswitch (position) {{\n{cases}}}\n}}\n"
        f"{generic} each(Self &self, F f) {{\n{calls}}}\n}};\n"
    )


def cpp_text(shapes: Mapping[str, Shape]) -> str:
    text = '#pragma once\n#include "values.hpp"\n'
    choices = ""
    for name, shape in shapes.items():
        text += f"namespace {name} {{\nstruct {shape.table};\n"
        for kind in named_types(shape):
            text += cpp_enum(kind) if isinstance(kind, Enum) else cpp_struct(kind, shape)
        text += "}\n"
        choices += f'if (name == "{name}") return f({name}::{shape.table}{{}});\n'
    return (
        f"{text}template <class F> void with_shape(std::string_view name, F f) {{\n"
        f'{choices}bench_fail("an unknown shape");\n}}\n'
    )


def main(folder: Path) -> None:
    files = {f"{name}.schema": schema_text([shape]) for name, shape in SHAPES.items()}
    files["scattered.schema"] = schema_text([SHAPES["narrow"]], ' @source("*.json")')
    files["linked.schema"] = schema_text(LINKED)
    files["shapes.hpp"] = cpp_text(SHAPES)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text() != text:
            path.write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
