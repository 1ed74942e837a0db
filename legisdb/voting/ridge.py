"""Ridge regression in its dual form, where leaving out each bill in turn costs almost nothing."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from legisdb import threads
from legisdb.kernels import Array
from legisdb.voting.regression import Path, TextRegression, prepare_with

_PENALTIES = 2.0 ** np.arange(-6, 6)  # times the typical squared length of a row
_EXACT_UP_TO = 2000  # roll calls; above it, a sample of bills chooses the penalty


def gram(features: sparse.csr_array, among: Array | None = None) -> Array:
    """`features @ features[among].T`. Common terms go through BLAS, where they cost far less."""
    by_term = features.tocsc()
    common = np.diff(by_term.indptr) > features.shape[0] / 25
    rare, rows = by_term[:, ~common].tocsr(), slice(None) if among is None else among
    product = (rare @ rare[rows].T).toarray()
    for columns in np.array_split(np.flatnonzero(common), common.sum() // 4096 + 1):
        threads.check_interrupt()
        dense = by_term[:, columns].toarray()
        product += dense @ dense[rows].T
    return product


def rows_by_bill(bills: Array) -> Iterator[Array]:
    """For each number of roll calls that a bill has: those bills by their rows."""
    order = np.argsort(bills, kind="stable")
    _, firsts, sizes = np.unique(bills[order], return_index=True, return_counts=True)
    for size in np.unique(sizes):
        yield order[firsts[sizes == size, None] + np.arange(size)]


def leave_bills_out(
    kernel: Array, targets: Array, bills: Array, penalties: Array
) -> tuple[Array, Array]:
    """Kernel ridge with an intercept. For each penalty: held-out predictions, and dual weights."""
    # A large constant in the kernel is an almost unpenalised intercept, refitted for each bill.
    constant = 100 * np.median(kernel.diagonal()) + 1e-9
    values, vectors = np.linalg.eigh(kernel + constant)  # unlike SciPy's, it frees the GIL
    shrink = 1 / (np.maximum(values, 0) + penalties[:, None])
    dual = vectors @ (shrink[:, :, None] * (vectors.T @ targets))
    held_out = np.empty_like(dual)
    for rows in rows_by_bill(bills):
        own = vectors[rows]
        for k, factors in enumerate(shrink):
            held_out[k, rows] = targets[rows] - np.linalg.solve(
                own * factors @ own.mT, dual[k, rows]
            )
    return held_out, dual


def _path(
    features: sparse.csr_array, targets: Array, bills: Array, penalty: float | None, seed: int
) -> Path:
    rows = np.arange(len(bills))
    if sampled := len(rows) > _EXACT_UP_TO:
        shuffled = np.random.default_rng(seed).permutation(bills.max() + 1)[bills]
        rows = np.flatnonzero(shuffled <= np.sort(shuffled)[_EXACT_UP_TO])
    kernel = gram(features[rows] if sampled else features)
    lengths = kernel.diagonal()[kernel.diagonal() > 0]
    typical = np.median(lengths) if len(lengths) else 1.0
    penalties = np.array([penalty]) if penalty else _PENALTIES * typical
    held_out, dual = leave_bills_out(kernel, targets[rows], bills[rows], penalties)

    def weights(k: int) -> tuple[Array, Array]:
        found = _iterate(features, targets, penalties[k]) if sampled else features.T @ dual[k]
        return found, -(features @ found).mean(axis=0)

    return Path(penalties, rows, held_out, np.full(len(penalties), features.shape[1]), weights)


def _iterate(features: sparse.csr_array, targets: Array, penalty: float) -> Array:
    """The same weights by conjugate gradients, in time linear in the non-zero counts."""

    def times(dual: Array) -> Array:
        threads.check_interrupt()
        fitted = features @ (features.T @ (dual - dual.mean()))
        return fitted - fitted.mean() + penalty * dual

    operator = LinearOperator((len(targets), len(targets)), times, dtype=np.float64)
    duals = threads.each(lambda target: cg(operator, target, rtol=1e-6)[0], targets.T)
    return features.T @ np.column_stack(duals)


prepare = partial(prepare_with, _path)
load = TextRegression
