"""Checks that each build of the command opens what each other one bakes, and the kept snapshots.

The first command must be this machine's own. Its reading of the text is the standard.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SAMPLE = Path(__file__).parent / "format1"
# These go through the stored indexes, where the layout is the reader's own.
LOOKUPS = [["Item", "200001"], ["Monster", "wolf"], ["Spawn", "1", "bat"]]
TABLES = ["Item", "Monster", "Spawn", "Hint", "Unused", "Settings"]


def run(command: Path, folder: Path, *arguments: str) -> bytes:
    return subprocess.run(
        [command, *arguments], cwd=folder, stdout=subprocess.PIPE, check=True
    ).stdout


def contents(command: Path, folder: Path, data: str) -> list[object]:
    questions = [["dump", table] for table in TABLES] + [["get", *key] for key in LOOKUPS]
    return [
        json.loads(run(command, folder, verb, "kinds.json", *rest, "--data", data))
        for verb, *rest in questions
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="+", type=lambda path: Path(path).resolve())
    commands = parser.parse_args().commands

    outcomes = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(SAMPLE, Path(scratch) / "sample"))
        run(commands[0], folder, "gen", "kinds.schema", "--compiled", "kinds.json")
        wanted = contents(commands[0], folder, "data")
        for command in commands:
            name = f"baked by {command.parent.name}.rcs"
            run(command, folder, "bake", "kinds.json", "--data", "data", "-o", name)
        for command in commands:
            for snapshot in sorted(folder.glob("*.rcs")):
                outcomes.append(contents(command, folder, snapshot.name) == wanted)
                print(command.parent.name, "reads" if outcomes[-1] else "MISREADS", snapshot.name)
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
