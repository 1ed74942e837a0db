"""Gerrish and Blei's two stages: ideal points, then a regression from terms to roll calls.

`ridge` and `lasso` supply the regression; the rest is here.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.data.seats import Seating
from legisdb.data.text.counted import PRESET, Counted, weigh
from legisdb.data.text.vocabulary import rules_for
from legisdb.data.vote_matrix import Record
from legisdb.kernels import Array
from legisdb.models.ideal_points.posterior import Side, VoteLayout, vote_terms
from legisdb.models.options import Options
from legisdb.models.votes.cases import Cases
from legisdb.models.votes.inner import can_hold_out
from legisdb.models.votes.methods import Prediction, TrainingSet
from legisdb.models.votes.parameters import parameter, parameter_rows
from legisdb.models.votes.positions import Positions, fit_positions, scale_fit
from legisdb.numeric import matrices
from legisdb.parallel import threads
from legisdb.storage.catalog import Fit, Stored
from legisdb.storage.job import Job

# A share of the bills. Past 6,000 bills, rarer terms would be most of the memory and little use.
_RAREST = 0.0005


@dataclass(frozen=True)
class TextTargets:
    """A row for each text. `uses` counts its roll calls, whose mean parameters are its `targets`.

    Weighting a text by `uses` gives the fit that a row for each roll call would, for less work.
    """

    features: sparse.csc_array
    targets: Array
    uses: Array
    bills: Array


@dataclass(frozen=True)
class PenaltyPath:
    """A regression at several penalties, on centred targets.

    `out_of_fold[k]` predicts the texts `rows`, each without its own bill, at `penalties[k]`.
    `weights(k)` is (terms, targets), fitted to all of them, with its intercepts.
    """

    penalties: Array
    rows: Array
    out_of_fold: Array
    n_terms: Array
    weights: Callable[[int], tuple[Array, Array]]


# (problem, a fixed penalty or None, seed) -> PenaltyPath
Regression = Callable[[TextTargets, float | None, int], PenaltyPath]


def counted(job: Job, cases: Cases, options: Options) -> Counted:
    """The terms of the cases' texts. The counts are narrow, since the tokens are held too."""
    rules = rules_for(options, PRESET)
    if all(options.get(name) is None for name in ("preset", "min_docs", "min_doc_share")):
        rules["min_doc_share"] = _RAREST
    return cases.learn(job, rules, narrow=True)


def prepare_with(regression: Regression, job: Job, training: TrainingSet) -> Callable[[], Fit]:
    cases, options = training.cases, dict(training.options)
    texts = counted(job, cases, options)
    return partial(_fit, regression, training.record, texts, cases.bills, options, training.anchors)


def _fit(
    regression: Regression,
    record: Record,
    texts: Counted,
    bills: Array,
    options: Options,
    anchors: pa.Table | None,
) -> Fit:
    features, idf = texts.into_features(options["weighting"])
    layout = VoteLayout(record.votes)
    scale = fit_positions(record, layout, options, anchors)
    members, rollcalls = scale.reported()
    centre = rollcalls.mean.mean(axis=0)
    targets = texts.means(rollcalls.mean - centre)
    problem = TextTargets(features, targets, texts.uses, texts.shared(bills))
    path = regression(problem, options["penalty"], options["seed"])
    sampled = np.flatnonzero(np.isin(texts.row, path.rows))
    votes = layout if len(sampled) == len(bills) else VoteLayout(record.votes[sampled])
    predictions = path.out_of_fold[:, np.searchsorted(path.rows, texts.row[sampled])]
    rescale = options["calibrate"] and can_hold_out(bills)
    trials = threads.each(
        lambda each: calibrate(votes, members, each, centre, rescale), predictions
    )
    losses = np.array([loss for loss, _, _ in trials])
    best = int(losses.argmin())
    weights, offset = path.weights(best)
    _, slope, intercept = trials[best]
    fit = scale_fit(record, layout, scale)
    fit.tables["term_weights"] = _weight_rows(texts.terms, weights * slope, idf)
    fit.tables["model_parameters"] = parameter_rows(intercept=intercept + offset * slope)
    fit.tables["penalty_path"] = path_table(path.penalties, losses, path.n_terms)
    fit.facts["n_terms"] = len(texts.terms)
    return fit


def path_table(penalties: Array, losses: Array, n_terms: Array) -> pa.Table:
    """Rows for `penalty_path`."""
    chosen = np.arange(len(losses)) == losses.argmin()
    return pa.table(
        {"penalty": penalties, "log_loss": losses, "n_terms": n_terms, "chosen": chosen}
    )


def calibrate(
    layout: VoteLayout, members: Side, out_of_fold: Array, centre: Array, rescale: bool
) -> tuple[float, Array, Array]:
    """Rescale predicted roll-call parameters (roll calls, dims + 1) to fit the votes themselves.

    Least squares on the parameters ignores what an error costs in votes. Newton's method finds the
    `slope * out_of_fold + intercept` of greatest likelihood, shrunk toward slopes of 1 and
    intercepts of `centre`, where they stay without `rescale`.
    Returns (log loss per vote, slopes, intercepts).
    """
    size = len(centre)
    known = Side.members(members.points)
    design = np.concatenate(
        [out_of_fold[:, :, None] * np.eye(size), np.tile(np.eye(size), (len(out_of_fold), 1, 1))], 2
    )
    start = np.concatenate([np.ones(size), centre])
    # About one roll call's worth of information.
    prior_precision = layout.votes.nnz / len(out_of_fold) / 4
    best, best_value, best_loss = start, -np.inf, np.inf
    step = np.zeros(2 * size)
    for _ in range(30 if rescale else 1):
        trial = best + step
        trial[:size] = np.maximum(trial[:size], 0)
        terms = vote_terms(layout.by_rollcall, Side.rollcalls(design @ trial), known)
        value = terms.log_likelihood.sum() - prior_precision * np.sum((trial - start) ** 2) / 2
        if value < best_value:
            step /= 2
        else:
            best, best_value, best_loss = trial, value, -terms.log_likelihood.sum()
            gradient = np.einsum("jpq,jp->q", design, terms.gradient) - prior_precision * (
                trial - start
            )
            curvature = np.tensordot(design, terms.information @ design, ((0, 1), (0, 1)))
            step = np.linalg.solve(curvature + prior_precision * np.eye(2 * size), gradient)
        if abs(step).max() < 5e-3:
            break
    return best_loss / layout.votes.nnz, best[:size], best[size:]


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

    def __init__(self, stored: Stored, options: Options) -> None:
        rows = stored("term_weights")
        self.intercept = parameter(stored("model_parameters"), "intercept")
        dims = len(self.intercept) - 1
        self.terms, self.idf = rows["term"].combine_chunks()[::dims], rows["idf"].to_numpy()[::dims]
        discrimination = rows["discrimination"].to_numpy().reshape(-1, dims)
        self.weights = np.column_stack([discrimination, rows["difficulty"].to_numpy()[::dims]])
        self.rules, self.weighting = rules_for(options, PRESET), options["weighting"]
        self.positions = Positions(stored)

    def predict(self, cases: Cases, seating: Seating) -> Prediction:
        counts = cases.counts(self.terms, self.rules)
        parameters = (
            matrices.times(weigh(counts, self.idf, self.weighting), self.weights) + self.intercept
        )
        return self.positions.predict(seating, parameters, counts)
