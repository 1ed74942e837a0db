"""Lays a sparse matrix of votes out for vectorised loops."""

from typing import NamedTuple

import numpy as np

from legisdb.kernels import Array, bare
from legisdb.kernels.sparse import Rows

LANES = 16  # runs are padded to whole vectors, so that no loop ends in a slow scalar tail
_BLOCK = 64  # columns with no vote are skipped this many at a time
_BRIDGE = 48  # stepping over a gap this short costs more than computing through it
# A new cohort costs about as much as this many cells for each of its columns, and this many more.
_COHORT_ROWS, _COHORT_CELLS = 64, 4096


# Votes grouped by roll call: (where each one's runs end, each run's first and last vote, each
# vote's member, its code, and each code's sign: 1 yea, -1 nay, 0 neither).
Grouped = tuple[Array, Array, Array, Array, Array]
Runs = tuple[Array, Array, Array]


@bare
def count_votes(
    start: int, stop: int, votes: Grouped, rows: Array, wanted: Array, sizes: Array, seen: Array
) -> None:
    """The `wanted` members' yeas and nays on each of `rows`. Marks who is `seen` at all."""
    run_ends, spans, members, codes, signs = votes
    for i in range(start, stop):
        size = 0
        for run in range(run_ends[rows[i]], run_ends[rows[i] + 1]):
            for k in range(np.uint64(spans[run, 0]), np.uint64(spans[run, 1])):
                member = np.uint32(members[k])
                size += wanted[member] & (signs[codes[k]] != 0)
                if not seen[member]:  # a write that changes nothing would still stall other threads
                    seen[member] = True
        sizes[i] = size


