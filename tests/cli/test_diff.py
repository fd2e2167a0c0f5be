"""rowcast diff."""

import random

from command_case import CommandCase

SCHEMA = """\
struct Heal { amount: i32 }
struct Hurt { amount: i32 }
union Effect @tag("type") { heal: Heal, hurt: Hurt }
struct Drop { item: i32  chance: f32 = 1 }
table Item {
    id: i32 @key  name: string  note: string?  drops: list<Drop>
    stats: map<string, i32>  effect: Effect?
}
"""


class Diff(CommandCase):
    def sides(self, schema, name, old, new):
        self.write("game.schema", schema)
        self.write(f"old/{name}", old)
        self.write(f"new/{name}", new)

    def changes(self):
        return self.output("diff", "game.schema", "old", "new", status=1).splitlines()

    def test_format_spelling_and_order_make_no_difference(self):
        self.write("game.schema", SCHEMA)
        self.write("old/item.tsv", "id\tName\tstats\n0x10\tAxe\tb:2,a:1\n2\tBow\n")
        axe = {"id": 16, "name": "Axe", "stats": {"a": 1, "b": 2}}
        self.write("new/item.json", [{"id": 2, "name": "Bow"}, axe])
        self.assertEqual(self.output("diff", "game.schema", "old", "new"), "")
        self.assertEqual(self.value("diff", "game.schema", "old", "new", "--json"), [])

    def test_a_large_table_is_listed_in_order_on_any_number_of_threads(self):
        old = [{"id": i, "n": i} for i in range(30_000)]
        new = [{"id": -1, "n": 0}, *old[:9000], *old[9001:20_000], *old[20_000:][::-1]]
        new[8192] = {"id": 8191, "n": 0}
        new[-1] = {"id": 20_000, "n": 0}
        self.sides("table Item { id: i32 @key  n: i32 }", "item.json", old, new)
        wanted = ['- Item[9000]: {"id":9000,"n":9000}', '+ Item[-1]: {"id":-1,"n":0}']
        wanted += ["~ Item[8191].n: 8191 -> 0", "~ Item[20000].n: 20000 -> 0"]
        for threads in ("1", "4"):
            listed = self.output(
                "diff", "game.schema", "old", "new", "--threads", threads, status=1
            )
            self.assertEqual(listed.splitlines(), wanted)

    def test_the_innermost_value_that_changed_is_named(self):
        old = {"id": 1, "name": "Axe", "drops": [{"item": 1}, {"item": 2}]}
        old |= {"stats": {"hp": 1, "mp": 2}, "effect": {"type": "heal", "amount": 1}}
        new = {"id": 1, "name": "Axe", "note": "", "drops": [{"item": 1}, {"item": 3}]}
        new |= {"stats": {"ap": 5, "hp": 4}, "effect": {"type": "hurt", "amount": 1}}
        self.sides(SCHEMA, "item.json", [old], [new])
        self.assertEqual(
            self.changes(),
            [
                '~ Item[1].note: null -> ""',
                "~ Item[1].drops[1].item: 2 -> 3",
                '+ Item[1].stats["ap"]: 5',
                '~ Item[1].stats["hp"]: 1 -> 4',
                '- Item[1].stats["mp"]: 2',
                '~ Item[1].effect: {"type":"heal","amount":1} -> {"type":"hurt","amount":1}',
            ],
        )

    def test_json_gives_keys_and_values_with_their_types(self):
        schema = "table T { a: string @key  b: i32 @key  n: i32 }"
        self.sides(schema, "t.csv", "a,b,n\nx,1,5\nx,2,6\n", "a,b,n\nx,2,7\n")
        gone = {"key": ["x", 1], "field": None, "old": {"a": "x", "b": 1, "n": 5}}
        self.assertEqual(
            self.value("diff", "game.schema", "old", "new", "--json", status=1),
            [
                {"table": "T", "position": 0, "change": "removed", **gone},
                {"table": "T", "position": 0, "change": "changed", "key": ["x", 2], "field": "n"}
                | {"old": 6, "new": 7},
            ],
        )

    def test_a_singleton_has_no_key(self):
        self.sides("singleton Rules { lives: u8 }", "rules.json", {"lives": 3}, {"lives": 4})
        self.assertEqual(self.changes(), ["~ Rules.lives: 3 -> 4"])

    def test_an_insertion_into_a_keyless_table_shifts_nothing(self):
        self.sides("table T { n: i32 }", "t.tsv", "n\n1\n2\n3\n4\n5\n", "n\n0\n1\n2\n9\n4\n")
        self.assertEqual(
            self.changes(), ['+ T[#1]: {"n":0}', "~ T[#4].n: 3 -> 9", '- T[#5]: {"n":5}']
        )

    def test_two_files_of_one_table_can_be_compared(self):
        self.write("game.schema", SCHEMA)
        self.write("a.csv", "id,name\n1,Axe\n")
        self.write("b.xml", '<r><i id="1" name="Adze"/></r>')
        self.assertEqual(
            self.output("diff", "game.schema", "a.csv", "b.xml", "--table", "Item", status=1),
            '~ Item[1].name: "Axe" -> "Adze"\n',
        )

    def test_the_faults_of_both_sides_are_shown(self):
        self.sides("table T { n: i32 }", "t.tsv", "n\nx\n", "n\ny\n")
        self.assertRegex(self.refusal("diff", "game.schema", "old", "new"), "old/t.*\n.*new/t")

    def test_applying_the_changes_to_the_old_records_gives_the_new(self):
        chance = random.Random(8)
        tables = [f"{kind}{i}" for kind in ("Keyed", "Plain") for i in range(60)]
        old, new = {}, {}
        for table in tables:
            for side, name in ((old, "old"), (new, "new")):
                count = chance.randrange(9)
                ids = (chance.sample if "Keyed" in table else chance.choices)(range(9), k=count)
                side[table] = [{"id": i, "n": chance.randrange(2)} for i in ids]
                self.write(f"{name}/{table}.json", side[table])
        fields = {t: "id: i32 @key" if "Keyed" in t else "id: i32" for t in tables}
        self.write("game.schema", "\n".join(f"table {t} {{ {fields[t]} n: i32 }}" for t in tables))
        changes = self.value("diff", "game.schema", "old", "new", "--json", status=1)
        for table in tables:
            own = [change for change in changes if change["table"] == table]
            gone = {change["position"] for change in own if change["change"] == "removed"}
            records = [record for i, record in enumerate(old[table]) if i not in gone]
            for change in own:
                if change["change"] == "added":
                    records.insert(change["position"], change["new"])
                elif change["change"] == "changed":
                    by_key = [record for record in records if record["id"] == change["key"]]
                    record = by_key[0] if by_key else records[change["position"]]
                    self.assertEqual(record[change["field"]], change["old"])
                    self.assertNotEqual(change["old"], change["new"])
                    record[change["field"]] = change["new"]
            same = self.assertCountEqual if "Keyed" in table else self.assertEqual
            same(records, new[table], table)
