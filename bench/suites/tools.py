"""How long a person waits for the generator and for `rowcast check`, from start to exit."""

from collections.abc import Iterator

from bench.data.declare import schema_text
from bench.data.tables import LINKED, RECIPE
from bench.results import Row
from bench.runner import Bench, Case, Command


def generate(bench: Bench) -> Iterator[Row]:
    text = schema_text(LINKED)
    folder = bench.data("large-schema", lambda to: (to / "large.schema").write_text(text), RECIPE)
    command: Command = [bench.command(), "gen", folder / "large.schema", "-o", folder / "generated"]
    race = bench.race({"gen": command}, effort=0.6)
    yield Row("rowcast gen", race["gen"]["process_ms"], "the limit", 2000, at_most=1)


def check(bench: Bench) -> Iterator[Row]:
    command: Command = [
        bench.command(),
        "check",
        "schemas/game.schema",
        "--data",
        "examples/game/data",
    ]
    race = bench.race({"check": command}, effort=3)
    yield Row("rowcast check", race["check"]["process_ms"], "the limit", 150, at_most=1)


CASES: dict[str, Case] = {f"generate-{len(LINKED)}-tables": generate, "check-demo": check}
