"""Workbooks: one large, one small, and 500 with refs among them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.data.model import Enum, draw_columns
from bench.data.tables import LINKED, RECIPE, SHAPES, SMALL, columns_of, table_file, write_table
from bench.ours import DEFAULT, ONE, loaders, memory_rows
from bench.results import Row
from bench.runner import ROOT, Bench, Case, expect_records

LARGE = 100_000
LINKED_ROWS = 1_000
FLOOR = "unzip and empty SAX2"


def shared_strings_mib(count: int) -> float:
    """The text of the shared strings, and 8 bytes to find each."""
    columns = columns_of("narrow", count)
    strings = {value for column in columns for value in column.values if isinstance(value, str)}
    return sum(len(text.encode()) + 8 for text in strings) / 2**20


def single(count: int, bench: Bench) -> Iterator[Row]:
    file = table_file(bench, "narrow", count, "xlsx")
    types = SHAPES["narrow"].record.members.values()
    kinds = [",".join(kind.members) if isinstance(kind, Enum) else str(kind) for kind in types]
    commands = loaders(bench, "narrow", file.parent)
    commands[FLOOR] = [bench.program("peer_sax"), file]
    # Debian's modules are there only for Debian's interpreter.
    script = ROOT / "bench/peers/read_openpyxl.py"
    commands["openpyxl"] = ["/usr/bin/python3", script, file, *kinds]
    large = count == LARGE
    race = bench.race(commands, effort=0.6 if large else 2)

    headline = "XLSX, against openpyxl" if large else None
    theirs = race["openpyxl"]["ms"]
    for name in (ONE, DEFAULT):
        yield Row(name, race[name]["ms"], "openpyxl, read-only", theirs, 10, headline=headline)
    yield Row(ONE, race[ONE]["ms"], FLOOR, race[FLOOR]["ms"], at_most=1.3)
    if large:
        yield from memory_rows(race, shared_strings_mib(count))


def write_linked(folder: Path) -> None:
    for seed, shape in enumerate(LINKED):
        write_table(folder, shape.table, "xlsx", draw_columns(shape, LINKED_ROWS, seed))


def linked(bench: Bench) -> Iterator[Row]:
    folder = bench.data("linked-workbooks", write_linked, [*RECIPE, Path(__file__)])
    large = loaders(bench, "narrow", table_file(bench, "narrow", LARGE, "xlsx").parent)
    commands = loaders(bench, "linked", folder) | {f"large, {name}": large[name] for name in large}
    race = bench.race(commands, effort=0.6, same_job=False)
    for name in (ONE, DEFAULT):
        expect_records(race[name], len(LINKED) * LINKED_ROWS)
        ours, whole = (1e6 * race[n]["ms"] / race[n]["records"] for n in (name, f"large, {name}"))
        yield Row(f"a row, {name}", ours, "one large workbook", whole, at_most=1.5, unit="ns")


CASES: dict[str, Case] = {
    f"narrow-{SMALL}": partial(single, SMALL),
    f"narrow-{LARGE}": partial(single, LARGE),
    f"{len(LINKED)}-linked": linked,
}
