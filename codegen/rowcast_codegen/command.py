"""The command line: reads the arguments, runs the stages and writes the files."""

from __future__ import annotations

import os
import sys

from .check import check, namespace_of
from .emit_compiled import compiled_text
from .faults import Faults, SchemaError, error_line, nearest, quote
from .model import Schema
from .names import Names
from .parse import Syntax, parse

USAGE = """\
usage: rowcast_codegen SCHEMA [OPTION]...

  -o DIR             write NAMESPACE.rowcast.h and NAMESPACE.rowcast.c there
  --compiled FILE    write the compiled schema, as JSON; - is standard output
  --check            write nothing, and fail if those files are stale
  --group NAME       keep only what @only gives this group; may repeat
  --depfile FILE     write the schema files that were read, as a rule for make
  --spare FILE       fail if FILE, which the caller will write, is a schema file that is read
  --print-namespace  print the namespace
  --color            colour the diagnostics

Exit status: 0, 1 for a fault in the schema or a stale file, 2 for a wrong call.
"""
SWITCHES = ("--check", "--print-namespace", "--color", "--help", "-h")
VALUED = ("-o", "--compiled", "--group", "--depfile", "--spare")
FAULT, WRONG_CALL = 1, 2


class CommandError(Exception):
    """Ends the run with a message that has no line in a schema."""

    def __init__(self, status: int, message: str, place: str = "rowcast") -> None:
        super().__init__(message)
        self.status = status
        self.place = place


class Call:
    """The arguments. argparse is not used because it takes longer to load than a small run does."""

    def __init__(self, arguments: list[str]) -> None:
        self.paths: list[str] = []
        self.switches: set[str] = set()
        self.values: dict[str, list[str]] = {option: [] for option in VALUED}
        rest = iter(arguments)
        for argument in rest:
            option, equals, value = argument.partition("=")
            if argument == "--":
                self.paths += rest
            elif argument in SWITCHES:
                self.switches.add(argument)
            elif option in VALUED:
                self.values[option].append(value if equals else next(rest, ""))
                if not self.values[option][-1]:
                    raise CommandError(WRONG_CALL, f"{option} needs a value")
            elif argument.startswith("-"):
                best = nearest(option, SWITCHES + VALUED, 2)
                hint = best and f"; did you mean {best}?"
                raise CommandError(WRONG_CALL, f"unknown option {quote(argument)}{hint}")
            else:
                self.paths.append(argument)

    def value(self, option: str) -> str:
        return "".join(self.values[option][-1:])


def is_current(path: str, data: bytes) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as stream:
        return stream.read(len(data) + 1) == data


def write_files(files: dict[str, bytes]) -> None:
    """Writes all under other names and then renames them, so that none is ever half written."""
    temporaries: dict[str, str] = {}
    path = ""
    try:
        for path, data in files.items():
            target = os.path.realpath(path)
            if os.path.exists(path) and not os.path.isfile(path):
                raise OSError(0, "it is not a regular file")
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with open(f"{target}.{os.urandom(4).hex()}.tmp", "xb") as stream:
                temporaries[target] = stream.name
                stream.write(data)
        for path in list(temporaries):
            os.replace(temporaries[path], path)
            del temporaries[path]
    except OSError as error:
        raise CommandError(FAULT, f"cannot write this file: {error.strerror}", path) from None
    finally:
        for temporary in temporaries.values():
            os.unlink(temporary)


def make_rule(targets: list[str], sources: list[str]) -> bytes:
    escapes = str.maketrans({" ": "\\ ", "#": "\\#", "$": "$$"})

    def listed(paths: list[str]) -> str:
        return " ".join(os.path.abspath(p).replace(os.sep, "/").translate(escapes) for p in paths)

    return os.fsencode(f"{listed(targets)}: {listed([os.path.realpath(s) for s in sources])}\n")


def outputs(call: Call, schema: Schema, names: Names, compiled: str) -> dict[str, bytes]:
    files = {}
    if call.value("-o"):
        # Loaded late, like groups below: `rowcast check` should not wait for what it does not use.
        from .emit_header import header_text
        from .emit_source import source_text

        stem = os.path.join(call.value("-o"), f"{schema.namespace}.rowcast")
        files[f"{stem}.h"] = header_text(schema, names).encode()
        files[f"{stem}.c"] = source_text(schema, names, compiled).encode()
    if call.value("--compiled") not in ("", "-"):
        files[call.value("--compiled")] = f"{compiled}\n".encode()
    return files


def deliver(call: Call, syntax: Syntax, schema: Schema, names: Names) -> None:
    compiled = compiled_text(schema)
    files = outputs(call, schema, names, compiled)
    if call.value("--depfile") and "--check" not in call.switches:
        files[call.value("--depfile")] = make_rule(list(files), syntax.paths)
    sources = {os.path.realpath(path) for path in syntax.paths}
    for path in [*files, *call.values["--spare"]]:
        if os.path.realpath(path) in sources:
            message = "this is a schema file, and would be overwritten; write to another file"
            raise CommandError(WRONG_CALL, message, path)
    stale = {path: data for path, data in files.items() if not is_current(path, data)}
    if stale and "--check" in call.switches:
        message = f"stale or missing: {', '.join(stale)}; generate again without --check"
        raise CommandError(FAULT, message, syntax.paths[0])
    write_files(stale)
    if call.value("--compiled") == "-":
        print(compiled, flush=True)


def select_groups(schema: Schema, chosen: list[str], faults: Faults) -> None:
    from . import groups

    for group in chosen:
        meant = groups.mistyped(schema, group)
        if meant:
            message = f"unknown group {quote(group)}; did you mean {quote(meant)}?"
            raise CommandError(WRONG_CALL, message)
    groups.select(schema, chosen, faults)


def run(call: Call, faults: Faults) -> None:
    if call.switches & {"--help", "-h"}:
        print(USAGE, end="")
        return
    generates = call.value("-o") or call.value("--compiled")
    if len(call.paths) != 1:
        raise CommandError(WRONG_CALL, "name one schema file; see --help")
    if not generates and "--print-namespace" not in call.switches:
        raise CommandError(WRONG_CALL, "say what to write, with -o DIR or --compiled FILE")
    # A build asks for the namespace while it is set up, and reports faults when it generates.
    syntax = parse(call.paths[0], faults if generates else Faults())
    if "--print-namespace" in call.switches:
        print(namespace_of(syntax), flush=True)
    if not generates:
        return
    schema = check(syntax, faults)
    if call.values["--group"] and not faults.errors:
        select_groups(schema, call.values["--group"], faults)
    if not faults.errors:
        names = Names(schema, faults)
        if not faults.errors:
            deliver(call, syntax, schema, names)


def main(arguments: list[str]) -> int:
    """Returns the exit status."""
    faults, colour = Faults(), "--color" in arguments
    status, lines = 0, []
    try:
        run(Call(arguments), faults)
    except SchemaError as error:
        faults.keep(error)
    except CommandError as error:
        status, lines = error.status, [error_line(error.place, str(error), colour)]
    except OSError as error:
        place = error.filename or "rowcast"
        status, lines = FAULT, [error_line(place, error.strerror or str(error), colour)]
    lines = faults.lines(colour) + lines
    sys.stderr.buffer.write("".join(line + "\n" for line in lines).encode())
    return status or (FAULT if faults.errors else 0)
