"""Gerrish and Blei's second baseline: for each party, one logistic regression on the terms.

It has no ideal points, so every member of a party gets the same forecast. There are more terms
than texts, so the weights need a penalty, and are found in the dual.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import special

from legisdb.data.seats import Seating
from legisdb.data.text.counted import PRESET, Counted, weigh, wordless
from legisdb.data.text.vocabulary import rules_for
from legisdb.data.vote_matrix import Record
from legisdb.kernels import Array
from legisdb.models.options import Options
from legisdb.models.votes.cases import Cases
from legisdb.models.votes.dual import Kernel, sampled_kernel, solve
from legisdb.models.votes.inner import inner_folds
from legisdb.models.votes.methods import Prediction, TrainingSet
from legisdb.models.votes.regression import counted, path_table
from legisdb.numeric import matrices
from legisdb.numeric.arrays import places
from legisdb.parallel import threads
from legisdb.storage.catalog import Fit, Stored
from legisdb.storage.job import Job

_PENALTIES = 3.0 ** np.arange(1, -7, -1)  # times the typical squared length of a row
_INTERCEPT_PENALTY = 1e-3  # just enough to keep it finite if all vote alike
_FOLDS = 3
_STEP_TOLERANCE = 0.1  # how far a Newton step lowers the gradient
_SMALLEST_PARTY = 3  # members; smaller parties share one regression with members of none


def _loss(log_odds: Array, yeas: Array, n_votes: Array) -> Array:
    return np.sum(n_votes * np.logaddexp(0, log_odds) - yeas * log_odds, axis=0)


class DualWeights(NamedTuple):
    """A column for each regression: a dual weight for each text, and an intercept."""

    dual: Array
    intercept: Array

    @classmethod
    def zeros(cls, like: Array) -> DualWeights:
        return cls(np.zeros_like(like), np.zeros(like.shape[1]))


def logistic(
    kernel: Kernel,
    yeas: Array,
    n_votes: Array,
    penalty: float,
    start: DualWeights,
    tolerance: float,
) -> DualWeights:
    """Minimise `loss + penalty * |weights|^2 / 2` by Newton's method.

    Each column of `yeas` and `n_votes` counts one party's votes on each text.
    """

    def cost(dual: Array, intercept: Array, log_odds: Array) -> Array:
        squares = (
            penalty * (dual * (log_odds - intercept)).sum(axis=0)
            + _INTERCEPT_PENALTY * intercept**2
        )
        return _loss(log_odds, yeas, n_votes) + squares / 2

    state = [*start, kernel(start.dual) + start.intercept]
    value = cost(*state)
    active = np.ones(yeas.shape[1], bool)
    while active.any():
        dual, intercept, log_odds = state
        size = np.ones(len(value))
        p = special.expit(log_odds)
        intercept_slope = active * (
            (yeas - n_votes * p).sum(axis=0) - _INTERCEPT_PENALTY * intercept
        )
        slope = active * (yeas - n_votes * p - penalty * dual)
        step = solve(
            kernel,
            n_votes * p * (1 - p),
            slope,
            penalty,
            intercept_slope,
            _INTERCEPT_PENALTY,
            _STEP_TOLERANCE,
        )
        for halvings in range(21):
            trial = [now + size * move for now, move in zip(state, step, strict=True)]
            if not (worse := (lower := cost(*trial)) > value).any():
                break
            size[worse] *= 0.5 if halvings < 19 else 0
        active = value - lower > tolerance * lower
        state, value = trial, lower
    return DualWeights(*state[:2])


def _tallies(record: Record) -> tuple[pa.Array, Array, Array]:
    """Returns (the parties, NULL last; their yeas; their votes), by roll call and party."""
    sizes = record.members["party"].drop_null().value_counts()
    names = sizes.field("values").filter(pc.greater_equal(sizes.field("counts"), _SMALLEST_PARTY))
    names = names.sort()
    party = places(record.members["party"], names) % (len(names) + 1)
    belongs = (party[:, None] == np.arange(len(names) + 1)).astype(float)
    if not belongs[:, -1].any():
        belongs[:, -1] = 1  # so that there is a forecast for a party never seen
    n_votes, margin = (
        matrices.times(votes, belongs) for votes in (abs(record.votes), record.votes)
    )
    return pa.concat_arrays([names, pa.nulls(1, names.type)]), (n_votes + margin) / 2, n_votes


def prepare(job: Job, training: TrainingSet) -> Callable[[], Fit]:
    cases, options = training.cases, dict(training.options)
    texts = counted(job, cases, options)
    return partial(_fit, training.record, texts, texts.shared(cases.bills), options)


def _fit(record: Record, texts: Counted, bills: Array, options: Options) -> Fit:
    features, idf = texts.into_features(options["weighting"])
    rows, products, typical = sampled_kernel(features, bills, options["seed"])
    parties, yeas, n_votes = _tallies(record)
    # A typical roll call weighs 1 in each party, so that one penalty suits them all.
    size = n_votes.sum(axis=0) / np.count_nonzero(n_votes, axis=0)
    yeas, n_votes = texts.sums(yeas / size), texts.sums(n_votes / size)
    penalties = np.array([options["penalty"]]) if options["penalty"] else _PENALTIES * typical
    folds = inner_folds(bills, _FOLDS, options["seed"])[rows]
    losses = _held_out_losses(products, yeas[rows], n_votes[rows], size, penalties, folds)
    by_term = features.T

    def kernel(dual: Array) -> Array:
        return products @ dual if len(rows) == len(bills) else matrices.gram_times(by_term, dual)

    found = logistic(
        kernel, yeas, n_votes, penalties[losses.argmin()], DualWeights.zeros(yeas), 1e-4
    )
    weights = np.vstack([found.intercept, matrices.times(by_term, found.dual)]).T
    party, term = np.divmod(np.arange(weights.size), len(texts.terms) + 1)
    term = pa.array(term - 1, mask=term == 0)
    columns = {
        "party": parties.take(party),
        "term": texts.terms.take(term),
        "weight": weights.ravel(),
        "idf": pa.array(idf).take(term),
    }
    path = path_table(penalties[: len(losses)], losses, np.full(len(losses), len(texts.terms)))
    tables = {"party_weights": pa.table(columns), "penalty_path": path}
    return Fit(tables, {"n_terms": len(texts.terms), "converged": True})


def _held_out_losses(
    products: Array, yeas: Array, n_votes: Array, size: Array, penalties: Array, folds: Array
) -> Array:
    """Log loss per vote on each fold in turn, for each penalty until one is worse than the last."""
    training_masks = [folds != fold for fold in np.unique(folds)]
    fold_kernels = [products[np.ix_(seen, seen)] for seen in training_masks]
    fits, losses = [DualWeights.zeros(yeas[seen]) for seen in training_masks], []

    def loss(penalty: float, k: int) -> float:
        seen = training_masks[k]
        kernel = partial(np.matmul, fold_kernels[k])
        fits[k] = logistic(kernel, yeas[seen], n_votes[seen], penalty, fits[k], 1e-3)
        log_odds = products[np.ix_(~seen, seen)] @ fits[k].dual + fits[k].intercept
        return float(size @ _loss(log_odds, yeas[~seen], n_votes[~seen]))

    for penalty in penalties:
        losses.append(sum(threads.each(partial(loss, penalty), range(len(training_masks)))))
        if losses[-1] > min(losses):
            break
    return np.array(losses) / np.sum(n_votes * size)


class PartyLogit:
    """A stored model."""

    def __init__(self, stored: Stored, options: Options) -> None:
        rows = stored("party_weights")
        self.parties = rows["party"].filter(rows["term"].is_null()).combine_chunks()[:-1]
        self.weights = rows["weight"].to_numpy().reshape(len(self.parties) + 1, -1).T
        first = rows[1 : len(self.weights)]
        self.terms, self.idf = first["term"].combine_chunks(), first["idf"].to_numpy()
        self.rules, self.weighting = rules_for(options, PRESET), options["weighting"]

    def predict(self, cases: Cases, seating: Seating) -> Prediction:
        counts = cases.counts(self.terms, self.rules)
        log_odds = (
            matrices.times(weigh(counts, self.idf, self.weighting), self.weights[1:])
            + self.weights[0]
        )
        party = places(seating.members["party"], self.parties)
        p_yea = special.expit(log_odds[seating.case_of, party[seating.seats.indices]])
        note = "of no party with a regression of its own: forecast with the others"
        return Prediction(
            p_yea, wordless(counts), dict.fromkeys(np.flatnonzero(party < 0).tolist(), note)
        )


load = PartyLogit
