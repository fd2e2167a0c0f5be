"""Splits a schema file into tokens."""

from __future__ import annotations

import json
import re

from .faults import Faults, SchemaError, SchemaFile, Token, quote

LONGEST_WORD = 255

TOKEN = re.compile(
    r"""\s*(?:
      (?P<name>[^\W\d]\w*)
    | (?P<mark>[{}()<>\[\]:;,=@?]|\.(?!\d))
    | (?P<number>[-+]?\.?\d(?:[eE][-+]|[\w.])*)
    | (?P<string>"[^"\\\n]*(?:\\.[^"\\\n]*)*")
    | (?P<doc>///(?!/).*)
    | (?P<comment>//.*|/\*[\s\S]*?\*/)
    | (?P<end>\Z)
    | (?P<bad>".*|/\*[\s\S]*|'.*?'|\#.*|.)
    )""",
    re.VERBOSE,
)
NUMBER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)", re.ASCII)

STRAY = {
    '"': "this string does not end on its line",
    "/*": "this comment does not end",
    "'": 'a string takes double quotes: "text"',
    "#": "a comment starts with //",
}


def decode(data: bytes, path: str, rank: int) -> SchemaFile:
    """A file's text, with LF for each line break. It is UTF-8 unless a mark says UTF-16."""
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"

    def file_of(part: bytes) -> SchemaFile:
        text = part.decode(encoding).removeprefix("\ufeff")
        return SchemaFile(path, text.replace("\r\n", "\n").replace("\r", "\n"), rank)

    try:
        file = file_of(data)
    except UnicodeDecodeError as error:
        file = file_of(data[: error.start])
        at = Token("bad", "", file, len(file.text))
        raise SchemaError(at, f"this is not {encoding.upper()}; save the file as UTF-8") from None
    if "\0" in file.text:
        at = Token("bad", "", file, file.text.index("\0"))
        raise SchemaError(at, "a schema cannot hold a NUL character; save the file as UTF-8")
    return file


def is_text(text: str) -> bool:
    """Whether decoded JSON escapes gave only what a C string of UTF-8 can hold."""
    return not any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text)


def string_value(token: Token) -> str:
    if "\\" not in token.text:
        return token.text[1:-1]
    try:
        text: str = json.loads(token.text, strict=False)
    except ValueError:
        message = "this string has an escape that JSON lacks; a backslash is written \\\\"
        raise SchemaError(token, message) from None
    if not is_text(text):
        raise SchemaError(token, "a string cannot hold NUL or half of a surrogate pair")
    return text


def finish(token: Token) -> None:
    """Checks a token that is more than punctuation, and decodes a string."""
    text = token.text
    if token.kind == "string":
        token.text = string_value(token)
    elif token.kind == "bad":
        message = STRAY.get(text[:2]) or STRAY.get(text[0]) or f"unexpected {quote(text)}"
        raise SchemaError(token, message)
    elif len(text) > LONGEST_WORD:
        raise SchemaError(
            token, f"this {token.kind} is past the limit of {LONGEST_WORD} characters"
        )
    elif token.kind == "number" and not NUMBER.fullmatch(text):
        raise SchemaError(token, f"{quote(text)} is not a number, and no name starts with a digit")
    elif not text.isascii():
        message = f'{quote(text)} is not an ASCII name; give the data\'s spelling with @name("...")'
        raise SchemaError(token, message)


def tokenize(file: SchemaFile, faults: Faults) -> list[Token]:
    """The file's tokens. The last is of the kind "end"."""
    tokens: list[Token] = []
    doc: list[str] = []
    previous_end = 0
    for match in TOKEN.finditer(file.text):
        kind = match.lastgroup or ""
        text, offset = match.group(kind), match.start(kind)
        if kind == "doc":
            line = text[3:].removeprefix("<").removeprefix(" ").rstrip()
            beside = tokens and file.text.find("\n", previous_end, offset) < 0
            if beside and tokens[-1].kind != "{":
                tokens[-1].doc_after = line
            else:
                doc.append(line)
        elif kind != "comment":
            token = Token(text if kind == "mark" else kind, text, file, offset)
            tokens.append(token)
            previous_end = match.end()
            if doc:
                token.doc = "\n".join(doc).strip("\n")
                doc = []
            if kind == "end":
                break
            if kind != "mark":
                try:
                    finish(token)
                except SchemaError as error:
                    faults.keep(error)
                    token.kind = "bad"
    return tokens
