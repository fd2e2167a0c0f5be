"""Copies of rowcast and of a small game that uses it, under paths with spaces."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from tools import SOURCE, run

UNOPTIMISED = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-O0"]

# A consumer has nothing of the test run's on its Python path.
for variable in ("PYTHONPATH", "PYTHONPYCACHEPREFIX"):
    os.environ.pop(variable, None)


def scratch_folder() -> Path:
    """It is removed after the last test of the module."""
    folder = tempfile.mkdtemp(prefix="rowcast package ")
    unittest.addModuleCleanup(shutil.rmtree, folder)
    return Path(folder)


def copy_of_rowcast() -> Path:
    """Without tests/, examples/ and bench/, so that a build that enters them fails."""
    copy = scratch_folder() / "rowcast source"
    for name in ("cmake", "codegen", "docs", "editors", "include", "src"):
        shutil.copytree(SOURCE / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("CMakeLists.txt", "CHANGELOG.md", "LICENSE", "README.md"):
        shutil.copy(SOURCE / name, copy)
    return copy


def build(folder: Path) -> str:
    return run("cmake", "--build", folder, "--parallel", os.cpu_count())


class Consumer:
    def __init__(self, generator="Ninja", language="C", **variables):
        self.source = scratch_folder() / "the game"
        self.binary = self.source.parent / "its build"
        shutil.copytree(Path(__file__).parent / "consumer", self.source)
        self.configure("-G", generator, *UNOPTIMISED, LANGUAGE=language, **variables)

    def configure(self, *options, **variables):
        definitions = [f"-D{name}={value}" for name, value in variables.items()]
        run("cmake", "-S", self.source, "-B", self.binary, *options, *definitions)

    def build(self) -> str:
        return build(self.binary)

    def play(self) -> str:
        self.build()
        return run(self.binary / "shop", cwd=self.source)

    def edit(self, name, old, new):
        path = self.source / name
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")
