"""Structs, lists and refs, with dense integer ids."""

from bench.data import draws
from bench.data.model import Field, ListOf, Ref, Shape, Struct

POINT = Struct("Point", {"x": "f32", "y": "f32", "z": "f32"})
SUMMON = Struct("Summon", {"monster": Ref(), "count": "u8", "chance": "f32"})

point = draws.together(*[draws.real(-500, 500)] * 3)
summon = draws.together(draws.any_id, draws.whole(1), draws.real(0, 1))

SHAPE = Shape(
    "Monster",
    [
        Field("id", "i32", lambda dice: dice.row + 1, unique=True),
        Field("name", "string", draws.title, unique=True),
        Field("health", "i32", draws.whole(5)),
        Field("leader", Ref(optional=True), draws.sometimes(0.5, draws.any_id)),
        Field("home", POINT, point),
        Field("tags", ListOf("string"), draws.several(4, draws.word)),
        Field("levels", ListOf("i32"), draws.several(6, draws.whole(2))),
        Field("summons", ListOf(SUMMON), draws.several(4, summon)),
    ],
)
