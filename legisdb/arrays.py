"""Small moves between Arrow's columns and NumPy's indices."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb.kernels import Array


def places(values: pa.Array | pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> Array:
    """The index of each value in `among`, or -1. NULL is never found."""
    among = among.combine_chunks() if isinstance(among, pa.ChunkedArray) else among
    found = pc.index_in(values.cast(among.type), among, skip_nulls=True)
    return found.fill_null(-1).to_numpy()


def numbered(rows: pa.Table) -> pa.Table:
    """`rows` with a column place that counts them from 0."""
    return rows.append_column("place", pa.array(np.arange(len(rows), dtype=np.int32)))


def distinct(values: Array) -> tuple[Array, Array]:
    """Where each distinct value first appears, in that order, and which of them each value is."""
    _, firsts, which = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[which]
