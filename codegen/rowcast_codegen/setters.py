"""Lists the setters of a save: one for each place in it, down to where a type recurs."""

from __future__ import annotations

from .model import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .faults import Token

DEEPEST = 64
SEQUENCES = ("list", "array", "map")


class Place:
    """A value in a save. A step is a position, or the container that an argument leads into."""

    def __init__(self, type_: Type, at: Token) -> None:
        self.type = type_
        self.at = at
        self.steps: list[int | Type] = []
        self.words: list[str] = []  # The names of its fields and members.
        self.nesting = 0  # How many containers lie between the last of those and the value.

    def below(self, type_: Type, step: int | Type, word: str, at: Token) -> Place:
        place = Place(type_, at)
        place.steps = [*self.steps, step]
        place.words = [*self.words, word] if word else self.words
        place.nesting = 0 if word else self.nesting + 1
        return place


class Setter:
    """`verb` is "set", "replace", "append" or "remove". `place` is what the function works on."""

    def __init__(self, verb: str, place: Place, container: Place | None = None) -> None:
        self.verb = verb
        self.place = place
        # A container in a container has no name of its own.
        self.words = place.words + ["item"] * (container.nesting if container else 0)


def setters_at(place: Place, around: tuple[Type, ...]) -> Iterator[Setter]:
    """`around` are the structs that the place lies in."""
    type_ = place.type.required()
    if type_.kind in SEQUENCES:
        yield Setter("replace", place, place)
        element = place.below(type_.inner(), type_, "", place.at)
        yield from [Setter("append", place, place)] if type_.kind == "list" else []
        yield from [Setter("remove", element, place)] if type_.kind != "array" else []
        yield from setters_at(element, around)
        return
    if place.steps:
        yield Setter("set", place)
    if type_.kind in ("struct", "union") and type_ not in around and len(place.steps) < DEEPEST:
        for position, part in enumerate(type_.parts()):
            below = place.below(part.type or type_, position, part.name, part.at)
            yield from setters_at(below, (*around, type_))


def setters_of(save: Type, at: Token) -> Iterator[Setter]:
    return setters_at(Place(save, at), ())
