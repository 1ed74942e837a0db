"""From weighted precedents to each member's chance of a yea.

A precedent's outcome is a vector whose product with a stance is the log odds of supporting it.
The log odds of a new vote are a weighted sum of `SIGNALS`.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy import optimize, sparse, special

from legisdb.kernels import Array
from legisdb.models.votes.forecast.evidence import Evidence
from legisdb.models.votes.forecast.members import FittedMembers, flattened, turned, with_majority
from legisdb.numeric.arrays import places

# Each signal's weight before the votes are seen. The first five are about the proposal, and the
# rest about the member.
SIGNALS = {
    "precedents": 1.0,  # the log odds in the mixture of their outcomes
    "constant": 0.0,
    "trend": 0.7,  # how the case's features differ from its precedents' (a local linear forest)
    "regression": 0.4,
    "earlier vote": 0.4,  # of the member's side
    "own earlier vote": 2.0,
    "backer": 1.3,
    "kinship": 0.3,  # whether the member departs from their stance as the backers do
    "leaning": 0.9,  # the member's own departures on like proposals
    "leaning in odds": 0.3,
}
PERSONAL = slice(5, None)
_BLOCS = 12  # the patterns of departure that kinship counts
_MOST_VOTES = 120_000


@dataclass(frozen=True)
class BasePredictions:
    """What the regressions and the trees predict, before the blend. Each has a row for each case.

    `trend` and `regression` act on turned stances, as outcomes do.
    """

    known: Evidence
    weights: sparse.csr_array  # of the precedents
    trend: Array  # of the log odds
    regression: Array  # of the chance itself
    leanings: Array  # on each pattern of departure

    def take(self, rows: Array) -> BasePredictions:
        parts = self.weights, self.trend, self.regression, self.leanings
        return BasePredictions(self.known.take(rows), *(part[rows] for part in parts))

    def after_earlier_votes(self, summaries: Array, fitted: FittedMembers) -> BasePredictions:
        """With more weight on the precedents that went as the bill's earlier votes did."""
        shares, n = _earlier_shares(self.known, fitted)
        cells = self.weights.tocoo()
        distance = ((summaries[cells.col, :2] - shares[cells.row]) ** 2).sum(axis=1)
        cells.data = cells.data * np.where(n[cells.row] > 0, 0.1 + np.exp(-distance / 0.1), 1)
        return replace(self, weights=sparse.csr_array(cells / cells.sum(axis=1)[:, None]))

    def signals(self, outcomes: Array, fitted: FittedMembers, members: pa.Table) -> Array:
        """`SIGNALS` by cases by members."""
        known, stances = self.known, fitted.stances(members)[0]
        used = np.unique(self.weights.indices)
        mixed, leads = np.empty((2, len(known), len(members)))
        for side in np.unique(known.side):
            rows, facing = np.flatnonzero(known.side == side), turned(stances, side)
            mixed[rows] = self.weights[rows][:, used] @ support(outcomes[used], facing)
            leads[rows] = with_majority(facing)
        shares, n_earlier = _earlier_shares(known, fitted)
        of_side = np.where(leads, shares[:, 1:], shares[:, :1])
        own = _by_member(known.facts["earlier"], "yea", members)
        loadings = fitted.loadings(members)
        leaning = self.leanings @ loadings[:, : self.leanings.shape[1]].T
        found = [
            logit(mixed),
            np.ones(mixed.shape),
            turned(self.trend, known.side) @ stances.T,
            3 * (turned(self.regression, known.side) @ stances.T - mixed),
            (logit(0.02 + 0.96 * of_side) - logit(mixed)) * (n_earlier / (n_earlier + 10))[:, None],
            np.where(own > 0, own - 1 - of_side, 0),
            roles(known, members) > 0,
            5 * _mean_bloc(known, fitted) @ _blocs(loadings).T,
            5 * leaning,
            leaning / (mixed * (1 - mixed) + 0.03),
        ]
        return np.array(found)


def support(outcomes: Array, stances: Array) -> Array:
    """Outcomes by stances: the chance of supporting the proposal."""
    return special.expit(outcomes @ stances.T)


def logit(p: Array) -> Array:
    return special.logit(np.clip(p, 1e-6, 1 - 1e-6))


def roles(known: Evidence, members: pa.Table) -> Array:
    """Cases by members: 2 for a sponsor of what is put to the vote, 1 for a cosponsor, else 0."""
    found = _by_member(known.facts["backers"], "is_sponsor", members)
    return found * known.column("has_proposer")[:, None]


def has_earlier(known: Evidence) -> Array:
    return known.facts["earlier"].combine_chunks().value_lengths().to_numpy() > 0


def _by_member(lists: pa.ChunkedArray, flag: str, members: pa.Table) -> Array:
    """Cases by members: 0 if not in the case's list, 2 if there with `flag`, and 1 without."""
    ids, (case, people) = members["legislator_id"].unique(), flattened(lists)
    found = np.zeros((len(lists), len(ids) + 1), np.int8)
    found[case, places(people["legislator_id"], ids)] = 1 + people[flag].to_numpy()
    return found[:, places(members["legislator_id"], ids)]


def _earlier_shares(known: Evidence, fitted: FittedMembers) -> tuple[Array, Array]:
    """Returns (cases by the minority's and the majority's share of yeas, the number of votes)."""
    case, voters = flattened(known.facts["earlier"])
    cell = 2 * case + (fitted.wings(voters) == known.side[case])
    yeas, cast = (
        np.bincount(cell, values, 2 * len(known)).reshape(-1, 2)
        for values in (voters["yea"].to_numpy(), None)
    )
    n = cast.sum(axis=1)
    overall = yeas.sum(axis=1) / np.maximum(n, 1)
    return (yeas + 0.2 * overall[:, None]) / (cast + 0.2), n


def _blocs(loadings: Array) -> Array:
    return loadings[:, :_BLOCS] / (np.linalg.norm(loadings, axis=1, keepdims=True) + 1e-6)


def _mean_bloc(known: Evidence, fitted: FittedMembers) -> Array:
    """The sum of each case's backers' blocs, over the root of their number."""
    case, people = flattened(known.facts["backers"])
    cells = np.bincount(case)[case] ** -0.5, (case, np.arange(len(case)))
    return sparse.csr_array(cells, (len(known), len(case))) @ _blocs(fitted.loadings(people))


def fit_blend(signals: Array, votes: sparse.csr_array) -> Array:
    """The signals' weights that make the votes likeliest, shrunk toward their usual values."""
    cells, start = votes.tocoo(), np.array(list(SIGNALS.values()))
    if not cells.nnz:
        return start
    kept = np.linspace(0, cells.nnz - 1, min(cells.nnz, _MOST_VOTES)).astype(np.int64)
    design = signals[:, cells.row[kept], cells.col[kept]] * cells.data[kept]
    firmness = len(kept) / votes.shape[0]  # the prior is worth a few roll calls

    def loss(weights: Array) -> tuple[float, Array]:
        odds, moved = weights @ design, weights - start
        value = firmness * moved @ moved / 2 - special.log_expit(odds).sum()
        return value / len(kept), (firmness * moved - design @ special.expit(-odds)) / len(kept)

    def curvature(weights: Array) -> Array:
        p = special.expit(weights @ design)
        return (design * (p * (1 - p)) @ design.T + firmness * np.eye(len(start))) / len(kept)

    return optimize.minimize(
        loss, start, method="trust-exact", jac=True, hess=curvature, tol=1e-6
    ).x
