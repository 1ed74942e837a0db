"""Unfolding: support may peak in the middle, so that the two ends can vote together.

The log odds are straight between two knots, and free to bend beyond each:

    eta = b x + a + bend_low * ramp(knot_low - x) + bend_high * ramp(x - knot_high),
    ramp(t) = w log(1 + exp(t / w)),    w = (knot_high - knot_low) / 8.

The bends have a Gaussian prior whose mean and variance are learned, so they are slight where nobody
needs them. A member's likelihood may now have several peaks, which a search on a grid compares.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import scipy
from scipy import sparse

from legisdb.kernels import Array
from legisdb.models.ideal_points.likelihood import Likelihood
from legisdb.models.ideal_points.posterior import Prior, Side, Terms, VoteLayout
from legisdb.models.ideal_points.solve import Solution, SolverOptions, solve
from legisdb.numeric.matrices import product

_RAMPS_BETWEEN_KNOTS = 8
_FIRST_BEND_SD = 2.0
_LEAST_BEND_SD = 0.5  # smaller bends hardly show, and their variance would never settle
_GRID = np.linspace(-3.5, 3.5, 57)
_TAIL_SD = 0.3  # of a tail's stretch, where bends are as large as slopes; set by simulation
_SAME_PEAK = 0.3
_SEARCHES, _SWEEPS_BETWEEN = 8, 8


class Unfolding(Likelihood):
    """One dimension. A roll call's parameters are (b, a, bend_low, bend_high)."""

    def __init__(self, layout: VoteLayout, knots: Array) -> None:
        super().__init__(layout)
        self._knots = knots

    def of(self, votes: sparse.csr_array) -> Likelihood:
        return Unfolding(VoteLayout(votes), self._knots)

    def _basis(self, x: Array) -> tuple[Array, Array]:
        """The features at each x, and their derivatives; both (len(x), 4)."""
        width = np.ptp(self._knots) / _RAMPS_BETWEEN_KNOTS
        outward = np.array([-1, 1])
        beyond = (x[:, None] - self._knots) * outward / width
        values = np.column_stack([x, np.ones(len(x)), width * np.logaddexp(0, beyond)])
        slopes = np.column_stack(
            [np.tile([1, 0], (len(x), 1)), outward * scipy.special.expit(beyond)]
        )
        return values, slopes

    def features(self, members: Side) -> Side:
        values, slopes = self._basis(members.points[:, 0])
        covariance = members.covariance[:, :1, :1] * slopes[:, :, None] * slopes[:, None]
        return Side(values, covariance, free=4)

    def jacobian(self, members: Side) -> sparse.csr_array:
        slopes = self._basis(members.points[:, 0])[1].ravel()
        rows = np.arange(len(slopes))
        return sparse.csr_array((slopes, (rows, rows // 4)))

    def shape_errors(self, members: Side, rollcalls: Side) -> Array:
        """Where bends are large, they and a stretch of each tail can stand in for each other."""
        slopes, bends = rollcalls.mean[:, 0], rollcalls.mean[:, 2:]
        size = np.sqrt(np.mean(bends**2, axis=0) / np.mean(slopes**2))
        return self._basis(members.points[:, 0])[0][:, 2:] * np.minimum(_TAIL_SD * size, 1)

    def first_points(self, rollcalls: Side, prior: Prior) -> Array:
        log_prior = -prior.precision * (_GRID - prior.mean) ** 2 / 2
        return _GRID[np.argmax(self._profile(rollcalls) + log_prior, axis=1), None]

    def prior(self, plain: Prior, rollcalls: Side, last: Prior | None) -> Prior:
        """MacKay's update of the bends' variance. EM's has the same fixed point, but creeps."""
        bends = rollcalls.mean[:, 2:]
        unknown = np.einsum("jpp->p", rollcalls.covariance)[2:] / len(bends)
        variance = bends.var(axis=0) + unknown
        if last is not None:
            determined = 1 - unknown * last.precision.diagonal()[2:]
            variance = (bends.var(axis=0) + variance / len(bends)) / (determined + 1 / len(bends))
        precision = plain.precision.copy()
        precision[2:, 2:] = np.diag(1 / np.maximum(variance, _LEAST_BEND_SD**2))
        return Prior(np.append([0, 0], bends.mean(axis=0)), precision)

    def member_terms(self, members: Side, rollcalls: Side, skew: bool = False) -> Terms:
        slopes = self._basis(members.points[:, 0])[1]
        terms = super().member_terms(self.features(members), rollcalls)

        def along_curve(matrices: Array) -> Array:
            return np.einsum("ip,ipq,iq->i", slopes, matrices, slopes)[:, None, None]

        return terms._replace(
            gradient=np.sum(slopes * terms.gradient, axis=1, keepdims=True),
            information=along_curve(terms.information),
            blur=along_curve(terms.blur),
        )

    def _profile(self, rollcalls: Side) -> Array:
        """Each member's log likelihood at each point of the grid: (members, points).

        Where few members stand, the odds are uncertain, and so moderated (MacKay 1992).
        """
        values = self._basis(_GRID)[0]
        variance = np.einsum("jgp,gp->jg", values @ rollcalls.covariance, values)
        odds = rollcalls.mean @ values.T / np.sqrt(1 + np.pi / 8 * variance)
        either = scipy.special.log_expit(odds) - odds / 2
        by_member = sparse.csr_array(self.votes.T, dtype=np.float64)
        return product(by_member, odds / 2) + product(abs(by_member), either)

    def columns(self, rollcalls: Side, matrix: Array, shift: Array) -> dict[str, Array]:
        stretch = matrix.item()
        order = np.s_[:: 1 if stretch > 0 else -1]
        knots = (self._knots * stretch + shift)[order]
        bends = rollcalls.mean[:, 2:][:, order] / abs(stretch)
        return {
            "bend_low": bends[:, 0],
            "bend_high": bends[:, 1],
            "knot_low": np.full(len(bends), knots[0]),
            "knot_high": np.full(len(bends), knots[1]),
        }


def unfold(
    layout: VoteLayout, plain: Solution, wings: Array, options: SolverOptions
) -> tuple[Unfolding, Solution]:
    """Go on from the `plain` fit. Members with a `wings` of 1 or -1 start at that end."""
    x = plain.members.points[:, 0].copy()
    low, high = np.quantile(x, [0.25, 0.75])
    knots = (low + high) / 2 + np.array([-0.5, 0.5]) * max(high - low, 1)
    likelihood = Unfolding(layout, knots)
    ends = np.quantile(x, [0.1, 0.9]) + np.array([-0.6, 0.6])
    members = Side.members(np.where(wings, ends[(wings > 0).astype(int)], x)[:, None])
    members.covariance[:] = plain.members.covariance
    rollcalls = Side.rollcalls(np.pad(plain.rollcalls.mean, ((0, 0), (0, 2))))
    rollcalls.covariance[:, :2, :2] = plain.rollcalls.covariance
    rollcalls.covariance[:, 2:, 2:] = np.eye(2) * _FIRST_BEND_SD**2
    briefly = replace(options, tolerance=5e-3, max_iterations=_SWEEPS_BETWEEN)
    for _ in range(_SEARCHES):
        solve(likelihood, members, plain.member_prior, briefly, rollcalls)
        best = likelihood.first_points(rollcalls, plain.member_prior)[:, 0]
        moving = abs(best - np.clip(members.points[:, 0], _GRID[0], _GRID[-1])) > _SAME_PEAK
        if not moving.any():
            break
        members.points[moving, 0] = best[moving]
    return likelihood, solve(likelihood, members, plain.member_prior, options, rollcalls)
