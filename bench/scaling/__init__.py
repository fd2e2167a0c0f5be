"""Inputs that grow in one direction each. The modules beside this one register them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Input:
    """A schema with a table `T`, and its files. Each folder in `packages/` is a package."""

    schema: str
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    status: int = 0  # Of `rowcast check`.

    def write(self, folder: Path) -> None:
        files: list[tuple[str, str | bytes]] = [("case.schema", self.schema), *self.files.items()]
        for name, content in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


Maker = Callable[[int], Input]


@dataclass(frozen=True)
class Direction:
    make: Maker
    usual: int
    grows_schema: bool


DIRECTIONS: dict[str, Direction] = {}


def direction(usual: int, grows_schema: bool = False) -> Callable[[Maker], Maker]:
    """Registers a function from a size to an input, under its own name."""

    def register(make: Maker) -> Maker:
        DIRECTIONS[make.__name__.replace("_", "-")] = Direction(make, usual, grows_schema)
        return make

    return register


def each(pattern: str, numbers: int | Iterable[int], between: str = "") -> str:
    """The pattern for each number, or each one below a count, with that number in place of `#`."""
    numbers = range(numbers) if isinstance(numbers, int) else numbers
    return between.join(pattern.replace("#", str(number)) for number in numbers)


def scattered(count: int) -> list[int]:
    """The numbers below `count`, each far from the one before it."""
    return sorted(range(count), key=lambda number: number * 2654435761 % 2**32)
