"""An installed package works after it is moved, and its source and build tree are gone."""

import json
import os
import shlex
import shutil
import tarfile
import unittest
from pathlib import Path

from consumer import UNOPTIMISED, Consumer, build, copy_of_rowcast, scratch_folder
from tools import run

GAME = Path(__file__).parent / "consumer"
PREFIX = Path()
PACKAGES = Path()


def setUpModule():
    global PREFIX, PACKAGES
    source = copy_of_rowcast()
    binary, first_prefix = source.parent / "build", source.parent / "prefix"
    options = ["-DBUILD_TESTING=OFF", "-DCMAKE_INSTALL_LIBDIR=lib", *UNOPTIMISED]
    run("cmake", "-S", source, "-B", binary, "-G", "Ninja", *options)
    build(binary)
    run("cmake", "--install", binary, "--prefix", first_prefix)
    PREFIX = first_prefix.rename(scratch_folder() / "moved prefix")
    PACKAGES = scratch_folder()
    (source / "build-old").mkdir()
    (source / "build-old/CMakeCache.txt").touch()
    for configuration in ("CPackConfig.cmake", "CPackSourceConfig.cmake"):
        run("cpack", "--config", configuration, "-B", PACKAGES, cwd=binary)
    shutil.rmtree(binary)
    shutil.rmtree(source)


def find_package(*arguments, **variables):
    return Consumer(*arguments, ROUTE="find_package", CMAKE_PREFIX_PATH=PREFIX, **variables)


class Installed(unittest.TestCase):
    def test_the_command_finds_its_generator_even_through_a_link(self):
        link = scratch_folder() / "rowcast"
        link.symlink_to(PREFIX / "bin/rowcast")
        output = run(link, "get", "schemas/shop.schema", "Item", "7", "--data", "data", cwd=GAME)
        self.assertEqual(json.loads(output)["name"], "Axe")

    def test_the_generator_comes_byte_compiled(self):
        generator = PREFIX / "share/rowcast/rowcast_codegen"
        compiled = {path.name.split(".")[0] for path in generator.rglob("*.pyc")}
        self.assertEqual(compiled, {path.stem for path in generator.rglob("*.py")})

    def test_a_project_with_only_cpp_can_generate(self):
        self.assertEqual(find_package("Ninja", "CXX").play(), "Axe costs 10\n")

    def test_build_shared_libs_picks_the_shared_library(self):
        game = find_package(BUILD_SHARED_LIBS="ON")
        self.assertEqual(game.play(), "Axe costs 10\n")
        self.assertIn("librowcast.so", run("readelf", "--dynamic", game.binary / "shop"))

    def test_pkg_config_gives_the_flags_for_a_plain_compiler_call(self):
        folder = scratch_folder()
        # Flags go through a shell's word splitting, so they cannot hold a path with spaces.
        (folder / "prefix").symlink_to(PREFIX)
        environment = {**os.environ, "PKG_CONFIG_PATH": "prefix/lib/pkgconfig"}
        flags = run("pkg-config", "--cflags", "--libs", "rowcast", cwd=folder, env=environment)
        run(PREFIX / "bin/rowcast", "gen", GAME / "schemas/shop.schema", "-o", folder)
        sources = [GAME / "main.c", "shop.rowcast.c"]
        run("cc", "-I.", *sources, *shlex.split(flags), "-o", "shop", cwd=folder)
        environment["LD_LIBRARY_PATH"] = str(PREFIX / "lib")
        self.assertEqual(run(folder / "shop", cwd=GAME, env=environment), "Axe costs 10\n")


class Packages(unittest.TestCase):
    def test_the_debian_package_holds_a_working_command_and_names_what_it_needs(self):
        (package,) = PACKAGES.glob("rowcast_*.deb")
        root = scratch_folder()
        run("dpkg-deb", "--extract", package, root)
        command = root / "usr/bin/rowcast"
        output = run(command, "check", "schemas/shop.schema", "--data", "data", cwd=GAME)
        self.assertEqual(output, "ok: 1 record in 1 table\n")
        needs = run("dpkg-deb", "--field", package, "Depends")
        for name in ("python3", "libxml2-dev", "libc6"):
            self.assertIn(name, needs)

    def test_the_source_archive_has_the_sources_and_no_build(self):
        (archive,) = PACKAGES.glob("rowcast-*.tar.gz")
        with tarfile.open(archive) as files:
            names = {name.partition("/")[2] for name in files.getnames()}
        self.assertLessEqual({"CMakeLists.txt", "src/db/open.c", "LICENSE"}, names)
        self.assertEqual([name for name in names if name.startswith("build")], [])


class RebuildingWithNinja(unittest.TestCase):
    generator = "Ninja"

    def setUp(self):
        self.game = find_package(self.generator)
        self.assertEqual(self.game.play(), "Axe costs 10\n")

    def assert_up_to_date(self):
        self.assertNotRegex(self.game.build(), "Generating|Building|Linking")

    def test_an_edit_to_an_import_reaches_the_program(self):
        self.assert_up_to_date()
        self.game.edit("schemas/shared parts.schema", "10", "25")
        self.assertEqual(self.game.play(), "Axe costs 25\n")
        self.assert_up_to_date()

    def test_a_change_that_leaves_the_code_as_it_is_compiles_nothing(self):
        for change in (
            lambda: self.game.edit("schemas/shop.schema", "table", "// A remark.\ntable"),
            (PREFIX / "share/rowcast/rowcast_codegen/__main__.py").touch,
        ):
            change()
            log = self.game.build()
            self.assertIn("Generating shop.rowcast.h", log)
            self.assertNotRegex(log, "Building|Linking")
            self.assert_up_to_date()

    def test_a_new_namespace_replaces_the_old_files(self):
        self.game.edit("schemas/shop.schema", "namespace shop", "namespace store")
        self.game.edit("main.c", "shop", "store")
        self.assertEqual(self.game.play(), "Axe costs 10\n")
        self.assertEqual(list(self.game.binary.rglob("shop.rowcast.[ch]")), [])

    def test_a_group_keeps_other_groups_names_out_of_the_program(self):
        program = self.game.binary / "shop"
        self.assertTrue(b"margin" in program.read_bytes())
        self.game.configure(GROUP_ARGUMENTS="GROUP;client")
        self.assertEqual(self.game.play(), "Axe costs 10\n")
        self.assertFalse(b"margin" in program.read_bytes())

    def test_a_fault_in_an_import_fails_each_build_until_it_is_mended(self):
        self.game.edit("schemas/shared parts.schema", "i32", "i33")
        for _ in range(2):
            with self.assertRaisesRegex(AssertionError, r"parts\.schema:2:11: error"):
                self.game.build()
        self.game.edit("schemas/shared parts.schema", "i33 = 10", "i32 = 3")
        self.assertEqual(self.game.play(), "Axe costs 3\n")

    def test_an_import_can_be_renamed(self):
        schemas = self.game.source / "schemas"
        (schemas / "shared parts.schema").rename(schemas / "parts.schema")
        self.game.edit("schemas/shop.schema", "shared parts", "parts")
        self.game.edit("schemas/parts.schema", "10", "4")
        self.assertEqual(self.game.play(), "Axe costs 4\n")


class RebuildingWithMake(RebuildingWithNinja):
    generator = "Unix Makefiles"
