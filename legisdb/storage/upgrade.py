"""Brings an older file up to this release: numbered migrations, then a renewal of its objects.

The renewal compares the file with a new one. It adds the tables and columns that are missing, moves
a table whose schema has changed, and replaces legisdb's views and macros. Only a change that it
cannot make needs a migration. Nothing of the user's is lost: what is in the way gets another name.
"""

import warnings
from collections.abc import Container

import duckdb

from legisdb import sql
from legisdb.errors import UpgradeWarning
from legisdb.storage import layout
from legisdb.storage.layout import CatalogEntry, Contents
from legisdb.storage.tokens import names_in, tokenize


def upgrade(connection: duckdb.DuckDBPyConnection, path: str, contents: Contents) -> None:
    """One transaction, so that a file is whole in its old format or in the new one."""
    with layout.install(duckdb.connect(), contents) as blank:
        wanted = layout.entries(blank)
    connection.begin()
    found = layout.version(connection, path)
    for version in range(found, layout.FORMAT_VERSION):
        connection.execute(sql.migration(version + 1))
    renewal = _Renewal(connection, wanted)
    renewal.run()
    connection.execute(sql.query("inferred:all_due")).execute(sql.stored("queries/kinds"))
    if found == 1:
        connection.execute(sql.query("inferred:keep_format_1"))
    layout.stamp(connection, wanted, contents)
    connection.commit()
    for notice in renewal.notices:
        warnings.warn(f"{path}: {notice}", UpgradeWarning, stacklevel=2)


class _Renewal:
    def __init__(self, connection: duckdb.DuckDBPyConnection, wanted: list[CatalogEntry]) -> None:
        self.connection = connection
        self.wanted = wanted
        self.notices: list[str] = []
        rows = connection.execute(sql.query("layout:listed")).fetchall()
        self.listed = {(schema, name, kind): columns for schema, name, kind, columns in rows}
        present = layout.entries(connection)
        self.ours = [entry for entry in present if self._is_ours(entry)]
        self.theirs = [entry for entry in present if not self._is_ours(entry)]
        self.taken = {entry.name.lower() for entry in (*present, *wanted)}

    def _is_ours(self, entry: CatalogEntry) -> bool:
        """CREATE OR REPLACE drops a comment. A table with all our columns is still the record."""
        if (entry.schema, entry.name, entry.kind) not in self.listed:
            return False
        columns = self.listed[entry.schema, entry.name, entry.kind]
        return entry.has_comment or (entry.kind == "table" and set(columns) <= set(entry.types))

    def run(self) -> None:
        for entry in self.ours:
            if entry.kind != "table":
                self.connection.execute(f"DROP {entry.kind} IF EXISTS {entry.path}")
        needed = {entry.key for entry in self.wanted}
        for entry in self.theirs:
            if entry.key in needed:
                self._set_aside(entry)
        tables = {entry.name: entry for entry in self.ours if entry.kind == "table"}
        for entry in self.wanted:
            if entry.kind == "table":
                self._renew_table(entry, tables.get(entry.name))
        layout.define(self.connection)

    def _renew_table(self, wanted: CatalogEntry, stored: CatalogEntry | None) -> None:
        if stored is None:
            self.connection.execute(wanted.definition)
        elif stored.schema != wanted.schema:
            self.connection.execute(wanted.definition)
            self._add_columns(wanted, stored.types)
            copy = sql.query("layout:copy_rows", target=wanted.path, source=stored.path)
            self.connection.execute(copy).execute(f"DROP TABLE {stored.path}")
        else:
            known = self.listed[stored.schema, stored.name, "table"]
            clashes = [c for c in stored.types if c not in known and c.lower() in wanted.types]
            for column in clashes:
                self._set_column_aside(stored, column)
            self._add_columns(stored, wanted.types, clashes)

    def _add_columns(
        self, table: CatalogEntry, types: dict[str, str], renamed: Container[str] = ()
    ) -> None:
        present = {column.lower() for column in table.types if column not in renamed}
        for column, kind in types.items():
            if column.lower() not in present:
                self.connection.execute(
                    f"ALTER TABLE {table.path} ADD COLUMN {sql.identifier(column)} {kind}"
                )

    def _set_aside(self, entry: CatalogEntry) -> None:
        name = _unused(entry.name, self.taken)
        caveat = ""
        if entry.kind.startswith("macro"):  # DuckDB cannot rename one, or list its defaults
            self.connection.execute(f"CREATE MACRO {sql.identifier(name)}{entry.definition}")
            self.connection.execute(f"DROP {entry.kind} {entry.path}")
            caveat = " Its parameters have lost any defaults."
        else:
            self._rename(entry, "", entry.name, name)
        self._tell(f"{entry.kind} {entry.name}", entry.name, name, caveat)

    def _set_column_aside(self, table: CatalogEntry, column: str) -> None:
        name = _unused(column, {known.lower() for known in table.types})
        self._rename(table, f"COLUMN {sql.identifier(column)}", column, name)
        self._tell(f"column {table.name}.{column}", column, name)

    def _rename(self, entry: CatalogEntry, part: str, old: str, new: str) -> None:
        """Rename a table, a view or a column. DuckDB does so only while there is no index."""
        where = {"schema": entry.schema, "table": entry.name}
        indexes = self.connection.execute(sql.query("layout:indexes"), where).fetchall()
        for index, _ in indexes:
            self.connection.execute(f"DROP INDEX {sql.identifier(index)}")
        self.connection.execute(
            f"ALTER {entry.kind} {entry.path} RENAME {part} TO {sql.identifier(new)}"
        )
        for _, definition in indexes:
            self.connection.execute(_with_name(definition, old, new))

    def _tell(self, what: str, old: str, new: str, caveat: str = "") -> None:
        users = [
            entry.name
            for entry in self.theirs
            if entry.kind != "table"
            and entry.name != old
            and old.lower() in names_in(entry.definition)
        ]
        mend = f" Change the name in {', '.join(users)} too." if users else ""
        self.notices.append(
            f"legisdb uses the name {old}, so your {what} is now {new}, with all that it held."
            f"{caveat}{mend}"
        )


def _unused(name: str, taken: Container[str]) -> str:
    while name.lower() in taken:
        name = f"own_{name}"
    return name


def _with_name(statement: str, old: str, new: str) -> str:
    source = statement.encode()
    for token in reversed(list(tokenize(statement))):
        if token.is_name and token.word == old.lower():
            source = source[: token.start] + sql.identifier(new).encode() + source[token.end :]
    return source.decode()
