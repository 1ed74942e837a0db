"""Opens the database of a subcommand that writes, so that a mistake leaves no new file."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

import legisdb
from legisdb.errors import LegisdbError
from legisdb.storage.file import MEMORY


def is_missing(database: str | Path) -> bool:
    return database != MEMORY and not Path(database).exists()


@contextmanager
def open_to_fill(database: str | Path) -> Iterator[legisdb.Database]:
    """A missing file is made, and removed again if the work fails before it has stored anything."""
    is_new, is_needless = is_missing(database), False
    db = legisdb.connect(database)
    try:
        yield db
    except BaseException:
        with suppress(LegisdbError, duckdb.Error):  # a file that we cannot look into is kept
            is_needless = is_new and not len(db.describe_file(check=False))
        raise
    finally:
        db.close()
        if is_needless:
            Path(database).unlink()


def open_to_fit(
    database: str | Path, options: Mapping[str, Any]
) -> AbstractContextManager[legisdb.Database]:
    """A missing file is made only if `options` bring votes or texts. Otherwise it is a typo."""
    brings_data = any(options.get(name) is not None for name in ("votes", "documents", "counts"))
    if is_missing(database) and not brings_data:
        return legisdb.connect(database, read_only=True)  # which refuses a missing file
    return open_to_fill(database)
