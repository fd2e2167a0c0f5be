"""Unions with more members than one pass of the verifier takes."""

import json

from command_case import CommandCase

MEMBERS = 600


class Unions(CommandCase):
    def check(self, held):
        structs = "".join(f"struct S{i} {{ n: i32, text: string }}\n" for i in range(MEMBERS))
        members = ", ".join(f"m{i}: S{i}" for i in range(MEMBERS))
        table = "table Row { id: i32 @key, u: U?, more: list<U> }"
        self.write("game.schema", f"{structs}union U {{ {members} }}\n{table}")
        values = [
            {"type": f"m{held[i * 7 % len(held)]}", "n": i, "text": str(i)} for i in range(9000)
        ]
        rows = [
            {"id": i, "u": value if i % 5 else None, "more": values[i : i + i % 3]}
            for i, value in enumerate(values)
        ]
        self.write("Row.json", json.dumps(rows))
        self.output("bake", "game.schema", "-o", "game.rcs")
        self.assertTrue(self.value("dump", "game.schema", "Row", "--data", "game.rcs") == rows)

    def test_every_member_comes_back(self):
        self.check(range(MEMBERS))

    def test_most_members_may_be_unused(self):
        self.check([255, 512, 599])