def sort_votes(
    start: int, stop: int, votes: Grouped, rows: Array, columns: Array, out: Rows, twice: Array
) -> None:
    """Those yeas and nays as sorted rows. A member's column is from `columns`, or else -1.

    `twice` takes the column of anyone who votes more than once in a row.
    """
    used = np.zeros(len(columns) // _BLOCK + 1, np.bool_)
    _sort_votes(
        start, stop, votes, rows, columns, out, twice, used, np.zeros(len(used) * _BLOCK, np.int8)
    )


@bare
def _sort_votes(
    start: int,
    stop: int,
    votes: Grouped,
    rows: Array,
    columns: Array,
    out: Rows,
    twice: Array,
    used: Array,
    dense: Array,
) -> None:
    run_ends, spans, members, codes, signs = votes
    ends, indices, values = out
    for i in range(start, stop):
        for run in range(run_ends[rows[i]], run_ends[rows[i] + 1]):
            for k in range(np.uint64(spans[run, 0]), np.uint64(spans[run, 1])):
                sign, column = signs[codes[k]], columns[np.uint32(members[k])]
                if sign and column >= 0:
                    if dense[np.uint32(column)]:
                        twice[i] = column
                    dense[np.uint32(column)] = sign
                    used[np.uint32(column) // _BLOCK] = True
        at = np.uint64(ends[i])
        for block in range(len(used)):
            if used[block]:
                used[block] = False
                for place in range(np.uint64(_BLOCK * block), np.uint64(_BLOCK * (block + 1))):
                    if dense[place]:
                        indices[at], values[at] = place, dense[place]
                        dense[place] = 0
                        at += np.uint64(1)


@bare
def mark_pairs(
    start: int, stop: int, ends: Array, members: Array, firsts: Array, used: Array
) -> None:
    """Mark each vote's (part, member) pair, numbered as `firsts[row] + member`."""
    for row in range(start, stop):
        for member in members[ends[row] : ends[row + 1]]:
            used[np.uint64(firsts[row] + member)] = True


@bare
def renumber_pairs(
    start: int, stop: int, ends: Array, members: Array, firsts: Array, columns: Array, out: Array
) -> None:
    """Write to `out` the column of each vote's (part, member) pair."""
    for row in range(start, stop):
        for k in range(np.uint64(ends[row]), np.uint64(ends[row + 1])):
            out[k] = columns[np.uint64(firsts[row] + members[k])]


class Cohorts(NamedTuple):
    """Stretches of rows that use nearly the same columns, such as a session's roll calls.

    Cohort c is the rows `cuts[c]:cuts[c + 1]`, and uses the sorted `columns[ends[c]:ends[c + 1]]`.
    """

    cuts: Array
    ends: Array
    columns: Array


def by_cohort(matrix: Rows, n_columns: int) -> tuple[Cohorts, Rows]:
    """The cohorts, and `matrix` with each cell's place in `Cohorts.columns` as its column."""
    ends, indices, values = matrix
    cuts, sizes = np.zeros((2, len(ends) + 1), np.int64)
    columns, scratch = np.empty_like(indices), np.zeros(n_columns, np.int64)
    n = _find_cohorts(ends, indices, scratch, cuts, sizes, columns)
    cohort = np.repeat(np.arange(n), np.diff(sizes[: n + 1]))
    columns = columns[np.lexsort((columns[: len(cohort)], cohort))]
    found, places = Cohorts(cuts[: n + 1], sizes[: n + 1], columns), np.empty_like(indices)
    _renumber(ends, indices, found, scratch, places)
    return found, (ends, places, values)


@bare
def _find_cohorts(
    ends: Array, indices: Array, last_cohort: Array, cuts: Array, sizes: Array, columns: Array
) -> int:
    """A cohort ends once its new columns have left too many empty cells in its earlier rows."""
    n, size, empty = 1, 0, 0
    for row in range(len(ends) - 1):
        own, n_new = indices[ends[row] : ends[row + 1]], 0
        for column in own:
            n_new += last_cohort[np.uint32(column)] != n
        empty += n_new * (row - cuts[n - 1])
        if n_new and empty > _COHORT_ROWS * len(own) + _COHORT_CELLS:
            cuts[n], sizes[n] = row, size
            n, empty = n + 1, 0
        for k in range(len(own) if n_new else 0):
            if last_cohort[own[k]] != n:
                last_cohort[own[k]], columns[size] = n, own[k]
                size += 1
    cuts[n], sizes[n] = len(ends) - 1, size
    return n


@bare
def _renumber(ends: Array, indices: Array, cohorts: Cohorts, place: Array, out: Array) -> None:
    cuts, sizes, columns = cohorts
    for cohort in range(len(cuts) - 1):
        for k in range(sizes[cohort], sizes[cohort + 1]):
            place[columns[k]] = k
        for at in range(np.uint64(ends[cuts[cohort]]), np.uint64(ends[cuts[cohort + 1]])):
            out[at] = place[np.uint32(indices[at])]


def runs(matrix: Rows) -> Runs:
    """Rows with sorted columns, as runs of adjacent cells, so that the wide gaps cost nothing.

    Returns (span_ends, spans, cells). Row i has the runs `spans[span_ends[i]:span_ends[i + 1]]`,
    each as (first column, length, first cell). A cell is 1 for a yea, -1 for a nay and 0 for
    neither, and zeros pad each run to a multiple of `LANES`.
    """
    span_ends = np.zeros(len(matrix[0]), np.int64)
    size = _find_runs(matrix, span_ends, np.empty((0, 3), np.int64), np.empty(0, np.int8))
    spans, cells = np.empty((span_ends[-1], 3), np.int64), np.zeros(size, np.int8)
    _find_runs(matrix, span_ends, spans, cells)
    return span_ends, spans, cells


@bare
def _find_runs(matrix: Rows, span_ends: Array, spans: Array, cells: Array) -> int:
    """Returns the number of cells, and fills them and `spans` in unless they are empty."""
    ends, indices, values = matrix
    n = size = 0
    for row in range(len(ends) - 1):
        k, stop = np.int64(ends[row]), ends[row + 1]
        while k < stop:
            first = last = indices[k]
            while k < stop and indices[np.uint64(k)] - last <= _BRIDGE:
                last = indices[np.uint64(k)]
                if len(cells):
                    cells[np.uint64(size + last - first)] = values[np.uint64(k)]
                k += 1
            if len(cells):
                spans[n, 0], spans[n, 1], spans[n, 2] = first, last + 1 - first, size
            size += (last - first + LANES) & -LANES
            n += 1
        span_ends[row + 1] = n
    return size


def components(matrix: Rows, n_columns: int) -> Array:
    """Numbers each column's group, in order. No row has cells in two groups."""
    leader = np.arange(n_columns, dtype=np.int32)
    _join_columns(*matrix[:2], leader)
    return np.unique(leader, return_inverse=True)[1].astype(np.int32)


@bare
def _join_columns(ends: Array, indices: Array, leader: Array) -> None:
    """Union-find, which leaves each column's `leader` the first column of its group."""
    for row in range(len(ends) - 1):
        first = -1
        for column in indices[ends[row] : ends[row + 1]]:
            root = leader[np.uint32(column)]
            if root != first:
                while leader[root] != root:
                    leader[root] = leader[leader[root]]
                    root = leader[root]
                other = root if first < 0 else first
                first = leader[root] = leader[other] = leader[column] = min(root, other)
    for column in range(len(leader)):
        leader[column] = leader[leader[column]]


@bare
def column_extents(matrix: Rows, out: Array) -> None:
    """For each column, into zeros: its number of cells, its first row and its last row."""
    ends, indices, _ = matrix
    for row in range(len(ends) - 1):
        for k in range(np.uint64(ends[row]), np.uint64(ends[row + 1])):
            column = np.uint32(indices[k])
            if not out[column, 0]:
                out[column, 1] = row
            out[column, 0] += 1
            out[column, 2] = row
