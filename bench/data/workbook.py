"""Writes columns of values as a workbook, laid out as Excel does: with shared strings."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any
from xml.sax.saxutils import escape

from bench.data.model import Column, Field
from bench.data.text import packed, rows

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
CONTENT = "application/vnd.openxmlformats-"


def relationships(**targets: str) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def override(part: str, kind: str) -> str:
    content = f"{CONTENT}officedocument.spreadsheetml.{kind}+xml"
    return f'<Override PartName="/xl/{part}.xml" ContentType="{content}"/>'


FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{CONTENT}package.relationships+xml"/>'
    f"{override('workbook', 'sheet.main')}{override('worksheets/sheet1', 'worksheet')}"
    f"{override('sharedStrings', 'sharedStrings')}</Types>",
    "_rels/.rels": relationships(officeDocument="xl/workbook.xml"),
    "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">'
    '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": relationships(
        worksheet="worksheets/sheet1.xml", sharedStrings="sharedStrings.xml"
    ),
}

LETTERS = [first + last for first in ("", *ascii_uppercase) for last in ascii_uppercase]


def write_workbook(path: Path, columns: Sequence[Column]) -> None:
    strings: dict[str, int] = {}

    def shared(text: str) -> str:
        return f' t="s"><v>{strings.setdefault(text, len(strings))}</v></c>'

    def spell(field: Field, value: Any) -> str:
        if isinstance(value, bool):
            return f' t="b"><v>{value:d}</v></c>'
        if isinstance(value, int | float):
            return f"><v>{value:.17g}</v></c>"
        return shared(packed(field.type, value))

    grid = [[shared(column.field.name) for column in columns], *rows(columns, spell)]
    cells = "".join(
        f'<row r="{number}" spans="1:{len(row)}">'
        + "".join(f'<c r="{LETTERS[i]}{number}"{cell}' for i, cell in enumerate(row) if cell)
        + "</row>"
        for number, row in enumerate(grid, 1)
    )
    items = "".join(f"<si><t>{escape(text)}</t></si>" for text in strings)
    parts = FIXED_PARTS | {
        "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}>"
        f'<dimension ref="A1:{LETTERS[len(columns) - 1]}{len(grid)}"/>'
        f"<sheetData>{cells}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f'<sst {MAIN} uniqueCount="{len(strings)}">{items}</sst>',
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, text in parts.items():
            archive.writestr(name, f'<?xml version="1.0" encoding="UTF-8"?>\r\n{text}')
