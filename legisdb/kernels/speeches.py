"""Passes over the counts for text-based ideal points (Vafa, Naidu and Blei 2020).

Text d, by author a at position x[a], holds term v at the Poisson rate

    sum over topics k of  intensity[d, k] * neutral[v, k] * exp(x[a] * slant[v, k])

The paper calls intensity theta, neutral beta and slant eta. People repeat their own words, so an
author's cells for a term have the weight 1 / (1 + dispersion * the author's expected count), as in
a negative binomial regression. Everything is in single precision.

`authors` is (x, the sum of their texts' intensities), and `topics` is (neutral, slant). The kernels
add to weighted sums:

- `pull` (texts, topics): the count given to the topic, over its intensity;
- `lean` (texts,): the count given to each topic and term, times its slant;
- `exposure` (2, authors, topics): the rate for one unit of intensity, then that times slant;
- `moments` (5, terms, topics): the count given times 1 and x, then the rate times 1, x and x^2.
"""

import numpy as np

from legisdb.kernels import Array, bare, inline
from legisdb.kernels.sparse import Rows, u32, u64

f32 = np.float32
_LEAST_RATE = f32(1e-30)


@inline
def _exp(z: np.float32) -> np.float32:
    """exp(z / 32) by its series, to the 32nd power. Unlike the library's, it can be vectorised."""
    z *= f32(1 / 32)
    y = f32(1) + z * (f32(1) + z * (f32(1 / 2) + z * (f32(1 / 6) + z * f32(1 / 24))))
    y *= y
    y *= y
    y *= y
    y *= y
    return y * y


@bare
def share_counts(
    by_term: Rows,
    texts: tuple[Array, Array],
    authors: tuple[Array, Array],
    topics: tuple[Array, Array],
    dispersion: float,
    sums: tuple[Array, Array, Array],
    rate: Array,
) -> None:
    """Share some texts' counts among the topics, for (pull, lean, up to two moments).

    `texts` is (author, intensity), with each author's together. `rate` is scratch, (topics,).
    """
    ends, rows, counts = by_term
    author, intensity = texts
    x, total_intensity = authors
    neutral, slant = topics
    pull, lean, moments = sums
    n_topics = u64(len(rate))
    for v in range(u64(len(neutral))):
        last, place, weight = -1, f32(np.nan), f32(1)
        for at in range(u64(ends[v]), u64(ends[v + u64(1)])):
            d = u32(rows[at])
            if author[d] != last:
                last, own = author[d], u32(author[d])
                if x[own] != place:
                    place = x[own]
                    for k in range(n_topics):
                        rate[k] = neutral[v, k] * _exp(place * slant[v, k])
                expected = f32(0)
                for k in range(n_topics if dispersion else u64(0)):
                    expected += rate[k] * total_intensity[own, k]
                weight = f32(1) / (f32(1) + f32(dispersion) * expected)
            expected, slanted = _LEAST_RATE, f32(0)
            for k in range(n_topics):
                part = intensity[d, k] * rate[k]
                expected += part
                slanted += part * slant[v, k]
            ratio = weight * counts[at] / expected
            lean[d] += ratio * slanted
            for k in range(n_topics):
                pull[d, k] += ratio * rate[k]
            for power in range(len(moments)):
                for k in range(n_topics):
                    moments[power, v, k] += ratio * rate[k] * intensity[d, k]
                ratio *= place


@bare
def add_rates(
    authors: tuple[Array, Array],
    topics: tuple[Array, Array],
    dispersion: float,
    sums: tuple[Array, Array],
    rate: Array,
    weight: Array,
) -> None:
    """Every author's rate for a few terms, used or not, for (exposure, the last three moments).

    Here `topics`, the moments and the scratch `rate` are (topics, terms), for long inner loops.
    """
    x, total_intensity = authors
    neutral, slant = topics
    exposure, moments = sums
    n_topics, n_terms = u64(len(rate)), u64(len(weight))
    for a in range(u64(len(x))):
        place = x[a]
        for v in range(n_terms):
            weight[v] = 0
        for k in range(n_topics):
            total = total_intensity[a, k]
            for v in range(n_terms):
                rate[k, v] = neutral[k, v] * _exp(place * slant[k, v])
                weight[v] += rate[k, v] * total
        for v in range(n_terms):
            weight[v] = f32(1) / (f32(1) + f32(dispersion) * weight[v])
        for k in range(n_topics):
            total, plain, slanted = total_intensity[a, k], f32(0), f32(0)
            for v in range(n_terms):
                weighted = weight[v] * rate[k, v]
                plain += weighted
                slanted += weighted * slant[k, v]
                moments[0, k, v] += weighted * total
                moments[1, k, v] += weighted * (total * place)
                moments[2, k, v] += weighted * (total * place * place)
            exposure[0, a, k] += plain
            exposure[1, a, k] += slanted
