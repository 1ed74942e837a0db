"""Fits one pool of precedents: the regressions, the trees on them, and the blend of both."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.kernels import Array
from legisdb.models.votes.forecast import blend, regressions
from legisdb.models.votes.forecast.evidence import Evidence, days, emptied, likeness
from legisdb.models.votes.forecast.forest import plant
from legisdb.models.votes.forecast.members import FittedMembers
from legisdb.models.votes.forecast.precedents import (
    CONTEXT,
    NARROW,
    standardised,
    stocked,
    with_stock,
)
from legisdb.models.votes.parameters import parameter_rows
from legisdb.numeric import matrices
from legisdb.parallel import threads

_BANDS = 6  # of the panel, whose support the trees predict
_TREND_PENALTY = 100.0
_FEWEST_JUDGED, _MOST_JUDGED = 600, 1500


@dataclass(frozen=True)
class Past:
    """Roll calls and how they went. `votes` is 1 for support of the proposal, and -1 against."""

    known: Evidence
    bills: Array
    votes: sparse.csr_array
    outcomes: Array
    summaries: Array
    departures: Array
    absence: Array

    def take(self, rows: Array) -> Past:
        bills = np.unique(self.bills[rows], return_inverse=True)[1]
        parts = self.votes, self.outcomes, self.summaries, self.departures, self.absence
        return Past(self.known.take(rows), bills, *(part[rows] for part in parts))


def fit(
    past: Past, panel: Array, fitted: FittedMembers, members: pa.Table, seed: int
) -> dict[str, pa.Table]:
    """The pool's rows of the forecast's tables. `members` are the columns of the votes."""
    known = replace(past.known, context=_completed(past.known.context))
    support, on_stances = blend.support(past.outcomes, panel), np.linalg.pinv(panel, 1e-3).T
    wanted = np.hstack([past.summaries, support @ on_stances]).astype(np.float32)
    features, predictions, values = _regress(known, past, wanted)

    # Among identical inputs, a held-out prediction is lower the higher the held-out bill's outcome
    # was. The trees would learn that leak, and a little noise hides it.
    rng, n_bills = np.random.default_rng(seed), past.bills.max() + 1
    features |= known.context
    for name in sorted(features):
        if name not in known.context or name.startswith("content"):
            features[name] = features[name] + rng.normal(0, 0.01 + 1 / n_bills, len(known))
    judged, bands = _judged(known.facts), support.reshape(len(known), _BANDS, -1).mean(axis=2)
    forest, weights = plant(features, bands, past.bills, judged, seed)

    columns = np.array([features[name] for name in sorted(features)])
    centre, spread = columns.mean(axis=1), np.where(np.ptp(columns, 1), columns.std(axis=1), 1e9)
    design, odds = standardised(features, centre, spread), blend.logit(0.02 + 0.96 * support)
    precision = design.T @ design + _TREND_PENALTY * np.eye(len(centre))
    slopes = np.linalg.solve(precision, design.T @ (odds - odds.mean(axis=0)) @ on_stances)
    trend = design @ slopes

    base = blend.BasePredictions(
        known.take(judged),
        stocked(weights, n_bills),
        trend[judged] - weights @ trend,
        predictions["joint"][judged, len(regressions.SUMMARY) :],
        predictions["leanings"][judged],
    )
    numbers = {"mean": wanted.mean(axis=0), "centre": centre, "spread": spread, "slopes": slopes}
    numbers |= _blends(base, past, past.votes[judged], fitted, members)
    numbers["whip"] = _whip(past)
    values |= {"outcome": past.outcomes, "summary": past.summaries, "trend": trend}
    values |= {"side": known.side} | {CONTEXT + name: v for name, v in known.context.items()}
    ids = known.facts["rollcall_id"]
    return forest.tables(ids) | {
        "forecast_precedents": _precedent_rows(past),
        "forecast_values": pa.concat_tables(_long(n, v, ids) for n, v in values.items()),
        "model_parameters": parameter_rows(**numbers),
    }


def _completed(context: Mapping[str, Array]) -> dict[str, Array]:
    """With the median for what is not known, and rounded as when stored."""
    found = {}
    for name, values in context.items():
        usual = 0 if np.isnan(values).all() else np.nanmedian(values)
        found[name] = np.nan_to_num(values, nan=usual).astype(np.float32).astype(float)
    return found


def _regress(
    known: Evidence, past: Past, wanted: Array
) -> tuple[dict[str, Array], dict[str, Array], dict[str, Array]]:
    """Returns (the trees' features, each regression's held-out predictions, and its weights)."""
    cosines = {name: matrices.gram(vectors) for name, vectors in known.words.items()}
    kernels, mean = regressions.kernels(known, known, cosines), wanted.mean(axis=0)
    targets = {
        "wording": (wanted - mean)[:, : len(regressions.SUMMARY)],
        "joint": wanted - mean,
        "leanings": past.departures.astype(np.float32),
    }
    predictions, weights = {}, {}

    def solve(name: str) -> tuple[Array, Array]:
        penalty = regressions.PENALTIES[name]
        return regressions.regress(kernels.pop(name), targets[name], past.bills, penalty)

    for name, (held_out, weight) in zip(targets, threads.each(solve, list(targets)), strict=True):
        predictions[name] = held_out if name == "leanings" else held_out + mean[: held_out.shape[1]]
        weights[f"weight in {name}"] = weight
    alike = likeness(cosines) * (past.bills[:, None] != past.bills)
    return regressions.as_features(predictions, alike, past.summaries), predictions, weights


def _judged(facts: pa.Table) -> Array:
    """The roll calls that set the blend: the latest session's, and earlier ones if it has few."""
    by_date = np.argsort(np.nan_to_num(days(facts["date"])), kind="stable")
    sessions = facts["session"].to_numpy()
    latest = int(np.count_nonzero(sessions == sessions[by_date[-1]]))
    rows = by_date[-max(latest, _FEWEST_JUDGED) :]
    return np.sort(rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_JUDGED)).astype(int)])


