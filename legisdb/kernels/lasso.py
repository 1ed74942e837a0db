"""Coordinate descent for the lasso, on sparse columns that are centred without being filled in.

`columns` has a row for each term, and `uses` weighs each text.
"""

import numpy as np

from legisdb.kernels import Array, kernel
from legisdb.kernels.sparse import Rows

u32, u64 = np.uint32, np.uint64


@kernel
def moments(start: int, stop: int, columns: Rows, uses: Array, out: Array) -> None:
    """Each term's mean, and its sum of squares about that, which is 0 if it never varies."""
    (ends, rows, values), n = columns, uses.sum()
    for j in range(start, stop):
        total = square = 0.0
        for at in range(u64(ends[j]), u64(ends[j + 1])):
            total += uses[u32(rows[at])] * values[at]
            square += uses[u32(rows[at])] * values[at] * values[at]
        spread = square - total * total / n
        out[j, 0], out[j, 1] = total / n, spread if spread > 1e-10 * square else 0.0


@kernel
def descend(
    columns: Rows,
    uses: Array,
    spreads: Array,
    chosen: Array,
    penalty: float,
    weights: Array,
    residual: Array,
) -> float:
    """One sweep over the `chosen` terms, to lower `|residual - its mean|^2 / 2 + penalty |w|_1`.

    `spreads` is from `moments`. `weights`, one for each of `chosen`, and `residual` change in
    place. Returns the largest move of the fit, as a sum of squares.
    """
    (ends, rows, values), n = columns, uses.sum()
    total, largest = (uses * residual).sum(), 0.0
    for k, j in enumerate(chosen):
        mean, square = spreads[j]
        slope = weights[k] * square - mean * total
        for at in range(u64(ends[j]), u64(ends[j + 1])):
            slope += values[at] * uses[u32(rows[at])] * residual[u32(rows[at])]
        step = np.sign(slope) * max(abs(slope) - penalty, 0.0) / square - weights[k]
        if step:
            for at in range(u64(ends[j]), u64(ends[j + 1])):
                residual[u32(rows[at])] -= step * values[at]
            weights[k] += step
            total -= step * mean * n
            largest = max(largest, step * step * square)
    return largest
