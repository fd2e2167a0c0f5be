"""Writes each target's first inputs, from the project's fixtures: seeds.py FOLDER FUZZ_REPLAY."""

import contextlib
import functools
import io
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
sys.path.insert(0, str(TOP / "codegen"))

from rowcast_codegen.command import main as generate  # noqa: E402

LARGEST = 16_000
FORMATS = {
    "json": r"\.jsonl?$",
    "grid": r"\.(tsv|csv|txt)$",
    "xml": r"^(?!.*\.xlsx/).*\.xml$",
    "xlsx": r"\.xlsx/",
}
# Each input takes the next of these. A further oracle is a further load, so most have none.
SWITCHES = (b"", b"s", b"", b"w", b"", b"b")
VALUES = """
flag yes; tiny -1e2; long -9,223,372,036,854,775,808; huge 0xFFFFFFFFFFFFFFFF; count 12 000.0;
real 25%; real 3.4028235e38; exact 1.250,5; exact 2.2250738585072011e-308; text é 龍; code -;
level 0.0; icon a.svg; born 2024-01-31T08:00:00.123+01:00; born January 25, 2023 8:00 PM;
born 25.01.2023; day 31/01/2024 08:00; stamp 86400; extra {"a":[1.50,"b"]}; rarity 稀有;
wide least; sides north|west; named Axe; likes 1,99; at 1,2; at {"x":1}; base 1,a:b; ints 1,-1,3;
reals 0.5,2; words a,b; words ["a","b"]; whole a,b; maybe a,,b; grid 1;2||3; tint 0, 175, 255;
board 1:2,3:4; drops 1:2:x,2; drops0 1:2; prizes 1|2; stats hp:5,mp:6; slots 7:1; loot epic:1;
rule drop,1,2; rule {"op":"not","rule":"no"}; rules no,drop:1; node a,b
"""


def joined(parts):
    return b"\n".join(b"==> %s <==\n%s" % (name.encode(), data) for name, data in parts.items())


def parts_of(path):
    pieces = re.split(rb"(?:^|\n)==> (.*) <==\n", path.read_bytes())
    return {name.decode(): data for name, data in zip(pieces[1::2], pieces[2::2])}


def sample(name):
    return parts_of(HERE / "samples" / name)


@functools.cache
def compiled(path):
    """The compiled schema, or nothing if it has a fault."""
    output, errors = io.StringIO(), io.TextIOWrapper(io.BytesIO())
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        generate([str(path), "--compiled", "-"])
    return output.getvalue().encode()


def files_in(folder):
    """Each data file by its path, with a workbook as those of its parts that rowcast reads."""
    files = {}
    for path in sorted(folder.rglob("*.*")):
        name = path.relative_to(folder).as_posix()
        if not path.is_file() or re.search(r"\.(schema|sql|c|h|db)$|^expect\.json$", name):
            continue
        if path.suffix != ".xlsx" or not zipfile.is_zipfile(path):
            files[name] = path.read_bytes()
            continue
        with zipfile.ZipFile(path) as book, contextlib.suppress(zipfile.BadZipFile, RuntimeError):
            for part in book.namelist():
                if not re.search("theme|styles|docProps|Content_Types", part):
                    files[f"{name}/{part}"] = book.read(part)
    return files


def cases():
    """Each distinct load of the cases and the example game, as its name, parts and main file."""
    game = {"schema": compiled(TOP / "schemas" / "game.schema")}
    yield "game", game | files_in(TOP / "examples" / "game" / "data"), ""
    for expect in sorted(TOP.glob("tests/cases/*/*/expect.json")):
        folder, schemas, seen = expect.parent, {}, set()
        files = files_in(folder)
        calls = [check["args"] for check in json.loads(expect.read_bytes())["checks"]]
        others = {
            call[at + 1] for call in calls for at, word in enumerate(call) if word == "--from"
        }
        for call in calls:
            if call[:1] not in (["dump"], ["check"]) or len(call) < 2 or "--data" in call:
                continue
            if call[1] not in schemas:
                schemas[call[1]] = compiled(folder / call[1])
            pairs = list(zip(call, call[1:]))
            pairs += [("--table", table) for table in call[2:3] if call[0] == "dump"]
            wanted = ("--table", "--from", "--package", "--variant")
            lines = "".join(f"{name[2:]} {value}\n" for name, value in pairs if name in wanted)
            if not schemas[call[1]] or (call[1], lines) in seen:
                continue
            seen.add((call[1], lines))
            main = dict(pairs).get("--from", "")
            unused = tuple(f"{name}/" for name in others - {main})
            kept = {name: data for name, data in files.items() if not f"{name}/".startswith(unused)}
            parts = {"schema": schemas[call[1]], "call": lines.encode()} | kept
            yield f"{folder.name}-{len(seen)}", parts, main


