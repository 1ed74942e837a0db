"""The variational posterior of members and roll calls, and its update from the votes.

Every model of votes in legisdb moves its members and roll calls with `step`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from legisdb.kernels import Array, ideal, newton
from legisdb.kernels.layout import LANES, Cohorts, Runs, by_cohort, runs
from legisdb.numeric import matrices
from legisdb.parallel import threads

_CELLS_A_THREAD = 150_000
_DENSE, _SMALL = 0.7, 500_000  # a matrix this full, or with so few cells, is one cohort
_LONGEST_STEP = 2.5  # in log odds, as a root mean square over the row's votes


class VoteRows(NamedTuple):
    """One side's votes. Column k of `runs` is the other side's row `columns[k]`, or else k."""

    runs: Runs
    columns: Array | None = None


class VoteLayout:
    """Votes (roll calls by members; 1 yea, -1 nay) laid out both ways for the kernels.

    In a long record, no order of the members keeps every session's together. So each of `cohorts`
    has columns of its own, and a roll call's votes are one run.
    """

    def __init__(self, votes: sparse.csr_array) -> None:
        self.votes = votes
        threads.each(lambda lay_out: lay_out(), (self._lay_out_members, self._lay_out_rollcalls))

    def _lay_out_members(self) -> None:
        self.by_member = VoteRows(runs(matrices.arrays(matrices.transposed(self.votes))))

    def _lay_out_rollcalls(self) -> None:
        cells, (n_rollcalls, n_members) = matrices.arrays(self.votes), self.votes.shape
        if n_rollcalls * n_members <= max(self.votes.nnz / _DENSE, _SMALL):
            cuts, ends = np.array([[0, n_rollcalls], [0, n_members]])
            self.cohorts = Cohorts(cuts, ends, np.arange(n_members))
            self.by_rollcall = VoteRows(runs(cells))
        else:
            self.cohorts, cells = by_cohort(cells, n_members)
            self.by_rollcall = VoteRows(runs(cells), self.cohorts.columns)


@dataclass
class Side:
    """Gaussians for all members or all roll calls. P(yea) = logistic(member . roll call).

    A roll call's `mean` is (discriminations, difficulty), and then whatever its likelihood adds.
    A member's is (ideal point, 1), and only its first `free` entries are parameters.
    """

    mean: Array
    covariance: Array
    free: int

    @classmethod
    def members(cls, points: Array) -> Side:
        n, dims = points.shape
        return cls(np.column_stack([points, np.ones(n)]), np.zeros((n, dims + 1, dims + 1)), dims)

    @classmethod
    def rollcalls(cls, mean: Array) -> Side:
        n, size = mean.shape
        return cls(mean.copy(), np.zeros((n, size, size)), size)

    @property
    def points(self) -> Array:
        """A view of the free parameters."""
        return self.mean[:, : self.free]

    def second_moment(self) -> Array:
        """E[row row'], averaged over the rows."""
        n, size = self.mean.shape
        spread = np.ones(n) @ self.covariance.reshape(n, size * size)
        return (self.mean.T @ self.mean + spread.reshape(size, size)) / n


class Walk(NamedTuple):
    """Random walks through rows, laid end to end.

    `ties[k]` is the precision of the step from row `order[k - 1]` to row `order[k]`. It is 0 where
    a walk begins, and after the last row.
    """

    order: Array
    ties: Array

    def steps(self, points: Array) -> Array:
        """(rows - 1, free), for `ties[1:-1]`."""
        path = points[self.order]
        return path[1:] - path[:-1]

    @property
    def firsts(self) -> Array:
        """Where each walk begins in `order`."""
        return np.flatnonzero(self.ties[:-1] == 0)


@dataclass(frozen=True)
class Prior:
    """Gaussian priors: `mean` broadcasts to (rows, free), `precision` to (rows, free, free).

    `walk` adds random walks.
    """

    mean: Array | float
    precision: Array
    walk: Walk | None = None

    def learned(self, side: Side, terms: Terms) -> Prior:
        """The prior for the next sweep. This one has nothing to learn."""
        return self

    def tightened(self, mean: Array, precision: Array) -> Prior:
        """This prior, which must be diagonal, times these Gaussians, each (rows, free)."""
        own = np.einsum("...pp->...p", self.precision)
        blend = (own * self.mean + precision * mean) / np.maximum(own + precision, 1e-300)
        added = precision[:, :, None] * np.eye(mean.shape[1])
        return replace(self, mean=blend, precision=self.precision + added)

    def pull(self, points: Array) -> Array:
        """The gradient of the log prior."""
        gap, shared = self.mean - points, self.precision.ndim == 2
        pull = gap.dot(self.precision) if shared else np.einsum("ipq,iq->ip", self.precision, gap)
        if self.walk:
            strain = self.walk.ties[1:-1, None] * self.walk.steps(points)
            pull[self.walk.order[:-1]] += strain
            pull[self.walk.order[1:]] -= strain
        return pull

    def blocks(self, information: Array) -> Iterator[tuple[Array, Array]]:
        """`information` plus this precision, as independent blocks, with the rows of each."""
        total = information + self.precision
        free = total.shape[1]
        if not self.walk:
            yield np.arange(len(total))[:, None], total
            return
        firsts = self.walk.firsts
        lengths = np.diff(firsts, append=len(total))
        for length in np.unique(lengths):
            places = firsts[lengths == length, None] + np.arange(length)
            rows, steps = self.walk.order[places], np.diff(np.eye(length), axis=0)
            walk = steps.T @ (self.walk.ties[places[:, 1:], None] * steps)
            block = np.einsum("cst,pq->csptq", walk, np.eye(free))
            block += np.einsum("st,cspq->csptq", np.eye(length), total[rows])
            yield rows, block.reshape(len(rows), length * free, length * free)

    def bound(self, side: Side) -> float:
        """E[log prior] plus the posterior's entropy, up to a constant."""
        points, covariance = side.points, side.covariance[:, : side.free, : side.free]
        gap = points - self.mean
        if self.precision.ndim == 2 and not self.walk:
            spread = np.ones(len(gap)) @ covariance.reshape(len(gap), -1)
            total = -np.vdot(self.precision, (gap.T @ gap).ravel() + spread)
        else:
            total = np.vdot(gap, self.pull(points)) - (self.precision * covariance).sum()
        total += _log_determinants(covariance).sum()
        if not self.walk:
            precision = self.precision.reshape(-1, side.free, side.free)
            total += _log_determinants(precision).sum() * len(points) / len(precision)
        return float(total) / 2


def _log_determinants(blocks: Array) -> Array:
    """LAPACK takes far longer over each of the smallest blocks than their formulas do."""
    if blocks.shape[1] > 2:
        return np.linalg.slogdet(blocks).logabsdet
    product = blocks[:, 0, 0]
    if blocks.shape[1] == 2:
        product = product * blocks[:, 1, 1] - blocks[:, 0, 1] * blocks[:, 1, 0]
    with np.errstate(divide="ignore"):  # before its first update, a row has no variance
        return np.log(abs(product))


class Terms(NamedTuple):
    """What the votes say of each row of one side; see `kernels.ideal.vote_terms`."""

    log_likelihood: Array
    correct: Array
    gradient: Array
    information: Array
    blur: Array
    uncertainty: Array


@cache
def _triangle(size: int) -> tuple[Array, Array]:
    return np.tril_indices(size)


def vote_terms(votes: VoteRows, own: Side, other: Side, skew: bool = False) -> Terms:
    """`votes` has a row for each row of `own`. The gradient is of the expected log likelihood."""
    (n, size), free = own.mean.shape, own.free
    shapes = (n,), (n,), (n, free), (n, free, free), (n, size, size), (n,)
    terms = Terms(*map(np.zeros, shapes))
    lower = other.covariance[:, *_triangle(other.free)]
    features = np.zeros((max(size + lower.shape[1], 5), len(lower) + LANES), np.float32)
    features[:size, :-LANES] = other.mean.T
    features[size : size + lower.shape[1], :-LANES] = lower.T
    if votes.columns is not None:
        features = features.take(np.append(votes.columns, [-1] * LANES), axis=1)
    means, covariances = map(np.ascontiguousarray, (own.mean, own.covariance))
    arguments = votes.runs, means, covariances, features, skew, terms
    n_cells = len(votes.runs[2])
    pieces, most = 1 + min(n_cells >> 22, 3), 1 + n_cells // _CELLS_A_THREAD
    threads.in_ranges(ideal.vote_terms, n, *arguments, pieces=pieces, most=most)
    return terms


def expected_log_likelihood(terms: Terms) -> float:
    """The delta-method expectation, over all the votes."""
    return float(terms.log_likelihood.sum() - terms.uncertainty.sum() / 2)


def update(
    votes: VoteRows, own: Side, other: Side, prior: Prior, factorised: bool = False
) -> float:
    """`step` on yeas and nays. Returns the expected log likelihood before the step."""
    terms = vote_terms(votes, own, other, skew=factorised)
    step(terms, own, other, prior, factorised)
    return expected_log_likelihood(terms)


def step(terms: Terms, own: Side, other: Side, prior: Prior, factorised: bool = False) -> None:
    """One damped second-order step for each row of `own`, and its new covariance, in place.

    With `factorised` this is Gerrish and Blei's update: the whole delta-method gradient, and one
    variance for each parameter that all rows share. Otherwise each row has a full covariance.
    """
    free = own.free
    gradient = np.add(terms.gradient, prior.pull(own.points), order="C")
    curvature = np.add(terms.information, terms.blur[:, :free, :free], order="C")
    curvature += prior.precision
    steps = np.zeros_like(gradient)
    if prior.walk:
        newton.solve_chains(*prior.walk, curvature, gradient, steps, np.empty((free, free)))
    else:
        most = 1 + curvature.size // _CELLS_A_THREAD
        threads.in_ranges(newton.solve_rows, len(steps), curvature, gradient, steps, most=most)
    # The mean square change in log odds that each step makes. The rows of a walk share theirs.
    reach = (other.mean.T @ other.mean).diagonal()[:free] / len(other.mean)
    squares = np.square(steps).dot(reach)
    if squares.max(initial=0) > _LONGEST_STEP**2:
        if prior.walk:
            order, chain = prior.walk.order, np.cumsum(prior.walk.ties[:-1] == 0) - 1
            squares[order] = (np.bincount(chain, squares[order]) / np.bincount(chain))[chain]
        steps *= _LONGEST_STEP / np.sqrt(np.maximum(squares, _LONGEST_STEP**2))[:, None]
    own.mean[:, :free] += steps
    own.covariance[:, :free, :free] = curvature
    if factorised:
        # The median prior stands for all, so that a few anchors do not shrink every variance.
        typical = np.median(np.einsum("...pp->...p", prior.precision).reshape(-1, free), axis=0)
        information = np.einsum("ipp->p", terms.information) / len(own.mean)
        own.covariance[:, :free, :free] = np.diag(1 / (information + typical))


def log_odds(votes: sparse.csr_array, members: Array, rollcalls: Array) -> Array:
    """Of a yea, for each stored cell of `votes`, given the two sides' means."""
    sizes = np.diff(votes.indptr)
    pairs = zip(members.T, rollcalls.T, strict=True)
    return sum((x[votes.indices] * np.repeat(b, sizes) for x, b in pairs), np.zeros(votes.nnz))
