"""A snapshot under a schema that spells its tables, or links its records, in another way."""

from command_case import CommandCase


class Renames(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("old.schema", "table ShopItem { id: i32 @key, upgrade: ref ShopItem? }")
        self.write("ShopItem.csv", "id,upgrade\n1,2\n2,\n")
        self.output("bake", "old.schema", "-o", "old.rcs")

    def test_a_table_goes_by_a_like_name(self):
        self.write("new.schema", "table Shop_item { id: i32 @key, upgrade: ref Shop_item? }")
        self.assertEqual(
            self.value("dump", "new.schema", "Shop_item", "--data", "old.rcs"),
            [{"id": 1, "upgrade": 2}, {"id": 2, "upgrade": None}],
        )

    def test_a_ref_by_a_field_that_the_snapshot_lacks_is_an_error(self):
        self.write(
            "new.schema",
            "table ShopItem { id: i32 @key, code: string? @unique, upgrade: ref ShopItem.code? }",
        )
        self.assertIn("upgrade", self.refusal("check", "new.schema", "--data", "old.rcs"))
