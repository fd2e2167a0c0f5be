"""More rows, files, sheets and packages."""

import contextlib
import io
import sqlite3
import zipfile
from collections.abc import Mapping, Sequence

from bench.data.workbook import FIXED_PARTS, MAIN, RELATIONS, SCHEMAS
from bench.scaling import Input, direction, each, scattered

FIELDS = "{ id: i32 @key, name: string }"
PLAIN = f"table T {FIELDS}"
HEADER = "id\tname\n"


def workbook(sheets: Mapping[str, Sequence[Sequence[object]]], ending: str = "") -> bytes:
    """Each sheet has `ending` after its cells."""
    numbers = range(len(sheets))
    tabs = "".join(f'<sheet name="{name}" r:id="r{i}"/>' for i, name in enumerate(sheets))
    links = each(f'<Relationship Id="r#" Type="{RELATIONS}/worksheet" Target="#.xml"/>', numbers)
    parts = {
        "_rels/.rels": FIXED_PARTS["_rels/.rels"],
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}"><sheets>{tabs}</sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{SCHEMAS}/package/2006/'
        f'relationships">{links}</Relationships>',
    }
    for i, rows in enumerate(sheets.values()):
        cells = (
            "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) for row in rows
        )
        data = "".join(f"<row>{row}</row>" for row in cells)
        parts[f"xl/{i}.xml"] = (
            f"<worksheet {MAIN}><sheetData>{data}</sheetData>{ending}</worksheet>"
        )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def database(script: str) -> bytes:
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(f"BEGIN; {script} COMMIT;")
        return connection.serialize()


def sheet(keys: Sequence[int]) -> list[Sequence[object]]:
    return [("id", "name"), *((key, "a") for key in keys)]


@direction(20_000)
def rows_of_tsv(count: int) -> Input:
    return Input(PLAIN, {"t.tsv": HEADER + each("#\tn#\n", count)})


@direction(20_000)
def rows_of_json(count: int) -> Input:
    return Input(PLAIN, {"t.json": "[" + each('{"id":#,"name":"n#"}', count, ",") + "]"})


@direction(5000)
def rows_of_xml(count: int) -> Input:
    return Input(PLAIN, {"t.xml": "<r>" + each('<t id="#"><name>n#</name></t>', count) + "</r>"})


@direction(1500)
def rows_of_xlsx(count: int) -> Input:
    return Input(PLAIN, {"t.xlsx": workbook({"T": sheet(range(count))})})


@direction(10_000)
def rows_of_sqlite(count: int) -> Input:
    rows = each("(#, 'n#')", count, ",")
    script = f"CREATE TABLE T (id, name); INSERT INTO T VALUES {rows};"
    return Input(PLAIN, {"t.db": database(script)})


@direction(5000)
def rows_with_indexes_and_refs(count: int) -> Input:
    schema = """table T @index(kind, name) {
        id: i32 @key, name: string @unique, kind: i32 @index, other: ref T.name }"""
    rows = "".join(f"{i}\tn{key}\t7\tn{i}\n" for i, key in enumerate(scattered(count)))
    return Input(schema, {"t.tsv": "id\tname\tkind\tother\n" + rows})


@direction(5000)
def rows_transposed(count: int) -> Input:
    text = "id" + each("\t#", count) + "\nname" + each("\tn#", count)
    return Input(f'table T @source("t.tsv", transposed: true) {FIELDS}', {"t.tsv": text})


@direction(1000)
def merged_cells(count: int) -> Input:
    merges = "".join(f'<mergeCell ref="B{2 * i + 2}:B{2 * i + 3}"/>' for i in scattered(count))
    file = workbook({"T": sheet(range(2 * count))}, f"<mergeCells>{merges}</mergeCells>")
    return Input(PLAIN, {"t.xlsx": file})


@direction(200)
def files(count: int) -> Input:
    data = {f"t/{i}.tsv": f"{HEADER}{i}\ta\n" for i in range(count)}
    return Input(f'table T @source("t/*.tsv") {FIELDS}', data)


@direction(100)
def files_in_a_package(count: int) -> Input:
    data = {f"packages/p/t/{i}.tsv": f"{HEADER}{i}\ta\n" for i in range(count)}
    return Input(f'table T @source("t/*.tsv") {FIELDS}', {"t/0.tsv": HEADER, **data})


@direction(100)
def sheets(count: int) -> Input:
    file = workbook({f"S{i}": sheet([i]) for i in range(count)})
    return Input(f'table T @source("t.xlsx", sheet: "S*") {FIELDS}', {"t.xlsx": file})


@direction(100)
def packages(count: int) -> Input:
    data = {f"packages/{i}/t.tsv": f"{HEADER}0\tn{i}\n{i + 1}\ta\n" for i in range(count)}
    return Input(PLAIN, {"t.tsv": HEADER + "0\ta\n", **data})


@direction(5000)
def patches(count: int) -> Input:
    patch = "id\tname\t_delete\n" + "".join(f"{i}\tb\t{i % 2}\n" for i in scattered(count))
    patch += each("#\tnew\n", range(count, 2 * count))
    return Input(PLAIN, {"t.tsv": HEADER + each("#\ta\n", count), "packages/p/t.tsv": patch})


@direction(5000)
def base_depth(count: int) -> Input:
    rows = "".join(f"{i}\t\t{i + 1}\n" for i in range(count))
    return Input(PLAIN, {"t.tsv": f"id\tname\t_base\n{rows}{count}\ta\n"})
