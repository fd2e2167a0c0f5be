"""`rowcast infer` against a typed load of the same files, each from its start to its exit."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.data.model import draw_columns
from bench.data.tables import LARGE, LINKED, RECIPE, SMALL, table_file, write_table
from bench.results import Row
from bench.runner import Bench, Case, Command

LINKED_ROWS = 200
FORMS = ("tsv", "json-compact", "xml-elements")


def against_load(bench: Bench, schema: str, folder: Path, effort: float) -> Row:
    commands: dict[str, Command] = {
        "infer": [bench.command(), "infer", folder],
        # Default threads, one load, and no checksum.
        "load": [bench.program(f"load_{schema}"), folder, 0, 1],
    }
    race = bench.race(commands, effort=effort)
    ours, theirs = (race[name]["process_ms"] for name in commands)
    return Row("rowcast infer", ours, "a typed load", theirs, at_most=10)


def one_table(shape: str, count: int, form: str, bench: Bench) -> Iterator[Row]:
    folder = table_file(bench, shape, count, form).parent
    yield against_load(bench, shape, folder, effort=0.6 if count == LARGE else 3)


def write_linked(folder: Path) -> None:
    for seed, shape in enumerate(LINKED):
        write_table(folder, shape.table, "tsv", draw_columns(shape, LINKED_ROWS, seed))


def many_tables(bench: Bench) -> Iterator[Row]:
    folder = bench.data("linked-text", write_linked, [*RECIPE, Path(__file__)])
    yield against_load(bench, "linked", folder, effort=1)


CASES: dict[str, Case] = {
    **{
        f"{shape}-{count}-{form}": partial(one_table, shape, count, form)
        for shape in ("narrow", "nested")
        for count in (SMALL, LARGE)
        for form in FORMS
    },
    f"{len(LINKED)}-tables": many_tables,
}
