"""Penalised least squares in the dual, since terms far outnumber texts.

With features X (texts, terms), the terms' weights are X' a for dual weights a (texts, targets),
and the fitted values are K a, where K = X X' is the kernel.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from legisdb.kernels import Array
from legisdb.models.votes.inner import sample
from legisdb.numeric import matrices
from legisdb.parallel import threads

# a -> K a
Kernel = Callable[[Array], Array]

_MOST_STEPS = 1000
_SAMPLE_SIZE = 1500  # texts; above it, a sample of bills chooses the penalty


def sampled_kernel(
    features: sparse.csc_array, bills: Array, seed: int
) -> tuple[Array, Array, float]:
    """Returns (the rows of a sample of texts, their kernel, their median squared length)."""
    rows = sample(bills, _SAMPLE_SIZE, seed)
    chosen = features[rows] if len(rows) < len(bills) else features
    products = matrices.gram(chosen.tocsr()).astype(np.float64)
    lengths = products.diagonal()[products.diagonal() > 0]
    return rows, products, float(np.median(lengths)) if len(lengths) else 1.0


def solve(
    kernel: Kernel,
    weights: Array,
    slope: Array,
    penalty: float,
    intercept_slope: Array,
    intercept_penalty: float,
    tolerance: float,
) -> tuple[Array, Array, Array]:
    """A Newton step. Returns the changes in (dual weights, intercept, fitted values).

    Without an intercept it would solve `weights * kernel(x) + penalty * x = slope`. `weights` and
    `slope` are (texts, targets); the targets are separate problems that share each pass.
    """
    # Eliminating the intercept centres the features, and so removes their largest eigenvalue.
    total = weights.sum(axis=0) + intercept_penalty

    def centred(fit: Array) -> Array:
        return weights * (fit - (weights * fit).sum(axis=0) / total)

    x, fit = _conjugate_gradients(
        kernel, centred, penalty, slope - weights * intercept_slope / total, tolerance
    )
    intercept = (intercept_slope - (weights * fit).sum(axis=0)) / total
    return x, intercept, fit + intercept


def _conjugate_gradients(
    kernel: Kernel, weigh: Kernel, penalty: float, slope: Array, tolerance: float
) -> tuple[Array, Array]:
    """The x for which `weigh(kernel(x)) + penalty * x = slope`, and `kernel(x)`.

    Conjugate gradients in the kernel's inner product are the same as on the terms' weights, so
    even an early stop lowers the loss.
    """
    x, fitted = np.zeros_like(slope), np.zeros_like(slope)
    residual = direction = slope
    kernel_direction = kernel_residual = kernel(slope)
    square = (residual * kernel_residual).sum(axis=0)
    enough = tolerance**2 * square
    for _ in range(_MOST_STEPS):
        if not (active := square > abs(enough)).any():
            break
        threads.check_interrupt()
        change = weigh(kernel_direction) + penalty * direction
        step = active * square / np.where(active, (kernel_direction * change).sum(axis=0), 1)
        x = x + step * direction
        fitted = fitted + step * kernel_direction
        residual = residual - step * change
        kernel_residual = kernel(residual)
        before, square = square, active * (residual * kernel_residual).sum(axis=0)
        momentum = square / np.where(active, before, 1)
        direction = residual + momentum * direction
        kernel_direction = kernel_residual + momentum * kernel_direction
    return x, fitted
