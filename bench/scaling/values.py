"""Longer values, more faults, and keys that would collide under a weak hash."""

from bench.scaling import Input, direction, each, scattered
from bench.scaling.sources import FIELDS, HEADER, PLAIN

LIST = "table T { id: i32 @key, v: list<i32> }"
MAP = "table T { id: i32 @key, v: map<string, i32> }"


@direction(1_000_000)
def string_in_csv(length: int) -> Input:
    return Input(PLAIN, {"t.csv": 'id,name\n1,"' + 'abcdef""\n,' * (length // 10) + '"\n'})


@direction(1_000_000)
def string_in_json(length: int) -> Input:
    return Input(PLAIN, {"t.json": '[{"id":1,"name":"' + r"abcdefgh\n" * (length // 10) + '"}]'})


@direction(500_000)
def string_in_xml(length: int) -> Input:
    text = "abcdefghijklmno&amp;" * (length // 40)
    rows = f'<t id="1" name="{text}"/><t id="2"><name>{text}</name></t>'
    return Input(PLAIN, {"t.xml": f"<r>{rows}</r>"})


@direction(30_000)
def list_in_a_cell(count: int) -> Input:
    return Input(LIST, {"t.tsv": "id\tv\n1\t" + each("#", count, ",")})


@direction(30_000)
def list_in_json(count: int) -> Input:
    return Input(LIST, {"t.json": '[{"id":1,"v":[' + each("#", count, ",") + "]}]"})


@direction(5000)
def list_in_xml(count: int) -> Input:
    return Input(LIST, {"t.xml": '<r><t id="1">' + each("<v>#</v>", count) + "</t></r>"})


@direction(1500)
def list_in_scattered_columns(count: int) -> Input:
    text = "id" + each("\tv#", scattered(count)) + each("\n#" + "\t7" * count, 4)
    return Input(LIST, {"t.tsv": text})


@direction(2000)
def list_in_scattered_elements(count: int) -> Input:
    elements = each("<v#>7</v#>", scattered(count))
    return Input(LIST, {"t.xml": f'<r><t id="1">{elements}</t></r>'})


@direction(10_000)
def list_in_rows(count: int) -> Input:
    schema = "table T { id: i32 @key, v: list<i32> @multirow }"
    return Input(schema, {"t.tsv": "id\tv\n1" + each("\t#\n", count)})


@direction(3000)
def list_edits(count: int) -> Input:
    removed, added = each("#", range(0, count, 2), ","), each("#", count, ",")
    patch = f"id\tv.remove\tv.add\n1\t{removed}\t{added}\n"
    return Input(LIST, {"t.tsv": f"id\tv\n1\t{added}\n", "packages/p/t.tsv": patch})


@direction(1000)
def list_edits_of_structs(count: int) -> Input:
    schema = "struct S { a: i32, b: string } table T { id: i32 @key, v: list<S> }"
    elements = each("7:n#", count, ",")
    patch = f"id\tv.remove\n1\t{elements}\n"
    return Input(schema, {"t.tsv": f"id\tv\n1\t{elements}\n", "packages/p/t.tsv": patch})


@direction(100)
def list_edits_in_packages(count: int) -> Input:
    patch = "id\tv.add\n1\t" + each("#", 50, ",")
    data = {f"packages/{i}/t.tsv": patch for i in range(count)}
    return Input(LIST, {"t.tsv": "id\tv\n1\t1\n", **data})


@direction(100)
def removals_in_packages(count: int) -> Input:
    """Each takes elements from one long list, and adds some."""
    removed = [each("#", range(i, 50 * count, count), ",") for i in range(count)]
    patch = "id\tv.add\tv.remove\n1\t-1\t"
    data = {f"packages/{i}/t.tsv": patch + removed[i] for i in range(count)}
    return Input(LIST, {"t.tsv": "id\tv\n1\t" + each("#", 100 * count, ","), **data})


@direction(5000)
def map_in_json(count: int) -> Input:
    entries = each('"a long key #":1', scattered(count), ",")
    return Input(MAP, {"t.json": '[{"id":1,"v":{' + entries + "}}]"})


@direction(3000)
def map_in_xml(count: int) -> Input:
    entries = each("<k#>1</k#>", scattered(count))
    return Input(MAP, {"t.xml": f'<r><t id="1"><v>{entries}</v></t></r>'})


@direction(1500)
def map_in_columns(count: int) -> Input:
    return Input(MAP, {"t.tsv": "id" + each("\tv.k#", scattered(count)) + "\n1" + "\t7" * count})


@direction(10_000)
def bad_values(count: int) -> Input:
    return Input(LIST, {"t.tsv": "id\tv\n" + each("#\tx\n", count)}, status=1)


@direction(5000)
def dangling_refs(count: int) -> Input:
    rows = each('{"id":#,"other":-1#}', count, ",")
    return Input("table T { id: i32 @key, other: ref T }", {"t.json": f"[{rows}]"}, status=1)


@direction(5000)
def failed_checks_in_a_list(count: int) -> Input:
    schema = "table T { id: i32 @key, v: list<i32> @range(-2, -1) }"
    return Input(schema, {"t.json": '[{"id":1,"v":[' + each("#", count, ",") + "]}]"}, status=1)


@direction(100)
def files_with_faults(count: int) -> Input:
    data = {f"t/{i}.tsv": f"id\tnome\tname\n{i}\ta\tb\n{i}\ta\tb\nx\n" for i in range(count)}
    return Input(f'table T @source("t/*.tsv") {FIELDS}', data, status=1)


@direction(3000)
def unknown_members(count: int) -> Input:
    return Input(PLAIN, {"t.json": "[" + each('{"id":#,"name":"a","x#":1}', count, ",") + "]"})


@direction(1500)
def unknown_columns(count: int) -> Input:
    return Input(PLAIN, {"t.tsv": "id\tname" + each("\tx#", count) + "\n1\ta" + "\t7" * count})


@direction(1500)
def unknown_attributes(count: int) -> Input:
    return Input(PLAIN, {"t.xml": '<r><t id="1" name="a"' + each(' x#="1"', count) + "/></r>"})


@direction(10_000)
def one_key_repeated(count: int) -> Input:
    return Input(PLAIN, {"t.tsv": HEADER + "1\ta\n" * count}, status=1)


@direction(5000)
def lenient_clashes(count: int) -> Input:
    """Each record clashes with the one before it, by key and by name in turn."""
    schema = "table T @lenient { id: i32 @key, name: string @unique }"
    rows = "".join(f"{i // 2}\tn{(i + 1) // 2}\n" for i in range(count))
    return Input(schema, {"t.tsv": HEADER + rows})


@direction(10_000)
def keys_with_equal_low_bits(count: int) -> Input:
    keys = (i << 44 for i in range(count))
    return Input("table T { id: i64 @key }", {"t.tsv": "id\n" + each("#\n", keys)})


@direction(10_000)
def keys_against_the_multiplier(count: int) -> Input:
    """Their products with the golden ratio, which the hashes use, are 0, 1, 2 and so on."""
    inverse = pow(0x9E3779B97F4A7C15, -1, 2**64)
    keys = "id\n" + each("#\n", (i * inverse % 2**64 for i in range(count)))
    return Input("table T { id: u64 @key }", {"t.tsv": keys, "packages/p/t.tsv": keys})


@direction(5000)
def keys_with_equal_ends(count: int) -> Input:
    keys = "id\n" + each("a" * 40 + "#" + "z" * 40 + "\n", count)
    schema = "table T { id: string @key @index }"
    return Input(schema, {"t.tsv": "id\n", "packages/p/t.tsv": keys})


@direction(5000)
def keys_that_cancel_the_seed(count: int) -> Input:
    """A first part equal to the seed of key_mix.h makes the hash 0, whatever follows it."""
    rows = each(f"{0x243F6A8885A308D3}\t#\n", (i << 20 for i in range(count)))
    return Input("table T { a: u64 @key, b: u64 @key }", {"t.tsv": "a\tb\n" + rows})
