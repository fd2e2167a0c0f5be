"""The manifest, and the other things that a data path can be."""

from command_case import CommandCase

SERVER = {"mysql_server": "./no.sock", "mysql_database": "game", "mysql_password": "hunter2"}


class Manifest(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("game.schema", "table Item { id: i32 @key  name: string }")
        self.write("etc/files/item.tsv", "id\tname\tname@de\tname@fr\n1\tAxe\tAxt\tHache\n")
        self.write("etc/mod/item.tsv", "id\tname\n2\tBow\n")
        self.write("other/item.tsv", "id\tname\n3\tCap\n")

    def load(self, manifest, *options):
        self.write("etc/game.json", manifest)
        call = ("dump", "game.schema", "Item", "--data", "etc/game.json", *options)
        return [item["name"] for item in self.value(*call)]

    def test_paths_are_relative_to_the_manifest_and_options_win(self):
        manifest = {"data": "files", "packages": ["mod"], "variant": "de"}
        self.assertEqual(self.load(manifest), ["Axt", "Bow"])
        self.assertEqual(
            self.load(manifest, "--variant", "fr", "--package", "other"), ["Hache", "Cap"]
        )

    def test_a_manifest_as_people_save_it(self):
        self.assertEqual(self.load('\ufeff// Staging\r\n{"data": "./files/",\r\n}'), ["Axe"])

    def test_the_data_may_be_a_snapshot_under_any_name(self):
        self.rowcast("bake", "game.schema", "--data", "etc/files", "-o", "etc/game.rcs")
        self.assertEqual(self.load({"data": "game.rcs"}), ["Axe"])
        (self.folder / "etc/game.rcs").rename(self.folder / "etc/game.bin")
        self.assertEqual(self.load({"data": "game.bin"}), ["Axe"])

    def test_other_programs_settings_draw_no_warning_beside_a_resource_manager(self):
        manager = {"game_json_data_dir": "files", "x": 1, "chat_log_mysql_pool": 4}
        self.assertEqual(self.load({"Log": {"level": 2}, "ResourceManager": manager}), ["Axe"])

    def test_an_empty_list_of_tables_needs_no_server(self):
        manifest = {"data": "files", "mysql_enabled": True, "mysql_tables": []}
        self.assertEqual(self.load(manifest), ["Axe"])

    def test_a_server_that_is_turned_off_is_not_looked_at(self):
        off = {"mysql_enabled": "false", "mysql_tables": "Gone", "mysql_password_env": "UNSET"}
        self.assertEqual(self.load({"data": "files"} | SERVER | off), ["Axe"])

    def test_an_empty_package_name_is_no_package(self):
        self.write("etc/item.tsv", "id\tname\n9\tStray\n")
        self.assertEqual(self.load({"data": "files", "packages": ""}), ["Axe"])

    def test_a_table_on_the_server_is_listed_by_its_name_its_file_or_its_sql_table(self):
        served = 'table Offer @source("shop/deals.tsv", table: "t_offer") { id: i32 @key }'
        self.write("game.schema", self.read("game.schema") + served)
        self.write("etc/files/shop/deals.tsv", "id\n1\n")
        for entry in ("offer", "Offer.txt", "deals", "deals.tsv", "T_OFFER"):
            self.assertEqual(self.load({"data": "files", "mysql_tables": entry} | SERVER), ["Axe"])
            faults = self.refusal("dump", "game.schema", "Offer", "--data", "etc/game.json")
            self.assertRegex(faults, "no.sock|ROWCAST_WITH_MYSQL")

    def test_its_warnings_fail_a_strict_load_from_the_cache_too(self):
        self.write("etc/game.json", {"data": "files", "pakages": []})
        call = ("check", "game.schema", "--data", "etc/game.json", "--cache", "cache")
        for _ in range(2):
            self.assertIn("error: a manifest has no member", self.refusal(*call, "--strict"))
            self.assertIn("warning: a manifest has no member", self.rowcast(*call).stderr)

    def test_each_fault_is_named(self):
        data = {"data": "files"}
        for manifest, fault in (
            ([{"id": 1}], "must be a manifest"),
            ({"1": {"name": "Axe"}}, "must be a manifest"),
            ('{"mysql_password": hunter2}', "etc/game.json:1:20: error"),
            ({"data": ["files"]}, '"data" must be a string'),
            ({"data": "flies"}, 'no folder or file "etc/flies"'),
            ({"data": "game.json"}, '"data" must name a folder'),
            (data | {"game_json_data_dir": "files"}, '"data" is given twice'),
            (data | {"pakages": []}, 'no member "pakages"; did you mean "packages"?'),
            (data | {"packages": [1]}, "a list of strings"),
            (data | {"variables": {"a": []}}, "an object of strings"),
            (data | {"mysql_enabled": "perhaps"}, "true or false"),
            (data | {"mysql_tables": "Item"}, 'needs "mysql_server"'),
            (data | {"variables": ["a"]}, "an object of strings"),
            (data | {"packages": ["mod", ["other"]]}, "a list of strings"),
            (data | {"mysql_enabled": True}, '"mysql_enabled" does nothing without "mysql_server"'),
            (data | {"mysql_database": "game"}, '"mysql_database" does nothing without'),
            (
                SERVER | {"data": "mysql://localhost/a", "mysql_tables": "Item"},
                "each name a server",
            ),
            (data | SERVER, "no table comes from this server"),
            (data | SERVER | {"mysql_tables": "Itme"}, 'did you mean "Item"?'),
            (SERVER | {"mysql_database": None}, "set mysql_database"),
            (SERVER | {"mysql_timeout": -1}, "the timeout must be"),
            (SERVER | {"mysql_server": "tcp://me:hunter2@localhost"}, "HOST:PORT"),
        ):
            with self.subTest(fault):
                self.write("etc/game.json", manifest)
                faults = self.refusal("check", "game.schema", "--data", "etc/game.json", "--strict")
                self.assertIn(fault, faults)
                self.assertNotIn("hunter2", faults)

    def test_a_data_path_of_no_known_kind_is_an_error(self):
        faults = self.refusal("check", "game.schema", "--data", "other/item.tsv")
        self.assertIn("other/item.tsv: error: the data path must be a folder, a manifest", faults)

    def test_a_malformed_address_is_never_quoted(self):
        for address in (
            "mysql://me:hunter2/game",
            "mysql://me:hunter2@localhost",
            "mysql://me:hunter2@localhost:0/game",
            "mysql://localhost/game?password=hunter2",
            "mysql://localhost/game?password=hunter2@x/y",
            "mysql:/me:hunter2@localhost/game",
            "me:hunter2@localhost/game.db",
            "postgres://me:hunter2@localhost/game",
        ):
            faults = self.refusal("check", "game.schema", "--data", address)
            self.assertRegex(faults, "address|HOST:PORT")
            self.assertNotIn("hunter2", faults)
