"""Lays a sparse matrix of votes out for vectorised loops."""

import numpy as np

from legisdb.kernels import Array, kernel

LANES = 64  # rows are padded to whole vectors, so that no loop ends in a slow scalar tail
_BRIDGE = 24  # stepping over a gap this short costs more than computing through it


@kernel
def _sort_row(indices: Array, values: Array) -> None:
    """In place. Most rows arrive sorted, and SciPy would sort them all again."""
    descents = 0
    for k in range(len(indices) - 1):
        descents += indices[k] > indices[k + 1]
    if descents:
        packed = np.sort(2 * indices + (values > 0))
        for k, cell in enumerate(packed):
            indices[k], values[k] = cell >> 1, 2 * (cell & 1) - 1


@kernel
def bucket(
    rows: Array, columns: Array, positions: Array, shape: tuple[int, int]
) -> tuple[tuple[Array, Array, Array], Array]:
    """Yeas (position 0) and nays (1) as a compressed sparse row matrix with sorted rows.

    Only columns that appear, in any position, are kept; the mask of them comes second.
    """
    ends, present = np.zeros(shape[0] + 2, np.int32), np.zeros(shape[1], np.bool_)
    # A row's cells mostly arrive together, so its counter is stored only when the row changes.
    row = at = 0
    for k in range(len(rows)):
        if rows[k] != row:
            ends[row + 2] = at
            row = rows[k]
            at = ends[row + 2]
        at += positions[k] < 2
        present[np.uint32(columns[k])] = True
    ends[min(row + 2, len(ends) - 1)] = at
    ends, kept = np.cumsum(ends).astype(np.int32), (np.cumsum(present) - 1).astype(np.int32)
    indices, values = np.empty(ends[-1], np.int32), np.empty(ends[-1], np.int8)
    row = at = 0
    for k in range(len(rows)):
        if rows[k] != row:
            ends[row + 1] = at
            row = rows[k]
            at = ends[row + 1]
        if positions[k] < 2:
            indices[np.uint64(at)] = kept[np.uint32(columns[k])]
            values[np.uint64(at)] = 1 - 2 * np.int64(positions[k])
            at += 1
    ends[row + 1] = at
    for row in range(shape[0]):
        _sort_row(indices[ends[row] : ends[row + 1]], values[ends[row] : ends[row + 1]])
    return (values, indices, ends[:-1].copy()), present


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


@kernel
def column_extents(indptr: Array, indices: Array, n_columns: int) -> Array:
    """For each column: its number of cells, its first row and its last row."""
    extents = np.zeros((n_columns, 3), np.int32)
    for row in range(len(indptr) - 1):
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column = np.uint32(indices[k])
            if not extents[column, 0]:
                extents[column, 1] = row
            extents[column, 0] += 1
            extents[column, 2] = row
    return extents


@kernel
def margins(indptr: Array, values: Array) -> Array:
    """Each row's yeas less its nays."""
    return np.array([values[indptr[i] : indptr[i + 1]].sum() for i in range(len(indptr) - 1)])
