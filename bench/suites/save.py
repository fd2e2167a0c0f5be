"""Saves of 100 and 100,000 leaves, against printing the whole state with cJSON on each change."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.results import Row
from bench.runner import BUILD, Bench, Case, Command, output_of

SMALL = 100
LARGE = 100_000
BASELINE = "cJSON, whole file"


def fresh(bench: Bench, leaves: int, name: str = "") -> Path:
    """A folder with one state in both forms. Most jobs change it, so it is not cached."""
    folder = BUILD / "saves" / f"{leaves}{name}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    output_of(job(bench, "make", folder, leaves))
    return folder


def job(bench: Bench, name: str, folder: Path, count: int = 1) -> Command:
    return [bench.program("bench_save"), name, folder, count]


def opening(bench: Bench) -> Iterator[Row]:
    for leaves in (SMALL, LARGE):
        folder = fresh(bench, leaves)
        race = bench.race({name: job(bench, name, folder) for name in ("open", "open-whole")}, 3)
        target = 1 if leaves == LARGE else None
        yield Row(
            f"{leaves:,} leaves", race["open"]["ms"], BASELINE, race["open-whole"]["ms"], target
        )


def flushing(bench: Bench) -> Iterator[Row]:
    small, large = fresh(bench, SMALL), fresh(bench, LARGE)
    race = bench.race(
        {
            "small": job(bench, "flush", small, 300),
            "large": job(bench, "flush", large, 300),
            "small whole": job(bench, "flush-whole", small, 50),
            "large whole": job(bench, "flush-whole", large, 5),
        }
    )
    ours, whole = race["large"], race["large whole"]
    yield Row(f"{SMALL} leaves", race["small"]["ms"], BASELINE, race["small whole"]["ms"])
    yield Row(f"{LARGE:,} leaves", ours["ms"], BASELINE, whole["ms"], 20)
    yield Row(f"{LARGE:,} leaves, bytes", ours["kib"], BASELINE, whole["kib"], 50, unit="KiB")
    yield Row(f"{LARGE:,} leaves", ours["ms"], f"{SMALL} leaves", race["small"]["ms"], at_most=1.5)


def setting(bench: Bench) -> Iterator[Row]:
    for leaves in (SMALL, LARGE):
        folder = fresh(bench, leaves)
        jobs = {
            "a field": job(bench, "set-field", folder, 10_000_000),
            "an enum": job(bench, "set-enum", folder, 4_000_000),
            "any key": job(bench, "set-in-map", folder, 10_000_000),
        }
        if leaves == LARGE:
            jobs["each key once"] = job(bench, "set-each", folder, leaves // 10 - 1)
        race = bench.race(jobs)
        for what, figures in race.items():
            name = f"{leaves:,}: {what}"
            yield Row(name, figures["ns"], "the budget", 100, at_most=1, unit="ns")


def churning(bench: Bench) -> Iterator[Row]:
    counts = {"few": 1_000_000, "many": 4_000_000}
    race = bench.race(
        {name: job(bench, "set-text", fresh(bench, SMALL, name), counts[name]) for name in counts}
    )
    for name, figure, unit in (("memory", "peak_mib", "MiB"), ("file", "file_kib", "KiB")):
        ours, fewer = race["many"][figure], race["few"][figure]
        yield Row(f"{name}, 4M changes", ours, "1M changes", fewer, unit=unit)


CASES: dict[str, Case] = {"open": opening, "flush": flushing, "set": setting, "churn": churning}
