"""Reloading and preloading 100 tables with a million records, each beside a plain open."""

import random
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench.results import Row
from bench.runner import ROOT, Bench, Case, Command, Figures, output_of

RECORDS = 1_000_000
LARGE_TABLES = 98
FIELDS = """{
    id: i32 @key  name: string  note: string  kind: ref Kind  level: u8 @range(1, 99)
    weight: f32  tags: list<i32>  price: i64
}"""
PART_FIELDS = "{ id: i32 @key  name: string  price: i32 }"
HEADER = "id\tname\tnote\tkind\tlevel\tweight\ttags\tprice\n"
WORDS = ["iron", "oak", "ember", "frost", "wolf", "ring", "blade", "tonic", "of the north"]


def write_table(path: Path, count: int, draw: random.Random) -> None:
    with path.open("w") as file:
        file.write(HEADER)
        for key in range(count):
            name, note = (" ".join(draw.choices(WORDS, k=words)) for words in (2, 5))
            tags = ",".join(str(draw.randrange(500)) for _ in range(draw.randrange(4)))
            numbers = f"{draw.randrange(20)}\t{draw.randint(1, 99)}\t{draw.random() * 50:.2f}"
            file.write(f"{key}\t{name}\t{note}\t{numbers}\t{tags}\t{draw.randrange(10**6)}\n")


def write_tables(sizes: list[int], folder: Path) -> None:
    """Every large table refers to Kind, and none to Tip. A small file patches the first."""
    draw = random.Random(1)
    lines = [f"table {name} {{ id: i32 @key  price: i32 }}" for name in ("Kind", "Tip")]
    for name in ("Kind", "Tip"):
        rows = "".join(f"{key}\t{key}\n" for key in range(20))
        (folder / f"{name}.tsv").write_text("id\tprice\n" + rows)
    (folder / "prices.tsv").write_text("id\tprice\n7\t100\n")
    for number, size in enumerate(sizes):
        patch = "" if number else '@source("prices.tsv", patch: true)'
        lines.append(f'table T{number} @source("{number}.tsv") {patch} {FIELDS}')
        write_table(folder / f"{number}.tsv", size, draw)
    (folder / "live.schema").write_text("\n".join(lines))


def write_keys(check: str, patch: str, folder: Path) -> None:
    """A table that is all indexes, so that parsing is the smaller part of an open."""
    sources = '@source("keys.tsv") @source("levels.tsv", patch: true)'
    fields = f"id: string @key  name: string {check}  level: i32 @index"
    (folder / "live.schema").write_text(f"table Key {sources} {{ {fields} }}")
    rows = "".join(f"key_{key}\tname of {key}\t{key % 100}\n" for key in range(RECORDS))
    (folder / "keys.tsv").write_text("id\tname\tlevel\n" + rows)
    (folder / "levels.tsv").write_text(patch)


def write_files(folder: Path) -> None:
    """One table in 10,000 files."""
    (folder / "live.schema").write_text(f'table Part @source("parts/*.tsv") {PART_FIELDS}')
    (folder / "parts").mkdir()
    for first in range(0, RECORDS, 100):
        rows = "".join(f"{key}\tname of {key}\t{key % 97}\n" for key in range(first, first + 100))
        (folder / f"parts/{first:06}.tsv").write_text("id\tname\tprice\n" + rows)


def copy_game(folder: Path) -> None:
    shutil.copytree(ROOT / "examples/game/data", folder, dirs_exist_ok=True)


FILLS: dict[str, Callable[[Path], None]] = {
    "even": partial(write_tables, [RECORDS // LARGE_TABLES + 1] * LARGE_TABLES),
    "one-large": partial(write_tables, [RECORDS] + [20] * (LARGE_TABLES - 1)),
    "keys": partial(write_keys, "@unique", "id\tlevel\nkey_700000\t50\n"),
    "new-key": partial(write_keys, "@unique", "level\tname\tid\n50\tnew\tnew_0\n"),
    "new-name": partial(write_keys, "@index", "id\tname\nkey_700000\tname 50\n"),
    "files": write_files,
    "game": copy_game,
}


def command_for(bench: Bench, job: str, data: str, file: str = "", table: str = "") -> Command:
    folder = bench.data(f"live-{data}", FILLS[data], [Path(__file__)])
    schema = ROOT / "schemas/game.schema" if data == "game" else folder / "live.schema"
    compiled = folder / "schema.compiled"
    output_of([bench.command(), "gen", schema, "--compiled", compiled])
    command: Command = [bench.program("bench_live"), job, compiled, folder]
    return [*command, folder / file, table] if file else command


def measure(bench: Bench, job: str, data: str, file: str = "", table: str = "") -> Figures:
    return bench.race({job: command_for(bench, job, data, file, table)}, effort=0.6)[job]


def reload(data: str, file: str, table: str, target: float, bench: Bench) -> Iterator[Row]:
    figures = measure(bench, "reload", data, file, table)
    yield Row("reload and tell a listener", figures["ms"], "open", figures["open_ms"], target)
    yield Row("first live open", figures["first_ms"], "open", figures["open_ms"])


def save_to_listener(bench: Bench) -> Iterator[Row]:
    figures = measure(bench, "watch", "game", "recipes.csv", "Recipe")
    yield Row("save to listener", figures["ms"], "the limit", 150, at_most=1)


def acquire(bench: Bench) -> Iterator[Row]:
    figures = measure(bench, "acquire", "game")
    yield Row("acquire and release", figures["ns"], "the limit", 30, at_most=1, unit="ns")


def preload(data: str, bench: Bench) -> Iterator[Row]:
    race = bench.race({job: command_for(bench, job, data) for job in ("open", "preload")}, effort=2)
    figures = race["preload"]
    yield Row("preload", figures["ms"], "open", race["open"]["ms"], at_most=1.05)
    yield Row("a load's slowest poll", figures["poll_ms"], "the limit", 1, at_most=1)
    yield Row("slowest cancel", measure(bench, "cancel", data)["ms"], "the limit", 20, at_most=1)


CASES: dict[str, Case] = {
    "edit-unreferenced-table": partial(reload, "even", "Tip.tsv", "Tip", 20),
    "edit-table-that-all-refer-to": partial(reload, "even", "Kind.tsv", "Kind", 3),
    "edit-patch-of-huge-table": partial(reload, "one-large", "prices.tsv", "T0", 3),
    "edit-patch-of-huge-indexes": partial(reload, "keys", "levels.tsv", "Key", 3),
    "add-key-to-huge-indexes": partial(reload, "new-key", "levels.tsv", "Key", 3),
    "edit-value-of-huge-string-index": partial(reload, "new-name", "levels.tsv", "Key", 3),
    "edit-one-of-many-files": partial(reload, "files", "parts/500000.tsv", "Part", 3),
    "watch": save_to_listener,
    "acquire": acquire,
    "preload-even": partial(preload, "even"),
    "preload-one-large": partial(preload, "one-large"),
}
