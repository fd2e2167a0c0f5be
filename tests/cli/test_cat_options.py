"""The options of `rowcast cat` that say how a file is laid out."""

from command_case import CommandCase


class Layout(CommandCase):
    def test_format_separator_and_skip(self):
        self.write("a.dat", "id|name\nint|text\n1|Axe\n")
        arguments = ("a.dat", "--format", "csv", "--separator", "|", "--skip", "1")
        self.assertEqual(self.value("cat", *arguments), [{"id": 1, "name": "Axe"}])

    def test_a_wrong_value_is_a_wrong_call(self):
        self.write("a.csv", "id\n1\n")
        wrong = {"--separator": ["ab", '"', "é"], "--skip": ["-1", "x", "9999999999"]}
        for option, values in wrong.items():
            for value in values:
                with self.subTest(value):
                    self.assertIn(option[2:], self.refusal("cat", "a.csv", option, value, status=2))
