"""Kernel ridge regression, with each training roll call predicted as if its bill were new."""

import numpy as np
from scipy import linalg

from legisdb.kernels import Array
from legisdb.voting.inner import rows_by_bill

_EXACT_UP_TO, _BASIS = 2500, 2000  # roll calls


def choose_basis(n: int) -> Array:
    """The roll calls that others are compared with. Their number is bounded, so time is linear."""
    return np.arange(n) if n <= _EXACT_UP_TO else np.linspace(0, n - 1, _BASIS).astype(np.int64)


def regress(
    kernel: Array, basis: Array, targets: Array, bills: Array, penalty: float
) -> tuple[Array, Array]:
    """Predictions for each row without its bill, and weights for `kernel`'s columns, the basis."""
    held_out = np.empty_like(targets)
    if len(basis) == len(kernel):
        inverse = _inverse(kernel + penalty * np.eye(len(kernel), dtype=kernel.dtype))
        weights = inverse @ targets
        for rows in rows_by_bill(bills):
            block = inverse[rows[:, :, None], rows[:, None, :]]
            held_out[rows] = targets[rows] - np.linalg.solve(block, weights[rows])
        return held_out, weights
    # The subset of regressors (Rasmussen and Williams 2006, 8.3.1). Versions of one bill can make
    # the basis singular, hence the second ridge.
    kernel = kernel.astype(np.float64)
    precision = kernel.T @ kernel + penalty * (kernel[basis] + 0.05 * np.eye(len(basis)))
    root = linalg.cholesky(precision, lower=True, check_finite=False)
    whitened = linalg.solve_triangular(root, kernel.T, lower=True, check_finite=False).T
    weights = linalg.solve_triangular(root.T, whitened.T @ targets, check_finite=False)
    errors = targets - kernel @ weights
    for rows in rows_by_bill(bills):
        block = np.eye(rows.shape[1]) - whitened[rows] @ whitened[rows].mT
        held_out[rows] = targets[rows] - np.linalg.solve(block, errors[rows])
    return held_out, weights


def _inverse(matrix: Array) -> Array:
    root = linalg.cholesky(matrix.T, overwrite_a=True, check_finite=False)
    upper = linalg.get_lapack_funcs("potri", (root,))(root, overwrite_c=True)[0]
    return upper + upper.T - np.diag(upper.diagonal())
