"""Reads documents."""

import os
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    """The words of one file."""
    return Path(path).read_text(encoding="utf-8-sig")


def read_documents(paths: PathLike | Iterable[PathLike]) -> pa.Table:
    """(doc_id, text) for files, or folders of them."""
    given = [Path(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    files = [f for p in given for f in (sorted(p.iterdir()) if p.is_dir() else [p])]
    return pa.table({"doc_id": [f.stem for f in files], "text": [read_text(f) for f in files]})
