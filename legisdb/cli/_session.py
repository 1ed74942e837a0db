"""Runs the statements of `legisdb sql`, holding no more of a lock than they need."""

import re
from collections.abc import Sequence
from pathlib import Path

import click
import duckdb

import legisdb
from legisdb.api.statement import Statement
from legisdb.cli._database import is_missing
from legisdb.cli._output import choose_format, write
from legisdb.errors import InputError, StoreError
from legisdb.storage import destination
from legisdb.storage.file import MEMORY


class Session:
    """A connection that is read-only until a statement needs more."""

    def __init__(self, path: str, writes: bool, read_only: bool) -> None:
        self.path = path
        self.must_only_read = read_only
        self.is_writable = path == MEMORY or (writes and not read_only)
        self._is_blank = is_missing(path)
        self.db = legisdb.connect(path, read_only=not self.is_writable)

    def close(self) -> None:
        """Close the file. One that we made and never wrote to was a mistyped name."""
        self.db.close()
        if self._is_blank:
            Path(self.path).unlink()

    def prepare(self, statements: Sequence[Statement]) -> None:
        """Reopen for writing before the session has any state that reopening would lose."""
        writes = any(statement.writes for statement in statements)
        if self.is_writable or self.must_only_read:
            return
        if writes or any(statement.keeps_state for statement in statements):
            self.db.close()
            try:
                self.db, self.is_writable = legisdb.connect(self.path), True
            except StoreError:
                self.db = legisdb.connect(self.path, read_only=True)
                if writes:
                    raise
                self.must_only_read = True

    def run(self, statements: Sequence[Statement], format_: str | None, output: str | None) -> None:
        """Print each result as a table; any other format or a file takes the last result only."""
        with self.db.interruptible():
            self._run(statements, format_, output)

    def _run(
        self, statements: Sequence[Statement], format_: str | None, output: str | None
    ) -> None:
        prints_each = not output and choose_format(format_, output) == "table"
        kept, n_printed = None, 0
        for statement in statements:
            result = self._result(statement)
            if result is None:
                continue
            if prints_each:
                click.echo("\n" * bool(n_printed), nl=False)
                write(result)
                n_printed += 1
            else:
                kept = result if statement is statements[-1] else result.materialize()
        if kept is None and output:
            raise InputError(f"The SQL ran, but returned no result to write to {output}.")
        write(kept, format_, output)

    def _result(self, statement: Statement) -> duckdb.DuckDBPyRelation | None:
        if destination.is_among(self.path, (n for n in _copies_to(statement) if _is_file(n))):
            raise InputError(f"COPY would overwrite the database {self.path}. Name another file.")
        result = self.db.sql(statement.text)
        self._is_blank = self._is_blank and not statement.writes
        is_receipt = result is not None and result.columns in (["Count"], ["Success"])
        return None if is_receipt and statement.kind != "SELECT" else result


def _is_file(name: str) -> bool:
    return len(name) < 255 and Path(name).is_file()


def _copies_to(statement: Statement) -> list[str]:
    """The file that COPY ... TO writes, if any."""
    written = re.findall(r"\bto\s+['\"]?([^'\";\s][^'\";]*)", statement.text, re.IGNORECASE)
    return written if statement.kind == "COPY" else []
