"""Twelve fields, clustered integer ids and long text."""

from bench.data import draws
from bench.data.model import Enum, Field, Shape

RARITY = Enum("Rarity", ["common", "uncommon", "rare", "epic", "legendary"])

SHAPE = Shape(
    "Item",
    [
        Field("id", "i32", draws.clustered_id, unique=True),
        Field("name", "string", draws.title, unique=True),
        Field("description", "string", draws.prose),
        Field("icon", "string", lambda dice: f"icons/{draws.word(dice)}_{dice.row % 500}.png"),
        Field("rarity", RARITY, draws.member(RARITY)),
        Field("level", "u8", draws.whole(2)),
        Field("price", "i64", draws.whole(7)),
        Field("weight", "f32", draws.real(0, 50)),
        Field("power", "f64", draws.real(0, 5000)),
        Field("stack", "u16", draws.whole(3)),
        Field("tradable", "bool", draws.flag),
        Field("durability", "i32", draws.whole(4)),
    ],
)
