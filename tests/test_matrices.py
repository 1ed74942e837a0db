"""Threaded algebra against NumPy's, and the same to the last bit on any number of threads."""

import threading

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import sparse

from legisdb.data.vote_index import VoteIndex
from legisdb.numeric import matrices
from legisdb.parallel import threads


def on_threads(n, work):
    with threads.allow(n, threading.Event()):
        return work()


@given(st.integers(0, 999), st.integers(1, 300), st.integers(1, 80), st.integers(1, 5))
@example(seed=4, n_rows=1200, n_columns=9000, width=3)  # large enough to be split among threads
def test_products_match_numpys(seed, n_rows, n_columns, width):
    rng = np.random.default_rng(seed)
    x = sparse.random_array((n_rows, n_columns), density=rng.random() / 8, rng=seed, format="csr")
    right, left = rng.normal(size=(n_columns, width)), rng.normal(size=(n_rows, width))
    wide = rng.normal(size=(n_rows, 200))

    def ours():
        return [
            matrices.times(x, right),
            matrices.transposed_times(x, left),
            matrices.gram_times(x, right),
            matrices.gram(x, x[::20]),
            matrices.product(x, right),
            matrices.inner(wide, wide),
        ]

    dense = x.toarray()
    theirs = [dense @ right, dense.T @ left, dense.T @ (dense @ right), dense @ dense[::20].T]
    found = on_threads(1, ours), on_threads(3, ours), [*theirs, dense @ right, wide.T @ wide]
    for one, three, truth in zip(*found, strict=True):
        assert np.array_equal(one, three) and np.allclose(one, truth)


@pytest.mark.parametrize("n", [0, 1, 200])
def test_the_inverse_factor_matches_numpys(n):
    root = np.random.default_rng(n).normal(size=(n, n))
    matrix = root @ root.T + np.eye(n)
    expected = np.linalg.inv(np.linalg.cholesky(matrix))
    assert np.allclose(matrices.inverse_factor(matrix), expected)


@given(st.integers(0, 999), st.booleans())
def test_votes_in_any_order_give_the_same_matrix(seed, shuffled):
    rng = np.random.default_rng(seed)
    grid = rng.choice(5, (12, 150), p=[0.1, 0.1, 0.02, 0.03, 0.75]).astype(np.uint8)  # 4: no row
    cells = np.argwhere(grid < 4).astype(np.int32)
    rollcall, member = (rng.permutation(cells) if shuffled else cells).T.copy()
    rows, cast = (
        rng.permutation(12)[:5],
        VoteIndex.of_rows(np.array_split(rollcall, 3), member, grid[rollcall, member], grid.shape),
    )
    votes, members, twice = on_threads(3, lambda: cast.matrix(rows))
    assert members.tolist() == np.flatnonzero((grid[rows] < 4).any(axis=0)).tolist()
    assert (votes.toarray() == np.array([1, -1, 0, 0, 0])[grid[rows][:, members]]).all()
    assert votes.has_canonical_format and (twice < 0).all()
