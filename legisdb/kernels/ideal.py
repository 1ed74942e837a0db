"""Variational updates of the ideal point model, for members and roll calls alike.

A vote's log odds are `eta = own[i] . other[j]`, where a roll call's row is its discriminations
and then its difficulty, and a member's is their ideal point and then a constant 1. Under a
Gaussian posterior for each row, the delta method gives

    E[log p(vote)] = log sigmoid(vote * eta) - w * Var[eta] / 2,    w = p (1 - p),
    Var[eta] = other[j]' Cov[own[i]] other[j] + own[i]' Cov[other[j]] own[i].
"""

import numpy as np

from legisdb.kernels import Array, bare, inline
from legisdb.kernels.layout import LANES, Runs

f32 = np.float32
u64 = np.uint64
Terms = tuple[Array, Array, Array, Array, Array, Array]


@inline
def decay(t: np.float32) -> np.float32:
    """exp(-t) for t >= 0, within 3e-6, as a polynomial that LLVM can vectorise."""
    u = (t if t < f32(20) else f32(20)) * f32(-1 / 32)
    e = f32(1 / 24) + u * (f32(1 / 120) + u * f32(1 / 720))
    e = u * (f32(1) + u * (f32(1 / 2) + u * (f32(1 / 6) + u * e)))
    # Squaring 1 + e with the 1 left out keeps the small digits.
    e *= f32(2) + e
    e *= f32(2) + e
    e = (f32(1) + e) * (f32(1) + e)
    e *= e
    return e * e


@inline
def _log1p(e: np.float32) -> np.float32:
    """log(1 + e) for e from 0 to 1."""
    z = e / (f32(2) + e)
    s = z * z
    tail = f32(2 / 7) + s * (f32(2 / 9) + s * f32(2 / 11))
    return z * (f32(2) + s * (f32(2 / 3) + s * (f32(2 / 5) + s * tail)))


def vote_terms(
    start: int,
    stop: int,
    votes: Runs,
    own: Array,
    own_covariance: Array,
    other: Array,
    skew: bool,
    out: Terms,
) -> None:
    """What each row's votes say of its parameters.

    `other` is float32, with a column for each row of the other side and `LANES` of zeros: its
    means, then the lower triangle of its covariance. Zeros in `out` take, for each row: the log
    likelihood at the means; the votes on the right side of the cutting line; the gradient in its
    free parameters; the information `sum(w other other')`; `blur = sum(w Cov[other])`; and
    `sum(w Var[eta])`. Without `skew`, the gradient holds w fixed in the variance term.
    """
    if own.shape[1] == 2 and not skew:
        _line_terms(
            start, stop, votes, own, own_covariance, other, out, np.empty((2, other.shape[1]), f32)
        )
    else:
        scratch = np.zeros((3, other.shape[1]), f32)
        _any_terms(start, stop, votes, own, own_covariance, other, skew, out, *scratch)


@bare
def _line_terms(
    start: int,
    stop: int,
    votes: Runs,
    own: Array,
    own_covariance: Array,
    other: Array,
    out: Terms,
    scratch: Array,
) -> None:
    """For one dimension, where one loop makes every sum. `other` has all five of its rows."""
    span_ends, spans, cells = votes
    value, correct, gradient, information, blur, uncertainty = out
    for i in range(u64(start), u64(stop)):
        slope, level = f32(own[i, 0]), f32(own[i, 1])
        total = hits = g0 = g1 = i00 = i10 = i11 = b00 = b10 = b11 = f32(0)
        for span in range(u64(span_ends[i]), u64(span_ends[i + u64(1)])):
            base, first = u64(spans[span, 0]), u64(spans[span, 2])
            n = u64((spans[span, 1] + LANES - 1) & -LANES)
            for k in range(n):  # in one loop, the processor would wait on so long a chain of steps
                eta = slope * other[0, base + k] + level * other[1, base + k]
                scratch[0, k], scratch[1, k] = eta, decay(abs(eta))
            for k in range(n):
                at, vote = base + k, f32(cells[first + k])
                x, y, margin, e = other[0, at], other[1, at], vote * scratch[0, k], scratch[1, k]
                likely = f32(1) / (f32(1) + e)
                miss = vote * (e * likely if margin > 0 else likely)
                w = abs(vote) * e * likely * likely
                total += (margin if margin < 0 else f32(0)) - abs(vote) * _log1p(e)
                hits += f32(margin > 0)
                g0 += miss * x
                g1 += miss * y
                i00 += w * x * x
                i10 += w * x * y
                i11 += w * y * y
                b00 += w * other[2, at]
                b10 += w * other[3, at]
                b11 += w * other[4, at]
        pull0, pull1 = b00 * slope + b10 * level, b10 * slope + b11 * level
        value[i], correct[i], gradient[i, 0], information[i, 0, 0] = total, hits, g0 - pull0, i00
        blur[i, 0, 0], blur[i, 0, 1], blur[i, 1, 0], blur[i, 1, 1] = b00, b10, b10, b11
        variance = pull0 * slope + pull1 * level + i00 * own_covariance[i, 0, 0]
        if gradient.shape[1] > 1:
            gradient[i, 1], information[i, 1, 1] = g1 - pull1, i11
            information[i, 0, 1] = information[i, 1, 0] = i10
            variance += 2 * i10 * own_covariance[i, 1, 0] + i11 * own_covariance[i, 1, 1]
        uncertainty[i] = variance


