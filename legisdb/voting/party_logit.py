"""Gerrish and Blei's second baseline: for each party, one logistic regression on the terms.

It has no ideal points, so every member of a party gets the same forecast. There are more terms
than roll calls, so the weights need a penalty, and are found through one number a roll call.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse, special
from scipy.sparse.linalg import LinearOperator, cg

from legisdb import threads
from legisdb.catalog import Fit
from legisdb.ideal.record import Record
from legisdb.job import Job
from legisdb.kernels import Array
from legisdb.text.vocabulary import rules_for
from legisdb.voting.cases import Cases, Roster
from legisdb.voting.inner import inner_folds
from legisdb.voting.methods import Prediction, Stored, Training
from legisdb.voting.positions import wordless
from legisdb.voting.regression import PRESET, inverse_frequency, weigh
from legisdb.voting.ridge import gram

_PENALTIES = 3.0 ** np.arange(1, -7, -1)  # times the typical squared length of a row
_FOLDS = 3
_SMALLEST_PARTY = 3  # members; smaller parties share one regression with members of none
_DENSE_UP_TO = 2000  # roll calls; above it, their inner products are never stored

# Multiplies one number for each roll call by the roll calls' inner products.
Kernel = Callable[[Array], Array]


def _loss(odds: Array, yeas: Array, cast: Array) -> float:
    return float(np.sum(cast * np.logaddexp(0, odds) - yeas * odds))


def logistic(
    kernel: Kernel, yeas: Array, cast: Array, penalty: float, dual: Array, tolerance: float
) -> tuple[Array, Array]:
    """Dual weights, from `dual`, and log odds that minimise `loss + penalty * |weights|^2 / 2`.

    `yeas` and `cast` count a party's votes on each roll call. Newton's method, with each step
    found by conjugate gradients.
    """
    odds = kernel(dual)
    value, gain = _loss(odds, yeas, cast) + penalty * dual @ odds / 2, np.inf
    while gain > tolerance * value:
        threads.check_interrupt()
        p = special.expit(odds)
        root, slope = np.sqrt(cast * p * (1 - p)), yeas - cast * p - penalty * dual
        curvature = LinearOperator(
            (len(p), len(p)),
            lambda v, root=root: penalty * v + root * kernel(root * v),
            dtype=float,
        )
        solved = cg(curvature, root * kernel(slope), rtol=1e-4 * min(penalty, 1), maxiter=500)[0]
        step = (slope - root * solved) / penalty
        move, gain = kernel(step), 0.0
        for size in 0.5 ** np.arange(20):
            trial, tried = dual + size * step, odds + size * move
            lower = _loss(tried, yeas, cast) + penalty * trial @ tried / 2
            if lower < value:
                dual, odds, value, gain = trial, tried, lower, value - lower
                break
    return dual, odds


def _tallies(record: Record) -> tuple[pa.Array, Array, Array]:
    """The parties, NULL last, and their yeas and votes (parties, roll calls)."""
    sizes = record.members["party"].drop_null().value_counts()
    names = sizes.field("values").filter(pc.greater_equal(sizes.field("counts"), _SMALLEST_PARTY))
    names = names.sort()
    party = pc.index_in(record.members["party"], names).fill_null(len(names)).to_numpy()
    belongs = (party[:, None] == np.arange(len(names) + 1)).astype(float)
    if not belongs[:, -1].any():
        belongs[:, -1] = 1  # so that there is a forecast for a party never seen
    cast, margin = (abs(record.votes) @ belongs).T, (record.votes @ belongs).T
    return pa.concat_arrays([names, pa.nulls(1, names.type)]), (cast + margin) / 2, cast


def prepare(job: Job, training: Training) -> Callable[[], Fit]:
    rules = rules_for(training.options, PRESET)
    terms = training.cases.learn_terms(job, rules)["term"].combine_chunks()
    texts = terms, training.cases.counts(terms, rules), training.cases.bills
    return partial(_fit, training.record, *texts, dict(training.options))


def _fit(
    record: Record,
    terms: pa.Array,
    counts: sparse.csr_array,
    bills: Array,
    options: Mapping[str, Any],
) -> Fit:
    idf = inverse_frequency(counts)
    features = weigh(counts, idf, options["weighting"])
    lengths = features.power(2).sum(axis=1)
    typical = float(np.median(lengths[lengths > 0]))
    constant = 100 * typical  # a constant term this large is an almost unpenalised intercept
    products = gram(features) if len(bills) <= _DENSE_UP_TO else None

    def kernel(dual: Array) -> Array:
        through = features @ (features.T @ dual) if products is None else products @ dual
        return through + constant * dual.sum()

    parties, yeas, cast = _tallies(record)
    # A typical roll call weighs 1 in each party, so that one penalty suits them all.
    size = cast.sum(axis=1, keepdims=True) / np.count_nonzero(cast, axis=1, keepdims=True)
    yeas, cast = yeas / size, cast / size
    penalties = np.array([options["penalty"]]) if options["penalty"] else _PENALTIES * typical
    losses = _held_out_losses(
        kernel, yeas, cast, size, penalties, inner_folds(bills, _FOLDS, options["seed"])
    )
    best = int(losses.argmin())
    duals = threads.each(
        lambda tally: logistic(kernel, *tally, penalties[best], np.zeros(len(bills)), 1e-8)[0],
        zip(yeas, cast, strict=True),
    )
    weights = np.array([np.append(constant * dual.sum(), features.T @ dual) for dual in duals])
    party, term = np.divmod(np.arange(weights.size), len(terms) + 1)
    term = pa.array(term - 1, mask=term == 0)
    rows = {
        "party": parties.take(party),
        "term": terms.take(term),
        "weight": weights.ravel(),
        "idf": pa.array(idf).take(term),
    }
    path = {
        "penalty": penalties[: len(losses)],
        "log_loss": losses,
        "n_terms": np.full(len(losses), len(terms)),
        "chosen": np.arange(len(losses)) == best,
    }
    tables = {"party_weights": pa.table(rows), "penalty_path": pa.table(path)}
    return Fit(tables, {"n_terms": len(terms), "converged": True})


def _held_out_losses(
    kernel: Kernel, yeas: Array, cast: Array, size: Array, penalties: Array, folds: Array
) -> Array:
    """Log loss per vote on each fold in turn, for each penalty until one is worse than the last."""
    trials = [(party, folds != fold) for party in range(len(cast)) for fold in np.unique(folds)]
    duals, losses = np.zeros((len(trials), len(folds))), []

    def loss(penalty: float, trial: int) -> float:
        party, seen = trials[trial]
        tally = yeas[party] * seen, cast[party] * seen
        duals[trial], odds = logistic(kernel, *tally, penalty, duals[trial], 1e-3)
        return size[party, 0] * _loss(odds[~seen], yeas[party, ~seen], cast[party, ~seen])

    for penalty in penalties:
        losses.append(sum(threads.each(partial(loss, penalty), range(len(trials)))))
        if losses[-1] > min(losses):
            break
    return np.array(losses) / np.sum(cast * size)


class PartyLogit:
    """A stored model."""

    def __init__(self, stored: Stored, options: Mapping[str, Any]) -> None:
        rows = stored("party_weights")
        self.parties = rows["party"].filter(rows["term"].is_null()).combine_chunks()[:-1]
        self.weights = rows["weight"].to_numpy().reshape(len(self.parties) + 1, -1).T
        first = rows[1 : len(self.weights)]
        self.terms, self.idf = first["term"].combine_chunks(), first["idf"].to_numpy()
        self.rules, self.weighting = rules_for(options, PRESET), options["weighting"]

    def predict(self, cases: Cases, roster: Roster) -> Prediction:
        counts = cases.counts(self.terms, self.rules)
        odds = weigh(counts, self.idf, self.weighting) @ self.weights[1:] + self.weights[0]
        party = pc.index_in(roster.members["party"], self.parties).fill_null(-1).to_numpy()
        p_yea = special.expit(odds[roster.case_of, party[roster.seats.indices]])
        note = "of no party with a regression of its own: forecast with the others"
        return Prediction(
            p_yea, wordless(counts), dict.fromkeys(np.flatnonzero(party < 0).tolist(), note)
        )


load = PartyLogit
