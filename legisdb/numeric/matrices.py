"""Matrix products on all the allowed threads, with sums that do not depend on their number.

The sparse ones are kernels because SciPy's use one thread; `benchmarks/own_routines.py`
measures the gain.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import scipy
from scipy import sparse

from legisdb.kernels import Array
from legisdb.kernels import sparse as kernels
from legisdb.parallel import threads

_CELLS_A_STRIPE = 1 << 18  # with fewer, waking a thread costs more than it saves
_WORK_A_BLOCK = 1 << 24
_MOST_STRIPES = 16
_SMALL = 160  # rows that NumPy inverts in a fiftieth of the time that it takes to load scipy.linalg


def arrays(matrix: sparse.csr_array) -> kernels.Rows:
    """As the kernels take it. Indices have one type, so that each kernel compiles once."""
    return narrow(matrix.indptr), matrix.indices.astype(np.int32, copy=False), matrix.data


def narrow(ends: Array) -> Array:
    """Rows' ends in 32 bits, if they fit, so that SciPy does not widen the cells' indices too."""
    return ends.astype(np.int32, copy=False) if ends[-1] < 1 << 31 else ends


def stripes(ends: Array, most: float = _MOST_STRIPES) -> list[tuple[int, int]]:
    """Ranges of rows with about equal numbers of cells. Their number is a power of two."""
    n = 1 << int(np.log2(max(min(ends[-1] / _CELLS_A_STRIPE, most, _MOST_STRIPES), 1)))
    cuts = np.searchsorted(ends, (np.arange(n) * (ends[-1] / n)).astype(ends.dtype))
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


def _by_pairs(multiply: Callable[[Array], Array], dense: Array) -> Array:
    """`multiply`, which takes exactly two columns, applied to any number of them."""
    columns = dense.reshape(len(dense), int(np.prod(dense.shape[1:])))
    width, found = columns.shape[1], []
    for first in range(0, width, 2):
        pair = np.zeros((len(columns), 2))
        pair[:, : width - first] = columns[:, first : first + 2]
        found.append(multiply(pair))
    result = np.hstack(found) if width > 2 else found[0]
    return result[:, :width].reshape(len(result), *dense.shape[1:])


def times(matrix: sparse.csr_array, dense: Array) -> Array:
    """`matrix @ dense`, for a few columns."""
    cells = arrays(matrix)
    parts = stripes(matrix.indptr)

    def multiply(pair: Array) -> Array:
        out = np.empty((matrix.shape[0], 2))
        threads.each(lambda rows: kernels.times(*rows, cells, pair, out), parts)
        return out

    return _by_pairs(multiply, dense)


def transposed_times(matrix: sparse.csr_array, dense: Array) -> Array:
    """`matrix.T @ dense`. Rows of `dense` that are zero cost nothing."""
    return _by_pairs(lambda pair: _summed(kernels.add_transposed_times, matrix, pair), dense)


def gram_times(matrix: sparse.csr_array, dense: Array) -> Array:
    """`matrix.T @ matrix @ dense`."""
    return _by_pairs(lambda pair: _summed(kernels.add_gram_times, matrix, pair), dense)


def column_uses(matrix: sparse.csr_array, weights: Array) -> Array:
    """For each column, the total weight of the rows that have a cell in it."""
    return _summed(kernels.add_column_uses, matrix, weights)


def row_sums(votes: sparse.csr_array) -> Array:
    """Of small integers. SciPy's `sum` would first copy them all to 64 bits."""
    filled, sums = np.flatnonzero(np.diff(votes.indptr)), np.zeros(votes.shape[0], np.int64)
    sums[filled] = np.add.reduceat(votes.data, votes.indptr[filled], dtype=np.int32)
    return sums


def transposed(matrix: sparse.csr_array) -> sparse.csr_array:
    """The transpose, by rows, each of them sorted."""
    return matrix.T.tocsr()


def gram(matrix: sparse.csr_array, others: sparse.csr_array | None = None) -> Array:
    """`matrix @ others.T`, or with itself. Fuller columns go through BLAS, where they cost less."""
    by_column = transposed(matrix if others is None else others)
    is_full = np.diff(by_column.indptr) > by_column.shape[1] / 10
    full, rest = np.flatnonzero(is_full), np.flatnonzero(~is_full)
    full_part, sparse_part = by_column[full].toarray(), by_column[rest]
    out = np.empty((matrix.shape[0], by_column.shape[1]), matrix.dtype)

    def fill(rows: slice) -> None:
        block = matrix[rows]
        out[rows] = (block[:, rest] @ sparse_part).toarray() + block[:, full].toarray() @ full_part

    threads.each(fill, slices(len(out)))
    return out


def slices(n_rows: int, size: int = 256) -> list[slice]:
    """Rows in blocks small enough that the arrays made for one stay in the cache."""
    return [slice(start, start + size) for start in range(0, n_rows, size)]


def inverse_factor(matrix: Array) -> Array:
    """The inverse of the lower Cholesky factor. It may overwrite `matrix`."""
    if len(matrix) <= _SMALL:
        return np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
    # LAPACK's columns are our rows.
    upper = scipy.linalg.cholesky(matrix.T, overwrite_a=True, check_finite=False)
    return scipy.linalg.get_lapack_funcs("trtri", (matrix,))(upper, overwrite_c=True)[0].T


def _row_blocks(n_rows: int, work: float) -> list[slice]:
    """Rows in blocks, whose number depends only on the `work`, in multiplications."""
    n = 1 << int(np.log2(np.clip(work / _WORK_A_BLOCK, 1, _MOST_STRIPES)))
    return [slice(n_rows * k // n, n_rows * (k + 1) // n) for k in range(n)]


def product(left: Array | sparse.csr_array, right: Array) -> Array:
    """`left @ right`, where `right` is dense and has many columns."""
    out = np.empty((left.shape[0], right.shape[1]), np.result_type(left.dtype, right.dtype))
    work = left.size * right.shape[1] * (16 if sparse.issparse(left) else 1)
    blocks = _row_blocks(len(out), work)
    threads.each(lambda rows: np.copyto(out[rows], left[rows] @ right), blocks)
    return out


def inner(left: Array, right: Array) -> Array:
    """`left.T @ right` in double precision, for tall dense matrices."""

    def part(rows: slice) -> Array:
        own = left[rows].astype(np.float64)
        return own.T @ (own if right is left else right[rows])

    return np.sum(threads.each(part, _row_blocks(len(left), left.size * right.shape[1])), axis=0)
