"""Starting ideal points, with no randomness."""

import numpy as np
from scipy import sparse

from legisdb.kernels import Array, layout

_VOTES_PER_MEMBER = 120
_SETTLING_ROUNDS = 7


def starting_points(votes: sparse.csr_array, groups: Array, dims: int) -> Array:
    """Least-squares factors of a sample of the centred votes, one dimension at a time.

    Each grows from one roll call in each of the `groups` of members, outwards through shared
    members. An eigenvector could instead turn over between sessions that overlap only a little.
    """
    n_members = votes.shape[1]
    cast, margin = np.diff(votes.indptr), layout.margins(votes.indptr, votes.data)
    group_of = groups[votes.indices[np.minimum(votes.indptr[:-1], votes.nnz - 1)]]
    divided = np.flatnonzero(abs(margin) < cast)
    stride = max(cast[divided].sum() // (n_members * _VOTES_PER_MEMBER * dims), 1)
    rows = np.union1d(divided[::stride], _best_of_each(cast - abs(margin), group_of))
    residual = votes[rows].astype(np.float64)
    observed = abs(residual)
    row_of = np.repeat(np.arange(len(rows)), cast[rows])
    residual.data -= (margin[rows] / np.maximum(cast[rows], 1))[row_of]
    points = np.zeros((n_members, dims))
    for dim in range(dims):
        squares = np.bincount(row_of, residual.data**2, len(rows))
        x = residual[_best_of_each(squares, group_of[rows])].sum(axis=0)
        x, slope = _grow(x, residual, observed)
        residual.data -= slope[row_of] * x[residual.indices]
        x -= (np.bincount(groups, x) / np.bincount(groups))[groups]
        spread = np.sqrt(np.bincount(groups, x * x) / np.bincount(groups))
        points[:, dim] = np.clip(x / np.maximum(spread, 1e-9)[groups], -3, 3)
    return points


def _best_of_each(score: Array, group: Array) -> Array:
    order = np.lexsort((-score, group))
    return order[np.unique(group[order], return_index=True)[1]]


def _grow(x: Array, residual: sparse.csr_array, observed: sparse.csr_array) -> tuple[Array, Array]:
    by_member, observed_by_member = residual.T, observed.T
    reached, settled = 0, 0
    while settled < _SETTLING_ROUNDS:
        x = x / max(np.sqrt(x @ x / max(np.count_nonzero(x), 1)), 1e-9)
        slope = residual @ x / (observed @ (x * x) + 1)
        x = by_member @ slope / (observed_by_member @ (slope * slope) + 0.1)
        settled = settled + 1 if np.count_nonzero(x) <= reached else 0
        reached = max(reached, int(np.count_nonzero(x)))
    return x, slope
