"""Newton steps for many small blocks of parameters, alone or tied in chains."""

import numpy as np

from legisdb.kernels import Array, bare, inline

u64 = np.uint64


@inline
def _solve(curvature: Array, gradient: Array, i: int | np.uint64, out: Array) -> None:
    """Invert `curvature[i]` in place, by Gauss-Jordan, and add its step to `out[i]`."""
    size = u64(gradient.shape[1])
    for p in range(size):  # it is positive definite, so no pivoting is needed
        pivot = 1 / curvature[i, p, p]
        curvature[i, p, p] = 1
        for r in range(size):
            curvature[i, p, r] *= pivot
        for q in range(size):
            if q != p:
                factor = curvature[i, q, p]
                curvature[i, q, p] = 0
                for r in range(size):
                    curvature[i, q, r] -= factor * curvature[i, p, r]
    for p in range(size):
        for q in range(size):
            out[i, p] += curvature[i, p, q] * gradient[i, q]


@bare
def solve_rows(start: int, stop: int, curvature: Array, gradient: Array, out: Array) -> None:
    """Zeros in `out` take each row's step, and `curvature` becomes its covariance."""
    for i in range(u64(start), u64(stop)):
        if gradient.shape[1] != 2:
            _solve(curvature, gradient, i, out)
            continue
        # The usual roll call, in a fifth of the time.
        first, cross, second = curvature[i, 0, 0], curvature[i, 1, 0], curvature[i, 1, 1]
        scale = 1 / (first * second - cross * cross)
        curvature[i, 0, 0], curvature[i, 1, 1] = second * scale, first * scale
        curvature[i, 0, 1] = curvature[i, 1, 0] = -cross * scale
        out[i, 0] = (second * gradient[i, 0] - cross * gradient[i, 1]) * scale
        out[i, 1] = (first * gradient[i, 1] - cross * gradient[i, 0]) * scale


@bare
def solve_chains(
    order: Array, ties: Array, curvature: Array, gradient: Array, out: Array, work: Array
) -> None:
    """As `solve_rows`, under a random walk too, by block elimination. `work` is one block.

    The step between rows `order[k - 1]` and `order[k]` has the precision `ties[k]`.
    """
    size = u64(gradient.shape[1])
    for k in range(len(order)):
        i, before, tie = u64(order[k]), u64(order[k - 1]), ties[k]
        for p in range(size):
            curvature[i, p, p] += tie + ties[k + 1]
            gradient[i, p] += tie * out[before, p]
            for q in range(size):
                curvature[i, p, q] -= tie * tie * curvature[before, p, q]
        _solve(curvature, gradient, i, out)
    for k in range(len(order) - 1, 0, -1):
        i, after = u64(order[k - 1]), u64(order[k])
        for p in range(size):
            for q in range(size):
                work[p, q] = ties[k] * curvature[i, p, q]
                out[i, p] += work[p, q] * out[after, q]
        for p in range(size):
            for s in range(size):
                part = 0.0
                for r in range(size):
                    part += work[p, r] * curvature[after, r, s]
                for q in range(size):
                    curvature[i, p, q] += part * work[q, s]
