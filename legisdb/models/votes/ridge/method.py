"""Ridge regression in its dual form, where leaving out each bill in turn costs almost nothing."""

from functools import partial

import numpy as np

from legisdb.kernels import Array
from legisdb.models.votes import dual
from legisdb.models.votes.inner import rows_by_bill
from legisdb.models.votes.regression import PenaltyPath, TextRegression, TextTargets, prepare_with
from legisdb.numeric import matrices
from legisdb.parallel import threads

_PENALTIES = 2.0 ** np.arange(-6, 6)  # times the typical squared length of a row


def leave_bills_out(
    kernel: Array, targets: Array, uses: Array, bills: Array, penalties: Array
) -> tuple[Array, Array]:
    """Weighted kernel ridge with an intercept. Returns (out-of-fold predictions, dual weights).

    Each is (penalties, texts, targets). With G = (K + penalty I)^-1 and dual weights a = G y, the
    errors on a bill's rows b when it is left out are (G_bb)^-1 a_b.
    """
    # A large constant in the kernel is an almost unpenalised intercept, refitted for each bill.
    constant = 100 * np.median(kernel.diagonal()) + 1e-9
    root = np.sqrt(uses)[:, None]
    # Unlike SciPy's, this frees the GIL.
    values, vectors = np.linalg.eigh((kernel + constant) * root * root.T)
    shrink = 1 / (np.maximum(values, 0) + penalties[:, None])
    duals = vectors @ (shrink[:, :, None] * (vectors.T @ (root * targets)))
    errors = np.empty_like(duals)
    for rows in rows_by_bill(bills):
        blocks = threads.each(partial(_inverse_blocks, vectors[rows]), shrink)
        errors[:, rows] = np.linalg.solve(np.array(blocks), duals[:, rows])
    return targets - errors / root, duals * root


def _inverse_blocks(own: Array, shrink: Array) -> Array:
    """Each bill's block of the inverse, from its rows of the eigenvectors."""
    return own * shrink @ own.mT


def _path(problem: TextTargets, penalty: float | None, seed: int) -> PenaltyPath:
    features = problem.features
    rows, kernel, typical = dual.sampled_kernel(features, problem.bills, seed)
    sampled = len(rows) < len(problem.bills)
    penalties = np.array([penalty]) if penalty else _PENALTIES * typical
    sample = problem.targets[rows], problem.uses[rows], problem.bills[rows]
    out_of_fold, duals = leave_bills_out(kernel, *sample, penalties)

    def weights(k: int) -> tuple[Array, Array]:
        chosen = _dual_weights(problem, penalties[k]) if sampled else duals[k]
        by_term = matrices.times(features.T, chosen)
        return by_term, -np.average(matrices.transposed_times(features.T, by_term), 0, problem.uses)

    return PenaltyPath(
        penalties, rows, out_of_fold, np.full(len(penalties), features.shape[1]), weights
    )


def _dual_weights(problem: TextTargets, penalty: float) -> Array:
    """The same dual weights by conjugate gradients, in time linear in the non-zero counts."""
    kernel, uses = partial(matrices.gram_times, problem.features.T), problem.uses[:, None]
    slope = uses * problem.targets
    return dual.solve(kernel, uses, slope, penalty, slope.sum(axis=0), 0.0, 1e-5)[0]


prepare = partial(prepare_with, _path)
load = TextRegression
