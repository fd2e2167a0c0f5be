"""Configures the build, and says what the figures were measured on."""

import os
import re
import shutil
from pathlib import Path

from bench.runner import BUILD, ROOT, BenchError, output_of

SIMDJSON = BUILD / "simdjson"


def newer_simdjson() -> Path | None:
    """The CMake package of simdjson 4 from conda-forge, if it can be had."""
    package = SIMDJSON / "lib/cmake/simdjson"
    if not package.exists() and shutil.which("micromamba"):
        channel = ["--override-channels", "-c", "conda-forge"]
        try:
            output_of(["micromamba", "create", "-y", "-p", SIMDJSON, *channel, "simdjson=4"])
        except BenchError as error:
            print(f"Using Debian's simdjson, because {error}")
    return package if package.exists() else None


def configure() -> None:
    simdjson = newer_simdjson()
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DROWCAST_BENCHMARKS=ON", "-DBUILD_TESTING=OFF"]
    options.append(f"-Dsimdjson_DIR={simdjson}" if simdjson else "-Usimdjson_DIR")
    if shutil.which("ccache"):
        options += [f"-DCMAKE_{language}_COMPILER_LAUNCHER=ccache" for language in ("C", "CXX")]
    output_of(["cmake", "-S", ROOT, "-B", BUILD, "-G", "Ninja", *options])


def describe() -> dict[str, str]:
    """The processor, and the version of the compiler and of each peer."""
    model = re.search(r"Model name:\s*(.*)", output_of(["env", "LC_ALL=C", "lscpu"]))
    facts = {"CPU": f"{model[1] if model else 'unknown'}, {len(os.sched_getaffinity(0))} cores"}
    # CMake notes what it really chose.
    for line in (BUILD / "bench/versions.txt").read_text().splitlines():
        name, _, facts[name] = line.partition(": ")
    for listing in sorted(ROOT.glob("scripts/packages/bench*.txt")):
        for package in re.findall(r"^[^#\s]+", listing.read_text(), re.MULTILINE):
            name = package.removesuffix("-dev").removeprefix("python3-")
            if name.removeprefix("lib") not in facts and shutil.which("dpkg-query"):
                facts[name] = output_of(["dpkg-query", "-W", "-f", "${Version}", package])
    return facts
