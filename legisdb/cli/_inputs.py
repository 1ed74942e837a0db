"""The files that subcommands read: their encoding, and guarding them from being overwritten."""

import glob
import re
import sys
from pathlib import Path
from typing import Any

import click

from legisdb.api.relations import is_file, read_file
from legisdb.api.statement import Statement
from legisdb.api.verb import VERBS
from legisdb.errors import InputError
from legisdb.storage import destination

# Whatever in a statement could be a file's name.
_NAME = re.compile(r"'((?:[^']|'')*)'|\"((?:[^\"]|\"\")*)\"|([\w./-]+\.\w+)")

encoding_option = click.option(
    "--encoding", help="The encoding of text files that are not Unicode. [default: Windows-1252]"
)


def read_in_encoding(options: dict[str, Any], encoding: str | None, verb: str) -> dict[str, Any]:
    """`options`, with each file that `verb` takes as a table read in `encoding`.

    Without an encoding the names stay, and the verb reads the files in the same way.
    """
    if not encoding:
        return options
    tables = {}
    for name in VERBS[verb].relations:
        if isinstance(path := options.get(name), str) and is_file(path):
            tables[name] = read_file(VERBS[verb], name, path, encoding)
    return options | tables


def check_inputs(output: str, statements: list[Statement]) -> None:
    """Refuse an output file that the statements read, by name or by pattern."""
    if Path(output).is_file():
        found = (match for statement in statements for match in _NAME.findall(statement.text))
        names = {name for match in found if "." in (name := "".join(match).replace("''", "'"))}
        patterns = (name for name in names if "*" in name and len(name) < 255)
        matched = {path for p in patterns for path in glob.glob(p, recursive=True)}  # noqa: PTH207
        destination.check(output, (name for name in names | matched if name.strip("./")))


def read_script(file: Path | None, encoding: str | None) -> str:
    """The text of a file of SQL, or of standard input."""
    from legisdb.ingest.model.encoding import announce, decode, undecodable

    origin = str(file or "Standard input")
    text, used = decode(file.read_bytes() if file else sys.stdin.buffer.read(), encoding)
    if not used:
        raise InputError(f"{origin} {undecodable(encoding)}")
    announce(origin, used, encoding)
    return text
