"""Checks the attributes and defaults of fields, and the attributes of tables."""

from __future__ import annotations

from . import values
from .faults import Faults, SchemaError, Token, quote, unknown
from .model import (
    CONTAINERS,
    FLOATS,
    INTEGERS,
    KEY_KINDS,
    SCALARS,
    Field,
    Index,
    Source,
    Table,
    Type,
)
from .parse import Attribute, Declaration, MemberSyntax

MANY = 1 << 30
MOST_INDEX_FIELDS = 16

# How many arguments each attribute takes, at least and at most.
NAME = {"name": (1, MANY)}
UNION = {"tag": (1, 1)}
FIELD = {
    **dict.fromkeys(("key", "unique", "index", "value", "present", "weak", "multirow"), (0, 0)),
    **dict.fromkeys(("name", "none", "sep", "only"), (1, MANY)),
    **dict.fromkeys(("pattern", "file", "format", "from"), (1, 1)),
    **dict.fromkeys(("range", "length", "entries"), (2, 2)),
}
TABLE = {
    **dict.fromkeys(("partial", "sparse", "lenient"), (0, 0)),
    **dict.fromkeys(("ignore", "only", "unique", "index"), (1, MANY)),
    "source": (1, 1),
}
REPEATABLE = ("name", "ignore", "source", "unique", "index")

ORDERED = (*INTEGERS, *FLOATS, "datetime")
INDEXABLE = (*KEY_KINDS, *ORDERED, "bool", "flags")
PACKED = ("list", "array", "map", "struct", "union", "flags")
ELEMENTS = ("optional", "list", "array")
OPTIONAL = ("optional",)

# The containers that an attribute looks through, the kinds that it needs there, and those in words.
FITS: dict[str, tuple[tuple[str, ...], tuple[str, ...], str]] = {
    "key": ((), KEY_KINDS, "an integer, string, enum or ref"),
    "range": (CONTAINERS, ORDERED, "a number or datetime, or a list or map of them"),
    "length": (OPTIONAL, ("string", "list", "map"), "a string, list or map"),
    "pattern": (CONTAINERS, ("string",), "a string or a list or map of them"),
    "file": (CONTAINERS, ("string",), "a string or a list or map of them"),
    "format": (CONTAINERS, ("datetime",), "a datetime"),
    "sep": (OPTIONAL, PACKED, "a list, array, map, struct, union or flags"),
    "present": (OPTIONAL, ("bool",), "a bool"),
    "weak": (ELEMENTS, ("ref",), "ref T? or a list of refs"),
    "from": (OPTIONAL, INDEXABLE, "a single value such as a string, number, enum or ref"),
    "entries": (OPTIONAL, ("map", "struct"), "a map or struct"),
    "multirow": (OPTIONAL, ("list",), "a list"),
}
HOMES = {
    "key": ["table"],
    "unique": ["table"],
    "index": ["table"],
    "from": ["table", "singleton", "struct"],
}

FORMATS = ("json", "jsonl", "xml", "tsv", "csv", "xlsx", "sqlite")
TEXT_OPTIONS = ("encoding", "path", "sheet", "table", "query")
TRUTH_OPTIONS = ("quotes", "comments", "transposed", "patch")
OPTIONS = (*TEXT_OPTIONS, *TRUTH_OPTIONS, "format", "separator", "decimal", "header", "skip")
LAST_ROW = (1 << 31) - 2


def check_shape(attribute: Attribute, allowed: dict[str, tuple[int, int]], home: str) -> None:
    at, name = attribute.name, attribute.name.text
    if name not in allowed:
        if name in FIELD or name in TABLE or name in UNION:
            raise SchemaError(at, f"@{name} does not apply to {home}")
        raise unknown(at, f"unknown attribute {quote(name)}", allowed)
    if attribute.options and name != "source":
        raise SchemaError(attribute.options[0][0], f"@{name} takes no options")
    least, most = allowed[name]
    if not least <= len(attribute.arguments) <= most:
        wanted = (
            "one or more arguments"
            if most == MANY
            else ("no arguments", "one argument", "two arguments")[most]
        )
        raise SchemaError(at, f"@{name} on {home} takes {wanted}")


