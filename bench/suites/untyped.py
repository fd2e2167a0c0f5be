"""A JSON file as a cJSON tree, against cJSON's own parser."""

from collections.abc import Iterator
from functools import partial

from bench.data.tables import LARGE, SMALL, table_file
from bench.results import Row
from bench.runner import Bench, Case


def read(shape: str, count: int, form: str, bench: Bench) -> Iterator[Row]:
    file = table_file(bench, shape, count, form)
    program = bench.program("bench_untyped")
    race = bench.race(
        {name: [program, name, file] for name in ("rowcast", "cjson")},
        effort=0.6 if count == LARGE else 5,
    )
    ours, theirs = race["rowcast"], race["cjson"]
    yield Row("the untyped view", ours["ms"], "cJSON_Parse", theirs["ms"], at_least=1)
    if count == LARGE:
        yield Row("memory", ours["peak_mib"], "cJSON_Parse", theirs["peak_mib"], unit="MiB")


CASES: dict[str, Case] = {
    f"{shape}-{count}-{form}": partial(read, shape, count, form)
    for shape, form in (("narrow", "json-compact"), ("nested", "json-indented"))
    for count in (SMALL, LARGE)
}
