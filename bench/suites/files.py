"""One table in 1,000 small files, where threads must not get in the way."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.data.tables import RECIPE, columns_of, write_table
from bench.ours import ONE, loaders, threads_cost_nothing
from bench.results import Row
from bench.runner import Bench, Case, expect_records

FILES = 1_000
ROWS = 10


def write_files(folder: Path) -> None:
    columns = columns_of("narrow", FILES * ROWS)
    for number in range(FILES):
        picks = range(number * ROWS, (number + 1) * ROWS)
        part = [replace(c, values=[c.values[i] for i in picks], picks=range(ROWS)) for c in columns]
        write_table(folder, f"{number:04}", "json-indented", part)


def small_files(bench: Bench) -> Iterator[Row]:
    folder = bench.data("small-files", write_files, [*RECIPE, Path(__file__)])
    race = bench.race(loaders(bench, "scattered", folder), effort=5)
    expect_records(race[ONE], FILES * ROWS)
    yield threads_cost_nothing(race)


CASES: dict[str, Case] = {f"{FILES}-small": small_files}
