"""rowcast's side of a race, and the rows that compare it with itself."""

from collections.abc import Mapping
from pathlib import Path

from bench.results import Row
from bench.runner import Bench, Command, Figures

ONE = "one thread"
DEFAULT = "default threads"


def loaders(bench: Bench, schema: str, path: Path) -> dict[str, Command]:
    """Commands that open `path`, by a schema that CMake was given with bench_loader."""
    program = bench.program(f"load_{schema}")
    return {ONE: [program, path, 1], DEFAULT: [program, path, 0]}


def threads_cost_nothing(race: Mapping[str, Figures]) -> Row:
    """The two may run the very same code, so the target leaves 5% for noise."""
    return Row(DEFAULT, race[DEFAULT]["ms"], ONE, race[ONE]["ms"], at_most=1.05)


def memory_rows(race: Mapping[str, Figures], extra_mib: float = 0) -> list[Row]:
    peak, threaded = race[ONE]["peak_mib"], race[DEFAULT]["peak_mib"]
    allowed = (race[ONE]["needed_mib"] + extra_mib) * 1.25 + 4
    return [
        Row("memory", peak, "the data + 25% + 4 MiB", allowed, at_most=1, unit="MiB"),
        Row(f"memory, {DEFAULT}", threaded, ONE, peak, at_most=1.25, unit="MiB"),
    ]
