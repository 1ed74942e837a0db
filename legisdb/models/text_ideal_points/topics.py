"""Fits the topics and their slants to the counts. `kernels/speeches.py` gives the model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise, starmap
from operator import iadd
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from legisdb.kernels import Array, speeches
from legisdb.kernels.sparse import Rows
from legisdb.kernels.speeches import f32
from legisdb.numeric import matrices
from legisdb.parallel import threads
from legisdb.progress import track

DISPERSION = 1.0  # the variance of one author's liking for one term
_SLANT_PRECISION = 10.0
_TERM_PRIOR, _TOPIC_PRIOR = 0.01, 0.02  # counts added to each term of a topic and topic of a text
_SETTLED = 0.01
_FEWEST_SWEEPS = 20  # topics start alike, so words move slowly at first
_SLANT_SWEEPS = 8
_TERMS_AT_ONCE, _TEXTS_AT_ONCE = 128, 2048  # so that their arrays stay in the cache
_STRIPES = 4


class SlantedTopics(NamedTuple):
    """Both are (terms, topics). An author at x uses a term at `neutral * exp(x * slant)`."""

    neutral: Array
    slant: Array


class Sums(NamedTuple):
    """As in `kernels.speeches`."""

    pull: Array
    lean: Array
    exposure: Array
    moments: Array


@dataclass(frozen=True)
class AuthoredCounts:
    """`by_text` is texts by terms. Text d is by `author[d]`; authors count from 0, in order."""

    by_text: sparse.csr_array
    author: Array

    @property
    def n_authors(self) -> int:
        return int(self.author[-1]) + 1

    @cached_property
    def _stripes(self) -> list[list[tuple[slice, Rows]]]:
        """Each stripe's blocks of texts, with their counts by term."""

        def blocks(stripe: tuple[int, int]) -> list[tuple[slice, Rows]]:
            cuts = np.linspace(*stripe, 2 + (stripe[1] - stripe[0]) // _TEXTS_AT_ONCE).astype(int)
            return [
                (texts, matrices.arrays(matrices.transposed(self.by_text[texts]).astype(f32)))
                for texts in starmap(slice, pairwise(cuts))
            ]

        worthwhile = max(self.by_text.nnz / (32 * self.by_text.shape[1]), 2)
        return threads.each(blocks, matrices.stripes(self.by_text.indptr, worthwhile))

    def by_author(self, values: Array | sparse.csr_array) -> Any:
        """The sum of each author's rows of `values`; sparse if they are."""
        n = len(self.author)
        return sparse.csr_array((np.ones(n, f32), (self.author, np.arange(n)))) @ values

    def of(self, texts: Array) -> AuthoredCounts:
        """These texts, with their authors numbered afresh."""
        return AuthoredCounts(
            self.by_text[texts], np.unique(self.author[texts], return_inverse=True)[1]
        )

    def even_intensity(self, n_topics: int) -> Array:
        return np.outer(self.by_text.sum(axis=1), np.full(n_topics, 1 / n_topics)).astype(f32)

    def sweep(self, intensity: Array, x: Array, topics: SlantedTopics) -> Sums:
        """Every sum, for authors at `x`."""
        pull, lean, given = self.shares(intensity, x, topics, DISPERSION, n_moments=2)
        exposure, rates = _rates(x.astype(f32), self.by_author(intensity), topics)
        return Sums(pull, lean, exposure, np.concatenate([given, rates]))

    def shares(
        self, intensity: Array, x: Array, topics: SlantedTopics, dispersion: float, n_moments: int
    ) -> tuple[Array, Array, Array]:
        """The sums over the non-zero counts: (pull, lean, the first `n_moments` moments).

        Stripes of texts add to moments of their own, so no sum depends on the threads.
        """
        author, authors = self.author.astype(np.int32), (x.astype(f32), self.by_author(intensity))
        pull, lean = np.zeros(intensity.shape, f32), np.zeros(len(intensity), f32)

        def add_up(stripe: list[tuple[slice, Rows]]) -> Array:
            moments = np.zeros((n_moments, *topics.neutral.shape), f32)
            scratch = np.empty(intensity.shape[1], f32)
            for some, cells in stripe:
                texts, sums = (author[some], intensity[some]), (pull[some], lean[some], moments)
                speeches.share_counts(cells, texts, authors, topics, dispersion, sums, scratch)
            return moments

        return pull, lean, reduce(iadd, threads.each(add_up, self._stripes))

    def next_intensity(self, intensity: Array, pull: Array, exposure: Array) -> Array:
        """The EM update: the count given to a topic, over the topic's total rate."""
        return intensity * pull / exposure[self.author] + f32(_TOPIC_PRIOR)


def _rates(x: Array, total_intensity: Array, topics: SlantedTopics) -> tuple[Array, Array]:
    """The sums over every author and term: (exposure, the last three moments)."""
    moments = np.empty((3, *topics.neutral.shape), f32)
    tiles = matrices.slices(len(topics.neutral), _TERMS_AT_ONCE)

    def add_up(stripe: int) -> Array:
        exposure = np.zeros((2, *total_intensity.shape), f32)
        for terms in tiles[stripe::_STRIPES]:
            threads.check_interrupt()
            neutral, slant = (values[terms].T.copy() for values in topics)
            own = np.zeros((3, *slant.shape), f32)
            scratch = np.empty_like(slant), np.empty(slant.shape[1], f32)
            speeches.add_rates(
                (x, total_intensity), (neutral, slant), DISPERSION, (exposure, own), *scratch
            )
            moments[:, terms] = own.mT
        return exposure

    return reduce(iadd, threads.each(add_up, range(_STRIPES))), moments


class NeutralFit(NamedTuple):
    intensity: Array
    topics: SlantedTopics
    iterations: int
    converged: bool


def random_topics(n_terms: int, n_topics: int, rng: np.random.Generator) -> SlantedTopics:
    neutral = rng.gamma(5, size=(n_terms, n_topics)).astype(f32)
    return SlantedTopics(neutral / neutral.sum(axis=0), np.zeros_like(neutral))


def fit_neutral(counts: AuthoredCounts, topics: SlantedTopics, max_iterations: int) -> NeutralFit:
    """Poisson factorisation by EM, until a sweep moves under 1% of the words to another topic."""
    intensity = counts.even_intensity(topics.neutral.shape[1])
    pooled = AuthoredCounts(counts.by_text, np.zeros_like(counts.author))
    for iteration in track(range(1, max_iterations + 1), "Topics"):
        pull, _, (given,) = pooled.shares(intensity, np.zeros(1), topics, 0.0, n_moments=1)
        exposure = topics.neutral.sum(axis=0, keepdims=True)
        before, intensity = intensity, pooled.next_intensity(intensity, pull, exposure)
        neutral = given + f32(_TERM_PRIOR)
        topics = SlantedTopics(neutral / neutral.sum(axis=0), topics.slant)
        moved = abs(intensity - before).sum() / (2 * before.sum())
        if iteration >= _FEWEST_SWEEPS and moved < _SETTLED:
            return NeutralFit(intensity, topics, iteration, True)
    return NeutralFit(intensity, topics, max_iterations, False)


def fit_slants(counts: AuthoredCounts, start: NeutralFit, x: Array) -> tuple[Array, SlantedTopics]:
    """Intensities, neutral rates and slants together, for authors at `x`."""
    intensity, topics = start.intensity, start.topics
    for _ in range(_SLANT_SWEEPS):
        sums = counts.sweep(intensity, x, topics)
        intensity = counts.next_intensity(intensity, sums.pull, sums.exposure[0])
        topics = updated(topics, sums.moments)
    return intensity, topics


def updated(topics: SlantedTopics, moments: Array) -> SlantedTopics:
    """A Newton step for each slant, under a normal prior, with its neutral rate maximised out.

    Each topic keeps its total rate and a mean slant of 0: how much an author says on a topic is
    left to the intensities, and only the wording tells of their position.
    """
    given, given_x, rate, rate_x, rate_xx = moments
    given, rate = np.maximum(given, 0), np.maximum(rate, f32(1e-20))  # differences are rounded
    mean_x = rate_x / (rate + f32(_TERM_PRIOR))
    information = np.maximum(rate_xx - mean_x * rate_x, 0)
    gradient = given_x - rate_x - mean_x * (given - rate)
    slant = (gradient + information * topics.slant) / (information + f32(_SLANT_PRECISION))
    slant -= np.average(slant, axis=0, weights=rate)
    ratio = (given + f32(_TERM_PRIOR)) / rate * np.exp(mean_x * (topics.slant - slant))
    return SlantedTopics(topics.neutral * ratio / np.average(ratio, axis=0, weights=rate), slant)
