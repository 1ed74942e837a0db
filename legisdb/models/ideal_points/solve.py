"""Runs the vote updates to convergence."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from legisdb.errors import FitError
from legisdb.kernels import Array
from legisdb.models.ideal_points.likelihood import Likelihood
from legisdb.models.ideal_points.posterior import Prior, Side, expected_log_likelihood, step
from legisdb.numeric import anderson
from legisdb.progress import track

DIFFICULTY_SD = 5.0
ROUGH = 0.02  # the tolerance of a fit that need only show where it is heading
# The discriminations' prior is learned, starting from this many imaginary roll calls of this sd.
_GUESS_WEIGHT, _GUESS_SD = 4, 3.0
_PLAIN_SWEEPS = 3
_MEMORY = 16
_PLACING_STEPS = 100


@dataclass(frozen=True)
class SolverOptions:
    """`rollcall_sd` fixes the prior of every roll-call parameter instead of learning it."""

    factorised: bool = False
    rollcall_sd: float | None = None
    tolerance: float = 5e-4
    max_iterations: int = 1000


@dataclass
class Solution:
    members: Side
    rollcalls: Side
    member_prior: Prior
    rollcall_prior: Prior
    trace: list[float] = field(default_factory=list)
    converged: bool = False


class _Accelerator:
    """Extrapolates the sweeps, with guards against overshooting and saddles."""

    def __init__(self, size: int) -> None:
        self._steps = anderson.Steps(size, _MEMORY + 1)
        self._smallest = np.inf

    def propose(self, point: Array, image: Array) -> Array:
        """The next point to try, given that one plain step led from `point` to `image`."""
        residual = image - point
        size = float(np.linalg.norm(residual))
        if size > 3 * self._smallest and self._steps:
            # The last leap overshot, or the iteration is leaving a saddle: start afresh.
            retreat = self._steps.last_image if len(self._steps) > 1 else image
            self._steps.clear()
            self._smallest = np.inf
            return retreat
        self._smallest = min(self._smallest, size)
        self._steps.add(image, residual)
        if len(self._steps) < 2:
            return image
        leap = self._steps.leap()
        # A leap against the plain step heads for a saddle, which is also a fixed point.
        return image if (residual + leap) @ residual < 0 else image + leap


def _rollcall_prior(rollcalls: Side, dims: int, options: SolverOptions, learn: bool) -> Prior:
    """Zero-mean priors. The discriminations' covariance is the one that the data show."""
    n, size = rollcalls.mean.shape
    if options.rollcall_sd:
        return Prior(0.0, np.eye(size) / options.rollcall_sd**2)
    covariance = np.diag([_GUESS_SD**2] * dims + [DIFFICULTY_SD**2] * (size - dims))
    if learn:
        share = n / (n + _GUESS_WEIGHT)
        covariance[:dims, :dims] *= 1 - share
        covariance[:dims, :dims] += share * rollcalls.second_moment()[:dims, :dims]
    return Prior(0.0, np.linalg.inv(covariance))


def transform(members: Side, rollcalls: Side, matrix: Array, shift: Array) -> None:
    """Send ideal points x to `x @ matrix + shift`, and roll calls so that no odds change."""
    dims = members.free
    affine = np.eye(rollcalls.mean.shape[1])
    affine[:dims, :dims], affine[dims, :dims] = matrix, shift
    changes = affine[: dims + 1, : dims + 1], np.linalg.inv(affine).T
    for side, change in zip((members, rollcalls), changes, strict=True):
        side.mean = side.mean @ change
        both = (change[:, None, :, None] * change[:, None]).reshape(change.size, -1)  # Kronecker's
        flat = side.covariance.reshape(len(side.mean), -1) @ both
        side.covariance = flat.reshape(side.covariance.shape)


def inverse_root(covariance: Array) -> Array:
    """The symmetric matrix that whitens `covariance`, and so turns the axes least."""
    values, vectors = np.linalg.eigh(covariance)
    return vectors / np.sqrt(np.maximum(values, 1e-12))[..., None, :] @ vectors.mT


