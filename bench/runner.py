"""What a suite works with: programs built on demand, cached data, and races between processes."""

import contextlib
import hashlib
import importlib
import mmap
import pkgutil
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from bench.results import Row

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-bench"

Command = Sequence[str | int | Path]
# What a program printed, by name: see common/measure.h. The runner adds `process_ms`.
Figures = dict[str, float]


class BenchError(Exception):
    """A case could not be measured."""


def modules_of(package: ModuleType) -> dict[str, ModuleType]:
    return {
        found.name: importlib.import_module(f"{package.__name__}.{found.name}")
        for found in pkgutil.iter_modules(package.__path__)
    }


def output_of(command: Command) -> str:
    """Runs a command in the project's folder, and returns its standard output."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, cwd=ROOT, check=False)
    except OSError as error:
        raise BenchError(str(error)) from error
    if done.returncode != 0:
        said = (done.stdout + done.stderr)[-3000:]
        raise BenchError(f"{' '.join(words)} ended with {done.returncode}:\n{said}")
    return done.stdout


def figures_of(command: Command) -> Figures:
    start = time.perf_counter()
    lines = output_of(command).splitlines()
    figures = {"process_ms": (time.perf_counter() - start) * 1000}
    for line in lines:
        name, _, value = line.partition(" ")
        if value.lstrip("-")[:1].isdigit() and " " not in value:
            figures[name] = float(value)
    return figures


def warm_memory(last: Figures) -> None:
    """Touches and frees ample memory, so that a virtual machine's host has it ready.

    A host takes back pages that stay free, and whoever next uses them waits for them. `last` is the
    job's run before. The command prints no peak, so its time tells whether its job is large.
    """
    mib = last.get("peak_mib", 256 if last["process_ms"] > 20 else 0)
    if mib >= 8:
        with mmap.mmap(-1, max(int(mib), 256) << 20, mmap.MAP_PRIVATE) as memory:
            with contextlib.suppress(OSError):
                memory.madvise(mmap.MADV_HUGEPAGE)
            for offset in range(0, len(memory), mmap.PAGESIZE):
                memory[offset] = 1


def fingerprint(recipe: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in recipe:
        for file in sorted(path.glob("*.py")) if path.is_dir() else [path]:
            digest.update(file.read_bytes())
    return digest.hexdigest()


@dataclass
class Bench:
    runs: int
    built: set[str] = field(default_factory=set)
    races: list[dict[str, Figures]] = field(default_factory=list)

    def program(self, target: str, file: str | None = None) -> Path:
        """Builds a CMake target. Its program is bin/TARGET, or `file`, in the build folder."""
        if target not in self.built:
            output_of(["cmake", "--build", BUILD, "--target", target])
            self.built.add(target)
        return BUILD / (file or f"bin/{target}")

    def command(self) -> Path:
        """The `rowcast` command."""
        return self.program("rowcast_command", "rowcast")

    def data(self, name: str, fill: Callable[[Path], object], recipe: Iterable[Path]) -> Path:
        """A folder that `fill` fills once, and again when the source files in `recipe` change."""
        folder = BUILD / "data" / name
        stamp = BUILD / "data" / f".{name}"
        wanted = fingerprint(recipe)
        if not (folder.exists() and stamp.exists() and stamp.read_text() == wanted):
            stamp.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            fill(folder)
            stamp.write_text(wanted)
        return folder

    def race(
        self, commands: Mapping[str, Command], effort: float = 1, same_job: bool = True
    ) -> dict[str, Figures]:
        """Runs the commands in rotating order, and returns the median of each one's figures.

        `effort` scales the number of rounds. Checksums must agree between all runs of a command
        and, if `same_job`, between all commands that print one.
        """
        names = list(commands)
        samples: dict[str, list[Figures]] = {name: [] for name in names}
        for turn in range(max(1, round(self.runs * effort))):
            first = turn % len(names)
            for name in names[first:] + names[:first]:
                if samples[name]:
                    warm_memory(samples[name][-1])
                samples[name].append(figures_of(commands[name]))

        sums = {
            name: {(run["records"], run["checksum"]) for run in runs if "checksum" in run}
            for name, runs in samples.items()
        }
        groups = [set().union(*sums.values())] if same_job else list(sums.values())
        if any(len(group) > 1 for group in groups):
            raise BenchError(f"record counts and checksums differ: {sums}")

        medians = {
            name: {key: statistics.median(run[key] for run in runs) for key in runs[0]}
            for name, runs in samples.items()
        }
        self.races.append(medians)
        return medians


def expect_records(figures: Figures, count: int) -> None:
    """For a job with no peer to agree with."""
    if figures["records"] != count:
        raise BenchError(f"{figures['records']:.0f} records were loaded, not {count}")


Case = Callable[[Bench], Iterable[Row]]