def _blends(
    base: blend.BasePredictions,
    past: Past,
    votes: sparse.csr_array,
    fitted: FittedMembers,
    members: pa.Table,
) -> dict[str, Array]:
    """One blend that is blind to earlier votes, and one for the bills that have had some."""
    outcomes, _, shares = with_stock(past.outcomes, past.absence, past.summaries)
    known = base.known
    later = np.flatnonzero(blend.has_earlier(known))
    blind = replace(known, facts=emptied(known.facts, np.ones(len(known), bool), "earlier"))
    first = replace(base, known=blind).signals(outcomes, fitted, members)
    informed = base.take(later).after_earlier_votes(shares, fitted)
    second = informed.signals(outcomes, fitted, members)
    return {
        "blend": blend.fit_blend(first, votes),
        "later blend": blend.fit_blend(second, votes[later]),
    }


def _whip(past: Past) -> float:
    """How much more often than half the majority had its way in close votes, from 0 to 1."""
    cast, (minority, majority) = np.diff(past.votes.indptr), past.summaries[:, :2].T
    needed = np.nan_to_num(past.known.column("required_share"), nan=0.5)
    margin = (1 + past.votes.sum(axis=1) / cast) / 2 - needed
    close = abs(margin) < NARROW
    won = np.count_nonzero(close & ((margin > 0) == (majority > minority)))
    return max(2 * won - close.sum(), 0) / (close.sum() + 10)


def _precedent_rows(past: Past) -> pa.Table:
    cast = np.diff(past.votes.indptr)
    margin = past.votes.sum(axis=1) * np.where(past.known.column("yea_supports"), 1, -1)
    rows = past.known.facts.select(["rollcall_id", "bill", "session", "chamber", "date", "sponsor"])
    added = {"yeas": (cast + margin) // 2, "nays": (cast - margin) // 2, "absence": past.absence}
    for name, column in (added | {"is_basis": np.ones(len(cast), bool)}).items():
        rows = rows.append_column(name, [column])
    return rows


def _long(quantity: str, matrix: Array, ids: pa.ChunkedArray) -> pa.Table:
    dim, row = np.divmod(np.arange(matrix.size), len(ids))
    columns = {"dim": dim + 1, "rollcall_id": ids.take(row), "value": matrix.T.astype("f4").ravel()}
    return pa.table({"quantity": pa.repeat(quantity, matrix.size), **columns})
