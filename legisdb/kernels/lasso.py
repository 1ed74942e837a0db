"""Coordinate descent for the lasso, on sparse columns that are centred without being filled in."""

import numpy as np

from legisdb.kernels import Array, kernel

u64 = np.uint64


@kernel
def descend(
    columns: tuple[Array, Array, Array],
    means: Array,
    squares: Array,
    chosen: Array,
    penalty: float,
    tolerance: float,
    sweeps: int,
    weights: Array,
    residual: Array,
) -> bool:
    """Lower `|residual - its mean|^2 / 2 + penalty * |weights|_1` over the `chosen` columns.

    `columns` is (indptr, indices, data); `squares` has each one's sum of squares about its mean.
    `weights` and `residual` change in place. True once no step moves the fit by `tolerance`,
    as a sum of squares.
    """
    ends, rows, values = columns
    total = residual.sum()
    for _ in range(sweeps):
        largest = 0.0
        for j in chosen:
            slope = weights[j] * squares[j] - means[j] * total
            for at in range(u64(ends[j]), u64(ends[j + 1])):
                slope += values[at] * residual[u64(rows[at])]
            step = np.sign(slope) * max(abs(slope) - penalty, 0.0) / squares[j] - weights[j]
            if step:
                for at in range(u64(ends[j]), u64(ends[j + 1])):
                    residual[u64(rows[at])] -= step * values[at]
                weights[j] += step
                total -= step * means[j] * len(residual)
                largest = max(largest, step * step * squares[j])
        if largest <= tolerance:
            return True
    return False
