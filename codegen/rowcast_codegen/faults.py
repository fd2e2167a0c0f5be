"""Places in schema files, and the faults found there."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

SHOWN_FAULTS = 100
LONGEST_QUOTE = 60


class SchemaFile:
    """One file's text. `rank` orders the files of a schema."""

    def __init__(self, path: str, text: str, rank: int) -> None:
        self.path = path
        self.text = text
        self.rank = rank


class Token:
    """A word of a schema, and its place.

    `kind` is "name", "number", "string", "end", "bad" (already reported) or the punctuation itself.
    A string's `text` is its decoded characters.
    """

    __slots__ = ("doc", "doc_after", "file", "kind", "offset", "text")

    def __init__(self, kind: str, text: str, file: SchemaFile, offset: int) -> None:
        self.kind = kind
        self.text = text
        self.file = file
        self.offset = offset
        self.doc = ""
        self.doc_after = ""

    def place(self) -> str:
        text = self.file.text
        line = text.count("\n", 0, self.offset) + 1
        column = self.offset - text.rfind("\n", 0, self.offset)
        return f"{self.file.path}:{line}:{column}"

    def shown(self) -> str:
        """The token as a message names it."""
        if self.kind == "end":
            return "the end of the file"
        return f"the string {quote(self.text)}" if self.kind == "string" else quote(self.text)


class SchemaError(Exception):
    """One fault. `other` is a second place, which ends the message.

    `wrong` and `choices` give a suggestion. Like places, it is worked out only if it is printed.
    """

    def __init__(self, at: Token, message: str, other: Token | None = None) -> None:
        super().__init__(message)
        self.at = at
        self.message = message
        self.other = other
        self.wrong = ""
        self.choices: Iterable[str] = ()

    def text(self) -> str:
        other = f" at {self.other.place()}" if self.other else ""
        best = nearest(self.wrong, self.choices, min(2, (len(self.wrong) + 1) // 3))
        return self.message + other + (f"; did you mean {quote(best)}?" if best else "")


def unknown(at: Token, message: str, choices: Iterable[str]) -> SchemaError:
    """A fault that suggests the nearest of `choices` to the token's text."""
    error = SchemaError(at, message)
    error.wrong = at.text
    error.choices = choices
    return error


class Faults:
    """All the faults of a run. As a context, it catches and keeps a SchemaError."""

    def __init__(self) -> None:
        self.errors: list[SchemaError] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, SchemaError):
            self.keep(error)
        return isinstance(error, SchemaError)

    def add(self, at: Token, message: str, other: Token | None = None) -> None:
        self.keep(SchemaError(at, message, other))

    def keep(self, error: SchemaError) -> None:
        self.errors.append(error.with_traceback(None))

    def lines(self, colour: bool) -> list[str]:
        """The report, in source order."""
        errors = sorted(self.errors, key=lambda error: (error.at.file.rank, error.at.offset))
        lines = [error_line(e.at.place(), e.text(), colour) for e in errors[:SHOWN_FAULTS]]
        if len(errors) > SHOWN_FAULTS:
            lines.append(f"and {len(errors) - SHOWN_FAULTS} more errors")
        return lines


def error_line(place: str, message: str, colour: bool) -> str:
    place, message = printable(place), printable(message)
    if colour:
        return f"\x1b[1m{place}: \x1b[31merror:\x1b[0m {message}"
    return f"{place}: error: {message}"


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quote(text: str) -> str:
    return f'"{text}"' if len(text) <= LONGEST_QUOTE else f'"{text[:LONGEST_QUOTE]}..."'


def distance(a: str, b: str, limit: int) -> int:
    """The edits (insert, delete, replace, swap) between two words, or more than `limit`."""
    start = 0
    while start < min(len(a), len(b)) and a[start] == b[start]:
        start += 1
    a, b = a[start:], b[start:]
    if not a or not b:
        return len(a) + len(b)
    if limit == 0 or abs(len(a) - len(b)) > limit:
        return limit + 1
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[1::-1]:
        rests.append((a[2:], b[2:]))
    return 1 + min(distance(x, y, limit - 1) for x, y in rests)


def nearest(wrong: str, choices: Iterable[str], limit: int) -> str:
    """The first of the nearest choices, letter case aside, or "" if none is within `limit`."""
    best = ""
    for choice in choices:
        edits = distance(wrong.lower(), choice.lower(), limit)
        if edits <= limit and choice != wrong:
            best, limit = choice, edits - 1
            if limit < 0:
                break
    return best
