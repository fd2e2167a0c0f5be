"""CPU time and memory at ten times the usual size, in each direction in which an input can grow.

Linear growth gives a ratio of 10 at most, and quadratic growth one near 100. Each row shows the
command whose cost grew most, less what it costs on a table of one row.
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
STEEPEST = 20
# Each figure's name and unit, and the least that can be told from noise.
FIGURES = {"cpu_ms": ("CPU", "ms", 2), "resident_mib": ("memory", "MiB", 1)}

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
        output_of(
            [bench.command(), "gen", folder / "case.schema", "--compiled", folder / "compiled"]
        )

    return bench.data(f"scaling-{name}-{size}", fill, RECIPE)


def measure(
    bench: Bench, name: str, size: int, generates: bool, effort: float
) -> dict[str, Figures]:
    folder = prepare(bench, name, size)
    start: Command = [bench.program("usage"), folder, bench.command()]
    options = ["--threads=1"]
    options += (f"--package=packages/{path.name}" for path in sorted(folder.glob("packages/*")))
    status = int((folder / "status").read_text())
    calls = ["check"] if status else list(CALLS)
    costs = bench.race({call: [*start, *CALLS[call], *options] for call in calls}, effort)
    if generates:
        costs |= bench.race({"gen": [*start, *GENERATE]}, effort)
    for call, figures in costs.items():
        if figures["status"] != status:
            raise BenchError(f"{call} ended with {figures['status']:.0f} in {folder}")
    return costs


STARTING: dict[str, Figures] = {}


def grow(name: str, bench: Bench) -> Iterator[Row]:
    # The usual size costs little more than starting does, so both of those need many rounds.
    if not STARTING:
        STARTING.update(measure(bench, "rows-of-tsv", 1, generates=True, effort=3))
    size, generates = DIRECTIONS[name].usual, DIRECTIONS[name].grows_schema
    runs = [
        measure(bench, name, size, generates, 1),
        measure(bench, name, 10 * size, generates, 0.4),
    ]
    for figure, (what, unit, least) in FIGURES.items():
        rows = []
        for call in runs[0]:
            usual, large = (max(run[call][figure] - STARTING[call][figure], least) for run in runs)
            label = f"{what} of {call}, {10 * size:,}"
            rows.append(Row(label, large, f"{size:,}", usual, at_most=STEEPEST, unit=unit))
        yield max(rows, key=lambda row: row.ratio)


CASES: dict[str, Case] = {name: partial(grow, name) for name in DIRECTIONS}
