"""Wordfish's one step, which serves words and texts alike.

With its intercept maximised out, a word's Poisson likelihood in its slope t is
`t * moment - total * ln sum_i exp(log_weight_i + t * x_i)`, where x holds the texts' positions
and log_weight their intercepts. A text's likelihood is the same, with the words in their place.
"""

import math

import numpy as np

from legisdb.kernels import Array, inline, kernel

_NODES = 16
# With |t| * width at most this, 16 Chebyshev nodes interpolate exp(t x) to about 1e-12.
_REACH = 4.0
_ANGLES = np.pi * (np.arange(_NODES) + 0.5) / _NODES
_CHEBYSHEV = np.cos(_ANGLES)
_BARYCENTRIC = np.sin(_ANGLES) * (-1.0) ** np.arange(_NODES)


@kernel
def condense(x: Array, log_weight: Array, bound: float) -> tuple[Array, Array, Array]:
    """Fewer points (x, log_weight, factor) with the same sum of `factor * exp(log_weight + t x)`.

    That holds for |t| <= bound. Each point hands its weight to the Chebyshev nodes of its bin, so
    that a pass costs nodes, not texts, for each word. Points that are few already stay as they are.
    """
    low, width = x.min(), _REACH / bound
    bins = ((x - low) / width).astype(np.int64)
    peak = np.full(bins.max() + 1, -np.inf)
    for i in range(len(x)):
        peak[bins[i]] = max(peak[bins[i]], log_weight[i])
    used = np.flatnonzero(peak > -np.inf)
    if len(used) * _NODES >= len(x):
        return x.copy(), log_weight.copy(), np.ones(len(x))
    factor = np.zeros((len(peak), _NODES))
    share = np.empty(_NODES)
    for i in range(len(x)):
        place = 2 * ((x[i] - low) / width - bins[i]) - 1
        for node in range(_NODES):
            gap = place - _CHEBYSHEV[node]
            share[node] = _BARYCENTRIC[node] / (gap if gap else 1e-100)
        weight = math.exp(log_weight[i] - peak[bins[i]]) / share.sum()
        for node in range(_NODES):
            factor[bins[i], node] += weight * share[node]
    nodes = low + width * (used.reshape(-1, 1) + (_CHEBYSHEV + 1) / 2)
    return nodes.ravel(), np.repeat(peak[used], _NODES), factor[used].ravel()


@inline
def _tilted(t: float, x: Array, log_weight: Array, factor: Array) -> tuple[float, float, float]:
    """The log sum of the weights tilted by exp(t x), and x's mean and variance under them."""
    peak, origin = -np.inf, 0.0
    for i in range(len(x)):
        if log_weight[i] + t * x[i] > peak:
            peak, origin = log_weight[i] + t * x[i], x[i]
    total = first = second = 0.0
    for i in range(len(x)):
        weight = factor[i] * math.exp(log_weight[i] + t * x[i] - peak)
        total += weight
        first += weight * (x[i] - origin)
        second += weight * (x[i] - origin) ** 2
    mean = first / total
    return peak + math.log(total), origin + mean, max(second / total - mean * mean, 0.0)


@kernel
def tabulate(
    start: int, stop: int, points: tuple[Array, Array, Array], bound: float, table: Array
) -> None:
    """Fill `table`, (knots, 3), with the tilted log sum, mean and variance from -bound to bound."""
    x, log_weight, factor = points
    for knot in range(start, stop):
        t = bound * (2 * knot / (len(table) - 1) - 1)
        table[knot, 0], table[knot, 1], table[knot, 2] = _tilted(t, x, log_weight, factor)


@inline
def _looked_up(t: float, bound: float, table: Array) -> tuple[float, float, float]:
    """The same three, by the quintic through two knots: they are a function and its derivatives."""
    h = 2 * bound / (len(table) - 1)
    knot = min(int((t + bound) / h), len(table) - 2)
    u = (t + bound) / h - knot
    c0, c1, c2 = table[knot, 0], h * table[knot, 1], h * h * table[knot, 2] / 2
    # What the quadratic from the left knot misses at the right one, in value, slope and curvature.
    e0 = table[knot + 1, 0] - c0 - c1 - c2
    e1 = h * table[knot + 1, 1] - c1 - 2 * c2
    e2 = h * h * table[knot + 1, 2] - 2 * c2
    c3, c4, c5 = 10 * e0 - 4 * e1 + e2 / 2, -15 * e0 + 7 * e1 - e2, 6 * e0 - 3 * e1 + e2 / 2
    value = c0 + u * (c1 + u * (c2 + u * (c3 + u * (c4 + u * c5))))
    slope = c1 + u * (2 * c2 + u * (3 * c3 + u * (4 * c4 + u * 5 * c5)))
    curvature = 2 * c2 + u * (6 * c3 + u * (12 * c4 + u * 20 * c5))
    return value, slope / h, max(curvature / (h * h), 0.0)


@kernel
def solve_slopes(
    start: int,
    stop: int,
    points: tuple[Array, Array, Array],
    table: Array,
    data: Array,
    bound: float,
    solved: Array,
) -> None:
    """Maximise each row's likelihood, less `precision * t^2 / 2`, over |t| <= bound.

    `data` is (rows, 3): total, moment, precision. `solved` is (rows, 3): slope (the start on the
    way in), intercept, information. Newton's method, falling back on bisection. Sums over
    `points` are read from `table`, unless that is empty.
    """
    x, log_weight, factor = points
    for row in range(start, stop):
        total, moment, precision = data[row]
        t, low, high = min(max(solved[row, 0], -bound), bound), -bound, bound
        for _ in range(200):
            if len(table):
                log_sum, mean, variance = _looked_up(t, bound, table)
            else:
                log_sum, mean, variance = _tilted(t, x, log_weight, factor)
            step = (moment - total * mean - precision * t) / (total * variance + precision)
            if abs(step) < 1e-6:
                t += step
                log_sum += step * (mean + step * variance / 2)
                break
            low, high = (t, high) if step > 0 else (low, t)
            if high - low < 1e-9:
                break
            t += min(max(step, -2.0), 2.0)
            if not low < t < high:
                t = (low + high) / 2
        solved[row, 0] = t
        solved[row, 1] = math.log(total) - log_sum
        solved[row, 2] = total * variance
