"""What each feature costs per byte of JSON: against plain fields, and at ten times the size."""

import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from bench.data import draws
from bench.data.model import Dice
from bench.ours import ONE, loaders
from bench.results import Row
from bench.runner import Bench, Case, expect_records

SMALL, LARGE = 20_000, 200_000
Record = dict[str, object]


def plain(dice: Dice) -> Record:
    return {
        "name": f"{draws.word(dice)}_{dice.row}",
        "icon": f"icons/{draws.word(dice)}.png",
        "level": dice.randint(1, 99),
        "price": dice.randrange(100_000),
        "weight": dice.randrange(5000) / 100,
        "tradable": draws.flag(dice),
    }


def unions(dice: Dice) -> Record:
    def effect() -> Record:
        if draws.flag(dice):
            return {"type": "heal", "amount": dice.randrange(1000)}
        members: Record = {"element": draws.word(dice), "power": dice.randrange(5000) / 100}
        # A tag that comes last makes the reader look ahead.
        return {"type": "harm"} | members if draws.flag(dice) else members | {"type": "harm"}

    return {"on_use": effect(), "on_hit": [effect(), effect()]}


def maps(dice: Dice) -> Record:
    return {
        "stats": {name: dice.randrange(1000) for name in dice.sample(draws.WORDS, 5)},
        "prices": {level: dice.randrange(100_000) for level in dice.sample(range(100), 4)},
    }


def datetimes(dice: Dice) -> Record:
    forms = {"opens": "%Y-%m-%dT%H:%M:%SZ", "closes": "%Y-%m-%d %H:%M", "added": "%d/%m/%Y"}
    return {
        name: datetime.fromtimestamp(dice.randrange(2**31), UTC).strftime(form)
        for name, form in forms.items()
    }


def bases(dice: Dice) -> Record:
    """Two chains that grow with the table. One points backward, and the other forward."""
    base = dice.row + (2 if dice.row % 2 else -2)
    if not 0 <= base < len(dice.ids):
        return plain(dice)
    return {"_base": dice.ids[base]} | dict(list(plain(dice).items())[::2])


# The schema of each is features/NAME.schema.
RECORDS: dict[str, Callable[[Dice], Record]] = {
    "plain": plain,
    "unions": unions,
    "maps": maps,
    "datetimes": datetimes,
    "bases": bases,
    "checks": plain,
}


def data_file(bench: Bench, name: str, count: int) -> Path:
    def write(folder: Path) -> None:
        dice = Dice(1)
        dice.ids = range(1, count + 1)
        records: list[Record] = []
        for row, key in enumerate(dice.ids):
            dice.row = row
            records.append({"id": key, **RECORDS[name](dice)})
        (folder / "entry.json").write_text(json.dumps(records, separators=(",", ":")))

    recipe = [Path(__file__), Path(draws.__file__)]
    return bench.data(f"{name}-{count}", write, recipe) / "entry.json"


def feature(name: str, bench: Bench) -> Iterator[Row]:
    jobs = {"plain": ("plain", LARGE), "small": (name, SMALL), "large": (name, LARGE)}
    files = {job: data_file(bench, *jobs[job]) for job in jobs}
    commands = {job: loaders(bench, jobs[job][0], files[job].parent)[ONE] for job in jobs}
    race = bench.race(commands, same_job=False)
    for job, (_, count) in jobs.items():
        expect_records(race[job], count)
    cost = {job: race[job]["ms"] * 1e6 / files[job].stat().st_size for job in jobs}
    yield Row("a byte", cost["large"], "plain fields", cost["plain"], at_most=3, unit="ns")
    # Linear would be 1 and quadratic 10. The rest is room for caches that the larger one outgrows.
    yield Row("a byte", cost["large"], "a tenth the size", cost["small"], at_most=1.5, unit="ns")


CASES: dict[str, Case] = {name: partial(feature, name) for name in RECORDS if name != "plain"}
