"""Writes the plain tables."""

from collections.abc import Mapping

import duckdb
import pyarrow as pa

from legisdb import sql

_STUBS = """
INSERT INTO legislators (legislator_id)
SELECT DISTINCT legislator_id FROM votes ANTI JOIN legislators USING (legislator_id) ORDER BY 1;
INSERT INTO rollcalls (rollcall_id)
SELECT DISTINCT rollcall_id FROM votes ANTI JOIN rollcalls USING (rollcall_id) ORDER BY 1;
"""


def load(cursor: duckdb.DuckDBPyConnection, tables: Mapping[str, pa.Table]) -> None:
    """Append `tables`. The caller holds the transaction."""
    for name, rows in tables.items():
        cursor.register("incoming", rows)
        for column in rows.column_names:
            if column not in sql.tables()[name]:
                kind = cursor.from_arrow(rows.select([column])).types[0]
                cursor.execute(
                    f"ALTER TABLE {name} ADD COLUMN IF NOT EXISTS {sql.identifier(column)} {kind}"
                )
        order = "ORDER BY rollcall_id" if name == "votes" else ""
        cursor.execute(f"INSERT INTO {name} BY NAME FROM incoming {order}")
    cursor.execute(_STUBS)
