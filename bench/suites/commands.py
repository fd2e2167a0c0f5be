"""The commands against the load that they start with, from start to exit."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.data.tables import LARGE, SHAPES, SMALL, table_file
from bench.results import Row
from bench.runner import BUILD, Bench, Case, Command, output_of

FORMATS = ("json", "tsv", "csv", "xml")


def compiled(bench: Bench, name: str, text: str) -> Path:
    source, result = BUILD / f"{name}.schema", BUILD / f"{name}.compiled.json"
    source.write_text(text)
    output_of([bench.command(), "gen", source, "--compiled", result])
    return result


def first_key(file: Path) -> str:
    with file.open(encoding="utf-8") as stream:
        record, _ = json.JSONDecoder().raw_decode(stream.read(1 << 16), 1)
    return str(next(iter(record.values())))


def commands(shape: str, count: int, bench: Bench) -> Iterator[Row]:
    """Results go to /dev/null, so that no disk is timed."""
    file = table_file(bench, shape, count, "json-compact")
    bench.command()  # Configuring the build writes the schemas.
    text = (BUILD / f"bench/shapes/{shape}.schema").read_text()
    schema = compiled(bench, shape, text)
    # With such a field, every record is read back before any is written.
    spare = 'spare: list<i8> @sep("!") }'
    proved = compiled(bench, f"{shape}_proved", text.rstrip()[:-1] + spare)

    def call(name: str, *arguments: str, schema: Path = schema) -> Command:
        return [bench.command(), name, schema, *arguments, "--data", file.parent]

    record = (SHAPES[shape].table, first_key(file))
    others: dict[str, Command] = {
        "get": call("get", *record),
        "explain": call("explain", *record),
        "bake": call("bake", "-o", "/dev/null"),
        "cat": [bench.command(), "cat", file, "-o", "/dev/null"],
    }
    jobs: dict[str, Command] = {
        **others,
        "load": call("check"),
        "diff": [bench.command(), "diff", schema, file.parent, file.parent],
        "report": call("report", "-o", "/dev/null"),
        "cJSON": [bench.program("peer_writers"), "json", file],
    }
    for form in FORMATS:
        jobs[form] = call("dump", SHAPES[shape].table, "--as", form, "-o", "/dev/null")
    jobs["proved"] = call(
        "dump", SHAPES[shape].table, "--as", "csv", "-o", "/dev/null", schema=proved
    )
    race = bench.race(jobs, effort=1 if count == LARGE else 3)
    load = race["load"]["process_ms"]
    for form in FORMATS:
        yield Row(f"dump as {form}", race[form]["process_ms"], "the load", load, at_most=2)
    yield Row("dump as csv, read back", race["proved"]["process_ms"], "the load", load, at_most=2)
    if count == LARGE:
        writing = race["json"]["process_ms"] - load
        yield Row(
            "dump as json, less the load", writing, "cJSON's printing", race["cJSON"]["ms"], 5
        )
    yield Row("diff", race["diff"]["process_ms"], "two loads", 2 * load, at_most=1.3)
    yield Row("report", race["report"]["process_ms"], "the load", load, at_most=5)
    for name in others:
        yield Row(name, race[name]["process_ms"], "the load", load)

    # Both go from the JSON file to a workbook. The command also reads some records back.
    jobs = {
        "rowcast": call("dump", SHAPES[shape].table, "--as", "xlsx", "-o", "/dev/null"),
        "peer": [bench.program("peer_writers"), "xlsx", file],
    }
    race = bench.race(jobs, effort=0.6 if count == LARGE else 3)
    ours, theirs = (race[name]["process_ms"] for name in jobs)
    yield Row("dump as xlsx", ours, "cJSON and libxlsxwriter", theirs, 2)


CASES: dict[str, Case] = {
    f"{shape}-{count}": partial(commands, shape, count)
    for shape in SHAPES
    for count in (SMALL, LARGE)
}
