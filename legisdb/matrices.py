"""Sparse algebra on all the allowed threads, with sums that do not depend on their number."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from legisdb import threads
from legisdb.kernels import Array
from legisdb.kernels import sparse as kernels

_CELLS_A_STRIPE = 1 << 18  # with fewer, waking a thread costs more than it saves
_MOST_STRIPES = 16
_DENSE_TERMS_AT_ONCE = 2048


def arrays(matrix: sparse.csr_array) -> kernels.Rows:
    """As the kernels take it. Indices have one type, so that each kernel compiles once."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data


def stripes(ends: Array, most: float = _MOST_STRIPES) -> list[tuple[int, int]]:
    """Ranges of rows with about equal numbers of cells. Their number is a power of two."""
    n = 1 << int(np.log2(max(min(ends[-1] / _CELLS_A_STRIPE, most, _MOST_STRIPES), 1)))
    cuts = np.searchsorted(ends, np.arange(n) * (ends[-1] / n))
    return list(pairwise([*cuts.tolist(), len(ends) - 1]))


def _summed(kernel: Callable[..., None], matrix: sparse.csr_array, operand: Array) -> Array:
    """What `kernel` adds to each column, from stripes that each add to an array of their own."""
    cells = arrays(matrix)

    def part(rows: tuple[int, int]) -> Array:
        out = np.zeros((matrix.shape[1], *operand.shape[1:]))
        kernel(*rows, cells, operand, out)
        return out

    worthwhile = max(matrix.nnz / (16 * matrix.shape[1] + 1), 2)
    total, *others = threads.each(part, stripes(matrix.indptr, worthwhile))
    for other in others:
        total += other
    return total


def _by_pairs(product: Callable[[Array], Array], dense: Array) -> Array:
    columns = dense.reshape(len(dense), int(np.prod(dense.shape[1:])))
    width, found = columns.shape[1], []
    for first in range(0, width, 2):
        pair = np.zeros((len(columns), 2))
        pair[:, : width - first] = columns[:, first : first + 2]
        found.append(product(pair))
    result = np.hstack(found) if width > 2 else found[0]
    return result[:, :width].reshape(len(result), *dense.shape[1:])


def times(matrix: sparse.csr_array, dense: Array) -> Array:
    """`matrix @ dense`, for a few columns."""
    cells, parts = arrays(matrix), stripes(matrix.indptr)

    def product(pair: Array) -> Array:
        out = np.empty((matrix.shape[0], 2))
        threads.each(lambda rows: kernels.times(*rows, cells, pair, out), parts)
        return out

    return _by_pairs(product, dense)


def transposed_times(matrix: sparse.csr_array, dense: Array) -> Array:
    """`matrix.T @ dense`. Rows of `dense` that are zero cost nothing."""
    return _by_pairs(lambda pair: _summed(kernels.add_transposed_times, matrix, pair), dense)


def gram_times(matrix: sparse.csr_array, dense: Array) -> Array:
    """`matrix.T @ matrix @ dense`."""
    return _by_pairs(lambda pair: _summed(kernels.add_gram_times, matrix, pair), dense)


def column_uses(matrix: sparse.csr_array, weights: Array) -> Array:
    """For each column, the total weight of the rows that have a cell in it."""
    return _summed(kernels.add_column_uses, matrix, weights)


def transposed(matrix: sparse.csr_array) -> sparse.csr_array:
    """The transpose, by rows, each of them sorted."""
    cells, parts = arrays(matrix), stripes(matrix.indptr, threads.count())
    places, ones = np.zeros((len(parts), matrix.shape[1]), np.int64), np.ones(len(cells[0]), "i8")
    threads.each(
        lambda k: kernels.add_column_uses(*parts[k], cells, ones, places[k]), range(len(parts))
    )
    ends = np.append(0, np.cumsum(places.sum(axis=0)))
    places = np.cumsum(places, axis=0) - places + ends[:-1]
    rows, values = np.empty(matrix.nnz, np.int32), np.empty_like(matrix.data)
    threads.each(
        lambda k: kernels.scatter(*parts[k], cells, places[k], rows, values), range(len(parts))
    )
    return sparse.csr_array((values, rows, ends.astype(matrix.indptr.dtype)), matrix.shape[::-1])


def gram(matrix: sparse.csr_array) -> Array:
    """`matrix @ matrix.T`. Its fuller columns go through BLAS, where they cost far less."""
    by_column = transposed(matrix)
    sizes = np.diff(by_column.indptr)
    full = np.flatnonzero(sizes > matrix.shape[0] / 25)

    def part(columns: Array | None) -> Array:
        if columns is None:
            rare = by_column[np.delete(np.arange(len(sizes)), full)]
            return (transposed(rare) @ rare).toarray()
        dense = by_column[columns].toarray()
        return dense.T @ dense

    parts = [None, *np.array_split(full, len(full) // _DENSE_TERMS_AT_ONCE + 1)]
    return sum(threads.each(part, parts), np.zeros((1, 1), matrix.dtype))


def conjugate_gradients(
    product: Callable[[Array], Array], targets: Array, tolerance: float, steps: int = 1000
) -> Array:
    """Solve `product(x) = targets`, for all the columns at once so that they share each pass.

    `product` must be positive definite in each column. `tolerance` is relative to the target.
    """
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    square = np.square(residual).sum(axis=0)
    enough = tolerance**2 * square
    for _ in range(steps):
        if not (moving := square > enough).any():
            break
        threads.check_interrupt()
        image = product(direction)
        size = moving * square / np.where(moving, (direction * image).sum(axis=0), 1)
        solution += size * direction
        residual -= size * image
        before, square = square, np.square(residual).sum(axis=0)
        direction = moving * (residual + square / np.where(moving, before, 1) * direction)
    return solution
