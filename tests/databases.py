"""Databases to test on, and short ways to read them."""

import os
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import legisdb

# The variable that names a folder which all the processes of a run share. conftest.py sets it.
RUN_FOLDER = "LEGISDB_TEST_FILES"


@contextmanager
def blank(**options):
    """An empty database. It is a file, since one in memory takes ten times as long to make."""
    with (
        tempfile.TemporaryDirectory() as folder,
        legisdb.connect(Path(folder, "blank.duckdb"), **options) as db,
    ):
        db.execute("PRAGMA disable_checkpoint_on_shutdown")  # the file is about to be deleted
        yield db


def made_once(name, make):
    """A folder that `make(folder)` has filled, here or in another process. Only read from it."""
    folder = Path(os.environ[RUN_FOLDER], name)
    if not folder.exists():
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        make(draft)
        with suppress(OSError):  # another process may have finished first
            draft.rename(folder)
    return folder


def built_once(name, build):
    """A closed file on whose database `build(db)` has worked. Copy it, or open it read-only."""

    def make(folder):
        with legisdb.connect(folder / f"{name}.duckdb") as db:
            build(db)

    return made_once(name, make) / f"{name}.duckdb"


def rows(db, query):
    return db.sql(query).fetchall()


def column(db, query):
    return [value for (value,) in rows(db, query)]


def value(db, query):
    """The one value in the one row that `query` gives."""
    (found,) = column(db, query)
    return found


def count(db, source):
    return value(db, f"SELECT count(*) FROM {source}")


def tables(db):
    """Every table's name, with its schema."""
    return column(db, "SELECT schema_name || '.' || table_name FROM duckdb_tables()")


def add_columns(db, widened, names, type_):
    """Give each `widened` table an empty column under each of `names` that it lacks."""
    for table in widened:
        added = sorted(set(names) - set(db.sql(f"FROM {table}").columns))
        extra = "".join(f', NULL::{type_} AS "{name}"' for name in added)
        db.execute(f"CREATE OR REPLACE TABLE {table} AS SELECT * {extra} FROM {table}")
