"""Finds the `.sql` files.

`schema/`, `macros/` and `views/` are stored in every new database, in that order and then by
path; the comment above each object, and the one after each column, become its COMMENT.
`queries/` holds what Python runs.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parent
_OBJECT = re.compile(r"((?:^--.*\n)+)CREATE (TABLE|VIEW|MACRO) (\w+)((?s:.*?));$", re.MULTILINE)
_COLUMN = re.compile(r'^    "?(\w+)"? [A-Z].*? -- (.*)$', re.MULTILINE)
_NAMED = re.compile(r"^-- name: (\w+)\n", re.MULTILINE)


def identifier(name: str) -> str:
    """`name` quoted, so that it stays a name whatever it holds."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """`text` as a string constant, for the few statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


@cache
def _read(name: str) -> str:
    file, _, part = name.partition(":")
    source = (_ROOT / "queries" / f"{file}.sql").read_text(encoding="utf-8")
    if not part:
        return source
    pieces = _NAMED.split(source)
    return pieces[pieces.index(part) + 1]


def query(name: str, /, **fragments: str) -> str:
    """The text of `queries/<file>.sql`, or of its `-- name: <part>` section for `file:part`.

    Each `{key}` in it is replaced by that fragment, which must already be quoted.
    """
    return re.sub(r"\{(\w+)\}", lambda m: fragments.get(m[1], m[0]), _read(name))


def _sources(*folders: str) -> Iterator[str]:
    for folder in folders:
        for path in sorted((_ROOT / folder).rglob("*.sql")):
            yield path.read_text(encoding="utf-8")


def installation() -> Iterator[str]:
    """The statements that make an empty database a legisdb file."""
    for source in _sources("schema", "macros", "views"):
        yield source
        for comment, kind, name, body in _OBJECT.findall(source):
            if kind == "MACRO" and re.search(r"\)\s+AS TABLE\b", body):
                kind = "MACRO TABLE"
            text = " ".join(line.removeprefix("--").strip() for line in comment.splitlines())
            yield f"COMMENT ON {kind} {name} IS {literal(text)}"
            for column, text in _COLUMN.findall(body) if kind == "TABLE" else ():
                yield f"COMMENT ON COLUMN {name}.{identifier(column)} IS {literal(text)}"


@cache
def tables() -> dict[str, tuple[str, ...]]:
    """legisdb's own tables, each with its columns."""
    return {
        name: tuple(column for column, _ in _COLUMN.findall(body))
        for source in _sources("schema")
        for _, kind, name, body in _OBJECT.findall(source)
        if kind == "TABLE"
    }
