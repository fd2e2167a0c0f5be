"""A snapshot that is opened with a schema which has changed since it was baked."""

from command_case import CommandCase

OLD = """
enum Size { small @name("tiny", "little"), large }
flags Mark { fire, ice }
table Item { id: i32 @key  code: string @unique @name("label") }
table Hero {
    id: i32 @key
    size: Size  marks: Mark  item: ref Item  name: string  level: i32?  slots: i32[2]
}
"""
HERO = {"id": 1, "size": "small", "marks": "ice", "item": 7, "name": "Ann", "slots": [1, 2]}


class Changes(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("old.schema", OLD)
        self.write("item.json", [{"id": 7, "code": "axe"}])
        self.write("hero.json", [HERO])
        self.rowcast("bake", "old.schema", "-o", "old.rcs")

    def dump_as(self, text):
        self.write("new.schema", text)
        return ("dump", "new.schema", "Hero", "--data", "old.rcs")

    def test_values_follow_their_other_spellings_and_refs_their_records(self):
        arguments = self.dump_as("""
            enum Size { large, little }
            flags Mark { wind, ice }
            table Item { label: string @key  id: i32 }
            table Hero {
                id: i32 @key
                size: Size  marks: Mark  item: ref Item  name: string
                level: i32 = 3  slots: list<i64>
            }""")
        changed = {"size": "little", "marks": ["ice"], "item": "axe", "level": 3}
        self.assertEqual(self.value(*arguments), [HERO | changed])

    def test_a_value_of_another_kind_is_refused_by_name(self):
        message = self.refusal(
            *self.dump_as("""
                struct Spot { x: i32 }
                table Hero @partial { id: i32 @key  marks: list<i32>  name: json  slots: Spot }""")
        )
        for field in ("marks", "name", "slots"):
            self.assertRegex(message, f"{field}: expected .*, but the snapshot has")
