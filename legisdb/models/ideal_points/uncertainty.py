"""The errors of ideal points, from the joint information of members and roll calls.

With the roll calls eliminated, the members' precision is `own - G'G`, where `own` is what they
would have if the roll calls were known, and G is from `kernels.ideal.coupling`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from legisdb.kernels import Array, ideal
from legisdb.models.ideal_points.likelihood import Likelihood
from legisdb.models.ideal_points.posterior import Side
from legisdb.models.ideal_points.solve import Solution, inverse_root
from legisdb.numeric.matrices import inner, inverse_factor, product
from legisdb.parallel import threads

EXACT_UP_TO = 1500  # members times dimensions
_STRIPES = 4  # a fixed split of the work, so that sums do not depend on the number of threads
_BLOCK_VALUES = 1 << 21
_MODES, _MODES_PER_COHORT, _MOST_MODES, _PASSES = 64, 3, 400, 3
# The allowances of `joint_errors` and `warp_errors`, set by simulation.
_FLOOR = 0.11
_WARP_SD, _WARP_VOTERS, _WARP_RADIUS = 2.7, 5, 2.2
_JITTER = 1e-5  # covers the rounding of single-precision sums


def _as_slice(columns: Array) -> slice | Array:
    """Adjacent columns need no gathering."""
    return slice(columns[0], columns[-1] + 1) if (np.diff(columns) == 1).all() else columns


class _Coupling:
    """G, made a few roll calls at a time. Parameter (member, dim) is column member * dims + dim."""

    def __init__(self, likelihood: Likelihood, fit: Solution) -> None:
        features = likelihood.features(fit.members)
        self.layout, self.rollcalls = likelihood.layout, fit.rollcalls.mean
        self.members = np.ascontiguousarray(
            features.mean[self.layout.cohorts.columns].T, np.float32
        )
        self.free = features.free
        self.jacobian = likelihood.jacobian(fit.members)
        information = likelihood.rollcall_terms(fit.rollcalls, features).information
        precision = information + fit.rollcall_prior.precision
        self.whitening = np.linalg.inv(np.linalg.cholesky(precision))

    def stripe(self, stripe: int) -> Iterator[tuple[Array, Array]]:
        """Blocks of G's rows: the columns that each touches, and its values there."""
        (cuts, ends, members), runs = self.layout.cohorts, self.layout.by_rollcall.runs
        size, n = len(self.members), len(self.rollcalls)
        cuts = np.clip(cuts, n * stripe // _STRIPES, n * (stripe + 1) // _STRIPES)
        for cohort in np.flatnonzero(np.diff(cuts)):
            first, who = ends[cohort], members[ends[cohort] : ends[cohort + 1]]
            columns, slopes = (who * self.free + np.arange(self.free)[:, None]).ravel(), None
            if self.jacobian is not None:
                slopes = self.jacobian[columns].astype(np.float32)
                columns = np.unique(slopes.indices)
                slopes = slopes[:, columns]
            step = int(np.clip(_BLOCK_VALUES // (size * size * max(len(who), 1)), 32, 320))
            for start in range(cuts[cohort], cuts[cohort + 1], step):
                threads.check_interrupt()
                n_rows = min(step, cuts[cohort + 1] - start)
                out = np.zeros((n_rows, size, self.free, len(who)), np.float32)
                ideal.coupling(
                    start, runs, self.rollcalls, self.members, self.whitening, first, out
                )
                block = out.reshape(n_rows * size, -1)
                yield columns, block if slopes is None else block @ slopes

    def subtract_gram(self, total: Array) -> None:
        """For no more than `EXACT_UP_TO` columns."""
        for cohorts in self._cohorts:
            for columns, gram in cohorts or ():
                run = _as_slice(columns)
                total[(run, run) if isinstance(run, slice) else np.ix_(run, run)] -= gram

    @cached_property
    def _cohorts(self) -> list[list[tuple[Array, Array]] | None]:
        """For each stripe, G'G as blocks of members who voted together, if those are small."""

        def part(stripe: int) -> list[tuple[Array, Array]] | None:
            found: list[tuple[Array, Array]] = []
            for columns, block in self.stripe(stripe):
                if len(columns) > EXACT_UP_TO:
                    return None
                if found and found[-1][0] is columns:
                    found[-1][1][:] += block.T @ block
                else:
                    found.append((columns, block.T @ block))
            return found

        return threads.each(part, range(_STRIPES))

    def gram_times(self, vectors: Array) -> Array:
        """In single precision. Columns are shared out, so that no sum depends on the threads."""
        total, cohorts = np.zeros_like(vectors), self._cohorts
        width = -(-vectors.shape[1] // (2 if vectors.shape[1] < 200 else _STRIPES))

        def part(some: slice) -> None:
            own, out = vectors[:, some], total[:, some]
            for stripe, small in enumerate(cohorts):
                for columns, gram in small or ():
                    run = _as_slice(columns)
                    out[run] += gram @ own[run]
                for columns, block in self.stripe(stripe) if small is None else ():
                    out[columns] += block.T @ (block @ own[columns])

        threads.each(part, [slice(k, k + width) for k in range(0, vectors.shape[1], width)])
        return total


def _entries(blocks: list[tuple[Array, Array]], dims: int) -> tuple[Array, tuple[Array, Array]]:
    """(values, (rows, columns)) of the matrix that has these blocks, each with its members."""
    entries = []
    for rows, block in blocks:
        index = (rows[:, :, None] * dims + np.arange(dims)).reshape(len(rows), -1)
        size = index.shape[1]
        entries.append((block.ravel(), index.repeat(size), index.repeat(size, axis=0).ravel()))
    values, row, column = map(np.concatenate, zip(*entries, strict=True))
    return values, (row, column)


def _slow_modes(coupling: _Coupling, root: sparse.csr_array, n_modes: int) -> Array:
    """F such that the covariance is nearly `root root' + F F'`, by subspace iteration."""
    image = np.random.default_rng(0).random((root.shape[0], n_modes), np.float32) - np.float32(0.5)
    root = root.astype(np.float32)
    root_t = sparse.csr_array(root.T)
    for _ in range(_PASSES):
        basis = product(image, inverse_factor(inner(image, image)).T.astype(np.float32))
        image = product(root_t, coupling.gram_times(product(root, basis)))
        image += np.float32(1e-3) * basis  # keeps the rank full
    shared, vectors = np.linalg.eigh(inner(basis, image))
    shared = np.clip(shared - 1e-3, 0, 1 - _JITTER)
    return product(
        root, product(basis, (vectors * np.sqrt(shared / (1 - shared))).astype(np.float32))
    )


def _variances(factor: Array | sparse.csr_array, fixed: Array) -> Array:
    """The diagonal of `factor factor'` once the orthonormal directions `fixed` are taken out."""
    along = factor.T @ fixed
    correction = (fixed @ (along.T @ along) - 2 * (factor @ along)) * fixed
    dense = isinstance(factor, np.ndarray)
    squares = np.einsum("ij,ij->i", factor, factor) if dense else (factor * factor).sum(axis=1)
    return squares + correction.sum(axis=1)


@dataclass(frozen=True)
class Errors:
    """A Gaussian for the errors of all the ideal points, on the model's own scale.

    Its covariance is the sum of `factor @ factor.T`; row member * dims + dim is that parameter's.
    """

    factors: list[Array | sparse.csr_array]

    def standard_errors(self, members: Side, matrix: Array, anchored: bool) -> Array:
        """Of `members.points @ matrix`, as (members, dims).

        Unless anchors fix the scale, errors that only shift, stretch or turn it are taken out.
        """
        n, dims = members.points.shape
        fixed = np.kron(np.linalg.qr(members.mean)[0], np.eye(dims))[:, : 0 if anchored else None]
        if dims == 1:
            variance = sum(_variances(factor, fixed) for factor in self.factors) * matrix[0] ** 2
        else:
            turn = sparse.kron(sparse.eye_array(n), matrix.T, "csr")
            variance = sum(_variances(turn @ factor, fixed) for factor in self.factors)
        return np.sqrt(np.maximum(variance, 0)).reshape(n, dims)

    def __add__(self, other: "Errors") -> "Errors":
        return Errors(self.factors + other.factors)

    def times(self, number: float) -> "Errors":
        """These errors, scaled in place, since a factor may be large."""
        for factor in self.factors:
            factor *= number
        return self

    def sample(self, rng: np.random.Generator, n_draws: int) -> Array:
        """(draws, members * dims)."""
        parts = (
            product(factor, rng.standard_normal((factor.shape[1], n_draws)))
            for factor in self.factors
        )
        return sum(parts, np.zeros((1, 1))).T


def joint_errors(likelihood: Likelihood, fit: Solution, cohorts: int, n_people: int) -> Errors:
    """The Laplace approximation. `cohorts` counts the chambers and sessions pooled.

    A roll call's parameters rest on its few voters and its prior, and more roll calls do not
    average out the bias that this leaves. So the variance has a floor, of order 1 / voters^2.
    """
    n, dims = fit.members.points.size, fit.members.free
    coupling = _Coupling(likelihood, fit)
    information = likelihood.member_terms(fit.members, fit.rollcalls).information
    own = list(fit.member_prior.blocks(information * (1 + _JITTER)))
    if n <= EXACT_UP_TO:
        values, cells = _entries(own, dims)
        precision = np.zeros((n, n))
        precision[cells] = values
        coupling.subtract_gram(precision)
        factors = [inverse_factor(precision).T]
    else:
        roots = [(rows, np.linalg.inv(np.linalg.cholesky(block)).mT) for rows, block in own]
        root = sparse.csr_array(_entries(roots, dims))
        n_modes = min(dims * (_MODES + _MODES_PER_COHORT * cohorts), _MOST_MODES)
        factors = [root, _slow_modes(coupling, root, n_modes)]
    inflation = 1 + _FLOOR * likelihood.votes.nnz / n_people / likelihood.voters**2
    return Errors(factors).times(inflation**0.5)


def warp_errors(points: Array, voters: float) -> Errors:
    """Most of that bias draws the ends of the scale in, or pushes them out, by about 1 / voters.

    Which it does depends on the true roll calls, so it is an error of unknown sign: a cubic in
    the points, levelled off far out, less its straight part.
    """
    n, dims = points.shape
    centred = points - points.mean(axis=0)
    standard = centred @ inverse_root(centred.T @ centred / n)
    squares = np.minimum(np.sum(standard**2, axis=1, keepdims=True), _WARP_RADIUS**2 * dims)
    cubic = centred * squares / (1 + squares / 8)
    basis = np.linalg.qr(np.column_stack([points, np.ones(n)]))[0]
    warp = (cubic - basis @ (basis.T @ cubic)) * _WARP_SD * dims**0.5 / (voters + _WARP_VOTERS)
    return Errors([warp.reshape(-1, 1)])