def well_formed(
    attributes: list[Attribute], allowed: dict[str, tuple[int, int]], home: str, faults: Faults
) -> list[Attribute]:
    """The attributes that may stand on `home` and have the right shape. Reports the others."""
    result = []
    seen: set[str] = set()
    for attribute in attributes:
        with faults:
            check_shape(attribute, allowed, home)
            name = attribute.name.text
            if name in seen and name not in REPEATABLE:
                raise SchemaError(attribute.name, f"@{name} is given twice")
            seen.add(name)
            result.append(attribute)
    return result


def words(attribute: Attribute) -> list[str]:
    for token in attribute.arguments:
        if token.kind == "number" or not token.text:
            raise SchemaError(token, f"expected a name, but found {token.shown()}")
    return [token.text for token in attribute.arguments]


def spellings(attribute: Attribute) -> list[str]:
    return [values.filled_string(token) for token in attribute.arguments]


def check_fit(at: Token, field: Field, owner: Type) -> None:
    name = at.text
    if owner.keyword not in HOMES.get(name, [owner.keyword]):
        raise SchemaError(at, f"@{name} is for a field of a table, not of a {owner.keyword}")
    if name in FITS:
        through, kinds, wanted = FITS[name]
        # A ref that @weak leaves out needs a list to be left out of, or a `?`.
        stuck = name == "weak" and field.type.leaf(("array",)).kind == "ref"
        if stuck or field.type.leaf(through).kind not in kinds:
            raise SchemaError(at, f"@{name} needs {wanted}, but {field.name} is {field.type.name}")


def set_bounds(field: Field, attribute: Attribute) -> None:
    low, high = attribute.arguments
    if attribute.name.text == "range":
        texts = [values.plain_text(token, field.type.leaf()) for token in (low, high)]
        if values.in_order(field.type.leaf(), *texts):
            field.range = texts
            return
    else:
        lengths = [values.integer(token, INTEGERS["u32"], "a length") for token in (low, high)]
        if lengths[0] <= lengths[1]:
            field.length = lengths
            return
    raise SchemaError(low, f"the lower bound {low.text} is above the upper bound {high.text}")


def set_texts(field: Field, attribute: Attribute) -> None:
    name, arguments = attribute.name.text, attribute.arguments
    if name == "name":
        field.names += spellings(attribute)
    elif name == "only":
        field.only = words(attribute)
    elif name == "none":
        field.none = [values.number_text(t) if t.kind == "number" else t.text for t in arguments]
    elif name == "sep":
        field.separators = [values.string(token) for token in arguments]
    elif name == "entries":
        field.entries = spellings(attribute)
        if field.entries[0] == field.entries[1]:
            raise SchemaError(arguments[1], "the key and the value need different names")
    elif name == "from":
        field.origin = values.choice(arguments[0], ("file", "folder", "sheet", "name"))
    elif name == "format":
        field.format = values.datetime_format(arguments[0])
    elif name == "pattern":
        field.pattern = values.string(arguments[0])
        values.check_pattern(arguments[0])
    elif name == "file":
        field.file = values.string(arguments[0])


def set_default(field: Field, token: Token) -> None:
    type_ = field.type.plain()
    if not type_ or type_.kind == "invalid" or (type_.kind == "enum" and not type_.members):
        return
    if type_.kind not in (*SCALARS, "enum", "flags"):
        raise SchemaError(token, f"{field.name} is {field.type.name}, which cannot have a default")
    field.default = values.plain_text(token, type_)
    failed = values.failed_check(field, field.default)
    if failed:
        raise SchemaError(token, f"the default {quote(token.text)} fails the field's {failed}")


def apply_to_field(field: Field, syntax: MemberSyntax, owner: Type, faults: Faults) -> list[Index]:
    """Fills in a field whose type is known. Returns the indexes that it asks for."""
    indexes = []
    attributes = well_formed(syntax.attributes, FIELD, "a field", faults)
    if field.type.kind == "invalid":
        return []
    for attribute in attributes:
        with faults:
            name = attribute.name.text
            check_fit(attribute.name, field, owner)
            if name in ("unique", "index"):
                indexes.append(Index(attribute.name, [field]))
            elif name in ("range", "length"):
                set_bounds(field, attribute)
            elif attribute.arguments:
                set_texts(field, attribute)
            elif name not in field.flags:
                field.flags.append(name)
    if syntax.value:
        with faults:
            set_default(field, syntax.value)
    elif "present" in field.flags and field.type.kind == "bool":
        field.default = "false"
    return indexes


