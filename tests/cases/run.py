"""Runs the command on cases: folders with a schema, data and an expect.json.

docs/contributing.md describes expect.json. $ROWCAST names the command (default: build/rowcast).
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

ROWCAST = os.path.abspath(os.environ.get("ROWCAST", "build/rowcast"))
FEATURES = ("PCRE2", "LIBZIP", "SQLITE")
LEFT_OUT = [name for name in (f"ROWCAST_WITH_{f}" for f in FEATURES) if os.getenv(name) == "0"]
EXPECTATIONS = {"args", "exit", "json", "stdout_has", "stdout_lacks", "stderr_has", "stderr_lacks"}


def differences(wanted, found, path="$") -> Iterator[str]:
    """Numbers compare by value, and never equal a bool."""
    if isinstance(wanted, dict) and isinstance(found, dict) and set(wanted) == set(found):
        for name, value in wanted.items():
            yield from differences(value, found[name], f"{path}.{name}")
    elif isinstance(wanted, list) and isinstance(found, list) and len(wanted) == len(found):
        for index, value in enumerate(wanted):
            yield from differences(value, found[index], f"{path}[{index}]")
    elif wanted != found or (type(wanted) is bool) != (type(found) is bool):
        yield f"{path} is {json.dumps(found):.300}, not {json.dumps(wanted):.300}"


def unmet(check: dict, result: subprocess.CompletedProcess) -> Iterator[str]:
    """The ways in which a result falls short of a check."""
    yield from (f"expect.json has the unknown member {name}" for name in set(check) - EXPECTATIONS)
    if result.returncode != check.get("exit", 0):
        yield f"the exit status is {result.returncode}"
        return
    for stream in ("stdout", "stderr"):
        text = getattr(result, stream)
        yield from (
            f"no {p!r} in {stream}" for p in check.get(f"{stream}_has", ()) if p not in text
        )
        yield from (f"{p!r} in {stream}" for p in check.get(f"{stream}_lacks", ()) if p in text)
    if result.returncode == 0 and result.stderr and "stderr_has" not in check:
        yield "stderr is not empty"
    if "json" in check:
        try:
            yield from differences(check["json"], json.loads(result.stdout))
        except json.JSONDecodeError as error:
            yield f"stdout is not JSON: {error}"


class Trial:
    """One case, in a scratch copy of its folder."""

    def __init__(self, case: Path, scratch: Path, options: argparse.Namespace):
        self.options = options
        self.scratch = scratch
        self.folder = Path(shutil.copytree(case, scratch / "case"))
        self.snapshots: dict[str, Path | None] = {}
        self.faults: list[str] = []
        for script in list(self.folder.rglob("*.db.sql")):
            with closing(sqlite3.connect(script.parent / script.stem)) as database:
                database.executescript(script.read_text("utf-8"))
            script.unlink()

    def call(self, arguments: list[str]) -> subprocess.CompletedProcess:
        if self.options.threads and arguments[0] in ("bake", "check", "dump", "get"):
            arguments = [*arguments, "--threads", self.options.threads]
        return subprocess.run(
            [ROWCAST, *arguments],
            cwd=self.folder,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
            timeout=120,
        )

    def expect(self, check: dict) -> None:
        result = self.call(check["args"])
        if result.returncode == 1 and any(option in result.stderr for option in LEFT_OUT):
            return  # Without its library, a feature must name the build option, and it did.
        if reasons := list(unmet(check, result))[:5]:
            command = shlex.join(["rowcast", *result.args[1:]])
            self.faults.append("\n    ".join([command, *reasons, *result.stderr.splitlines()[:40]]))

    def snapshot_of(self, schema: str) -> Path | None:
        """None for a schema whose data has faults on purpose."""
        if schema not in self.snapshots:
            path = self.scratch / f"{len(self.snapshots)}.rcs"
            sound = self.call(["check", schema]).returncode != 1
            if sound:
                self.expect({"args": ["bake", schema, "-o", str(path)], "stderr_has": []})
            self.snapshots[schema] = path if sound else None
        return self.snapshots[schema]

    def run(self, check: dict) -> None:
        arguments = check["args"]
        cache = self.scratch / "cache"
        loads = arguments[0] in ("check", "dump", "get") and not check.get("exit")
        if self.options.cache and loads and not cache.exists():
            check = {**check, "args": [arguments[0], "--cache", str(cache), *arguments[1:]]}
            self.expect(check)  # This fills the cache, and the next run uses it.
        self.expect(check)
        plain_dump = arguments[0] == "dump" and len(arguments) == 3 and "json" in check
        if self.options.snapshot and plain_dump and (snapshot := self.snapshot_of(arguments[1])):
            # A package, even an empty one, sends the snapshot through the binder.
            (self.scratch / "empty").mkdir(exist_ok=True)
            for more in ([], ["--package", str(self.scratch / "empty")]):
                baked = ["dump", str(snapshot), arguments[2], *more]
                self.expect({"args": baked, "json": check["json"]})


def faults_of(case: Path, options: argparse.Namespace) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(case, Path(scratch), options)
        for check in json.loads((case / "expect.json").read_text("utf-8"))["checks"]:
            trial.run(check)
        return trial.faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="a case, or a folder of cases")
    parser.add_argument("--threads", help="load with this many threads")
    parser.add_argument("--snapshot", action="store_true", help="also dump from a baked snapshot")
    parser.add_argument("--cache", action="store_true", help="repeat a load from a cache")
    options = parser.parse_args()

    cases = sorted(f.parent for folder in options.folders for f in folder.rglob("expect.json"))
    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for case, faults in zip(cases, pool.map(lambda case: faults_of(case, options), cases)):
            if faults:
                failed += 1
                print(f"{case}:", *faults, sep="\n  ")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 0 if cases and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
