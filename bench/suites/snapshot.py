"""Snapshots against FlatBuffers, the cache against its floor, and the sharing of mapped pages."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from operator import itemgetter
from pathlib import Path

from bench.data.tables import LARGE, RECIPE, SHAPES, table_file
from bench.ours import DEFAULT, ONE
from bench.results import Row
from bench.runner import BUILD, ROOT, Bench, BenchError, Case, Command, output_of

PEER = "FlatBuffers"
PROCESSES = 8


def write_flatbuffer(shape: str, source: Path, folder: Path) -> None:
    """The rows are written in the order of their keys, so that the verifier reads straight on."""
    rows = sorted(json.loads(source.read_bytes()), key=itemgetter("id"))
    (folder / "rows.json").write_text(json.dumps({"rows": rows}, ensure_ascii=False), "utf-8")
    schema = BUILD / f"bench/snapshot/{shape}.fbs"
    output_of(["flatc", "--binary", "-o", folder, schema, folder / "rows.json"])
    (folder / "rows.json").unlink()


def some_key(source: Path) -> str:
    """That of the first record."""
    with source.open(encoding="utf-8") as file:
        return str(json.JSONDecoder().raw_decode(file.read(1 << 16), 1)[0]["id"])


def prepare(bench: Bench, shape: str) -> tuple[Path, Path, str]:
    """The JSON file, a snapshot of it that this build has baked, and a key."""
    source = table_file(bench, shape, LARGE, "json-compact")
    snapshot = BUILD / "data" / f"{shape}.rcs"
    schema = BUILD / f"bench/shapes/{shape}.schema"
    options: Command = ["--data", source.parent, "--if-changed", "-o", snapshot]
    output_of([bench.command(), "bake", schema, *options])
    return source, snapshot, some_key(source)


def against_flatbuffers(shape: str, bench: Bench) -> Iterator[Row]:
    source, snapshot, key = prepare(bench, shape)
    ours, theirs = bench.program(f"snapshot_{shape}"), bench.program(f"flatbuffers_{shape}")
    recipe = [*RECIPE, ROOT / "bench/snapshot", Path(__file__)]
    folder = bench.data(f"{shape}-flatbuffer", partial(write_flatbuffer, shape, source), recipe)
    for mode, word, target in (("read", "read", 1.5), ("map", "mapped", 1)):
        commands: dict[str, Command] = {
            ONE: [ours, mode, snapshot, 1, key],
            DEFAULT: [ours, mode, snapshot, 0, key],
            PEER: [theirs, mode, folder / "rows.bin", key],
        }
        race = bench.race(commands, effort=3)
        headline = f"Snapshot, against {PEER}" if mode == "read" else None
        peer = f"{PEER}, {word}", race[PEER]["ms"]
        yield Row(ONE, race[ONE]["ms"], *peer, headline=headline)
        yield Row(DEFAULT, race[DEFAULT]["ms"], *peer, target, headline=headline)
    ours_mib, peer_mib = (path.stat().st_size / 2**20 for path in (snapshot, folder / "rows.bin"))
    yield Row("file", ours_mib, PEER, peer_mib, unit="MiB")


def warm_cache(shape: str, bench: Bench) -> Iterator[Row]:
    """The floor hashes on one thread, so that is the even race."""
    source, snapshot, key = prepare(bench, shape)
    program, cache = bench.program(f"snapshot_{shape}"), BUILD / "data" / f"{shape}-cache"
    shutil.rmtree(cache, ignore_errors=True)
    commands: dict[str, Command] = {"hash": [bench.program("hash_files"), source]}
    for name, threads in ((ONE, 1), (DEFAULT, 0)):
        commands[name] = [program, "read", source.parent, threads, key, cache]
        commands[f"snapshot, {name}"] = [program, "read", snapshot, threads, key]
    output_of(commands[DEFAULT])
    race = bench.race(commands, effort=3)
    for name in (ONE, DEFAULT):
        floor = race["hash"]["ms"] + race[f"snapshot, {name}"]["ms"]
        yield Row(name, race[name]["ms"], "hashing + the snapshot", floor, at_most=1.2)
    plain = bench.race({"parse": commands[DEFAULT][:-1]})["parse"]["ms"]
    yield Row(DEFAULT, race[DEFAULT]["ms"], "no cache", plain)


def proportional_mib(process: int) -> float:
    """A process's memory, with each page divided among those that share it."""
    rollup = Path(f"/proc/{process}/smaps_rollup").read_text()
    return int(re.findall(r"^Pss:\s*(\d+)", rollup, re.MULTILINE)[0]) / 1024


def sharing(bench: Bench) -> Iterator[Row]:
    _, snapshot, key = prepare(bench, "narrow")
    command = [str(bench.program("snapshot_narrow")), "hold", str(snapshot), "0", key]
    totals = []
    with ExitStack() as stack:
        holders = []
        for _ in range(PROCESSES):
            holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            holders.append(stack.enter_context(holder))
            if not holder.stdout or holder.stdout.readline() != b"ready\n":
                raise BenchError("a process could not map the snapshot")
            totals.append(sum(proportional_mib(each.pid) for each in holders))
    yield Row(f"{PROCESSES} processes", totals[-1], "one", totals[0], at_most=1.25, unit="MiB")


CASES: dict[str, Case] = {
    **{f"{shape}-{LARGE}": partial(against_flatbuffers, shape) for shape in SHAPES},
    **{f"{shape}-{LARGE}-cache": partial(warm_cache, shape) for shape in SHAPES},
    "sharing": sharing,
}
