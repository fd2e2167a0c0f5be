"""Every shape, small and large, in every text format, against the usual libraries."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from bench.data.tables import LARGE, SHAPES, SMALL, table_file
from bench.data.text import FORMS
from bench.ours import DEFAULT, ONE, loaders, memory_rows, threads_cost_nothing
from bench.results import Row
from bench.runner import Bench, Case


@dataclass(frozen=True)
class Peer:
    """Its fastest program counts. The targets are for large inputs, then for small ones."""

    name: str
    programs: list[str]
    one_thread: float | None = None
    default_threads: float | None = None
    small: float | None = None


LIBCSV = Peer("libcsv", ["peer_libcsv"], 2, 3, small=1)
PEERS = {
    "json": [
        Peer("simdjson", ["peer_simdjson", "peer_simdjson_native"], 1.3, 2, small=1),
        Peer("cJSON", ["peer_cjson"], 8),
    ],
    "tsv": [LIBCSV],
    "csv": [LIBCSV],
    "xml": [
        Peer("pugixml", ["peer_pugixml"], default_threads=1.5),
        Peer("libxml2's tree", ["peer_libxml2"], 3, small=1),
    ],
}
MEDIUM = 12_000
FLOOR = "SAX2, empty callbacks"


def load(shape: str, count: int, form: str, bench: Bench) -> Iterator[Row]:
    file = table_file(bench, shape, count, form)
    extension, large = file.suffix[1:], count == LARGE
    commands = loaders(bench, shape, file.parent)
    for peer in PEERS[extension]:
        commands |= {name: [bench.program(name), shape, file] for name in peer.programs}
    if extension == "xml":
        commands[FLOOR] = [bench.program("peer_sax"), file]
    race = bench.race(commands, effort=1 if large else 5)

    one, default = race[ONE]["ms"], race[DEFAULT]["ms"]
    for peer in PEERS[extension]:
        best = min(race[name]["ms"] for name in peer.programs)
        if large:
            headline = f"{extension.upper()}, against {peer.name}"
            yield Row(ONE, one, peer.name, best, peer.one_thread, headline=headline)
            yield Row(DEFAULT, default, peer.name, best, peer.default_threads, headline=headline)
        else:
            yield Row(ONE, one, peer.name, best, peer.small)
    if FLOOR in race:
        yield Row(ONE, one, FLOOR, race[FLOOR]["ms"])
    if not large:
        yield threads_cost_nothing(race)
        return
    yield from memory_rows(race)
    if extension == "json":
        ours, theirs = (race[name]["peak_mib"] for name in (ONE, "peer_simdjson"))
        yield Row("memory", ours, "simdjson", theirs, at_most=0.5, unit="MiB")


def medium(shape: str, form: str, bench: Bench) -> Iterator[Row]:
    """Near the size from which a file is split, where threads pay least."""
    folder = table_file(bench, shape, MEDIUM, form).parent
    yield threads_cost_nothing(bench.race(loaders(bench, shape, folder), effort=15))


CASES: dict[str, Case] = {
    f"{shape}-{count}-{form}": partial(load, shape, count, form)
    for shape in SHAPES
    for count in (SMALL, LARGE)
    for form in FORMS
} | {
    f"{shape}-{MEDIUM}-{form}": partial(medium, shape, form)
    for shape in SHAPES
    for form in ("json-compact", "tsv", "xml-attributes")
}
