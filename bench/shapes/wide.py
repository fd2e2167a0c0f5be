"""Sixty fields, of which a record gives about a quarter, and string ids."""

from bench.data import draws
from bench.data.model import Dice, Field, Shape

ELEMENTS = ["fire", "frost", "storm", "poison", "holy", "shadow", "physical", "arcane"]
PER_ELEMENT = [
    ("damage", "i32", draws.whole(4)),
    ("resistance", "f32", draws.real(-1, 1)),
    ("duration", "u16", draws.whole(3)),
    ("scale", "f32", draws.real(0, 10)),
    ("immune", "bool", draws.flag),
    ("cost", "i32", draws.whole(3)),
    ("effect", "string", lambda dice: f"fx_{draws.word(dice)}"),
]


def string_id(dice: Dice) -> str:
    return f"skill.{draws.word(dice)}_{draws.word(dice)}_{dice.row}"


SHAPE = Shape(
    "Skill",
    [
        Field("id", "string", string_id, unique=True),
        Field("name", "string", draws.title),
        Field("level", "u8", draws.whole(2)),
        Field("cooldown", "f32", draws.real(0, 60)),
        *(
            Field(f"{element}_{name}", kind, draws.sometimes(0.2, draw))
            for element in ELEMENTS
            for name, kind, draw in PER_ELEMENT
        ),
    ],
    sparse=True,
)
