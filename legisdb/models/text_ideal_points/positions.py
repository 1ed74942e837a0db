"""Authors' positions: how alike they are, and where a model's topics place them."""

from __future__ import annotations

from functools import reduce
from operator import iadd
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import linalg, special

from legisdb.errors import FitError
from legisdb.kernels import Array
from legisdb.kernels.speeches import f32
from legisdb.models.text_ideal_points.topics import (
    DISPERSION,
    AuthoredCounts,
    NeutralFit,
    SlantedTopics,
    updated,
)
from legisdb.numeric import matrices
from legisdb.parallel import threads

FEWEST_TEXTS = 5  # for a standard error
_FOLDS = 10
_PLACING_SWEEPS = 8
_LEAST_VARIANCE = 0.05
_CELLS_AT_ONCE, _AUTHORS_AT_ONCE = 1 << 16, 128
_MOST_LANDMARKS = 1000


def landmarks_of(counts: AuthoredCounts) -> Array:
    """The authors whom all are compared with: everyone, or if they are many, the wordiest."""
    n_words = counts.by_author(counts.by_text.sum(axis=1))
    return np.sort(np.argsort(-n_words, kind="stable")[:_MOST_LANDMARKS])


def likeness(counts: AuthoredCounts, landmarks: Array, fitted: NeutralFit) -> Array:
    """(authors, landmarks): the cosine of their words' departures from what their topics predict.

    An author's likeness to themself is 0, so that nobody's own habits can make a dimension.
    """
    observed = counts.by_author(counts.by_text).tocsc()
    on_topic, rates = counts.by_author(fitted.intensity), fitted.topics.neutral
    # The priors leave each term's and each author's expected total a little off the observed.
    rates = rates * (observed.sum(axis=0) / (rates @ on_topic.sum(axis=0)))[:, None]
    on_topic = on_topic * (observed.sum(axis=1) / (on_topic @ rates.sum(axis=0)))[:, None]
    observed, on_topic, rates = (values.astype(f32) for values in (observed, on_topic, rates))
    products, squares = np.zeros((len(on_topic), len(landmarks))), np.zeros(len(on_topic))
    for terms in matrices.slices(len(rates), 512):
        threads.check_interrupt()
        expected = on_topic @ rates[terms].T
        spread = np.sqrt(_LEAST_VARIANCE + expected + DISPERSION * expected**2)
        residuals = np.clip((observed[:, terms].toarray() - expected) / spread, -3, 3)
        products += residuals @ residuals[landmarks].T
        squares += np.einsum("av,av->a", residuals, residuals)
    lengths = np.sqrt(squares) + 1e-12
    products[landmarks, np.arange(len(landmarks))] = 0
    return products / np.outer(lengths, lengths[landmarks])


def first_component(similarity: Array, landmarks: Array) -> tuple[Array, float]:
    """Everyone's standardised score on the landmarks' first principal component.

    Also returns the second's eigenvalue over the first's.
    """
    centred = similarity - similarity[landmarks].mean(axis=0)
    centred -= centred.mean(axis=1)[:, None]
    n = len(landmarks)
    values, vectors = linalg.eigh(centred[landmarks], subset_by_index=[n - 2, n - 1])
    first = max(values[1], 1e-12)
    x = centred @ vectors[:, 1] / first
    return standardised(x * np.sign(x[abs(x).argmax()])), values[0] / first


def standardised(x: Array) -> Array:
    return (x - x.mean()) / spread_of(x)


def spread_of(x: Array) -> float:
    if (spread := float(x.std(ddof=1))) < 1e-7:
        raise FitError("These authors do not differ in their wording, so there is no scale.")
    return spread


