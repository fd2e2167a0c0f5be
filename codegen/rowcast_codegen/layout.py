"""Orders types as C must define them, and refuses those that are endless, too deep or too large."""

from __future__ import annotations

from .faults import Faults
from .model import SCALARS, Schema, Type

DEEPEST_VALUE = 64
LARGEST_VALUE = 16 << 20
MOST_NESTED_FIELDS = 262144


def held(type_: Type) -> list[Type]:
    """The types that lie inside a value of this one, and not behind a pointer."""
    if type_.kind == "struct":
        return [field.type for field in type_.fields]
    if type_.kind in ("array", "enum", "flags", "optional") and not type_.is_pointer():
        return [type_.element]
    return []


def needed(type_: Type) -> list[Type]:
    """The types that C must have defined first. It cannot point to an array of an unknown size."""
    if type_.kind == "list" and type_.element.kind == "array":
        return [type_.element]
    return held(type_)


def report_cycle(cycle: list[Type], faults: Faults) -> None:
    structs = [type_ for type_ in cycle if type_.kind == "struct"]
    path = " -> ".join(type_.name for type_ in (*structs[:8], structs[0]))
    if any(type_.kind == "list" for type_ in cycle):
        cure = "through a list of arrays, which C cannot declare; put the array in a struct"
    else:
        cure = "and would have no end; use ? or a list"
    at = next(field.at for field in structs[0].fields if field.type in cycle)
    faults.add(at, f"{structs[0].name} holds itself ({path}) {cure}")


def order(schema: Schema, faults: Faults) -> list[Type]:
    """Walks depth first, with a stack of its own, since a chain may be of any length."""
    result: list[Type] = []
    seen: set[Type] = set()
    roots = schema.named()
    for root in roots:  # It grows by the types behind pointers.
        if root in seen:
            continue
        seen.add(root)
        path = {root: iter(needed(root))}
        while path:
            type_ = next(reversed(path))
            following = next(path[type_], None)
            if following is None:
                path.popitem()
                result.append(type_)
                roots += type_.uses()
            elif following in path:
                chain = list(path)
                report_cycle(chain[chain.index(following) :], faults)
            elif following not in seen:
                seen.add(following)
                path[following] = iter(needed(following))
    return result


class Extent:
    """A value's size and alignment on a 64-bit machine, and how deeply it nests."""

    def __init__(self, size: int, alignment: int, depth: int = 0) -> None:
        self.size = size
        self.alignment = alignment
        self.depth = depth
        self.fields = 0  # Of a struct, with those of the structs that it holds by value.


def extent_of(type_: Type, parts: list[Extent]) -> Extent:
    if type_.kind in ("enum", "flags"):
        return parts[0]
    if type_.kind == "array":
        return Extent(parts[0].size * type_.length, parts[0].alignment, parts[0].depth + 1)
    if type_.kind in ("list", "map", "union"):
        return Extent(16, 8)
    if type_.kind != "struct" and not parts:
        size = SCALARS[type_.kind][1] if type_.kind in SCALARS else 8
        return Extent(size, size)
    result = Extent(int(type_.kind == "optional" or not parts), 1, 1)
    for part in parts:
        result.size += -result.size % part.alignment + part.size
        result.alignment = max(result.alignment, part.alignment)
        result.depth = max(result.depth, part.depth + 1)
        result.fields += 1 + part.fields if type_.kind == "struct" else 0
    result.size += -result.size % result.alignment
    return result


def arrange(schema: Schema, faults: Faults) -> None:
    """Sets `schema.ordered`."""
    ordered = order(schema, faults)
    schema.ordered = [type_ for type_ in ordered if type_.kind not in SCALARS]
    extents: dict[Type, Extent] = {}
    for type_ in ordered:
        parts = held(type_)
        if not all(part in extents for part in parts):
            continue  # One of them was refused.
        extent = extent_of(type_, [extents[part] for part in parts])
        if extent.size > LARGEST_VALUE:
            limit = f"{LARGEST_VALUE >> 20} MiB for one value"
        elif extent.depth > DEEPEST_VALUE:
            limit = f"{DEEPEST_VALUE} levels of nesting"
        elif extent.fields > MOST_NESTED_FIELDS:
            limit = f"{MOST_NESTED_FIELDS} fields, counting those of the structs in it"
        else:
            extents[type_] = extent
            continue
        faults.add(type_.at or schema.at, f"{type_.name} is past the limit of {limit}")
