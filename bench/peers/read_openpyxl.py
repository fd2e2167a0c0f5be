"""Loads a workbook with openpyxl in read-only mode. The arguments are PATH and a type a column.

It prints the figures, and takes the checksum, that common/measure.h describes.
"""

import importlib
import struct
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any


def converter(kind: str) -> Callable[[Any], Any]:
    """What types a cell. An enum comes as its members, with commas between them."""
    if "," in kind:
        return {name: number for number, name in enumerate(kind.split(","))}.__getitem__
    return {"string": str, "bool": bool, "f32": float, "f64": float}.get(kind, int)


def summed(kind: str, value: Any) -> bytes:
    if kind == "string":
        return f"{value}\0".encode()
    if kind == "f32":
        (value,) = struct.unpack("f", struct.pack("f", value))
    return struct.pack("d" if isinstance(value, float) else "q", value)


def main(path: str, *kinds: str) -> None:
    openpyxl = importlib.import_module("openpyxl")
    converters = [converter(kind) for kind in kinds]
    start = time.perf_counter()
    workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    rows = [
        [convert(cell) for convert, cell in zip(converters, cells, strict=True)]
        for cells in workbook.active.iter_rows(min_row=2, values_only=True)
    ]
    by_id = {row[0]: row for row in rows}
    workbook.close()
    print("ms", (time.perf_counter() - start) * 1000)

    checksum = 0
    for row in rows:
        checksum = zlib.crc32(b"".join(map(summed, kinds, by_id[row[0]])), checksum)
    print("records", len(rows))
    print("checksum", checksum)


if __name__ == "__main__":
    main(*sys.argv[1:])
