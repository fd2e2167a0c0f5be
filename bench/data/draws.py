"""Ways to draw the values that game data tends to hold."""

from bench.data.model import Dice, Draw, Enum

VOCABULARY = """
    a an the of and to in with from for by old iron silver ember frost storm shadow ancient
    cursed gleaming heavy swift blade shield potion cloak ring wolf dragon king river mountain
    forged found carried guards restores grants strikes against beneath northern wanderer
"""
WORDS = VOCABULARY.split()

# What needs an escape in some format, or is not ASCII.
AWKWARD = ['"the Bold"', "salt & ash", "<rare>", "first\nsecond", "épée", "龍の剣", "дракон", "🔥"]


def clustered_id(dice: Dice) -> int:
    """Ids such as category * 100000 + n, with a few gaps."""
    category, number = divmod(dice.row, 1000)
    return (category + 1) * 100_000 + number + number // 8


def word(dice: Dice) -> str:
    return dice.choice(WORDS)


def title(dice: Dice) -> str:
    return f"{word(dice).title()} {word(dice).title()} {dice.row}"


def prose(dice: Dice) -> str:
    """Some 110 characters. One text in four has something awkward in it."""
    words = dice.choices(WORDS, k=dice.randint(8, 30))
    if dice.random() < 0.3:
        words[len(words) // 2] += ","
    if dice.random() < 0.25:
        words.insert(dice.randrange(1, len(words)), dice.choice(AWKWARD))
    return " ".join(words).capitalize() + "."


def flag(dice: Dice) -> bool:
    return dice.random() < 0.5


def any_id(dice: Dice) -> int | str:
    return dice.choice(dice.ids)


def whole(digits: int) -> Draw:
    """Numbers of up to this many digits, each length as likely as the others."""
    return lambda dice: int(10 ** (dice.random() * digits))


def real(low: float, high: float) -> Draw:
    return lambda dice: round(dice.uniform(low, high), 2)


def member(enum: Enum) -> Draw:
    return lambda dice: dice.choice(enum.members)


def sometimes(share: float, draw: Draw) -> Draw:
    return lambda dice: draw(dice) if dice.random() < share else None


def several(most: int, draw: Draw) -> Draw:
    return lambda dice: [draw(dice) for _ in range(dice.randint(0, most))] or None


def together(*draws: Draw) -> Draw:
    return lambda dice: tuple(draw(dice) for draw in draws)
