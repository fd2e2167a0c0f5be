"""The TextMate grammar knows the schema language's words, and tells them from fields."""

import json
import re
import unittest

from rowcast_codegen.model import SCALARS
from rowcast_codegen.parse import KEYWORDS
from tools import SOURCE

GRAMMAR = json.loads((SOURCE / "editors/vscode/syntaxes/rowcast.tmLanguage.json").read_text())
RULES = [(re.compile(rule["match"]), rule) for rule in GRAMMAR["patterns"] if "match" in rule]


def scopes(line):
    """As an editor finds them: the leftmost match wins, and on a tie the earlier rule."""
    found, at = [], 0
    while matches := [(m, rule) for pattern, rule in RULES if (m := pattern.search(line, at))]:
        match, rule = min(matches, key=lambda pair: pair[0].start())
        for group, scope in rule.get("captures", {"0": rule}).items():
            found.append((match[int(group)], scope["name"].removesuffix(".rowcast")))
        at = match.end()
    return found


class Grammar(unittest.TestCase):
    def test_each_keyword_starts_a_declaration_but_may_name_a_field(self):
        for word in KEYWORDS:
            declaration = [(word, "storage.type"), ("Item", "entity.name.type")]
            self.assertEqual(scopes(f"{word} Item {{"), declaration)
            self.assertEqual(scopes(f"{word}: Item")[0], (word, "variable.other.member"))

    def test_each_scalar_is_a_type(self):
        for word in SCALARS:
            self.assertEqual(scopes(f"x: {word}?")[1], (word, "support.type"))

    def test_a_field_with_all_its_parts(self):
        self.assertEqual(
            scopes('url: f32 = -1.5e3 @name("a//b") /// Why.'),
            [
                ("url", "variable.other.member"),
                ("f32", "support.type"),
                ("-1.5e3", "constant.numeric"),
                ("@name", "entity.other.attribute-name"),
                ('"a//b"', "string.quoted.double"),
                ("/// Why.", "comment.line.documentation"),
            ],
        )
