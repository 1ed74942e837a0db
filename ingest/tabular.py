"""Reads a user's table."""

from collections.abc import Mapping
from pathlib import Path

import duckdb
import pyarrow as pa

from legisdb import sql


def read_table(path: Path, columns: Mapping[str, str]) -> pa.Table:
    """The table in a CSV, TSV or Parquet file, with `columns` as those SQL types."""
    with duckdb.connect() as scratch:
        if path.suffix == ".parquet":
            rows = scratch.read_parquet(str(path))
        else:
            rows = scratch.read_csv(str(path), header=True, all_varchar=True)
        typed = (
            f"{sql.identifier(c)}::{columns[c]} AS {sql.identifier(c)}"
            if c in columns
            else sql.identifier(c)
            for c in rows.columns
        )
        return rows.select(", ".join(typed)).to_arrow_table()
