"""The Python interface: a connection with one typed method for each verb."""

import importlib
import os
import pkgutil

from legisdb import engine, verbs
from legisdb.connection import Connection
from legisdb.verb import VERBS


class Database(Connection):
    """An open legisdb file. Each verb returns a DuckDB relation: `.df()`, `.fetchall()`."""


for _module in pkgutil.iter_modules(verbs.__path__):
    _loaded = importlib.import_module(f"legisdb.verbs.{_module.name}")
    for _name in VERBS.keys() & vars(_loaded).keys():
        setattr(Database, _name, getattr(_loaded, _name))


def connect(
    path: str | os.PathLike[str] = ":memory:",
    *,
    read_only: bool = False,
    threads: int | None = None,
) -> Database:
    """Open a legisdb file, making it if it is missing.

    `threads`, or else the variable LEGISDB_THREADS, limits DuckDB, the kernels and BLAS alike.
    """
    database = Database(engine.acquire(os.fspath(path), read_only))
    if limit := threads or os.environ.get("LEGISDB_THREADS"):
        try:
            database.execute("SET threads = ?", [limit])
        except BaseException:
            database.close()
            raise
    return database