def workbook(name, grid):
    """The parts of a workbook with the cells of a TSV file, in every form that a cell has."""
    rows, strings = [], []
    for number, line in enumerate(grid.decode().replace("\nc", "c").splitlines(), 1):
        cells = ""
        for column, text in enumerate(map(escape, line.split("\t"))):
            place = f"{'A' * (column // 26)}{chr(65 + column % 26)}{number}"
            if re.fullmatch(r"-?\d{1,9}", text):
                cells += f'<c r="{place}"><v>{text}</v></c>'
            elif text and column % 2:
                cells += f'<c r="{place}" t="s"><v>{len(strings)}</v></c>'
                strings.append(f"<si><t>{text}</t></si>")
            elif text:
                cells += f'<c r="{place}" t="inlineStr"><is><r><t>{text}</t></r></is></c>'
        rows.append(f'<row r="{number}">{cells}</row>')
    link = '<Relationship Id="{0}" Type="x/{0}" Target="{0}.xml"/>'.format
    parts = {
        "_rels/.rels": f"<Relationships>{link('officeDocument')}</Relationships>",
        "officeDocument.xml": '<workbook xmlns:r="urn:r"><workbookPr date1904="1"/>'
        '<sheets><sheet name="A_x0020_b" r:id="worksheet"/></sheets></workbook>',
        "_rels/officeDocument.xml.rels": "<Relationships>"
        f"{link('worksheet')}{link('sharedStrings')}</Relationships>",
        "sharedStrings.xml": f"<sst>{''.join(strings)}</sst>",
        "worksheet.xml": f"<worksheet><sheetData>{''.join(rows)}</sheetData>"
        '<mergeCells><mergeCell ref="A3:A4"/></mergeCells></worksheet>',
    }
    return {f"{name}/{part}": text.encode() for part, text in parts.items()}


def rich_inputs():
    """The samples for rich.schema: whole with their package, and each file by itself."""
    samples = {name: sample(name) for name in ("json", "grid", "xml")}
    samples["xlsx"] = workbook("thing.xlsx", samples["grid"]["thing.tsv"])
    for format_, files in samples.items():
        call = b"variant de\n" + b"package mod\n" * (format_ != "xlsx")
        for copy in range(len(SWITCHES)):
            yield f"rich-{format_}-{copy}", {"call": call} | files, ""
        for main in sorted({name.split("/")[0] for name in files} - {"mod"}):
            call = f"table {main.split('.')[0].title()}\nfrom {main}\n".encode()
            own = {name: data for name, data in files.items() if name.startswith(main)}
            for copy in range(3):
                yield f"rich-{main}-{copy}", {"call": call} | own, main


def narrowed(name):
    """rich.schema with just what one field of Thing needs, which loads many times as fast."""
    schema = json.loads(compiled(HERE / "rich.schema"))
    item, thing = schema["tables"][:2]
    thing["fields"] = [field for field in thing["fields"] if field["name"] in ("id", name)]
    del thing["indexes"], schema["saves"]
    schema["tables"], types, schema["types"] = [item, thing], schema["types"], []
    for _ in types:
        text = json.dumps(schema, separators=(",", ":"))
        schema["types"] = [type_ for type_ in types if f'"{type_["name"]}"' in text]
    return text.encode()


def stored_rows(path):
    """A save's rows, as the part `rows` spells them."""
    with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as file:
        query = "SELECT path, typeof(value), ifnull(CAST(value AS TEXT), '') FROM leaves"
        return "".join(f"{path}\t{kind[0]}{text}\n" for path, kind, text in file.execute(query))


