"""The steps from counts to a scale, and the error that comes of learning its topics and slants."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from legisdb.kernels import Array
from legisdb.models.text_ideal_points import positions
from legisdb.models.text_ideal_points.positions import FEWEST_TEXTS, AuthorPositions
from legisdb.models.text_ideal_points.topics import (
    AuthoredCounts,
    NeutralFit,
    SlantedTopics,
    fit_neutral,
    fit_slants,
    random_topics,
)
from legisdb.parallel import threads

FEWEST_AUTHORS = 10
_CARRYING_SWEEPS = 10  # to carry a half's topics over to all the texts


class SpeechScale(NamedTuple):
    """`positions` have mean 0 and sd 1: they are (x - centre) / unit, for the x of `topics`."""

    intensity: Array
    topics: SlantedTopics
    positions: AuthorPositions
    centre: float
    unit: float

    def reversed(self) -> SpeechScale:
        topics = SlantedTopics(self.topics.neutral, -self.topics.slant)
        return SpeechScale(
            self.intensity, topics, self.positions.rescaled(0, -1), -self.centre, self.unit
        )


class Diagnosis(NamedTuple):
    model_se: float | None
    runner_up: float  # the strength of the second dimension, as a share of the first's
    iterations: int
    converged: bool


def fit_scale(
    counts: AuthoredCounts, n_topics: int, seed: int, max_iterations: int
) -> tuple[SpeechScale, Diagnosis]:
    """Topics are learned three times: from all the texts, and from each half of every author's.

    One set of topics may take a side's cause for a subject, or miss a subject and take it for a
    side, so the first guess follows the median of the three. The halves also measure the error.
    """
    rng = np.random.default_rng(seed)
    halves = _halves(counts, rng)
    whole, *half_fits = (
        fit_neutral(own, random_topics(own.by_text.shape[1], n_topics, rng), max_iterations)
        for own in (counts, *halves)
    )
    carried = [fit_neutral(counts, half.topics, _CARRYING_SWEEPS) for half in half_fits]
    landmarks = positions.landmarks_of(counts)
    likeness = threads.each(partial(positions.likeness, counts, landmarks), [whole, *carried])
    guess, runner_up = positions.first_component(np.median(likeness, axis=0), landmarks)

    def replicate(side: int) -> AuthorPositions:
        half, fit = halves[side], half_fits[side]
        # One step of power iteration gives the half a guess of its own, on the same dimension.
        own_guess = positions.likeness(half, landmarks, fit) @ guess[landmarks]
        return _scale(half, fit, positions.standardised(own_guess)).positions

    model_se = _model_se(*threads.each(replicate, [0, 1]))
    diagnosis = Diagnosis(model_se, runner_up, whole.iterations, whole.converged)
    return _scale(counts, whole, guess), diagnosis


def _halves(counts: AuthoredCounts, rng: np.random.Generator) -> list[AuthoredCounts]:
    """Each author's texts, dealt at random. An author's only text goes in both."""
    shuffled = np.lexsort([rng.random(len(counts.author)), counts.author])
    only = np.flatnonzero(np.bincount(counts.author)[counts.author] == 1)
    return [counts.of(np.union1d(shuffled[first::2], only)) for first in (0, 1)]


def _scale(counts: AuthoredCounts, start: NeutralFit, guess: Array) -> SpeechScale:
    intensity, topics = fit_slants(counts, start, guess)
    found = positions.solve(counts, positions.held_out_evidence(counts, intensity, topics, guess))
    centre, unit = found.estimate.mean(), positions.spread_of(found.estimate)
    return SpeechScale(intensity, topics, found.rescaled(centre, unit), centre, unit)


def _model_se(first: AuthorPositions, second: AuthorPositions) -> float | None:
    """From how far the halves' fits differ beyond their authors' own sampling errors.

    The gap has twice the variance of a half's fit, which has twice that of the whole.
    """
    n_texts = first.n_texts + second.n_texts
    enough = n_texts >= FEWEST_TEXTS
    if enough.sum() < FEWEST_AUTHORS:
        return None
    excess = (first.estimate - second.estimate) ** 2 - first.variance - second.variance
    weights = enough * n_texts / (n_texts + np.median(n_texts[enough]))
    return float(np.sqrt(max(np.average(excess, weights=weights) / 4, 0)))
