"""Turns tokens into declarations, and follows imports. Names mean nothing yet."""

from __future__ import annotations

import os
import stat

from .faults import Faults, SchemaError, Token, quote, unknown
from .lex import decode, tokenize

KEYWORDS = ("enum", "flags", "struct", "union", "table", "singleton", "save")
STATEMENTS = (*KEYWORDS, "namespace", "import")
DEEPEST_TYPE = 32
LARGEST_FILE = 16 << 20


class Attribute:
    """`@name(argument, option: value)`"""

    def __init__(self, name: Token) -> None:
        self.name = name
        self.arguments: list[Token] = []
        self.options: list[tuple[Token, Token]] = []


class TypeSyntax:
    """A type as written. `kind` is "name", "ref", "list", "map", "array" or "optional".

    `at` is the name, a ref's table, an array's length or the mark. `by` is a ref's field.
    """

    def __init__(self, kind: str, at: Token, *inner: TypeSyntax) -> None:
        self.kind = kind
        self.at = at
        self.inner = inner
        self.by: Token | None = None
        self.depth: int = 1 + max((part.depth for part in inner), default=-1)
        check_depth(at, self.depth)


class MemberSyntax:
    """A field, or a member of an enum, flags or union. What could not be parsed is left empty."""

    def __init__(self, name: Token) -> None:
        self.name = name
        self.doc = name.doc
        self.type: TypeSyntax | None = None
        self.value: Token | None = None
        self.attributes: list[Attribute] = []


class Declaration:
    def __init__(self, keyword: Token, name: Token) -> None:
        self.keyword = keyword.text
        self.name = name
        self.doc = keyword.doc
        self.storage: Token | None = None
        self.attributes: list[Attribute] = []
        self.members: list[MemberSyntax] = []
        self.broken = False  # It had bad syntax, so what it seems to lack is no further fault.


class Syntax:
    """A schema file and all that it imports."""

    def __init__(self, start: Token) -> None:
        self.start = start
        self.namespace: Token | None = None
        self.declarations: list[Declaration] = []
        self.paths: list[str] = []
        self.complete = True  # False if a fault may have hidden a declaration.


def check_depth(at: Token, depth: int) -> None:
    if depth > DEEPEST_TYPE:
        raise SchemaError(at, f"this type is past the limit of {DEEPEST_TYPE} levels of nesting")