@bare
def _any_terms(
    start: int,
    stop: int,
    votes: Runs,
    own: Array,
    own_covariance: Array,
    other: Array,
    skew: bool,
    out: Terms,
    eta: Array,
    spread: Array,
    w: Array,
) -> None:
    span_ends, spans, cells = votes
    value, correct, gradient, information, blur, uncertainty = out
    size, free = own.shape[1], gradient.shape[1]
    for i in range(start, stop):
        for span in range(span_ends[i], span_ends[i + 1]):
            base, first = u64(spans[span, 0]), u64(spans[span, 2])
            n = u64((spans[span, 1] + LANES - 1) & -LANES)
            mean, second = f32(own[i, 0]), f32(own[i, 1])
            for k in range(n):
                eta[k] = mean * other[0, base + k] + second * other[1, base + k]
            for p in range(2, size):
                mean = f32(own[i, p])
                for k in range(n):
                    eta[k] += mean * other[p, base + k]
            for p in range(size if skew else 0):
                for q in range(p + 1):
                    entry, twice = size + p * (p + 1) // 2 + q, 1 + (q < p)
                    mine = f32(twice * own_covariance[i, p, q])
                    theirs = f32(twice * own[i, p] * own[i, q])
                    for k in range(n):
                        spread[k] += mine * other[p, base + k] * other[q, base + k]
                    for k in range(n if entry < len(other) else u64(0)):
                        spread[k] += theirs * other[entry, base + k]
            total = hits = f32(0)
            for k in range(n):
                vote = f32(cells[first + k])
                margin = vote * eta[k]
                e = decay(abs(margin))
                likely = f32(1) / (f32(1) + e)
                miss = e * likely if margin > 0 else likely
                w[k] = abs(vote) * e * likely * likely
                total += (margin if margin < 0 else f32(0)) - abs(vote) * _log1p(e)
                hits += f32(margin > 0)
                eta[k] = vote * (miss + w[k] * spread[k] * (f32(0.5) - miss))  # the slope in eta
                spread[k] = 0
            value[i] += total
            correct[i] += hits
            for p in range(size):
                for q in range(p + 1):
                    entry = size + p * (p + 1) // 2 + q
                    slope = square = vague = f32(0)
                    if p < free:
                        for k in range(n):
                            slope += eta[k] * other[p, base + k]
                            square += w[k] * other[p, base + k] * other[q, base + k]
                        gradient[i, p] += slope if q == 0 else 0
                        information[i, p, q] = information[i, q, p] = information[i, p, q] + square
                    for k in range(n if entry < len(other) else u64(0)):
                        vague += w[k] * other[entry, base + k]
                    blur[i, p, q] = blur[i, q, p] = blur[i, p, q] + vague
        for p in range(size):
            for q in range(size):
                uncertainty[i] += own[i, p] * blur[i, p, q] * own[i, q]
                if p < free:
                    gradient[i, p] -= blur[i, p, q] * own[i, q]
                if p < free and q < free:
                    uncertainty[i] += information[i, p, q] * own_covariance[i, p, q]


def coupling(
    start: int,
    votes: Runs,
    rollcalls: Array,
    members: Array,
    whitening: Array,
    first: int,
    out: Array,
) -> None:
    """How roll calls from `start` on tie members together, for the joint information matrix.

    `out[j, :, d, i]` becomes `w * discrimination[d] * whitening[start + j] @ members[:, first + i]`
    in float32. `members` (transposed) is float32 too.
    """
    scratch = np.empty((2, out.shape[3]), f32)
    _coupling(start, votes, rollcalls, members, whitening, first, out, *scratch)


@bare
def _coupling(
    start: int,
    votes: Runs,
    rollcalls: Array,
    members: Array,
    whitening: Array,
    first: int,
    out: Array,
    w: Array,
    mixed: Array,
) -> None:
    span_ends, spans, cells = votes
    size = len(members)
    for j in range(start, start + len(out)):
        for span in range(span_ends[j], span_ends[j + 1]):
            column, n, at = u64(spans[span, 0]), u64(spans[span, 1]), u64(spans[span, 2])
            target = column - u64(first)
            for p in range(size):
                mean = f32(rollcalls[j, p])
                for k in range(n):
                    w[k] = mean * members[p, column + k] + (w[k] if p else f32(0))
            for k in range(n):
                e = decay(abs(w[k]))
                w[k] = abs(f32(cells[at + k])) * e / ((f32(1) + e) * (f32(1) + e))
            for p in range(size):
                for q in range(size):
                    factor = f32(whitening[j, p, q])
                    for k in range(n):
                        mixed[k] = factor * members[q, column + k] + (mixed[k] if q else f32(0))
                for d in range(out.shape[2]):
                    discrimination = f32(rollcalls[j, d])
                    for k in range(n):
                        out[j - start, p, d, target + k] = discrimination * w[k] * mixed[k]
