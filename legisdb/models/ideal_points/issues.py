"""Gerrish and Blei's issue-adjusted model (2012): a member's position shifts by subject.

    P(yea) = logistic(b[j] * (x[i] + weights[j] . shifts[i]) + a[j]),
    shifts[i, k] ~ N(0, sd[k]^2).

Votes on one bill go together for reasons that are not its subject's. So while the shifts are
estimated, a member also has a random effect for each bill with several roll calls, which counts
those as fewer than they are.

The votes are held in dense blocks, each of a few roll calls by the members who voted on them. Roll
calls with the same weights are of one kind, and a bill's roll calls of one kind are a group.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from legisdb.kernels import Array
from legisdb.models.ideal_points.likelihood import Goodness, Likelihood
from legisdb.models.ideal_points.posterior import Side, Terms, VoteLayout
from legisdb.models.ideal_points.solve import Solution, SolverOptions, solve
from legisdb.numeric.arrays import distinct
from legisdb.numeric.matrices import slices
from legisdb.parallel import threads

_FIRST_SD = 0.15
_GUESS_WEIGHT = 2  # imaginary members, who keep a variance with little evidence near the usual one
_MOST_ROUNDS = 60
_SETTLED = 0.05  # of a standard error
_ROLLCALLS_A_BLOCK = 256


class _Block:
    """The roll calls `rows`, which are whole groups, and their voters `who`.

    `design` is (kinds, 1 + issues): a kind's position is `design @ (x, shifts)`. The offsets from
    x, and their variances, are (kinds, voters).
    """

    def __init__(
        self, votes: sparse.csr_array, weights: Array, rows: Array, kinds: Array, groups: Array
    ) -> None:
        own = votes[rows]
        self.rows, self.who = rows, np.flatnonzero(np.bincount(own.indices))
        self._signs = own[:, self.who].toarray()
        firsts_of_kinds, self._kind = distinct(kinds[rows])
        firsts_of_groups, group = distinct(groups[rows])
        self._kind_of_group = self._kind[firsts_of_groups]
        self._by_group, self._by_kind = _summing(group), _summing(self._kind_of_group)
        self._several = np.bincount(group) > 1
        self._design = np.column_stack([np.ones(len(rows)), weights[rows]])[firsts_of_kinds]
        # The cells of a member's curvature, on or below its diagonal, that these votes bear on.
        self._pairs = np.nonzero(np.tril(abs(self._design).T @ abs(self._design)))
        self._offsets = np.zeros((len(self._design), len(self.who)), np.float32)
        self._offset_variances = self._offsets

    def _cells(self, members: Side, rollcalls: Side) -> tuple[Array, Array, Array, Array]:
        """For each vote: (position, log odds of the vote cast, yea less its probability, w)."""
        slope, intercept = rollcalls.mean[self.rows].astype(np.float32).T[:, :, None]
        positions = (self._offsets + members.points[self.who, 0].astype(np.float32))[self._kind]
        signs = self._signs.astype(np.float32)
        margins = slope * positions  # in place from here on, to stay in the cache
        margins += intercept
        margins *= signs
        miss = np.exp(np.clip(margins, -30, 30, out=margins))
        miss += 1
        residuals = np.divide(signs, miss, out=signs)
        np.abs(residuals, out=miss)
        return positions, margins, residuals, miss * (1 - miss)

    def _log_likelihoods(self, margins: Array) -> Array:
        return np.log(1 + np.exp(-margins)) * -abs(self._signs)

    def goodness(self, members: Side, rollcalls: Side) -> tuple[Goodness, Goodness]:
        margins = self._cells(members, rollcalls)[1]
        correct, logs = margins > 0, self._log_likelihoods(margins)
        return Goodness(correct.sum(0), logs.sum(0)), Goodness(correct.sum(1), logs.sum(1))

    def rollcall_terms(self, members: Side, rollcalls: Side) -> Terms:
        positions, _, residuals, w = self._cells(members, rollcalls)
        moment = w * positions
        cross = moment.sum(axis=1)
        squares = np.einsum("ji,ji->j", moment, positions)
        information = np.array([[squares, cross], [cross, w.sum(axis=1)]]).T
        blur = np.zeros_like(information)
        blur[:, 0, 0] = w @ members.covariance[self.who, 0, 0].astype(np.float32)
        blur[:, 0, 0] += np.einsum("ji,ji->j", w, self._offset_variances[self._kind])
        pull = blur[:, 0, 0] * rollcalls.mean[self.rows, 0]
        slope = np.einsum("ji,ji->j", residuals, positions) - pull
        gradient = np.column_stack([slope, residuals.sum(axis=1)])
        unused = np.zeros(len(blur))
        return Terms(unused, unused, gradient, information, blur, unused)

    def member_terms(self, members: Side, rollcalls: Side) -> Terms:
        positions, margins, residuals, w = self._cells(members, rollcalls)
        slope = rollcalls.mean[self.rows, 0].astype(np.float32)
        of_slope, cross = rollcalls.covariance[self.rows, 0].astype(np.float32).T
        gradient = slope @ residuals - of_slope @ (w * positions) - cross @ w
        information, blur = (np.array([slope**2, of_slope]) @ w)[:, :, None, None]
        uncertainty = information.ravel() * members.covariance[self.who, 0, 0]
        logs, unused = self._log_likelihoods(margins).sum(axis=0), np.zeros(len(blur))
        return Terms(logs, unused, gradient[:, None], information, blur, uncertainty)

    def linearise(
        self, members: Side, rollcalls: Side, bill_variance: float
    ) -> tuple[Array, tuple[Array, ...], Array]:
        """What these votes say of each voter's (x, shifts), with the bills' effects integrated out.

        Returns (gradient, the cells of all members' curvatures that they add to, what they add).
        A vote's information is what fitting its own roll call leaves over.
        """
        positions, _, residuals, w = self._cells(members, rollcalls)
        slope = rollcalls.mean[self.rows, :1].astype(np.float32)
        covariance = rollcalls.covariance[self.rows].astype(np.float32)[..., None]
        tilt = covariance[:, 0, 0] * positions + covariance[:, 0, 1]
        leverage = w * ((tilt + covariance[:, 0, 1]) * positions + covariance[:, 1, 1])
        gradient = self._by_group @ (slope * residuals - w * tilt)
        information = self._by_group @ (w * slope**2 * (1 - np.minimum(leverage, 1)))
        discount = 1 / (1 + bill_variance * information[self._several])
        gradient[self._several] *= discount
        information[self._several] *= discount
        self._of_bills = gradient[self._several], information[self._several]
        curvature = (self._by_kind @ information).T @ self._products()
        cells = self.who[:, None], *self._pairs
        return (self._by_kind @ gradient).T @ self._design, cells, curvature

    def _products(self) -> Array:
        return self._design[:, self._pairs[0]] * self._design[:, self._pairs[1]]

    def shift(self, move: Array, shifts: Array, covariance: Array, alone: Array) -> Array:
        """Take the offsets of a step from `linearise`, and weigh the bills' effects after it.

        `alone` is the variance of x if the shifts were known. Returns the sums of the effects'
        squared gradients and of their information.
        """
        twice = 1 + np.not_equal(*self._pairs)
        spread = twice * self._products() @ covariance[self.who[:, None], *self._pairs].T
        self._offsets = (self._design[:, 1:] @ shifts[self.who].T).astype(np.float32)
        self._offset_variances = np.maximum(spread - alone[self.who], 0).astype(np.float32)
        (gradient, information), kinds = self._of_bills, self._kind_of_group[self._several]
        effects = gradient - information * (self._design[kinds] @ move[self.who].T)
        evidence = information * (1 - information * spread[kinds])
        return np.array([np.sum(effects**2), evidence.sum()])


def _summing(labels: Array) -> sparse.csr_array:
    """The matrix that sums rows by label."""
    return sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


class Shifted(Likelihood):
    """The plain model, with each vote cast from the member's position plus a known offset."""

    def __init__(self, layout: VoteLayout, weights: Array, bills: Array) -> None:
        super().__init__(layout)
        kinds = distinct(weights.view(f"V{weights[0].nbytes}").ravel())[1]
        groups = distinct(bills * len(kinds) + kinds)[1]
        order = np.argsort(groups, kind="stable")
        cuts = np.unique(np.searchsorted(groups[order], groups[order[::_ROLLCALLS_A_BLOCK]]))
        self.blocks = [
            _Block(self.votes, weights, rows, kinds, groups) for rows in np.split(order, cuts[1:])
        ]
        self._rows = [block.rows for block in self.blocks]
        self._who = [block.who for block in self.blocks]

    def for_errors(self) -> Likelihood:
        return Likelihood(self.layout)

    def rollcall_terms(self, rollcalls: Side, features: Side, skew: bool = False) -> Terms:
        parts = threads.each(lambda block: block.rollcall_terms(features, rollcalls), self.blocks)
        return Terms(*_total(parts, self._rows, len(rollcalls.mean)))

    def member_terms(self, members: Side, rollcalls: Side, skew: bool = False) -> Terms:
        parts = threads.each(lambda block: block.member_terms(members, rollcalls), self.blocks)
        return Terms(*_total(parts, self._who, len(members.mean)))

    def goodness(self, members: Side, rollcalls: Side) -> tuple[Goodness, Goodness]:
        parts = threads.each(lambda block: block.goodness(members, rollcalls), self.blocks)
        by_member, by_rollcall = zip(*parts, strict=True)
        return (
            Goodness(*_total(by_member, self._who, len(members.mean))),
            Goodness(*_total(by_rollcall, self._rows, len(rollcalls.mean))),
        )


def _total(parts: Sequence[Sequence[Array]], places: list[Array], n_rows: int) -> list[Array]:
    """Each of the parts' arrays, added up in their own rows."""
    total = [np.zeros((n_rows, *values.shape[1:])) for values in parts[0]]
    for part, rows in zip(parts, places, strict=True):
        for whole, values in zip(total, part, strict=True):
            whole[rows] += values
    return total


@dataclass
class Shifts:
    """`mean` and `variance` are (members, issues).

    `position_variance` is what not knowing the shifts adds to that of each member's ideal point.
    """

    mean: Array
    variance: Array
    position_variance: Array


class _MixedModel:
    """Each member's linearised model of (x, shifts), from votes summed by bill."""

    def __init__(self, blocks: list[_Block], n_members: int, n_issues: int) -> None:
        self._blocks = blocks
        self._issue_variance = np.full(n_issues, _FIRST_SD**2)
        self._bill_variance = _FIRST_SD**2
        zeros = np.zeros((n_members, n_issues))
        self.shifts = Shifts(zeros, zeros, np.zeros(n_members))

    def _newton(self, members: Side, rollcalls: Side) -> tuple[Array, Array, Array]:
        """For each member's (x, shifts): (its move, its covariance, the variance of x alone)."""
        precision = np.append(1, 1 / self._issue_variance)
        pull = -precision * np.column_stack([members.points, self.shifts.mean])
        curvature = np.tile(np.diag(precision), (len(pull), 1, 1))
        tasks = (
            partial(b.linearise, members, rollcalls, self._bill_variance) for b in self._blocks
        )
        for block, (gradient, cells, added) in zip(
            self._blocks, threads.pipeline(tasks), strict=True
        ):
            pull[block.who] += gradient
            curvature[cells] += added

        def invert(some: slice) -> Array:
            return np.linalg.inv(curvature[some] + np.tril(curvature[some], -1).mT)

        covariance = np.concatenate(threads.each(invert, slices(len(pull), 128)))
        move = np.einsum("ipq,iq->ip", covariance, pull)
        move /= np.maximum(abs(move).max(axis=1, keepdims=True) / 0.5, 1)
        return move, covariance, 1 / curvature[:, 0, 0]

    def step(self, members: Side, rollcalls: Side) -> float:
        """A Newton step for the shifts and MacKay's for the variances.

        Sets the blocks' offsets, and returns the largest move in standard errors.
        """
        move, covariance, alone = self._newton(members, rollcalls)
        variance = np.einsum("ipp->ip", covariance)
        determined = np.maximum(1 - variance[:, 1:] / self._issue_variance, 0)
        members.points[:] += move[:, :1]
        mean, shared = _relative(self.shifts.mean + move[:, 1:], determined, members.mean)
        squares, counts = np.sum(mean**2, axis=0), np.sum(determined * (1 - shared), axis=0)
        errors = variance[:, 1:] + shared * determined * self._issue_variance
        # The variances are estimates too (Morris 1983).
        shrinkage = mean * (1 - determined) / (determined + 0.01)
        errors += 2 * shrinkage**2 / (counts + _GUESS_WEIGHT)
        usual = _learned(squares.sum(), counts.sum(), _FIRST_SD**2)
        self._issue_variance = _learned(squares, counts, usual)

        moved = np.max(abs(mean - self.shifts.mean) / np.sqrt(errors))
        self.shifts = Shifts(mean, errors, np.maximum(variance[:, 0] - alone, 0))
        sums = threads.each(lambda block: block.shift(move, mean, covariance, alone), self._blocks)
        effects, evidence = np.sum(sums, axis=0) * self._bill_variance
        self._bill_variance = float(_learned(effects * self._bill_variance, evidence, _FIRST_SD**2))
        return float(moved)


def _learned(squares: Array | float, count: Array | float, guess: Array | float) -> Array:
    """A variance, from the sum of squared estimates and how many of them the votes determine."""
    return np.asarray((squares + _GUESS_WEIGHT * guess) / (count + _GUESS_WEIGHT))


def _relative(shifts: Array, determined: Array, members: Array) -> tuple[Array, Array]:
    """The shifts less what an issue's roll calls could absorb: a move or a stretch of everyone.

    `members` is (x, 1). Also returns each member's leverage on what was taken out.
    """
    grams = np.einsum("ik,ip,iq->kpq", determined, members, members) + 1e-6 * np.eye(2)
    solved = members @ np.linalg.inv(grams)
    common = np.einsum("kip,kp->ik", solved, shifts.T @ members)
    return shifts - determined * common, determined * np.einsum("kip,ip->ik", solved, members)


def adjust(
    layout: VoteLayout, fit: Solution, weights: Array, bills: Array, options: SolverOptions
) -> tuple[Shifted, Solution, Shifts]:
    """Go on from the plain `fit`. `weights` is (roll calls, issues); `bills` numbers bills."""
    likelihood = Shifted(layout, weights, bills)
    members, rollcalls, prior = fit.members, fit.rollcalls, fit.member_prior
    model = _MixedModel(likelihood.blocks, len(members.mean), weights.shape[1])
    briefly = replace(options, max_iterations=1)
    trace = []
    for _ in range(min(_MOST_ROUNDS, options.max_iterations)):
        settled = model.step(members, rollcalls) < _SETTLED
        if settled:
            break
        trace += solve(likelihood, members, prior, briefly, rollcalls).trace
    fit = solve(likelihood, members, prior, options, rollcalls)
    fit = replace(fit, trace=trace + fit.trace, converged=fit.converged and settled)
    return likelihood, fit, model.shifts
