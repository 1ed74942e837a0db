"""Gerrish and Blei's two stages: ideal points, then a regression from terms to roll calls.

`ridge` and `lasso` supply the regression; the rest is here.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.catalog import Fit
from legisdb.ideal.posterior import Ballots, Side, vote_terms
from legisdb.ideal.record import Record
from legisdb.ideal.solve import Settings
from legisdb.job import Job
from legisdb.kernels import Array
from legisdb.text.vocabulary import rules_for
from legisdb.voting.cases import Cases, Roster
from legisdb.voting.methods import Prediction, Stored, Training
from legisdb.voting.parameters import parameter, parameter_rows
from legisdb.voting.positions import Positions, fit_positions, scale_fit

PRESET = "predict"
ROLLCALL_SD = 2.5  # tighter than for scaling: extreme targets would dominate a regression
_MIN_BILLS_TO_CALIBRATE = 20


@dataclass(frozen=True)
class Path:
    """A regression at several penalties, on centred targets.

    `held_out[k]` predicts the roll calls `rows`, each without its own bill, at `penalties[k]`.
    `weights(k)` is (terms, targets), fitted to all of them, with its intercepts.
    """

    penalties: Array
    rows: Array
    held_out: Array
    n_terms: Array
    weights: Callable[[int], tuple[Array, Array]]


# (features, centred targets, each row's bill, a fixed penalty or None, seed) -> Path
Regression = Callable[[sparse.csr_array, Array, Array, float | None, int], Path]


def inverse_frequency(counts: sparse.csr_array) -> Array:
    used = np.bincount(counts.indices, minlength=counts.shape[1])
    return 1 + np.log((1 + counts.shape[0]) / (1 + used))


def weigh(counts: sparse.csr_array, idf: Array, weighting: str) -> sparse.csr_array:
    """Raw counts, or (1 + log count) * idf with each row scaled to length 1."""
    values = counts.data.astype(np.float64)
    if weighting == "tfidf":
        values = (1 + np.log(values)) * idf[counts.indices]
        sizes = np.diff(counts.indptr)
        lengths = np.sqrt(np.add.reduceat(values**2, counts.indptr[:-1][sizes > 0]))
        values /= np.repeat(lengths, sizes[sizes > 0])
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def prepare_with(regression: Regression, job: Job, training: Training) -> Callable[[], Fit]:
    rules = rules_for(training.options, PRESET)
    terms = training.cases.learn_terms(job, rules)["term"].combine_chunks()
    texts = terms, training.cases.counts(terms, rules), training.cases.bills
    return partial(
        _fit, regression, training.record, *texts, dict(training.options), training.anchors
    )


def _fit(
    regression: Regression,
    record: Record,
    terms: pa.Array,
    counts: sparse.csr_array,
    bills: Array,
    options: Mapping[str, Any],
    anchors: pa.Table | None,
) -> Fit:
    ballots = Ballots(record.votes)
    settings = Settings(rollcall_sd=options["rollcall_sd"] or ROLLCALL_SD, tolerance=1e-3)
    scale = fit_positions(record, ballots, options, anchors, settings)
    members, rollcalls = scale.reported()
    idf, centre = inverse_frequency(counts), rollcalls.mean.mean(axis=0)
    features = weigh(counts, idf, options["weighting"])
    path = regression(features, rollcalls.mean - centre, bills, options["penalty"], options["seed"])
    judged = ballots if len(path.rows) == len(bills) else Ballots(record.votes[path.rows])
    stretch = options["calibrate"] and bills.max() + 1 >= _MIN_BILLS_TO_CALIBRATE
    trials = [calibrate(judged, members, guess, centre, stretch) for guess in path.held_out]
    losses = np.array([loss for loss, _, _ in trials])
    best = int(losses.argmin())
    (weights, offset), (_, slope, intercept) = path.weights(best), trials[best]
    fit = scale_fit(record, ballots, scale)
    fit.tables["term_weights"] = _weight_rows(terms, weights * slope, idf)
    fit.tables["model_parameters"] = parameter_rows(intercept=intercept + offset * slope)
    fit.tables["penalty_path"] = pa.table(
        {
            "penalty": path.penalties,
            "log_loss": losses,
            "n_terms": path.n_terms,
            "chosen": np.arange(len(losses)) == best,
        }
    )
    fit.facts["n_terms"] = len(terms)
    return fit


def calibrate(
    ballots: Ballots, members: Side, guess: Array, centre: Array, stretch: bool
) -> tuple[float, Array, Array]:
    """The slope and intercept for each column of `guess` that best predict the votes themselves.

    Least squares on a roll call's parameters ignores what an error costs in votes. Returns the
    log loss per vote first. Without `stretch`, the slopes are 1 and the intercepts `centre`.
    """
    size, known = len(centre), Side.members(members.points)
    design = np.concatenate(
        [guess[:, :, None] * np.eye(size), np.tile(np.eye(size), (len(guess), 1, 1))], 2
    )
    start = np.concatenate([np.ones(size), centre])
    firmness = ballots.votes.nnz / len(guess) / 4  # about one roll call's worth of information
    best, best_value, best_loss, step = start, -np.inf, np.inf, np.zeros(2 * size)
    for _ in range(30 if stretch else 1):
        trial = best + step
        trial[:size] = np.maximum(trial[:size], 0)
        terms = vote_terms(ballots.by_rollcall, Side.rollcalls(design @ trial), known)
        value = terms.log_likelihood.sum() - firmness * np.sum((trial - start) ** 2) / 2
        if value < best_value:
            step /= 2
        else:
            best, best_value, best_loss = trial, value, -terms.log_likelihood.sum()
            gradient = np.einsum("jpq,jp->q", design, terms.gradient) - firmness * (trial - start)
            curvature = np.tensordot(design, terms.information @ design, ((0, 1), (0, 1)))
            step = np.linalg.solve(curvature + firmness * np.eye(2 * size), gradient)
        if abs(step).max() < 5e-3:
            break
    return best_loss / ballots.votes.nnz, best[:size], best[size:]


def _weight_rows(terms: pa.Array, weights: Array, idf: Array) -> pa.Table:
    term, dim = np.divmod(np.arange(weights[:, :-1].size), weights.shape[1] - 1)
    columns = {
        "term": terms.take(term),
        "dim": dim + 1,
        "discrimination": weights[:, :-1].ravel(),
        "difficulty": weights[term, -1],
        "idf": idf[term],
    }
    return pa.table(columns)


class TextRegression:
    """A stored two-stage model."""

    def __init__(self, stored: Stored, options: Mapping[str, Any]) -> None:
        rows = stored("term_weights")
        self.intercept = parameter(stored("model_parameters"), "intercept")
        dims = len(self.intercept) - 1
        self.terms, self.idf = rows["term"].combine_chunks()[::dims], rows["idf"].to_numpy()[::dims]
        discrimination = rows["discrimination"].to_numpy().reshape(-1, dims)
        self.weights = np.column_stack([discrimination, rows["difficulty"].to_numpy()[::dims]])
        self.rules, self.weighting = rules_for(options, PRESET), options["weighting"]
        self.positions = Positions(stored)

    def predict(self, cases: Cases, roster: Roster) -> Prediction:
        counts = cases.counts(self.terms, self.rules)
        parameters = weigh(counts, self.idf, self.weighting) @ self.weights + self.intercept
        return self.positions.predict(roster, parameters, counts)
