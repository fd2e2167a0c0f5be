"""Writes the header: plain structs, and typed wrappers over <rowcast/lookup.h>."""

from __future__ import annotations

from .ctext import BANNER, comment_text, declare, doc_comment, function, heading, integer, key_part
from .emit_save import SaveWriter
from .model import INTEGERS, Field, Index, Schema, Table, Type
from .names import Names, equality_indexes, has_typedef, ordered_indexes, snake

ABI = 1
DB = "const rowcast_db *db"
LOCALS = ("db", "table", "key", "low", "high", "from", "to", "found", "matches", "row", "rows")


def plain_type(field: Field) -> Type:
    return field.type.plain() or field.type


def key_lines(variable: str, fields: list[Field], arguments: list[str]) -> list[str]:
    lines = [f"rowcast_key {variable}[{len(fields)}];"]
    for position, (field, argument) in enumerate(zip(fields, arguments)):
        member, value = key_part(plain_type(field), argument)
        lines.append(f"{variable}[{position}].{member} = {value};")
    return lines


def in_words(fields: list[Field]) -> str:
    return " and ".join(field.name for field in fields)


class TypeWriter:
    def __init__(self, names: Names) -> None:
        self.names = names

    def constants(self, type_: Type) -> list[str]:
        """An enum if C's int holds them all, else macros."""
        small = all(member.value in INTEGERS["i32"] for member in type_.members)
        lines = []
        for member in type_.members:
            name, value = self.names.constant(type_, member), member.value
            lines += doc_comment(member.doc if type_.kind != "union" else "", "    " * small)
            text = hex(value) if type_.kind == "flags" else integer(value)
            if small:
                lines.append(f"    {name} = {text},")
            else:
                lines.append(f"#define {name} (({self.names.type(type_)}){text})")
        return ["enum {", *lines, "};"] if small else lines

    def enum(self, type_: Type) -> list[str]:
        typedef = f"typedef {declare(self.names, type_.element, self.names.type(type_))};"
        return [*doc_comment(type_.doc), typedef, *self.constants(type_), ""]

    def notes(self, field: Field) -> str:
        notes = []
        if self.names.members[field] != snake(field.name):
            notes.append(f'Spelled "{field.name}" in data.')
        kind = field.type.required().kind
        if kind in ("datetime", "json"):
            notes.append("JSON text." if kind == "json" else "Milliseconds since 1970, UTC.")
        if field.type.kind == "optional" and field.type.is_pointer():
            notes.append("NULL when absent.")
        return " ".join(notes)

    def fields(self, type_: Type) -> list[str]:
        lines = []
        for field in type_.fields:
            lines += doc_comment(field.doc, "    ")
            line = f"    {declare(self.names, field.type, self.names.members[field])};"
            notes = self.notes(field)
            lines.append(f"{line} /**< {comment_text(notes)} */" if notes else line)
        return lines or ["    char unused; /**< C has no empty structs. */"]

    def union_members(self, type_: Type) -> list[str]:
        lines = [f"    {self.names.type(type_)}_kind kind;", "    union {"]
        for member in type_.members:
            pointer = declare(
                self.names, member.type or type_, "*" + self.names.members[member], True
            )
            lines += [*doc_comment(member.doc, " " * 8), f"        {pointer};"]
        return [*lines, "    };"]

    def struct(self, type_: Type) -> list[str]:
        name, before = self.names.type(type_), []
        if type_.kind == "struct":
            body = self.fields(type_)
        elif type_.kind == "union":
            before = [f"typedef int32_t {name}_kind;", *self.constants(type_), ""]
            body = self.union_members(type_)
        elif type_.kind == "optional":
            body = ["    bool present;", f"    {declare(self.names, type_.element, 'value')};"]
        else:
            note = " /**< Sorted by key. */" if type_.kind == "map" else ""
            items = declare(self.names, type_.element, "*items", True)
            body = [f"    {items};{note}", "    size_t count;"]
        return [*before, *doc_comment(type_.doc), f"struct {name} {{", *body, "};", ""]

    def map_lookup(self, type_: Type) -> list[str]:
        names = self.names
        name, entry, descriptor = (
            names.type(type_),
            names.type(type_.element),
            names.descriptor(type_),
        )
        key, value = (field.type for field in type_.element.fields)
        if value.is_pointer():
            head, result = declare(names, value, f"{name}_get"), "entry->value"
        elif value.kind == "array":
            first = "[0]" * value.name[len(value.leaf(("array",)).name) :].count("[")
            head = declare(names, value.leaf(("array",)), f"*{name}_get", True)
            result = f"&entry->value{first}"
        else:
            head, result = declare(names, value, f"*{name}_get", True), "&entry->value"
        member, converted = key_part(key, "key")
        body = [
            "rowcast_key wanted;",
            f"wanted.{member} = {converted};",
            f"const {entry} *entry = (const {entry} *)rowcast_map_find(",
            f"    &{descriptor}, map.items, map.count, wanted);",
            f"return entry ? {result} : NULL;",
        ]
        parameters = [f"{name} map", declare(names, key, "key")]
        lookup = function("The value under this key, or NULL.", head, parameters, body)
        return [f"extern const rowcast_type {descriptor};", "", *lookup]


