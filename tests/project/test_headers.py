"""Public and generated code compiles by itself, without a warning, in a strict project."""

import shlex
import unittest

from tools import SOURCE, run

HEADERS = [*(SOURCE / "include").rglob("*.h"), *(SOURCE / "generated").glob("*.h")]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wundef", "-Werror"]


def compile_text(compiler, language, standard, path):
    cjson = shlex.split(run("pkg-config", "--cflags", "libcjson"))
    flags = [f"-std={standard}", *STRICT, "-fsyntax-only", "-I", SOURCE / "include", *cjson]
    # A header goes in twice, to try its guard.
    text = f'#include "{path}"\n' * (2 if path.suffix == ".h" else 1)
    return run(compiler, *flags, "-x", language, "-", input=text)


class Headers(unittest.TestCase):
    def expect_silence(self, compilers, language, standard, paths):
        self.assertTrue(paths)
        for compiler in compilers:
            for path in paths:
                with self.subTest(compiler=compiler, file=path.name):
                    self.assertEqual(compile_text(compiler, language, standard, path), "")

    def test_each_header_compiles_as_c11(self):
        self.expect_silence(["gcc", "clang"], "c", "c11", HEADERS)

    def test_each_header_compiles_as_cpp11(self):
        self.expect_silence(["g++", "clang++"], "c++", "c++11", HEADERS)

    def test_generated_descriptors_compile_as_c11(self):
        self.expect_silence(["gcc", "clang"], "c", "c11", list(SOURCE.glob("generated/*.c")))
