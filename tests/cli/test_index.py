"""The index tree, through `rowcast index`."""

from command_case import CommandCase

WOLF = {"monsters": {"wolf": {"model": "$(curpath)/wolf.obj", "drops": ["pelt"], "hp": 2**63 + 1}}}


class Index(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", "table Item { id: i32 @key }")
        self.write("data/item.tsv", "id\n1\n")
        self.write("data/indexes.json", {"main": "beasts/wolf.json"})
        self.write("data/beasts/wolf.json", WOLF)

    def call(self, path, *options, data="data"):
        return ("index", "game.schema", path, "--data", data, *options)

    def package(self, tree, entry="tree.json"):
        self.write("mod/indexes.json", {"tree": entry})
        self.write("mod/tree.json", tree)
        return ("--package", "mod")

    def test_a_path_leads_through_objects_and_arrays(self):
        self.assertEqual(self.value(*self.call("monsters/wolf/model")), "data/beasts/wolf.obj")
        self.assertEqual(self.value(*self.call("monsters/wolf/drops/0")), "pelt")
        self.assertEqual(self.value(*self.call(""))["monsters"]["wolf"]["hp"], 2**63 + 1)
        for path in (
            "Monsters",
            "monsters/wolf/drops/1",
            "monsters/wolf/hp/0",
            "monsters/wolf/drops/x",
        ):
            self.assertIn(f'has no "{path}"', self.refusal(*self.call(path)))

    def test_objects_merge_by_name_and_arrays_by_appending(self):
        mod = self.package({"monsters": {"wolf": {"drops": ["fang"]}, "bat": {}}})
        monsters = self.value(*self.call("monsters", *mod))
        self.assertEqual(list(monsters), ["wolf", "bat"])
        self.assertEqual(monsters["wolf"]["drops"], ["pelt", "fang"])

    def test_two_values_at_one_path_are_a_warning_and_the_later_wins(self):
        mod = self.package({"monsters": {"wolf": {"model": {"lod": 1}, "drops": None}}})
        result = self.rowcast(*self.call("monsters/wolf/model/lod", *mod))
        self.assertEqual(result.stdout, "1\n")
        self.assertEqual(
            result.stderr.splitlines(),
            [
                f'mod/tree.json: warning: "monsters/wolf/{name}" replaces the value from '
                "data/beasts/wolf.json"
                for name in ("model", "drops")
            ],
        )

    def test_a_variables_text_stays_text(self):
        value = '", "x": "$(other)\\'
        mod = self.package({"a": [{"$(v)": "<$(v)$(v)>"}]})
        found = self.value(*self.call("a/0", *mod, "--variable", f"v={value}"))
        self.assertEqual(found, {value: f"<{value}{value}>"})

    def test_the_callers_variables_win_over_the_manifests(self):
        self.package({"a": "$(x) $(y)"})
        self.write("m.json", {"data": "data", "packages": ["mod"], "variables": {"x": 1, "y": "2"}})
        self.assertEqual(self.value(*self.call("a", "--variable", "y=3", data="m.json")), "1 3")

    def test_each_fault_is_named(self):
        for tree, entry, fault in (
            ({"a": ["$(curpth)"]}, "tree.json", 'variable "curpth"; did you mean "curpath"?'),
            ({"a": "$(curpath/x"}, "tree.json", '"a" has a "$(" with no ")"'),
            ('{"a": }', "tree.json", "mod/tree.json:1:7: error"),
            ([], "tree.json", "must hold an object"),
            ({}, "absent.json", 'mod/indexes.json: error: there is no file "mod/absent.json"'),
            ({}, 7, '"tree" must be the path of a JSON file'),
        ):
            self.assertIn(fault, self.refusal(*self.call("", *self.package(tree, entry))))

    def test_a_variable_must_be_known_be_text_and_keep_a_value_in_its_limit(self):
        for text, value, fault in (
            ("$(langauge)", "de", 'did you mean "language"?'),
            ("$(language)", "\udcff", "whose value is not UTF-8"),
            ("$(language)" * 2000, "x" * 10_000, "the limit of 16 MiB"),
        ):
            options = (*self.package({"a": text}), "--variable", f"language={value}")
            self.assertIn(fault, self.refusal(*self.call("a", *options)))

    def test_a_package_stays_in_its_folder(self):
        for name in ("secret.json", "mod-2/secret.json", "shared-2/secret.json", "shared/ok.json"):
            self.write(name, {"secret": 1})
        self.package({})
        (self.folder / "mod/link.json").symlink_to("../secret.json")
        (self.folder / "mod/up").symlink_to("..")
        variables = (f"shared={self.folder}/shared", "near=shared", "empty=", "up=..")
        options = [word for variable in variables for word in ("--variable", variable)]
        for entry in (
            "../secret.json",
            "../absent.json",
            "../mod-2/secret.json",
            f"{self.folder}/secret.json",
            "link.json",
            "up/secret.json",
            "$(curpath)/../secret.json",
            "$(curpath)-2/secret.json",
            "$(curpath)/$(up)/secret.json",
            "$(shared)/../secret.json",
            "$(shared)-2/secret.json",
            f"$(empty){self.folder}/secret.json",
        ):
            faults = self.refusal(*self.call("secret", *self.package({}, entry), *options))
            self.assertIn("outside the package", faults, entry)
        for entry in ("$(shared)/ok.json", "$(near)/ok.json"):
            self.assertEqual(
                self.value(*self.call("secret", *self.package({}, entry), *options)), 1
            )

    def test_the_index_itself_may_not_be_a_link_out(self):
        self.write("list.json", {})
        (self.folder / "mod").mkdir()
        (self.folder / "mod/indexes.json").symlink_to("../list.json")
        self.assertIn("outside the package", self.refusal(*self.call("", "--package", "mod")))

    def test_a_package_may_be_reached_by_a_link_and_use_variables_inside_itself(self):
        self.package({}, "$(language)/../de/text.json")
        self.write("mod/de/text.json", {"hello": "Hallo"})
        (self.folder / "current").symlink_to("mod")
        options = ("--package", "current/", "--variable", "language=de")
        self.assertEqual(self.value(*self.call("hello", *options)), "Hallo")

    def test_a_snapshot_holds_the_tree(self):
        mod = self.package({"monsters": {"wolf": {"drops": ["fang"]}}})
        self.rowcast("bake", "game.schema", "--data", "data", *mod, "-o", "game.rcs")
        self.assertEqual(
            self.value(*self.call("", data="game.rcs")), self.value(*self.call("", *mod))
        )

    def test_a_package_merges_into_a_snapshots_tree(self):
        self.rowcast("bake", "game.schema", "--data", "data", "-o", "game.rcs")
        mod = self.package({"monsters": {"wolf": {"drops": ["fang"], "hp": 1}}})
        result = self.rowcast(*self.call("monsters/wolf/drops/1", *mod, data="game.rcs"))
        self.assertEqual(result.stdout, '"fang"\n')
        self.assertIn("replaces the value from the snapshot", result.stderr)

    def test_wide_objects_and_arrays_are_searched_like_narrow_ones(self):
        members = ", ".join(f'"m{n % 39}": {n}' for n in range(40))
        self.write("data/beasts/wolf.json", f'{{"a": [{"0, " * 20}{{{members}}}]}}')
        for _ in range(2):
            for path, value in (("a/19", 0), ("a/20/m0", 0), ("a/20/m38", 38)):
                self.assertEqual(self.value(*self.call(path, "--cache", "cache")), value)
        for path in ("a/21", "a/m0", "a/20/0", "a/20/m39"):
            self.assertIn("has no", self.refusal(*self.call(path)))

    def test_a_large_tree_merges_in_linear_time(self):
        self.write("data/beasts/wolf.json", {f"a{n}": [n] for n in range(100_000)})
        mod = self.package({f"a{n}": [-n] for n in range(100_000)})
        self.assertEqual(self.value(*self.call("a99999", *mod)), [99999, -99999])
