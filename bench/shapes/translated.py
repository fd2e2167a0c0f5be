"""Scattered 64-bit ids, text in other scripts, floats with all their digits, and lists of enums."""

from bench.data import draws
from bench.data.model import Dice, Draw, Enum, Field, ListOf, Shape, Struct

MOOD = Enum("Mood", ["calm", "angry", "afraid", "cheerful", "mocking", "weary", "secretive"])
REPLY = Struct("Reply", {"label": "string", "mood": MOOD, "cost": "i16"})

RUSSIAN = ["дракон", "старый", "король", "и", "в", "северный", "меч", "нашёл", "под", "горой"]
JAPANESE = ["竜", "古い", "王は", "北の", "剣を", "見つけた", "山の下で", "そして"]


def scattered_id(dice: Dice) -> int:
    """Below 2^53, since cJSON would change a larger one."""
    return dice.getrandbits(31) << 22 | dice.row + 1


def sentence(words: list[str], space: str) -> Draw:
    return lambda dice: space.join(dice.choices(words, k=dice.randint(2, 14)))


reply = draws.together(draws.word, draws.member(MOOD), lambda dice: dice.randint(-50, 50))

SHAPE = Shape(
    "Line",
    [
        Field("id", "i64", scattered_id, unique=True),
        Field("speaker", "string", draws.word),
        Field("russian", "string", sentence(RUSSIAN, " ")),
        Field("japanese", "string", sentence(JAPANESE, "")),
        Field("edited", "i64", lambda dice: dice.randrange(15 * 10**11, 18 * 10**11)),
        Field("seconds", "f64", lambda dice: dice.uniform(0.5, 20)),
        Field("loudness", "f64", lambda dice: dice.gauss(0, 1) * 10 ** dice.randint(-6, 1)),
        Field("moods", ListOf(MOOD), draws.several(3, draws.member(MOOD))),
        Field("replies", ListOf(REPLY), draws.several(2, reply)),
    ],
)
