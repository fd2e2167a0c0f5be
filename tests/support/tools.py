"""What the Python tests share: where things are, and running a program that must succeed."""

import os
import shlex
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ROWCAST_BUILD_DIR", SOURCE / "build"))
GENERATOR = SOURCE / "codegen" / "rowcast_codegen"


def run(*command, **options) -> str:
    """Returns standard output and standard error together."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
    )
    if result.returncode != 0:
        raise AssertionError(f"{shlex.join(words)} gave {result.returncode}:\n{result.stdout}")
    return result.stdout
