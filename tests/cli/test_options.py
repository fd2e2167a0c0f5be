"""Options whose values need care: variables, and addresses with passwords."""

from command_case import CommandCase

ADDRESS = "mysql://user:hunter2@127.0.0.1:1/game"


class Options(CommandCase):
    def test_a_variable_needs_a_name_and_a_value(self):
        for text in ("root", "=a"):
            message = self.refusal("check", "game.schema", "--variable", text, status=2)
            self.assertIn("NAME=VALUE", message)

    def test_a_misplaced_address_is_refused_without_its_password(self):
        for call in (
            [ADDRESS],
            ["check", ADDRESS],
            ["check", "game.schema", ADDRESS],
            ["check", "game.schema", f"-data{ADDRESS}"],
            ["check", "game.schema", "--package", ADDRESS],
            ["check", "game.schema", "--threads", ADDRESS],
            ["dump", "game.schema", ADDRESS],
            ["dump", "game.schema", "Item", "--as", ADDRESS],
            ["dump", "game.schema", "Item", f"--from={ADDRESS}"],
            ["get", "game.schema", "Item", ADDRESS],
        ):
            with self.subTest(call):
                message = self.refusal(*call, status=2)
                self.assertIn("mysql://...", message)
                self.assertNotIn("hunter2", message)

    def test_a_mistyped_address_is_refused_without_its_password(self):
        self.write("game.schema", "table Item { id: i32 @key }")
        escaped = ADDRESS.replace(":hunter2", "%3Ahunter2")
        self.assertIn("%3A", self.refusal("check", "game.schema", "--data", escaped))
        for address in (ADDRESS.replace("//", "/"), ADDRESS.removeprefix("mysql://")):
            for call in (
                [address],
                ["cat", address],
                ["infer", address],
                ["check", address],
                ["check", "game.schema", address],
                ["check", "game.schema", f"--dat={address}"],
                ["check", "game.schema", "--data", address],
                ["check", "game.schema", "--package", address],
                ["dump", "game.schema", address],
                ["dump", "game.schema", "Item", "--from", address],
                ["diff", "game.schema", address, "."],
            ):
                with self.subTest(call):
                    result = self.attempt(*call)
                    self.assertNotEqual(result.returncode, 0)
                    self.assertNotIn("hunter2", result.stdout + result.stderr)

    def test_an_unknown_option_is_named_without_its_value(self):
        message = self.refusal("check", "game.schema", "--login=user:hunter2", status=2)
        self.assertIn('"--login"', message)
        self.assertNotIn("hunter2", message)

    def test_a_user_of_one_letter_is_not_taken_for_a_drive(self):
        self.write("game.schema", "table Item { id: i32 @key }")
        message = self.refusal("check", "game.schema", "--data", "u:/hunter2@127.0.0.1:1/game")
        self.assertNotIn("hunter2", message)

    def test_a_file_whose_name_looks_like_an_address_is_read(self):
        self.write("a:b@c.json", [1])
        self.assertEqual(self.value("cat", "a:b@c.json"), [1])
