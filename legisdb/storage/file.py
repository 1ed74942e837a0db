"""Creates and opens the database file."""

import os
import re
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import duckdb

from legisdb.cache import cached
from legisdb.errors import StoreError
from legisdb.storage import layout
from legisdb.storage.layout import Contents
from legisdb.storage.upgrade import upgrade

MEMORY = ":memory:"
STORAGE = {"storage_compatibility_version": "v1.4.0"}


def connect(
    path: str, read_only: bool, contents: Contents, cleanup: ExitStack
) -> duckdb.DuckDBPyConnection:
    """Open the file at `path` in today's format, until `cleanup` closes. It is made if missing."""
    if path == MEMORY:
        return layout.install(cleanup.enter_context(duckdb.connect()), contents)
    try:
        if not Path(path).exists():
            if read_only:
                raise StoreError(f"{path} does not exist. Make it with: legisdb import {path} ...")
            _create(Path(path), contents)
        connection = cleanup.enter_context(duckdb.connect(path, read_only=read_only))
        try:
            if layout.is_current(connection, path, contents):
                return connection
        except StoreError:
            # Closing would otherwise fold a pending log into a file that is not ours to change.
            connection.execute("PRAGMA disable_checkpoint_on_shutdown")
            raise
    except (duckdb.Error, OSError) as error:
        raise StoreError(_explain(path, error)) from error
    try:
        if read_only:
            return _upgraded_copy(path, contents, cleanup)
        upgrade(connection, path, contents)
        return connection
    except (duckdb.Error, OSError) as error:
        raise StoreError(f"{path} could not be upgraded, and is as it was: {error}") from error


def _upgraded_copy(path: str, contents: Contents, cleanup: ExitStack) -> duckdb.DuckDBPyConnection:
    """An older file that may not be written answers from a copy, deleted when it closes."""
    folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="legisdb-"))
    copy = shutil.copyfile(path, Path(folder, Path(path).name))
    if Path(f"{path}.wal").exists():
        shutil.copyfile(f"{path}.wal", f"{copy}.wal")
    with duckdb.connect(copy) as writable:
        upgrade(writable, path, contents)
    return cleanup.enter_context(duckdb.connect(copy, read_only=True))


def _create(path: Path, contents: Contents) -> None:
    # Built aside and moved in whole, so that no failure leaves half a database under this name.
    with tempfile.TemporaryDirectory(prefix=".legisdb-", dir=path.parent) as folder:
        draft = Path(folder, "new.duckdb")

        def build() -> bytes:
            layout.install(duckdb.connect(draft, config=dict(STORAGE)), contents).close()
            return draft.read_bytes()

        empty = cached("empty", f"{duckdb.__version__} {STORAGE} {layout.recipe(contents)}", build)
        with draft.open("wb") as file:
            file.write(empty)
            file.flush()
            os.fsync(file.fileno())
        if not path.exists():
            Path(f"{path}.wal").unlink(missing_ok=True)  # left by a deleted file of this name
        try:
            os.link(draft, path)  # unlike a rename, never replaces another process's new file
        except OSError:
            if not path.exists():
                draft.rename(path)


def _explain(path: str, error: Exception) -> str:
    message = str(error)
    if "lock" in message.replace(path, "").lower().replace("block", ""):
        holder = re.search(r"PID (\d+)", message)
        return (
            f"{path} is locked by another process{f' (PID {holder[1]})' if holder else ''}. "
            "Close it there, or wait for it to finish. Many processes can read a file at once "
            "if all of them open it read-only."
        )
    if "different configuration" in message:
        return f"{path} is already open in this process in another mode. Close that one first."
    if not Path(path).parent.is_dir():
        return f"Cannot make {path}: its folder does not exist. Make the folder first."
    return f"Cannot open {path}: {message}"
