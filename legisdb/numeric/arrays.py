"""Small moves between Arrow's columns and NumPy's indices."""

import mmap

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb.kernels import Array
from legisdb.parallel import threads

_BYTES_A_THREAD = 1 << 22


def places(values: pa.Array | pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> Array:
    """The index of each value in `among`, or -1. NULL is never found."""
    among = among.combine_chunks() if isinstance(among, pa.ChunkedArray) else among
    found = pc.index_in(values.cast(among.type), among, skip_nulls=True)
    return found.fill_null(-1).to_numpy()


def joined(parts: list[Array]) -> Array:
    """`np.concatenate` on every thread. It empties `parts`, freeing each once it is copied."""
    ends = np.cumsum([0, *map(len, parts)])
    if ends[-1] * parts[0].itemsize < _BYTES_A_THREAD:
        out = np.concatenate(parts, dtype=parts[0].dtype, casting="same_kind")
        parts.clear()
        return out
    out = np.empty(ends[-1], parts[0].dtype)
    moves = list(zip(np.split(out, ends[1:-1]), parts, strict=True))
    parts.clear()
    with threads.at_most(1 + out.nbytes // _BYTES_A_THREAD):
        threads.drain(lambda move: np.copyto(*move), moves)
    return out


def lazy_zeros(n: int, dtype: type[np.generic]) -> Array:
    """Zeros that take memory only where they are written, and give it all back when freed.

    NumPy takes a large array's memory 2 MB at a time, and keeps a small one's for later.
    """
    pages = mmap.mmap(-1, max(n * dtype().itemsize, 1), access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, dtype, n)


def numbered(rows: pa.Table) -> pa.Table:
    """`rows` with a column place that counts them from 0."""
    return rows.append_column("place", pa.array(np.arange(len(rows), dtype=np.int32)))


def distinct(values: Array) -> tuple[Array, Array]:
    """Where each distinct value first appears, in that order, and which of them each value is."""
    _, firsts, which = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[which]