class Parser:
    """Parses one file into `syntax`, going on after each fault."""

    def __init__(self, tokens: list[Token], syntax: Syntax, faults: Faults) -> None:
        self.tokens = tokens + [tokens[-1]] * 2
        self.position = 0
        self.token = tokens[0]
        self.syntax = syntax
        self.faults = faults
        self.namespace: Token | None = None
        self.imports: list[Token] = []

    def take(self) -> Token:
        token = self.token
        if token.kind != "end":
            self.position += 1
            self.token = self.tokens[self.position]
        return token

    def accept(self, kind: str) -> bool:
        found = self.token.kind == kind
        if found:
            self.take()
        return found

    def expected(self, what: str) -> SchemaError:
        return SchemaError(self.token, f"expected {what}, but found {self.token.shown()}")

    def expect(self, kind: str, what: str = "") -> Token:
        if self.token.kind != kind:
            raise self.expected(what or quote(kind))
        return self.take()

    def ahead(self, count: int) -> str:
        return self.tokens[self.position + count].kind

    def report(self, error: SchemaError) -> None:
        if error.at.kind != "bad":
            self.faults.keep(error)

    def file(self) -> None:
        while self.token.kind != "end":
            start = self.position
            try:
                self.statement()
            except SchemaError as error:
                self.report(error)
                self.syntax.complete = False
                if self.position == start:
                    self.take()
                while self.token.kind != "end" and not self.at_statement():
                    self.take()

    def at_declaration(self, openers: tuple[str, ...] = ("{", "@", ":")) -> bool:
        return self.token.text in KEYWORDS and self.ahead(1) == "name" and self.ahead(2) in openers

    def at_statement(self) -> bool:
        return self.at_declaration() or (self.token.text, self.ahead(1)) == ("import", "string")

    def statement(self) -> None:
        if self.accept(";") or self.accept(","):
            return
        keyword = self.token
        if keyword.kind != "name" or keyword.text not in STATEMENTS:
            message = f"expected a declaration such as table or enum, but found {keyword.shown()}"
            raise unknown(keyword, message, STATEMENTS)
        self.take()
        if keyword.text == "import":
            self.imports.append(self.expect("string", "a quoted path"))
        elif keyword.text == "namespace":
            name = self.expect("name", "a name")
            if self.namespace:
                self.faults.add(name, "this file already has a namespace", self.namespace)
            self.namespace = self.namespace or name
        else:
            self.declaration(Declaration(keyword, self.expect("name", "a name")))

    def declaration(self, declaration: Declaration) -> None:
        self.syntax.declarations.append(declaration)
        try:
            if declaration.keyword in ("enum", "flags") and self.accept(":"):
                declaration.storage = self.expect("name", "an integer type")
            self.attributes(declaration.attributes)
            self.expect("{")
        except SchemaError as error:
            self.report(error)
            declaration.broken = True
            while not self.accept("{"):
                if self.token.kind == "end" or self.at_declaration(("{",)):
                    return
                self.take()
        self.body(declaration)

    def body(self, declaration: Declaration) -> None:
        typed = declaration.keyword not in ("enum", "flags")
        while not self.accept("}"):
            if self.token.kind == "end" or self.at_declaration(("{", "@") if typed else ("{",)):
                if not declaration.broken:
                    self.report(self.expected(f'"}}" to close {declaration.name.text}'))
                return
            start = self.position
            try:
                self.member(declaration, typed)
            except SchemaError as error:
                self.report(error)
                declaration.broken = True
                if self.position == start:
                    self.take()
                self.skip_member(typed)

    def skip_member(self, typed: bool) -> None:
        while self.token.kind not in ("}", "end") and not self.at_declaration(("{",)):
            if typed and (self.token.kind, self.ahead(1)) == ("name", ":"):
                return
            if self.take().kind in (",", ";") and not typed and self.token.kind == "name":
                return

    def member(self, declaration: Declaration, typed: bool) -> None:
        member = MemberSyntax(self.expect("name", 'a name or "}"'))
        if typed:
            self.expect(":", f'":" and a type after {quote(member.name.text)}')
        declaration.members.append(member)
        if typed:
            member.type = self.type(0)
        if self.accept("="):
            member.value = self.literal()
        self.attributes(member.attributes)
        if self.token.kind == "=":
            raise SchemaError(self.token, "a value comes once, and before the attributes")
        if not self.accept(","):
            self.accept(";")
        member.doc = f"{member.doc}\n{self.tokens[self.position - 1].doc_after}".strip("\n")

    def type(self, depth: int) -> TypeSyntax:
        name = self.expect("name", "a type")
        check_depth(name, depth)
        if name.text == "ref":
            result = TypeSyntax("ref", self.expect("name", "a table's name"))
            if self.accept("."):
                result.by = self.expect("name", "a field's name")
        elif name.text in ("list", "map"):
            self.expect("<")
            inner = [self.type(depth + 1)]
            if name.text == "map":
                self.expect(",")
                inner.append(self.type(depth + 1))
            self.expect(">")
            result = TypeSyntax(name.text, name, *inner)
        elif self.token.kind == "<":
            raise unknown(
                name, f"only list and map take <...>, not {name.shown()}", ("list", "map")
            )
        else:
            result = TypeSyntax("name", name)
        while self.token.kind in ("?", "["):
            mark = self.take()
            if mark.kind == "?":
                result = TypeSyntax("optional", mark, result)
            else:
                length = self.expect("number", "the array's length (list<T> has any length)")
                result = TypeSyntax("array", length, result)
                self.expect("]")
        return result

    def literal(self) -> Token:
        if self.token.kind not in ("number", "string", "name"):
            raise self.expected("a number, a quoted string or a name")
        return self.take()

    def attributes(self, into: list[Attribute]) -> None:
        while self.accept("@"):
            attribute = Attribute(self.expect("name", "an attribute's name"))
            if self.accept("("):
                while not self.accept(")"):
                    value = self.literal()
                    if value.kind == "name" and self.accept(":"):
                        attribute.options.append((value, self.literal()))
                    else:
                        attribute.arguments.append(value)
                    if self.token.kind != ")":
                        self.expect(",", '"," or ")"')
            into.append(attribute)


def read_file(path: str) -> bytes:
    with open(path, "rb") as stream:
        data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise OSError(
            0, f"it is past the limit of {LARGEST_FILE >> 20} MiB for a schema file", path
        )
    return data


class Importer:
    """Reads each file of a schema once, an import before the file that names it."""

    def __init__(self, path: str, faults: Faults) -> None:
        self.faults = faults
        self.root = decode(read_file(path), path, 0)
        self.syntax = Syntax(Token("bad", "", self.root, 0))
        self.syntax.paths.append(path)
        self.seen = {os.path.realpath(path)}

    def parse_import(self, name: Token) -> Parser | None:
        path = os.path.join(os.path.dirname(name.file.path), name.text)
        try:
            if os.path.realpath(path) in self.seen:
                return None
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise OSError(0, "it is not a regular file")
            self.seen.add(os.path.realpath(path))
            self.syntax.paths.append(path)
            file = decode(read_file(path), path, len(self.seen))
        except OSError as error:
            raise SchemaError(name, f'cannot import "{path}": {error.strerror}') from None
        return Parser(tokenize(file, self.faults), self.syntax, self.faults)

    def parse_all(self) -> Syntax:
        syntax = self.syntax
        root = Parser(tokenize(self.root, self.faults), syntax, self.faults)
        root.file()
        syntax.namespace = root.namespace
        finished: dict[int, int] = {}
        stack = [root]
        while stack:
            if not stack[-1].imports:
                finished[stack.pop().token.file.rank] = len(finished)
                continue
            try:
                parser = self.parse_import(stack[-1].imports.pop(0))
            except SchemaError as error:
                self.faults.keep(error)
                syntax.complete = False
                continue
            if parser:
                parser.file()
                stack.append(parser)
        syntax.declarations.sort(key=lambda declaration: finished[declaration.name.file.rank])
        return syntax


def parse(path: str, faults: Faults) -> Syntax:
    """Raises OSError or SchemaError if the file at `path` itself cannot be read as text."""
    return Importer(path, faults).parse_all()
