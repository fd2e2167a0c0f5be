"""Describes a shape: its fields, their types, and how to draw their values."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Enum:
    name: str
    members: Sequence[str]


@dataclass(frozen=True)
class Ref:
    """A ref to a record of the shape's own table, unless it names another."""

    optional: bool = False
    table: str | None = None


@dataclass(frozen=True)
class ListOf:
    item: Type


@dataclass(frozen=True)
class Struct:
    """Its values are tuples, in the order of its members."""

    name: str
    members: dict[str, Type]


# A string is a scalar type, as a schema spells it.
Type = str | Enum | Ref | ListOf | Struct


class Dice(random.Random):
    """What a field draws from: random numbers, the table's ids, and the row's number."""

    ids: Sequence[int | str] = ()
    row = 0


# None leaves the field out of its record.
Draw = Callable[[Dice], Any]


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    draw: Draw
    unique: bool = False


@dataclass(frozen=True)
class Shape:
    """A table. Its first field is its key, `id`, which is never zero."""

    table: str
    fields: Sequence[Field]
    sparse: bool = False

    @property
    def record(self) -> Struct:
        return Struct(self.table, {field.name: field.type for field in self.fields})


@dataclass(frozen=True)
class Column:
    """A field's values. Row `n` has `values[picks[n]]`."""

    field: Field
    values: Sequence[Any]
    picks: Sequence[int]

    def spelled(self, spell: Callable[[Field, Any], str], missing: str = "") -> list[str]:
        """The text for each row."""
        texts = [missing if value is None else spell(self.field, value) for value in self.values]
        return [texts[pick] for pick in self.picks]


# Rows share this many values of a field that is not unique, so each is spelled only once. That is
# too many for a cache or a branch predictor to learn.
POOL = 20_000


def draw_columns(shape: Shape, count: int, seed: int = 1) -> list[Column]:
    dice = Dice(seed)
    columns: list[Column] = []
    for field in shape.fields:
        size = count if field.unique else min(count, POOL)
        values = []
        for row in range(size):
            dice.row = row
            values.append(field.draw(dice))
        picks = range(count) if size == count else dice.choices(range(size), k=count)
        columns.append(Column(field, values, picks))
        dice.ids = columns[0].values
    return columns