def header_options(token: Token) -> dict[str, str | int | bool]:
    if token.kind == "number":
        return {"header": values.integer(token, range(1, LAST_ROW + 1), "a row's number")}
    if (token.kind, token.text) == ("name", "false"):
        return {"header": False}
    upper = token.text.partition("-")[0]
    row = int(upper) if upper.isascii() and upper.isdigit() and len(upper) < 10 else 0
    if row and token.text == f"{row}-{row + 1}":
        return {"header": row, "two_headers": True}
    raise SchemaError(token, 'header takes a row from 1, two adjacent rows as "1-2", or false')


def option_value(name: Token, token: Token) -> str | int | bool:
    if name.text in TEXT_OPTIONS:
        return values.filled_string(token)
    if name.text in TRUTH_OPTIONS:
        return values.boolean(token)
    if name.text in ("format", "decimal"):
        return values.choice(token, FORMATS if name.text == "format" else (".", ","))
    if name.text == "skip":
        return values.integer(token, range(LAST_ROW + 1), "a count of rows")
    if name.text != "separator":
        raise unknown(name, f"unknown source option {quote(name.text)}", OPTIONS)
    if len(values.string(token)) != 1 or not token.text.isascii() or token.text in '"\r\n':
        raise SchemaError(token, "a separator is one ASCII character, but no quote or line break")
    return token.text


def source_of(attribute: Attribute, faults: Faults) -> Source:
    values.filled_string(attribute.arguments[0])
    source = Source(attribute.arguments[0])
    for name, token in attribute.options:
        with faults:
            if name.text in OPTIONS and name.text in source.options:
                raise SchemaError(name, f"the option {name.text} is given twice")
            if name.text == "header":
                source.options.update(header_options(token))
            else:
                source.options[name.text] = option_value(name, token)
    if "table" in source.options and "query" in source.options:
        faults.add(source.at, "a source has a table or a query, not both")
    return source


def index_of(attribute: Attribute, record: Type) -> Index:
    fields = {field.name: field for field in record.fields}
    index = Index(attribute.name, [])
    if len(attribute.arguments) > MOST_INDEX_FIELDS:
        raise SchemaError(index.at, f"this index is past the limit of {MOST_INDEX_FIELDS} fields")
    for token in attribute.arguments:
        if token.text not in fields:
            raise unknown(token, f"{record.name} has no field {quote(token.text)}", fields)
        if fields[token.text] in index.fields:
            raise SchemaError(token, f"{token.text} is in this index twice")
        index.fields.append(fields[token.text])
    return index


def check_indexes(table: Table, faults: Faults) -> None:
    seen: dict[tuple[object, ...], Index] = {}
    for index in table.indexes:
        name = index.at.text
        first = seen.setdefault((index.unique, *index.fields), index)
        if first is not index:
            faults.add(index.at, f"{table.type.name} already has this @{name}", first.at)
        for field in index.fields:
            if field.type.required().kind not in (*INDEXABLE, "invalid"):
                message = f"@{name} needs single values, but {field.name} is {field.type.name}"
                faults.add(index.at, message)
    if len(table.key) > MOST_INDEX_FIELDS:
        faults.add(table.key[-1].at, f"this key is past the limit of {MOST_INDEX_FIELDS} fields")


def apply_to_table(table: Table, declaration: Declaration, faults: Faults) -> None:
    for attribute in well_formed(declaration.attributes, TABLE, f"a {declaration.keyword}", faults):
        with faults:
            name = attribute.name.text
            if name == "source":
                table.sources.append(source_of(attribute, faults))
            elif name == "ignore":
                table.ignore += [values.string(token) for token in attribute.arguments]
            elif name == "only":
                table.only = words(attribute)
            elif name not in ("unique", "index"):
                table.flags.append(name)
            elif "singleton" in table.flags:
                raise SchemaError(attribute.name, f"@{name} does not apply to a singleton")
            elif not declaration.broken:
                table.indexes.append(index_of(attribute, table.type))
    check_indexes(table, faults)