class TableWriter:
    def __init__(self, names: Names, table: Table) -> None:
        self.names = names
        self.table = table
        self.record = names.type(table.type)
        arguments = f"db, &{names.schema}, {names.position(table)}"
        self.fetch = f"const rowcast_table *table = rowcast_table_of({arguments});"

    def arguments(self, fields: list[Field]) -> list[str]:
        arguments: list[str] = []
        for field in fields:
            name = self.names.local(field.name, LOCALS)
            while name in arguments:
                name += "x"
            arguments.append(name)
        return arguments

    def parameters(self, fields: list[Field], arguments: list[str]) -> list[str]:
        return [DB, *(declare(self.names, plain_type(f), a) for f, a in zip(fields, arguments))]

    def one(
        self, doc: str, name: str, fields: list[Field], call: str, keyed: bool = True
    ) -> list[str]:
        """A function that takes a value for each field, and returns one record."""
        arguments = self.arguments(fields)
        body = key_lines("key", fields, arguments) if keyed else []
        body = [self.fetch, *body, f"return (const {self.record} *){call};"]
        return function(
            doc, f"const {self.record} *{name}", self.parameters(fields, arguments), body
        )

    def many(
        self, doc: str, name: str, parameters: list[str], keys: list[str], call: str
    ) -> list[str]:
        members = f"(const {self.record} *)found.rows, found.positions, found.count"
        body = [self.fetch, *keys, f"rowcast_matches found = {call};"]
        body += [f"{self.record}_matches matches = {{{members}}};", "return matches;"]
        return function(doc, f"{self.record}_matches {name}", parameters, body)

    def get(self) -> list[str]:
        key, name = self.table.key, f"{self.record}_get"
        doc = f"The {self.table.type.name} with this {in_words(key)}, or NULL."
        if "singleton" in self.table.flags:
            doc = f"The one {self.table.type.name}, or NULL if it could not be loaded."
            return self.one(doc, name, [], "(table->count ? table->rows : NULL)", keyed=False)
        if len(key) != 1:
            return self.one(doc, name, key, "rowcast_table_find(table, key)") if key else []
        member, value = key_part(plain_type(key[0]), self.arguments(key)[0])
        if member == "text":
            call = f"rowcast_table_find_string(table, {value})"
            return self.one(doc, name, key, call, keyed=False)
        # Indexing by the record's own type is quicker than by the table's stride.
        body = [
            self.fetch,
            f"size_t row = rowcast_key_map_find_int(table, &table->key, {value});",
            f"const {self.record} *rows = (const {self.record} *)table->rows;",
            "return ROWCAST_LIKELY(row < table->count) ? rows + row : NULL;",
        ]
        parameters = self.parameters(key, self.arguments(key))
        return function(doc, f"const {self.record} *{name}", parameters, body)

    def all(self) -> list[str]:
        record = self.record
        rows = f"{record}_rows"
        lines = [f"typedef struct {rows} {{", f"    const {record} *items;", "    size_t count;"]
        body = [self.fetch, f"{rows} rows = {{(const {record} *)table->rows, table->count}};"]
        doc = f"Every {self.table.type.name}, in source order."
        every = function(doc, f"{rows} {record}_all", [DB], [*body, "return rows;"])
        return [*lines, f"}} {rows};", "", *every]

    def matches(self) -> list[str]:
        record = self.record
        doc = "The match at `index`, which is below `matches.count`."
        parameters = [f"{record}_matches matches", "size_t index"]
        body = ["return &matches.rows[matches.positions[index]];"]
        return [
            f"/** What a query found. Read it with {record}_match. */",
            f"typedef struct {record}_matches {{",
            f"    const {record} *rows;",
            "    const uint32_t *positions;",
            "    size_t count;",
            f"}} {record}_matches;",
            "",
            *function(doc, f"const {record} *{record}_match", parameters, body),
        ]

    def by(self, index: Index) -> list[str]:
        fields, name = index.fields, self.names.finder(self.table, index)
        which = f"{self.table.type.name} with this {in_words(fields)}"
        query = f"(table, {self.table.indexes.index(index)}, key)"
        if index.unique:
            return self.one(
                f"The {which}, or NULL.", name, fields, f"rowcast_table_find_unique{query}"
            )
        arguments = self.arguments(fields)
        parameters, keys = self.parameters(fields, arguments), key_lines("key", fields, arguments)
        doc = f"Every {which}, in source order."
        return self.many(doc, name, parameters, keys, f"rowcast_table_match{query}")

    def ordered(self, index: Index) -> list[str]:
        fields, name = index.fields, self.names.finder(self.table, index)
        position, last = self.table.indexes.index(index), fields[-1]
        leading = self.arguments(fields[:-1])
        which = self.table.type.name + (f" with this {in_words(fields[:-1])}" if leading else "")
        parameters = self.parameters([*fields, last], [*leading, "low", "high"])
        keys = key_lines("from", fields, [*leading, "low"]) + key_lines(
            "to", fields, [*leading, "high"]
        )
        doc = f"Every {which} whose {last.name} is from `low` to `high`, both included, in order."
        call = f"rowcast_table_range(table, {position}, from, to)"
        lines = self.many(doc, f"{name}_range", parameters, keys, call)
        doc = f"The {which} whose {last.name} is nearest to this, or NULL if there is none."
        call = f"rowcast_table_nearest(table, {position}, key)"
        return lines + self.one(doc, f"{name}_nearest", fields, call)

    def lines(self) -> list[str]:
        table = self.table
        lines = [*heading(table.type.name), *self.get()]
        lines += [] if "singleton" in table.flags else self.all()
        lines += self.matches() if ordered_indexes(table) else []
        for index in equality_indexes(table):
            lines += self.by(index)
        for index in ordered_indexes(table):
            lines += self.ordered(index)
        return lines


