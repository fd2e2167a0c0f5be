"""Lookups and secondary indexes against Abseil's maps. lookup.cpp measures both sides itself."""

from collections.abc import Iterator

from bench.results import Row
from bench.runner import Bench, Case, output_of


def lookups(bench: Bench) -> Iterator[Row]:
    for line in output_of([bench.program("bench_lookup")]).splitlines():
        name, ours, peer, unit, peer_name, target = line.split("\t")
        yield Row(name, float(ours), peer_name, float(peer), float(target), unit=unit)


CASES: dict[str, Case] = {"all": lookups}