def _standardise(members: Side, rollcalls: Side, before: Array) -> None:
    # Votes are blind to location, scale and rotation, so sweeps alone would drift along them.
    moment = members.second_moment()
    centre = moment[-1, :-1]
    covariance, agreement = (
        moment[:-1, :-1] - centre * centre[:, None],
        (members.points - centre).T @ before,
    )
    if members.free == 1:
        matrix = np.copysign(np.maximum(covariance, 1e-12) ** -0.5, agreement)
    else:
        whiten = inverse_root(covariance)
        left, _, right = np.linalg.svd(whiten @ agreement)
        matrix = whiten @ left @ right
    transform(members, rollcalls, matrix, -centre @ matrix)


def solve(
    likelihood: Likelihood,
    members: Side,
    member_prior: Prior,
    options: SolverOptions,
    rollcalls: Side | None = None,
    anchored: bool = False,
    hopeless: float = -np.inf,
) -> Solution:
    """Alternate between roll calls and members, moving the given sides, until neither moves.

    A fit that has nearly settled with an objective below `hopeless` goes no further.
    """
    warm = rollcalls is not None
    if rollcalls is None:
        rollcalls = likelihood.first_rollcalls(members.free)
    split = members.points.size
    accelerator = _Accelerator(split + rollcalls.mean.size)

    def rollcall_prior(learn: bool, last: Prior | None = None) -> Prior:
        plain = _rollcall_prior(rollcalls, members.free, options, learn)
        return likelihood.prior(plain, rollcalls, last)

    def state() -> Array:
        # Roll calls are less well determined than members, so their steps count for less.
        return np.concatenate([members.points.ravel(), rollcalls.mean.ravel() / 10])

    fit = Solution(members, rollcalls, member_prior, rollcall_prior(warm))
    for sweep in track(range(options.max_iterations), "Ideal points"):
        point = state()
        features = likelihood.features(members)
        terms = likelihood.rollcall_terms(rollcalls, features, options.factorised)
        step(terms, rollcalls, features, fit.rollcall_prior, options.factorised)
        member_bound = fit.member_prior.bound(members)
        terms = likelihood.member_terms(members, rollcalls, options.factorised)
        step(terms, members, rollcalls, fit.member_prior, options.factorised)
        value = expected_log_likelihood(terms)
        if not np.isfinite(value):
            raise FitError("The ideal points diverged, so nothing was stored. Try fewer dims.")
        if not sweep:  # members have no variance, and so no entropy, until their first update
            member_bound = fit.member_prior.bound(members)
        fit.trace.append(value + fit.rollcall_prior.bound(rollcalls) + member_bound)
        settled = warm or sweep >= _PLAIN_SWEEPS
        prior_used = fit.member_prior
        if settled:
            fit.member_prior = fit.member_prior.learned(members, terms)
        if not anchored:
            _standardise(members, rollcalls, point[:split].reshape(members.points.shape))
        if settled:
            image = state()
            proposal = accelerator.propose(point, image)
            # A slow mode takes small steps while still far off; the leap shows how far.
            distance = max(abs(image - point).max(), abs(proposal - image).max() / 3)
            # The first sweep has yet to feel what it has taught the prior.
            if distance < options.tolerance and (sweep or fit.member_prior is prior_used):
                fit.converged = True
                break
            if distance < ROUGH and _within_reach(fit.trace) < hopeless:
                break
            members.points[:] = proposal[:split].reshape(members.points.shape)
            rollcalls.mean[:] = proposal[split:].reshape(rollcalls.mean.shape) * 10
        fit.rollcall_prior = rollcall_prior(warm or sweep >= 2, fit.rollcall_prior)
    return fit


def _within_reach(trace: list[float]) -> float:
    """The objective is not monotone, so the last few sweeps say how far it may yet climb."""
    return trace[-1] + 5 * (max(trace[-4:]) - min(trace[-4:]))


def locate(likelihood: Likelihood, rollcalls: Side, prior: Prior) -> tuple[Array, Array]:
    """Members' positions and their variances, each (members, dims), with the roll calls fixed."""
    members = Side.members(likelihood.first_points(rollcalls, prior))
    for _ in range(_PLACING_STEPS):
        before = members.points.copy()
        terms = likelihood.member_terms(members, rollcalls)
        step(terms, members, rollcalls, prior)
        if abs(members.points - before).max() < 1e-5:
            break
    variance = np.einsum("ipp->ip", np.linalg.inv(terms.information + prior.precision))
    return members.points, variance