def opening(schema: Schema, names: Names) -> list[str]:
    lines = [
        BANNER,
        f"#ifndef {names.guard}",
        f"#define {names.guard}",
        "",
        "#include <rowcast/index.h>",
        f"#include <rowcast/{'save' if schema.saves else 'lookup'}.h>",
        "#include <rowcast/snapshot.h>",
        "",
        f"#if ROWCAST_ABI != {ABI}",
        '#error "This header is for another version of rowcast: generate it again."',
        "#endif",
        "",
        *("#ifdef __cplusplus", 'extern "C" {', "#endif", ""),
        "/** Describes these tables. Pass it to rowcast_open. */",
        f"extern const rowcast_schema {names.schema};",
        "",
    ]
    if schema.tables:
        positions = [f"    {names.position(table)}," for table in schema.tables]
        lines += [
            "/** The position of each table in the schema. */",
            "enum {",
            *positions,
            "};",
            "",
        ]
    return lines


def header_text(schema: Schema, names: Names) -> str:
    writer = TypeWriter(names)
    enums = [type_ for type_ in schema.declared if type_.kind in ("enum", "flags")]
    structs = [t for t in schema.ordered if has_typedef(t) and t.kind not in ("enum", "flags")]
    lines = opening(schema, names)
    for type_ in enums:
        lines += writer.enum(type_)
    lines += [f"typedef struct {names.type(type_)} {names.type(type_)};" for type_ in structs]
    lines += [""] if structs else []
    for type_ in structs:
        lines += writer.struct(type_)
    for type_ in structs:
        lines += writer.map_lookup(type_) if type_.kind == "map" else []
    for table in schema.tables:
        lines += TableWriter(names, table).lines()
    for position, save in enumerate(schema.saves):
        lines += SaveWriter(names, save, position).lines()
    return "\n".join([*lines, "#ifdef __cplusplus", "}", "#endif", "", "#endif", ""])
