"""The generated C compiles cleanly, and holds the schema's text as text."""

import json
import shutil
import subprocess

from generator import EVERYTHING, GeneratorTest
from tools import SOURCE, run

FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror", "-Iout"]
FLAGS += [f"-I{SOURCE / 'include'}"]
COMPILERS = [pair for pair in (("gcc", "g++"), ("clang", "clang++")) if shutil.which(pair[1])]

AWKWARD_TEXT = '*/ /* ??/ ??= "\\" %s \u202e é 😀 \x7f1 \\'
AWKWARD = f"""
namespace all
/// {AWKWARD_TEXT}
/// ??/
table Word @index(db, key, low) @unique(table, to) {{
    /// {AWKWARD_TEXT}
    int: i32 @key
    short: string = {json.dumps(AWKWARD_TEXT)}
    long: string = {json.dumps(AWKWARD_TEXT * 200)}
    db: u8, key: f32, low: bool, table: string, to: datetime
    errno: i32, min: i32, size_t: i32, all_word: ref Word?, NULL: list<i32>, __linux__: i32
    stdin: i32 @index, matches: i32 @index, count: i32, new: i32 @unique, this: string @index
}}
struct DropList {{ drops: list<Drop> }}
struct Drop {{}}
save Save {{
    save: i32[2][3], value: string[2]?, place: map<string, map<u64, list<list<Drop?>>>>, class: u8
}}
save Nothing {{}}
"""


class GeneratedC(GeneratorTest):
    def assert_compiles(self, schema, *options):
        self.generate(schema, *options)
        self.write("use.cpp", '#include <cerrno>\n#include "all.rowcast.h"\n')
        self.assertTrue(COMPILERS)
        for c, cpp in COMPILERS:
            run(c, "-std=c11", *FLAGS, "-c", "out/all.rowcast.c")
            run(cpp, "-std=c++11", *FLAGS, "-fsyntax-only", "use.cpp")

    def test_every_feature_compiles_as_c11_and_cpp11(self):
        self.assert_compiles(EVERYTHING)

    def test_the_setters_of_every_type_compile(self):
        schema = (SOURCE / "tests/save/test.schema").read_text("utf-8")
        self.assert_compiles(schema.replace("namespace t", "namespace all"))

    def test_awkward_names_and_text_compile(self):
        self.assert_compiles(AWKWARD)

    def test_a_schema_with_nothing_in_it_compiles(self):
        self.assert_compiles("namespace all")
        self.assert_compiles("namespace all table T { a: u8 @only(server) }", "--group", "client")

    def test_short_and_long_strings_reach_the_program_unchanged(self):
        self.generate(AWKWARD)
        self.write(
            "main.c",
            '#include "all.rowcast.h"\n'
            "int main(void) { for (int i = 1; i <= 2; i++)\n"
            "    puts(all_schema.tables[ALL_TABLE_WORD].type->fields[i].default_text); }\n",
        )
        run("cc", "-std=c11", *FLAGS, "main.c", "out/all.rowcast.c", "-o", "main")
        self.assertEqual(run("./main"), f"{AWKWARD_TEXT}\n{AWKWARD_TEXT * 200}\n")

    def test_the_header_refuses_another_abi(self):
        self.generate("namespace all")
        self.write(
            "old.c",
            "#include <rowcast/rowcast.h>\n#undef ROWCAST_ABI\n#define ROWCAST_ABI 0\n"
            '#include "all.rowcast.h"\n',
        )
        result = subprocess.run(["cc", *FLAGS, "-c", "old.c"], capture_output=True, text=True)
        self.assertIn("another version of rowcast", result.stderr)
