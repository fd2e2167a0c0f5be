"""Mutates the project's schemas for the generator: schema_mutants.py SECONDS|quick FOLDER.

A mutant must generate, or be refused with a place for each fault. One that does neither is kept in
FOLDER.
"""

import contextlib
import io
import itertools
import random
import re
import sys
import tempfile
import time
from pathlib import Path

from seeds import TOP, generate

WORD = re.compile(rb'///?.*\n|"(?:[^"\\\n]|\\.)*"|@?[-.\w]+|\S')
FAULT = re.compile(r".+:\d+:\d+: error: .|and \d+ more")
ODDITIES = [
    *rb'"" "\u0000" "\ud800" "\ "%" "%Q" "(" "{" "[1e999]" "1-2" "0-1" "0001-01-01" "*/" ?'.split(),
    *b"0 -0 -1 1e999 1e-999 1e99999999 0x 0xFFFFFFFFFFFFFFFFF .5 1. 4294967296 nan _ __a".split(),
    *(text.encode() for text in ("é", "²", '"²"', '"\u2028"', "\ufeff", "\0", "\r", "/*")),
    *(b"\xff", b"9" * 5000, b'"%s"' % (b"9" * 5000), b'"%s"' % (b"[" * 5000), b"list<" * 2000),
]


def kind(word):
    """Words of one kind can mostly stand for each other, so that a mutant gets past the parser."""
    first = word[:1]
    if first.isalpha():
        return b"A" if first.isupper() else b"a"
    return b"0" if first in b'"-.0123456789' else first


class Mutator:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        patterns = ("tests/**/*.schema", "examples/*/*.schema", "schemas/*.schema")
        texts = [path.read_bytes() for pattern in patterns for path in sorted(TOP.glob(pattern))]
        self.schemas = [words for words in map(WORD.findall, texts) if words]
        self.kinds = {}
        for word in sorted({*itertools.chain(*self.schemas), *ODDITIES}):
            self.kinds.setdefault(kind(word), []).append(word)
        pieces = rb'@\w+(?:\([^)\n]*\))?|= *(?:"[^"\n]*"|[-.\w]+)'
        self.additions = sorted({piece for text in texts for piece in re.findall(pieces, text)})

    def change(self, words):
        pick = self.chance.choice
        at = self.chance.randrange(len(words))
        way = self.chance.randrange(10)
        if way < 2:
            words[at] = pick([word for word in words if kind(word) == kind(words[at])])
        elif way < 4:
            words[at] = pick(self.kinds.get(kind(words[at]), ODDITIES))
        elif way < 7:
            ends = [at - 1 for at, word in enumerate(words) if word == b":"]
            words.insert(pick(ends or [at]), pick(self.additions))
        elif way == 7:
            values = [at for at, word in enumerate(words) if kind(word) == b"0"]
            words[pick([*values, at])] = pick(ODDITIES)
        else:
            other = pick(self.schemas)
            start = self.chance.randrange(len(other))
            words[at : at + pick((0, 1, 3))] = other[start : start + pick((1, 1, 3, 12))]

    def mutant(self):
        words = list(self.chance.choice(self.schemas))
        for _ in range(self.chance.choice((1, 1, 2, 5))):
            self.change(words)
        return b" ".join(words)


def judge(schema):
    """Whether it generates. Raises if the generator does, or gives a fault with no place."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.schema")
        path.write_bytes(schema)
        errors = io.TextIOWrapper(io.BytesIO())
        with contextlib.redirect_stderr(errors):
            status = generate([str(path), "-o", folder, *["--group", "a"] * (len(schema) % 2)])
    lines = errors.buffer.getvalue().decode().split("\n")[:-1]
    assert status == bool(lines), (status, lines)
    assert all(map(FAULT.match, lines)), lines
    return status == 0


def main(length, folder):
    is_quick = length == "quick"
    mutator = Mutator(1 if is_quick else None)
    end = None if is_quick else time.monotonic() + int(length)
    runs = generated = 0
    while runs < 1500 if is_quick else time.monotonic() < end:
        schema = mutator.mutant()
        try:
            generated += judge(schema)
        except BaseException:
            Path(folder, f"schema-text-{time.time_ns()}").write_bytes(schema)
            raise
        runs += 1
    print(f"Done {runs} runs, of which {generated} generated")


if __name__ == "__main__":
    main(*sys.argv[1:])