def inputs():
    """Each seed, as its target, name and parts."""
    seen_files = set()
    for number, (name, parts, main) in enumerate([*rich_inputs(), *cases()]):
        files = [file for file in parts if "." in file and file.startswith(main)]
        for target, pattern in FORMATS.items():
            if any(re.search(pattern, file) for file in files):
                yield target, name, {"switches": SWITCHES[number % len(SWITCHES)]} | parts
        if name.endswith("-1") or name == "game":
            yield "schema", name, {"schema": compiled(HERE / "rich.schema")} | parts
            yield "snapshot", name, {**parts, "call": b""}
        for whole in {re.sub(r"(?<=\.xlsx)/.*", "", file) for file in files}:
            own = {file: parts[file] for file in files if f"{file}/".startswith(f"{whole}/")}
            if joined(own) not in seen_files:
                seen_files.add(joined(own))
                yield "untyped", f"{name}-{whole.replace('/', '-')}", own

    for number, pair in enumerate(re.split(r";\s", VALUES.strip())):
        field, _, value = pair.encode().partition(b" ")
        schema = narrowed(field.decode().rstrip("0"))
        yield "values", str(number), {"schema": schema, "field": field, "value": value}

    yield "manifest", "rich", sample("manifest")
    shown = re.findall(r"```json.*\n([^`]*)```", (TOP / "docs" / "manifest.md").read_text("utf-8"))
    stored = [path.read_text("utf-8") for path in sorted(TOP.glob("examples/server/*.json"))]
    for number, text in enumerate(
        [*shown, *stored, '{"data": "mysql://a:b@c.invalid:1/d?tls=no"}']
    ):
        yield "manifest", str(number), {"manifest.json": text.encode()}

    old = TOP / "tests" / "snapshots" / "format1"
    kinds = {"schema": compiled(old / "kinds.schema")}
    for path in old.glob("*.rcs"):
        yield "snapshot", path.stem, kinds | {"snapshot": path.read_bytes()}

    # Some findings show only under clang's sanitizers, which the ordinary tests may not use.
    for path in sorted(HERE.glob("findings/*/*")):
        if path.parent.name != "schema-text":
            yield path.parent.name, path.name, parts_of(path)

    yield "save", "rich", sample("save")
    saves = TOP / "tests" / "save"
    rows = {"items.tsv": (saves / "items.tsv").read_bytes()}
    rows["rows"] = stored_rows(saves / "format1.db").encode()
    for path in saves.glob("*.schema"):
        yield "save", path.stem, {"schema": compiled(path)} | rows


def write_words(path):
    """libFuzzer's dictionary: the words of the samples and of the compiled schema, and extremes."""
    texts = [compiled(HERE / "rich.schema"), *map(Path.read_bytes, (HERE / "samples").iterdir())]
    words = {word for text in texts for word in re.findall(rb'"\w+":|</?\w+>|\w{2,20}', text)}
    words |= {b"%d" % (2**bits + step) for bits in (7, 14, 20, 31, 32, 63, 64) for step in (-1, 0)}
    words |= {word.encode() for word in ("\r\n", "\ufeff", "\u00a0", "\u2212", "e308", "\\u0000")}
    lines = ('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in sorted(words))
    path.write_text("".join(lines))


def is_baked(path):
    return b"==> snapshot <==" in path.read_bytes()


def write_seeds(folder, replay):
    shutil.rmtree(folder, ignore_errors=True)
    for target, name, parts in inputs():
        if len(joined(parts)) <= LARGEST:
            (folder / target).mkdir(parents=True, exist_ok=True)
            (folder / target / name).write_bytes(joined(parts))
    unbaked = [path for path in (folder / "snapshot").iterdir() if not is_baked(path)]
    subprocess.run([replay, "--bake", *unbaked], check=True, capture_output=True)
    for path in unbaked:
        if not is_baked(path):
            path.unlink()


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]), sys.argv[2])
    write_words(Path(sys.argv[1], "words.dict"))
