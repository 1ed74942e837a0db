"""One call of a verb: its own cursor, the tables it was given, and its transaction."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb

from legisdb import sql
from legisdb.errors import InputError
from legisdb.parallel.interrupt import Stop

if TYPE_CHECKING:
    import pyarrow as pa

    from legisdb.storage.open_file import OpenFile

T = TypeVar("T")

_BATCH, _ROW_GROUP = 1 << 15, 122_880
_TEXTS_AT_ONCE = 2048


class Job:
    """What a verb works with. `query` arguments name a file under `sql/queries/`."""

    def __init__(self, file: OpenFile, stop: Stop) -> None:
        self.file = file
        self.stop = stop
        self.cursor = file.private_cursor()
        stop.cursors.append(self.cursor)
        self.started = time.perf_counter()
        self.given: dict[str, pa.Table] = {}
        # If it will read many scopes in turn, one that holds them all, so that they share a scan.
        self.wider_scope: Mapping[str, Any] | None = None
        self.narrowed_to: str | None = None  # see `narrowing`
        self._remembered: dict[Hashable, Any] = {}
        self._in_transaction = False
        self._held_back: dict[tuple[str, pa.Schema], list[pa.Table]] | None = None
        self._turn = threading.Lock()

    def table(
        self, query: str, fragments: Mapping[str, str] | None = None, /, **parameters: Any
    ) -> pa.Table:
        return _fetch(self.cursor, sql.query(query, **fragments or {}), parameters)

    def table_aside(self, query: str, /, **parameters: Any) -> pa.Table:
        """As `table`, for one of several threads. The query can read only the file's own tables."""
        if self._in_transaction:  # no other cursor sees what this one does
            with self._turn:
                return self.table(query, **parameters)
        with self.file.private_cursor() as cursor:
            return _fetch(cursor, sql.query(query), parameters)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` returns, remembered under `key` until the job ends."""
        if key not in self._remembered:
            self._remembered[key] = make()
        return self._remembered[key]

    def rows(self, query: str, /, **parameters: Any) -> list[tuple[Any, ...]]:
        return self.cursor.execute(sql.query(query), parameters or None).fetchall()

    def register(self, view: str, table: pa.Table, batch: int = _BATCH) -> None:
        """Let this job's queries read `table` as `view`. DuckDB gives each batch to one thread."""
        if len(table) > batch:
            table = table.from_batches(table.to_batches(batch))
        self.cursor.register(view, table)

    def give(self, name: str, label: str, table: pa.Table, columns: Mapping[str, str]) -> None:
        """Take the relation passed as option `name`; queries read it as `given_<name>`."""
        table = table.rename_columns([column.strip().lower() for column in table.column_names])
        if twice := [column for column in columns if table.column_names.count(column) > 1]:
            raise InputError(f"{label}, given as {name}, has two columns {twice[0]}. Rename one.")
        if missing := [column for column in columns if column not in table.column_names]:
            raise InputError(
                f"{label}, given as {name}, has no column {' or '.join(missing)}. It needs "
                f"{', '.join(columns)}, and has {', '.join(table.column_names)}."
            )
        try:
            self.given[name] = self.cast(table, dict.fromkeys(table.column_names) | dict(columns))
        except duckdb.ConversionException as error:
            raise InputError(f"{label}, given as {name}: {str(error).splitlines()[0]}") from None
        self.register(f"given_{name}", self.given[name])

    def cast(self, table: pa.Table, columns: Mapping[str, object]) -> pa.Table:
        """These columns of `table`, each as its SQL type, or unchanged if that is None."""
        # Long texts are not worth copying through DuckDB.
        as_given = "text" in columns and str(table["text"].type) in ("string", "large_string")
        typed = ", ".join(
            sql.identifier(name) + (f"::{kind} AS {sql.identifier(name)}" if kind else "")
            for name, kind in columns.items()
            if name != "text" or not as_given
        )
        result = self.cursor.from_arrow(table).select(typed).to_arrow_table()
        return result.append_column("text", table["text"]) if as_given else result

    def source(self, name: str) -> str:
        """The view of the relation given as `name`, or else the file's table of that name."""
        return f"given_{name}" if name in self.given else name

    def insert(self, table: str, rows: pa.Table, /, **owner: str) -> None:
        """Append `rows` by column name; `owner`, such as `model=name`, goes in each of them."""
        if self._held_back is not None:
            import pyarrow as pa

            for column, name in owner.items():
                rows = rows.append_column(column, pa.repeat(name, len(rows)))
            self._held_back.setdefault((table, rows.schema), []).append(rows)
            return
        self.register("legisdb_rows", rows, _ROW_GROUP)  # a whole one compresses as it is written
        constants = "".join(f"${column} AS {column}, " for column in owner)
        statement = sql.query("store:insert", table=sql.identifier(table), owner=constants)
        self.cursor.execute(statement, owner or None)

    def delete(self, column: str, name: str, among: Container[str] | None = None) -> int:
        """Remove the rows that `name` owns from each legisdb table with `column`; count them."""
        tables = [table for table, columns in sql.tables().items() if column in columns]
        tables = [table for table in tables if among is None or table in among]
        statements = (sql.query("store:delete", table=table, column=column) for table in tables)
        return sum(self.cursor.execute(s, {"name": name}).fetchall()[0][0] for s in statements)

    def begin(self) -> None:
        """From here on, read every table as it is at this moment."""
        self.cursor.begin()
        self._in_transaction = True

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the enclosed writes or none. One job writes to a file at a time."""
        if self._held_back is not None:
            yield
            return
        with self.file.writing:
            self.begin()
            try:
                yield
                if self.stop.is_set():
                    raise KeyboardInterrupt
            except BaseException:
                self.cursor.interrupt()  # a rollback would wait for a query that is still running
                with suppress(duckdb.Error):  # a failed write may have ended it already
                    self.cursor.rollback()
                raise
            finally:
                self._in_transaction = False
            self.cursor.commit()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Join the enclosed transactions in one, and their inserts in one for each table.

        The inserts come last, so nothing enclosed may read what it has inserted.
        """
        import pyarrow as pa

        with self.transaction():
            held: dict[tuple[str, pa.Schema], list[pa.Table]] = {}
            self._held_back = held
            try:
                yield
            finally:
                self._held_back = None
            for (table, _), parts in held.items():
                self.insert(table, pa.concat_tables(parts))


def _fetch(
    cursor: duckdb.DuckDBPyConnection, statement: str, parameters: Mapping[str, Any]
) -> pa.Table:
    rows = cursor.sql(statement, params=parameters or None)
    # One batch holds at most 2 GB of strings.
    return rows.to_arrow_table(_TEXTS_AT_ONCE) if "text" in rows.columns else rows.to_arrow_table()
