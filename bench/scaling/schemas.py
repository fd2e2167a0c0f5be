"""Larger schemas, with data that uses all of them."""

from collections.abc import Callable

from bench.scaling import Input, direction, each, scattered
from bench.scaling.sources import FIELDS, HEADER, PLAIN, database, sheet, workbook


def wide(count: int, type_name: str = "i32") -> str:
    return "table T { id: i32 @key " + each(f"f#_: {type_name} ", count) + "}"


def table_files(count: int, folder: str = "", text: str = HEADER + "1\ta\n") -> dict[str, str]:
    return {"t.tsv": HEADER} | {f"{folder}t{i}.tsv": text for i in range(count)}


def chain(count: int, link: Callable[[int], str]) -> str:
    return "\n".join(map(link, range(count)))


@direction(400, grows_schema=True)
def columns(count: int) -> Input:
    text = "id" + each("\tf#_", count) + each("\n#" + "\t7" * count, 50)
    return Input(wide(count), {"t.tsv": text})


@direction(400)
def members_in_any_order(count: int) -> Input:
    orders = (each(',"F#":7', order) for order in (scattered(count), range(count)[::-1]))
    pair = ",".join(f'{{"id":#{i}{members}}}' for i, members in enumerate(orders))
    return Input(wide(count), {"t.json": "[" + each(pair, range(1, 11), ",") + "]"})


@direction(400)
def lists_in_a_record(count: int) -> Input:
    record = '<t id="#">' + each("<f#_>1</f#_><f#_>2</f#_>", count) + "</t>"
    return Input(wide(count, "list<i32>"), {"t.xml": "<r>" + each(record, 4) + "</r>"})


@direction(100, grows_schema=True)
def tables(count: int) -> Input:
    return Input(PLAIN + each(f"table T# {FIELDS}\n", count), table_files(count))


@direction(100)
def tables_in_a_package(count: int) -> Input:
    """The package has a file named like each table, and some that are no table's."""
    schema = PLAIN + each(f'table T# @source("s#.tsv") {FIELDS}\n', count)
    data = {f"s{i}.tsv": HEADER for i in range(count)}
    others = {f"packages/p/x{i}y.tsv": "" for i in range(20)}
    return Input(schema, data | others | table_files(count, "packages/p/"))


@direction(200)
def sources_with_wildcards(count: int) -> Input:
    """All lie in one folder, and differ at the start, in the middle or at the end."""
    names = [("s#_*.tsv", "*_#_*.tsv", "*-#.tsv")[i % 3].replace("#", str(i)) for i in range(count)]
    tables = (f'table T{i} @source("{name}") {FIELDS}\n' for i, name in enumerate(names))
    data = {top + name.replace("*", "x"): HEADER for name in names for top in ("", "packages/p/")}
    return Input(PLAIN + "".join(tables), {"t.tsv": HEADER, **data})


@direction(200)
def unread_files_and_tables(count: int) -> Input:
    """Half of the package's files are one edit from a table's name."""
    unread = {f"packages/p/t{i}{'x' * (1 + i % 2)}.tsv": "" for i in range(count)}
    return Input(PLAIN + each(f"table T# {FIELDS}\n", count), table_files(count) | unread)


@direction(100)
def tables_in_a_workbook(count: int) -> Input:
    schema = PLAIN + each(f'table T# @source("all.xlsx", sheet: "Sheet#") {FIELDS}\n', count)
    file = workbook({f"Sheet{i}": sheet([1]) for i in range(count)})
    return Input(schema, {"t.tsv": HEADER, "all.xlsx": file})


@direction(100)
def tables_in_a_database(count: int) -> Input:
    schema = PLAIN + each(f'table T# @source("all.db") {FIELDS}\n', count)
    script = each("CREATE TABLE T# (id, name); INSERT INTO T# VALUES (1, 'a');", count)
    return Input(schema, {"t.tsv": HEADER, "all.db": database(script)})


@direction(100)
def tables_with_no_file(count: int) -> Input:
    schema = PLAIN + each(f'table T# @source("missing#.tsv") {FIELDS}\n', count)
    return Input(schema, table_files(count), status=1)


@direction(100, grows_schema=True)
def chain_of_tables(count: int) -> Input:
    links = chain(count, lambda i: f"table T{i} {{ id: i32 @key, to: ref T{(i + 1) % count} }}")
    schema = "table T { id: i32 @key, name: string, to: ref T0? }" + links
    return Input(schema, table_files(count, text="id\tto\n1\t1\n"))


@direction(150, grows_schema=True)
def chain_of_structs(count: int) -> Input:
    """Each holds both its neighbours, and only the first has a ref and a check."""
    links = chain(count, lambda i: f"struct S{i + 1} {{ a: S{i}?, b: S{(i + 2) % (count + 1)}? }}")
    first = "struct S0 { to: ref T, n: i32 @range(0, 1), b: S1? }"
    schema = "table T { id: i32 @key, name: string, s: S0? }" + first + links
    return Input(schema, {"t.tsv": HEADER + "1\ta\n"})


@direction(500, grows_schema=True)
def enum_members(count: int) -> Input:
    """Their values are in no order, and the data has both names and numbers."""
    members = " ".join(f"m{value} = {3 * value}" for value in scattered(count))
    rows = "".join(f"m{i % count}\t{3 * (i % count)}\n" for i in range(10 * count))
    return Input(f"enum E {{ {members} }} table T {{ a: E, b: E }}", {"t.tsv": "a\tb\n" + rows})


@direction(500)
def unknown_enum_members(count: int) -> Input:
    schema = "enum E { " + each("member# ", count) + "} table T { a: E }"
    return Input(schema, {"t.tsv": "a\n" + each("mender#\n", count)}, status=1)


def union(count: int) -> str:
    members = each("m#: S ", count)
    return f"struct S {{ a: i32 }} union U {{ {members} }} table T {{ u: U }}"


@direction(500, grows_schema=True)
def union_members(count: int) -> Input:
    rows = each('{"u":{"type":"m#","a":1}}', count, ",")
    return Input(union(count), {"t.json": f"[{rows}]"})


@direction(500)
def unknown_union_members(count: int) -> Input:
    rows = each('{"u":{"type":"n#","a":1}}', count, ",")
    return Input(union(count), {"t.json": f"[{rows}]"}, status=1)


@direction(400)
def unknown_fields_to_clear(count: int) -> Input:
    patch = "id\t_clear\n1\t" + each("g#", count, ",")
    return Input(wide(count, "i32?"), {"t.tsv": "id\n1\n", "packages/p/t.tsv": patch})
