"""A table from SQLite and from a MariaDB on loopback, against loops that only fetch it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from bench.data.model import Enum
from bench.data.tables import LARGE, RECIPE, SHAPES, SMALL, columns_of
from bench.ours import DEFAULT, ONE, loaders, memory_rows
from bench.results import Row
from bench.runner import Bench, Case, expect_records
from tests.support.mariadb import mariadb

BARE = "a bare loop"
BY_HAND = "by hand, with absl"
MANY = 300
MANY_ROWS = 20
FIELDS = SHAPES["narrow"].fields
SQL_TYPES = {"string": "TEXT", "f32": "FLOAT", "f64": "DOUBLE", "i64": "BIGINT"}
CREATE = "CREATE TABLE item ({}, PRIMARY KEY (id));".format(
    ", ".join(
        f"{f.name} {'TEXT' if isinstance(f.type, Enum) else SQL_TYPES.get(str(f.type), 'INTEGER')}"
        for f in FIELDS
    )
)


def write_sqlite(count: int, folder: Path) -> None:
    columns = ([c.values[pick] for pick in c.picks] for c in columns_of("narrow", count))
    with closing(sqlite3.connect(folder / "game.db")) as db, db:
        db.execute(CREATE)
        marks = ", ".join("?" * len(FIELDS))
        db.executemany(f"INSERT INTO item VALUES ({marks})", zip(*columns, strict=True))


def sqlite_file(bench: Bench, count: int) -> Path:
    recipe = [*RECIPE, Path(__file__)]
    return bench.data(f"narrow-{count}-sqlite", partial(write_sqlite, count), recipe) / "game.db"


def from_sqlite(count: int, bench: Bench) -> Iterator[Row]:
    file, peer = sqlite_file(bench, count), bench.program("peer_sqlite")
    commands = loaders(bench, "narrow", file)
    commands |= {BARE: [peer, file], BY_HAND: [peer, "narrow", file]}
    race = bench.race(commands, effort=1 if count == LARGE else 5)
    for name in (ONE, DEFAULT):
        yield Row(name, race[name]["ms"], BARE, race[BARE]["ms"], at_most=1.5)
        yield Row(name, race[name]["ms"], BY_HAND, race[BY_HAND]["ms"], at_least=1)
    if count == LARGE:
        yield from memory_rows(race)


def inserts(file: Path) -> Iterator[str]:
    quoted = " || ',' || ".join(f"quote({field.name})" for field in FIELDS)
    with closing(sqlite3.connect(file)) as db:
        rows = db.execute(f"SELECT '(' || {quoted} || ')' FROM item")
        while batch := rows.fetchmany(2000):
            yield f"INSERT INTO item VALUES {','.join(row[0] for row in batch)};\n"


def from_server(count: int, bench: Bench) -> Iterator[Row]:
    file, loader = sqlite_file(bench, count), bench.program("load_narrow")
    peer = bench.program("peer_mysql")
    with mariadb(["--sql-mode=NO_BACKSLASH_ESCAPES"]) as server:
        server.run("CREATE DATABASE game CHARACTER SET utf8mb4")
        server.run(CREATE + "".join(inserts(file)), "game")
        address = f"mysql://root@127.0.0.1:{server.port}/game"
        race = bench.race(
            {
                ONE: [loader, address, 1],
                DEFAULT: [loader, address, 0],
                BARE: [peer, server.port, "game", "item"],
                "the same records from SQLite": [loader, file, 1],
            },
            effort=1 if count == LARGE else 5,
        )
    yield Row(ONE, race[ONE]["ms"], BARE, race[BARE]["ms"], at_most=1.3)
    if count == LARGE:
        yield from memory_rows(race)


def many_from_server(bench: Bench) -> Iterator[Row]:
    loader, peer = bench.program("load_many_tables"), bench.program("peer_mysql")
    tables = [f"t{number}" for number in range(MANY)]
    rows = f"SELECT seq AS id, CONCAT('name ', seq) AS name, seq AS price FROM seq_1_to_{MANY_ROWS}"
    with mariadb(["--innodb-file-per-table=0"]) as server:
        server.run("CREATE DATABASE game CHARACTER SET utf8mb4")
        server.run("".join(f"CREATE TABLE {t} (PRIMARY KEY (id)) {rows};" for t in tables), "game")
        address = f"mysql://root@127.0.0.1:{server.port}/game"
        race = bench.race(
            {ONE: [loader, address, 1], BARE: [peer, server.port, "game", *tables]}, effort=3
        )
    expect_records(race[ONE], MANY * MANY_ROWS)
    yield Row(ONE, race[ONE]["ms"], BARE, race[BARE]["ms"])


CASES: dict[str, Case] = {
    **{f"sqlite-{count}": partial(from_sqlite, count) for count in (SMALL, LARGE)},
    **{f"mysql-{count}": partial(from_server, count) for count in (SMALL, LARGE)},
    f"mysql-{MANY}-tables": many_from_server,
}
