"""The tables that the suites load, and their files."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from bench import shapes
from bench.data.draws import any_id
from bench.data.model import Column, Field, Ref, Shape, draw_columns
from bench.data.text import FORMS
from bench.data.workbook import write_workbook
from bench.runner import Bench, modules_of

SHAPES: dict[str, Shape] = {name: module.SHAPE for name, module in modules_of(shapes).items()}

# The source files that decide what the data is.
RECIPE = [Path(__file__).parent, Path(shapes.__file__).parent]

SMALL = 2_000
LARGE = 200_000


def linked_shape(number: int) -> Shape:
    """The narrow shape, with a ref to one of the tables before it in place of its last field."""
    ref = Ref(table=f"Item{number // 2:03}")
    last = Field("made_from", ref, any_id)
    return Shape(f"Item{number:03}", [*SHAPES["narrow"].fields[:-1], last])


LINKED = [linked_shape(number) for number in range(500)]


@lru_cache(maxsize=1)
def columns_of(shape: str, count: int) -> list[Column]:
    return draw_columns(SHAPES[shape], count)


def write_table(folder: Path, stem: str, form: str, columns: Sequence[Column]) -> None:
    path = folder / f"{stem.lower()}.{form.split('-')[0]}"
    if form == "xlsx":
        write_workbook(path, columns)
    else:
        path.write_bytes(FORMS[form](columns).encode())


def table_file(bench: Bench, shape: str, count: int, form: str) -> Path:
    """The file of a shape, in one of FORMS or "xlsx". Its folder is a data folder for rowcast."""
    folder = bench.data(
        f"{shape}-{count}-{form}",
        lambda into: write_table(into, SHAPES[shape].table, form, columns_of(shape, count)),
        RECIPE,
    )
    return next(folder.iterdir())