def evidence(counts: AuthoredCounts, topics: SlantedTopics) -> Array:
    """(2, texts): the slope of a text's log likelihood in x is taken as first - second * x.

    The line passes through the slopes at x = -1 and 1, with the text's intensities fitted at each.
    """
    slopes = []
    for end in (-1, 1):
        rates = topics.neutral * np.exp(end * topics.slant)
        x = np.full(counts.n_authors, end)
        intensity = counts.even_intensity(rates.shape[1])
        for _ in range(_PLACING_SWEEPS):
            pull, lean, _ = counts.shares(intensity, x, topics, DISPERSION, n_moments=0)
            before, totals = intensity, counts.by_author(intensity)
            exposure = _weighted_sums(totals, rates, rates)
            intensity = counts.next_intensity(before, pull, exposure)
        mean_slant = _weighted_sums(totals, rates, rates * topics.slant) / exposure
        slopes.append(lean - (before * pull * mean_slant[counts.author]).sum(axis=1))
    left, right = slopes
    return np.array([left + right, left - right], float) / 2


def _weighted_sums(total_intensity: Array, rates: Array, values: Array) -> Array:
    """(authors, topics): `values` summed over terms, with each author's weights for them.

    It gives `Sums.exposure` for authors who all have the same `rates`, at far less cost.
    """

    def of(authors: slice) -> Array:
        own = f32(DISPERSION) * total_intensity[authors]
        tiles = matrices.slices(len(rates), _CELLS_AT_ONCE // _AUTHORS_AT_ONCE)
        return reduce(iadd, (1 / (1 + own @ rates[terms].T) @ values[terms] for terms in tiles))

    return np.concatenate(threads.each(of, matrices.slices(len(total_intensity), _AUTHORS_AT_ONCE)))


def held_out_evidence(
    counts: AuthoredCounts, intensity: Array, topics: SlantedTopics, x: Array
) -> Array:
    """`evidence`, from topics that are updated without the text's author.

    Otherwise an author's words would vouch for the position that they had been given.
    """
    moments = counts.sweep(intensity, x, topics).moments
    fold = np.argsort(np.argsort(x, kind="stable")) % _FOLDS
    found = np.empty((2, len(counts.author)))

    def place(held: int) -> None:
        texts = np.flatnonzero(fold[counts.author] == held)
        own = counts.of(texts)
        theirs = own.sweep(intensity[texts], x[fold == held], topics).moments
        found[:, texts] = evidence(own, updated(topics, moments - theirs))

    threads.each(place, np.unique(fold))
    return found


class AuthorPositions(NamedTuple):
    """For each author. `variance` is what comes of having only a sample of their texts."""

    estimate: Array
    variance: Array
    freedom: Array  # the degrees of freedom of `variance`
    n_texts: Array

    def rescaled(self, centre: float, unit: float) -> AuthorPositions:
        estimate = (self.estimate - centre) / unit
        return self._replace(estimate=estimate, variance=self.variance / unit**2)

    def columns(self, model_se: float | None) -> dict[str, pa.Array]:
        """With the error of the model itself added. Intervals are Welch and Satterthwaite's."""
        variance = self.variance + (model_se or 0) ** 2
        freedom = self.freedom * (variance / np.maximum(self.variance, 1e-12)) ** 2
        se = np.sqrt(variance)
        reach = special.stdtrit(np.clip(freedom, 1, 1e6), 0.975) * se
        errors = {"se": se, "ci_low": self.estimate - reach, "ci_high": self.estimate + reach}
        unknown = (self.n_texts < FEWEST_TEXTS) | (model_se is None)
        masked = {name: pa.array(values, mask=unknown) for name, values in errors.items()}
        return {"estimate": pa.array(self.estimate)} | masked


def solve(counts: AuthoredCounts, found: Array) -> AuthorPositions:
    """Where each author's `evidence` balances, under a standard normal prior.

    Words come in bursts, so the errors are a sandwich over texts, each corrected for its leverage.
    """
    slope, information = found[0], np.maximum(found[1], 1e-9)
    total = counts.by_author(information)
    estimate = counts.by_author(slope) / (total + 1)
    leverage = information / total[counts.author]
    residual = slope - leverage * counts.by_author(slope)[counts.author]
    variance = counts.by_author(residual**2 / np.maximum(1 - leverage, 1e-9))
    freedom = np.maximum(1 / counts.by_author(leverage**2) - 1, 1)
    return AuthorPositions(
        estimate, variance / (total + 1) ** 2, freedom, np.bincount(counts.author)
    )
