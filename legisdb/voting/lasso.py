"""The lasso: for each of a roll call's parameters, `|y - Xw - b|^2 / 2 + penalty * |w|_1`."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy import sparse

from legisdb import threads
from legisdb.kernels import Array
from legisdb.kernels.lasso import descend
from legisdb.voting.inner import inner_folds
from legisdb.voting.regression import Path, TextRegression, prepare_with

_FOLDS = 4
_RATIO = 0.6  # of each penalty to the one before
_LONGEST_PATH = 20
_PATIENCE = 2  # penalties past the best, by held-out squared error, at which the path ends
_ROUGH, _FINE = 1e-5, 1e-10  # the last step, as a share of the target's sum of squares


class Solver:
    """The lasso on one matrix. Each solution starts from the one before."""

    def __init__(self, features: sparse.csc_array, targets: Array) -> None:
        self._by_term, n = features.T, len(targets)
        self._columns = (
            features.indptr.astype(np.int64),
            features.indices.astype(np.int32),
            features.data,
        )
        self._means = self._by_term @ np.full(n, 1 / n)
        raw = self._by_term.power(2) @ np.ones(n)
        self._squares = raw - n * self._means**2
        self._varies = self._squares > 1e-10 * raw
        self._residuals = targets.T.copy()
        self._scales = np.square(targets - targets.mean(axis=0)).sum(axis=0)
        self._weights = np.zeros((targets.shape[1], features.shape[1]))
        self._slopes = [self._slope(residual) for residual in self._residuals]
        self.first_penalty = float(np.max(self._slopes)) + 1e-9  # from here up, no weights

    def _slope(self, residual: Array) -> Array:
        return abs(self._by_term @ (residual - residual.mean())) * self._varies

    def solve(self, penalty: float, tolerance: float) -> tuple[sparse.csc_array, Array]:
        """Weights (terms, targets), and intercepts."""
        for target, weights in enumerate(self._weights):
            residual = self._residuals[target]
            chosen, settled = weights != 0, False
            while True:
                # Only terms in use, and those that most want to be, are worth a sweep.
                slope = self._slopes[target]
                if settled and not (slope[~chosen] > penalty).any():
                    break
                keen = np.flatnonzero((slope > 0.7 * penalty) & ~chosen)
                room = 100 + np.count_nonzero(weights)
                chosen[keen[np.argsort(-slope[keen], kind="stable")[:room]]] = True
                problem = self._columns, self._means, self._squares, np.flatnonzero(chosen), penalty
                limit = tolerance * self._scales[target] + 1e-20
                while not (settled := descend(*problem, limit, 200, weights, residual)):
                    threads.check_interrupt()
                self._slopes[target] = self._slope(residual)
        column, term = np.divmod(np.flatnonzero(self._weights != 0), self._weights.shape[1])
        cells = self._weights[column, term], (term, column)
        return sparse.csc_array(cells, self._weights.shape[::-1]), self._residuals.mean(axis=1)


def _path(
    features: sparse.csr_array, targets: Array, bills: Array, penalty: float | None, seed: int
) -> Path:
    by_term = features.tocsc()
    whole = Solver(by_term, targets)
    penalties = whole.first_penalty * _RATIO ** np.arange(_LONGEST_PATH)
    if penalty:
        penalties = np.append(penalties[penalties > penalty][::2], penalty)
    folds = inner_folds(bills, _FOLDS, seed)
    outs = [folds == fold for fold in np.unique(folds)] if folds.any() else []
    solvers = threads.each(lambda out: Solver(by_term[~out], targets[~out]), outs)
    held_out, solutions, errors = [], [], []
    for now in penalties:
        # Noise in a slope grows with the root of the number of rows, and so should the penalty.
        scaled = [now, *(now * np.sqrt(1 - out.mean()) for out in outs)]
        found = threads.each(
            lambda pair: pair[0].solve(pair[1], _ROUGH), zip([whole, *solvers], scaled, strict=True)
        )
        guess = np.zeros_like(targets)
        for out, (weights, intercepts) in zip(outs, found[1:], strict=True):
            guess[out] = (by_term @ weights).toarray()[out] + intercepts
        held_out.append(guess)
        solutions.append(found[0][0])
        errors.append(np.square(guess - targets).sum())
        if not penalty and len(errors) - 1 - np.argmin(errors) >= _PATIENCE:
            break
    kept = slice(len(errors) - 1 if penalty else 0, len(errors))
    penalties, solutions = penalties[kept], solutions[kept]

    def weights_at(k: int) -> tuple[Array, Array]:
        weights, intercepts = whole.solve(penalties[k], _FINE)
        return weights.toarray(), intercepts

    n_terms = np.array([len(np.unique(weights.indices)) for weights in solutions])
    return Path(penalties, np.arange(len(bills)), np.array(held_out[kept]), n_terms, weights_at)


prepare = partial(prepare_with, _path)
load = TextRegression
