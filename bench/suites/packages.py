"""Many small packages over a large table."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from bench.data.tables import LARGE, RECIPE, SHAPES, table_file
from bench.ours import loaders
from bench.results import Row
from bench.runner import Bench, Case, expect_records

PACKAGES = 200
PATCHES = 100


def patched(bench: Bench) -> Iterator[Row]:
    file = table_file(bench, "narrow", LARGE, "json-compact")

    def write(folder: Path) -> None:
        dice = random.Random(1)
        records = json.loads(file.read_bytes())
        names = [f"package{number:03}" for number in range(PACKAGES)]
        for name in names:
            fields = [field.name for field in dice.sample(SHAPES["narrow"].fields[1:], 2)]
            patches = [
                {"id": record["id"]} | {field: dice.choice(records)[field] for field in fields}
                for record in dice.sample(records, PATCHES)
            ]
            (folder / name).mkdir()
            (folder / name / file.name).write_text(json.dumps(patches))
        manifest = {"data": f"../{file.parent.name}", "packages": names}
        (folder / "manifest.json").write_text(json.dumps(manifest))

    manifest = bench.data("packages", write, [*RECIPE, Path(__file__)]) / "manifest.json"
    plain, layered = (loaders(bench, "narrow", path) for path in (file.parent, manifest))
    for threads in plain:
        race = bench.race({"plain": plain[threads], "layered": layered[threads]}, 2, same_job=False)
        expect_records(race["layered"], LARGE)
        yield Row(threads, race["layered"]["ms"], "no packages", race["plain"]["ms"], at_most=1.3)


CASES: dict[str, Case] = {f"{PACKAGES}-packages": patched}
