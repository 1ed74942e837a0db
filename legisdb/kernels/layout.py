"""Lays a sparse matrix of votes out for vectorised loops."""

import numpy as np

from legisdb.kernels import Array, kernel

LANES = 64  # rows are padded to whole vectors, so that no loop ends in a slow scalar tail
_BRIDGE = 24  # stepping over a gap this short costs more than computing through it


@kernel
def bucket(rows: Array, columns: Array, values: Array, n_rows: int) -> tuple[Array, Array, Array]:
    """The non-zero triples as a compressed sparse row matrix, unsorted within rows."""
    ends = np.zeros(n_rows + 2, np.int32)
    for k in range(len(rows)):
        ends[np.uint32(rows[k] + 2)] += values[k] != 0
    ends = np.cumsum(ends).astype(np.int32)
    sorted_columns, sorted_values = np.empty(ends[-1], np.int32), np.empty(ends[-1], np.int8)
    for k in range(len(rows)):
        if values[k]:
            at = np.uint32(ends[np.uint32(rows[k] + 1)])
            sorted_columns[at], sorted_values[at] = columns[k], values[k]
            ends[np.uint32(rows[k] + 1)] = at + 1
    return sorted_values, sorted_columns, ends[:-1].copy()


@kernel
def runs(indptr: Array, indices: Array, values: Array) -> tuple[Array, Array, Array, Array]:
    """Rows with sorted columns, as runs of adjacent cells, so that the wide gaps cost nothing.

    Row i has the (first column, length) pairs `spans[span_ends[i]:span_ends[i + 1]]`, and their
    cells end to end in `cells[cell_ends[i]:cell_ends[i + 1]]`: 1 yea, -1 nay, 0 neither.
    """
    n_rows = len(indptr) - 1
    span_ends, cell_ends = np.zeros(n_rows + 1, np.int64), np.zeros(n_rows + 1, np.int64)
    spans = np.empty((len(indices), 2), np.int32)
    n = 0
    for row in range(n_rows):
        size, last = 0, -_BRIDGE - 1
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            if indices[k] - last > _BRIDGE:
                spans[n, 0] = indices[k]
                n += 1
                size += 1
            else:
                size += indices[k] - last
            last = indices[k]
            spans[n - 1, 1] = last + 1 - spans[n - 1, 0]
        span_ends[row + 1] = n
        cell_ends[row + 1] = cell_ends[row] + (size + LANES - 1) // LANES * LANES
    cells = np.zeros(cell_ends[-1], np.int8)
    for row in range(n_rows):
        at, last = cell_ends[row] - 1, -_BRIDGE - 1
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            at += 1 if indices[k] - last > _BRIDGE else indices[k] - last
            last = indices[k]
            cells[np.uint64(at)] = values[k]
    return span_ends, spans[:n].copy(), cell_ends, cells


@kernel
def components(indptr: Array, indices: Array, n_columns: int) -> Array:
    """For each column, the lowest column that a chain of shared rows joins it to."""
    parent = np.arange(n_columns).astype(np.int32)
    for row in range(len(indptr) - 1):
        root = -1
        for column in indices[indptr[row] : indptr[row + 1]]:
            if parent[np.uint32(column)] != root:
                top = column
                while parent[top] != top:
                    top = parent[top]
                root = top if root < 0 else root
                parent[root] = parent[top] = parent[column] = min(root, top)
                root = min(root, top)
    for column in range(n_columns):
        parent[column] = parent[parent[column]]
    return parent
