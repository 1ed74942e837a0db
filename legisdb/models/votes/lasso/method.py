"""The lasso: for each of a roll call's parameters, `|y - Xw - b|^2 / 2 + penalty * |w|_1`."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy import sparse

from legisdb.kernels import Array
from legisdb.kernels.lasso import descend, moments
from legisdb.models.votes.inner import inner_folds
from legisdb.models.votes.regression import PenaltyPath, TextRegression, TextTargets, prepare_with
from legisdb.numeric import anderson, matrices
from legisdb.parallel import threads

_FOLDS = 4
_RATIO = 0.6  # of each penalty to the one before
_LONGEST_PATH = 20
_PATIENCE = 2  # penalties past the best, by held-out squared error, at which the path ends
_ROUGH, _FINE = 1e-5, 1e-10  # the last step, as a share of the target's sum of squares
_SWEEPS_TO_EXTRAPOLATE = 6


class LassoSolver:
    """The lasso on terms by texts, each weighted by `uses`. A solution starts from the last."""

    def __init__(self, by_term: sparse.csr_array, targets: Array, uses: Array) -> None:
        self._by_term, self._uses, self._columns = by_term, uses, matrices.arrays(by_term)
        self._moments = np.empty((by_term.shape[0], 2))
        threads.in_ranges(moments, by_term.shape[0], self._columns, uses, self._moments, pieces=4)
        self.residuals = targets.T.copy()
        self._scales = uses @ np.square(targets - self.intercepts)
        # For each target: the terms in use, and their weights.
        self.solution = [(np.zeros(0, np.int64), np.zeros(0))] * targets.shape[1]
        self._slopes = self._slope()
        self.first_penalty = float(self._slopes.max()) + 1e-9  # from here up, no weights

    @property
    def intercepts(self) -> Array:
        return self.residuals @ self._uses / self._uses.sum()

    def _slope(self) -> Array:
        centred = self._uses[:, None] * (self.residuals.T - self.intercepts)
        slopes = matrices.times(self._by_term, centred)
        slopes[self._moments[:, 1] == 0] = 0
        return np.abs(slopes, out=slopes).T

    def solve(self, penalty: float, tolerance: float) -> None:
        """Update `solution` and `residuals`."""
        unsettled = list(range(len(self.solution)))
        while unsettled:
            threads.each(partial(self._descend, penalty, tolerance), unsettled)
            self._slopes = self._slope()
            unsettled = [k for k in unsettled if len(self._violators(k, penalty))]
        self.solution = [
            (terms[values != 0], values[values != 0]) for terms, values in self.solution
        ]

    def _violators(self, target: int, least: float) -> Array:
        """The terms not in the solution whose slope is over `least`."""
        return np.setdiff1d(
            np.flatnonzero(self._slopes[target] > least), self.solution[target][0], True
        )

    def _descend(self, penalty: float, tolerance: float, target: int) -> None:
        """Coordinate descent on a working set: the terms in use, and those with steepest slopes."""
        terms, weights = self.solution[target]
        candidates = self._violators(target, 0.7 * penalty)
        room = 100 + np.count_nonzero(weights)
        candidates = candidates[np.argsort(-self._slopes[target, candidates], kind="stable")[:room]]
        terms, weights = np.append(terms, candidates), np.append(weights, np.zeros(len(candidates)))
        residual = self.residuals[target]
        enough = tolerance * self._scales[target] + 1e-20
        sweep = partial(descend, self._columns, self._uses, self._moments)
        rng = np.random.default_rng(0)
        recent: list[Array] = []
        while True:
            threads.check_interrupt()
            if not recent:  # in any one order, terms that go together settle very slowly
                order = rng.permutation(len(terms))
                terms, weights = terms[order], weights[order]
            if sweep(terms, penalty, weights, residual) <= enough:
                break
            recent.append(np.append(weights, residual))
            if len(recent) == _SWEEPS_TO_EXTRAPOLATE:
                weights[:], residual[:] = self._extrapolate(np.array(recent), len(terms), penalty)
                recent.clear()
        self.solution[target] = terms, weights

    def _extrapolate(self, recent: Array, n_terms: int, penalty: float) -> list[Array]:
        """Weights and residuals extrapolated from recent sweeps (Bertrand and Massias, 2021)."""

        def cost(state: list[Array]) -> float:
            centred = state[1] - np.average(state[1], weights=self._uses)
            return self._uses @ centred**2 / 2 + penalty * abs(state[0]).sum()

        steps = np.diff(recent[:, :n_terms], axis=0)
        states = recent[-1], recent[-1] + anderson.leap(list(recent[1:]), list(steps))
        return min((np.split(state, [n_terms]) for state in states), key=cost)

    def weights(self) -> Array:
        """Terms by targets."""
        found = np.zeros((self._by_term.shape[0], len(self.solution)))
        for target, (terms, values) in enumerate(self.solution):
            found[terms, target] = values
        return found


def _path(problem: TextTargets, penalty: float | None, seed: int) -> PenaltyPath:
    """Falling penalties, each solved from the last, on all the texts and without each fold."""
    by_term, targets, uses = problem.features.T, problem.targets, problem.uses
    folds = inner_folds(problem.bills, _FOLDS, seed)
    fold_masks = [folds == fold for fold in np.unique(folds)] if folds.any() else []
    whole = LassoSolver(by_term, targets, uses)
    solvers = [LassoSolver(by_term, targets, uses * ~out) for out in fold_masks]
    penalties = whole.first_penalty * _RATIO ** np.arange(_LONGEST_PATH)
    if penalty:
        penalties = np.append(penalties[penalties > penalty][::2], penalty)
    # Noise in a slope grows with the root of the number of rows, and so should the penalty.
    shares = np.sqrt([1, *(1 - uses[out].sum() / uses.sum() for out in fold_masks)])
    out_of_fold, states, errors = [], [], []
    for current in penalties:
        scaled = zip([whole, *solvers], current * shares, strict=True)
        threads.each(lambda pair: pair[0].solve(pair[1], _ROUGH), scaled)
        predicted = np.zeros_like(targets)
        for out, solver in zip(fold_masks, solvers, strict=True):
            predicted[out] = (targets - solver.residuals.T)[out] + solver.intercepts
        out_of_fold.append(predicted)
        states.append((list(whole.solution), whole.residuals.copy()))
        errors.append(uses @ np.square(predicted - targets).sum(axis=1))
        if not penalty and len(errors) - 1 - np.argmin(errors) >= _PATIENCE:
            break
    kept = slice(len(errors) - 1 if penalty else 0, len(errors))
    penalties, states = penalties[kept], states[kept]

    def weights_at(k: int) -> tuple[Array, Array]:
        whole.solution, whole.residuals = states[k]
        whole.solve(penalties[k], _FINE)
        return whole.weights(), whole.intercepts

    in_use = (np.concatenate([terms for terms, _ in solution]) for solution, _ in states)
    n_terms = np.array([len(np.unique(terms)) for terms in in_use])
    return PenaltyPath(
        penalties, np.arange(len(uses)), np.array(out_of_fold[kept]), n_terms, weights_at
    )


prepare = partial(prepare_with, _path)
load = TextRegression
