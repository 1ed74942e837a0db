"""Small moves between Arrow's columns and NumPy's indices."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb import threads
from legisdb.kernels import Array

_SMALL = 1 << 22  # bytes


def places(values: pa.Array | pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> Array:
    """The index of each value in `among`, or -1. NULL is never found."""
    among = among.combine_chunks() if isinstance(among, pa.ChunkedArray) else among
    found = pc.index_in(values.cast(among.type), among, skip_nulls=True)
    return found.fill_null(-1).to_numpy()


def joined(parts: Sequence[Array]) -> Array:
    """`np.concatenate` on every thread. Fresh memory is so slow to touch that this pays."""
    ends = np.cumsum([0, *map(len, parts)])
    out = np.empty(ends[-1], parts[0].dtype)
    if out.nbytes < _SMALL:
        return np.concatenate(parts, out=out)
    threads.each(lambda k: np.copyto(out[ends[k] : ends[k + 1]], parts[k]), range(len(parts)))
    return out


def numbered(rows: pa.Table) -> pa.Table:
    """`rows` with a column place that counts them from 0."""
    return rows.append_column("place", pa.array(np.arange(len(rows), dtype=np.int32)))


def distinct(values: Array) -> tuple[Array, Array]:
    """Where each distinct value first appears, in that order, and which of them each value is."""
    _, firsts, which = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[which]
