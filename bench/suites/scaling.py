"""CPU time and memory at ten times the usual size, in each direction in which an input can grow.

Linear growth gives a ratio of 10 at most, and quadratic growth one near 100. Each row shows the
command whose cost grew most.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench import scaling
from bench.results import Row
from bench.runner import ROOT, Bench, BenchError, Case, Command, Figures, modules_of, output_of
from bench.scaling import DIRECTIONS

modules_of(scaling)
RECIPE = [ROOT / "bench/scaling", ROOT / "codegen/rowcast_codegen"]
# This leaves room for n log n, and for data that outgrows the processor's caches.
STEEPEST = 15

CALLS = {
    "check": ["check", "compiled"],
    "dump": ["dump", "compiled", "T"],
    "diff": ["diff", "compiled", ".", "."],
    "report": ["report", "compiled", "-o", "/dev/null"],
}
GENERATE = ["gen", "case.schema", "-o", "generated"]


def prepare(bench: Bench, name: str, size: int) -> Path:
    def fill(folder: Path) -> None:
        made = DIRECTIONS[name].make(size)
        made.write(folder)
        (folder / "status").write_text(str(made.status))
        output_of([bench.command(), "gen", folder / "case.schema", "--compiled", folder / "compiled"])

    return bench.data(f"scaling-{name}-{size}", fill, RECIPE)


def measure(bench: Bench, name: str, size: int) -> dict[str, Figures]:
    folder = prepare(bench, name, size)
    start: Command = [bench.program("usage"), folder, bench.command()]
    options = ["--threads=1"]
    options += (f"--package=packages/{path.name}" for path in sorted(folder.glob("packages/*")))
    status = int((folder / "status").read_text())
    calls = ["check"] if status else list(CALLS)
    costs = bench.race({call: [*start, *CALLS[call], *options] for call in calls}, effort=0.6)
    if DIRECTIONS[name].grows_schema:
        costs |= bench.race({"gen": [*start, *GENERATE]}, effort=0.2)
    for call, figures in costs.items():
        if figures["status"] != status:
            raise BenchError(f"{call} ended with {figures['status']:.0f} in {folder}")
    return costs


def grow(name: str, bench: Bench) -> Iterator[Row]:
    size = DIRECTIONS[name].usual
    usual, large = measure(bench, name, size), measure(bench, name, 10 * size)
    for figure, what, unit in (("cpu_ms", "CPU", "ms"), ("resident_mib", "memory", "MiB")):
        rows = (
            Row(
                f"{what} of {call} at {10 * size:,}",
                large[call][figure],
                f"at {size:,}",
                usual[call][figure],
                at_most=STEEPEST,
                unit=unit,
            )
            for call in usual
        )
        yield max(rows, key=lambda row: row.ratio)


CASES: dict[str, Case] = {name: partial(grow, name) for name in DIRECTIONS}
