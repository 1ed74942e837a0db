"""Wordfish against quanteda, a general-purpose optimiser and simulated positions."""

import numpy as np
import pandas as pd
import pytest
from databases import blank
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, special

from legisdb import FitError, InputError
from legisdb.kernels.wordfish import condense


def as_texts(matrix, ids=None):
    words = [f"w{j:05}" for j in range(matrix.shape[1])]
    ids = [f"t{i:04}" for i in range(len(matrix))] if ids is None else ids
    return pd.DataFrame({"doc_id": ids, "text": [" ".join(np.repeat(words, r)) for r in matrix]})


def simulated_counts(n_texts, n_words=200, length=1000, seed=0):
    rng = np.random.default_rng(seed)
    theta = rng.normal(size=n_texts)
    theta = (theta - theta.mean()) / theta.std(ddof=1)
    rates = special.softmax(
        rng.normal(size=n_words) + np.outer(theta, rng.normal(0, 0.5, n_words)), 1
    )
    return theta, rng.poisson(length * rates)


def fitted(db, texts, **options):
    summary = db.fit_scaling("wf", method="wordfish", documents=texts, replace=True, **options)
    assert summary.df().converged[0]
    return db.sql("FROM scaling_scores").df().set_index("doc_id").loc[texts.doc_id]


def best_posterior(matrix, theta):
    """The log posterior at standardised `theta`, with all else maximised by L-BFGS."""
    theta = (theta - theta.mean()) / theta.std(ddof=1)
    n, totals = len(theta), matrix.sum(axis=0)
    unit = 1 / np.sqrt(np.append(matrix.sum(axis=1), totals))

    def loss(scaled):
        alpha, beta = np.split(scaled * unit, [n])
        log_share = special.log_softmax(alpha[:, None] + np.outer(theta, beta), axis=0)
        residual = matrix - totals * np.exp(log_share)
        gradient = np.append(residual.sum(axis=1), theta @ residual - beta / 9)
        return beta @ beta / 18 - np.sum(matrix * log_share), -gradient * unit

    start = np.append(np.log(matrix.sum(axis=1)), np.zeros(len(totals))) / unit
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-13})
    return -found.fun


@pytest.mark.parametrize(
    ("name", "correlation"),
    [
        ("lbg_example", 0.99),
        ("uk_manifestos_lbg", 0.99),
        ("dail_1991", 0.99),
        ("irish_budget_2010", 0.97),  # quanteda stops far from the mode here
    ],
)
def test_scores_and_errors_match_quanteda(db, shared, name, correlation):
    folder = shared / "text_scaling" / name
    (path,) = folder.glob("counts.*")
    expected = pd.read_csv(folder / "expected/wordfish_texts.csv")
    counts = db.sql("FROM query_table(?)", [str(path)]).df()
    matrix = counts.pivot(index="doc_id", columns="term", values="count").loc[expected.doc_id]
    matrix = matrix.fillna(0).to_numpy(int)
    matrix = matrix[:, matrix.any(axis=0)]
    highest = expected.doc_id[expected.theta.idxmax()]
    found = fitted(db, as_texts(matrix, expected.doc_id), positive=highest)
    assert np.corrcoef(found.score, expected.theta)[0, 1] > correlation
    assert np.median(found.se.to_numpy() / expected.se) == approx(1, abs=0.15)
    if correlation < 0.99:
        ours = best_posterior(matrix, found.score.to_numpy())
        for theirs in (expected.theta, expected.theta_long):
            assert ours > best_posterior(matrix, theirs.to_numpy()) + 1


def test_the_estimate_is_a_mode(db):
    _, matrix = simulated_counts(6, 30, 300)
    theta = fitted(db, as_texts(matrix)).score.to_numpy()
    assert (theta.mean(), theta.std(ddof=1)) == approx((0, 1), abs=1e-6)
    peak = best_posterior(matrix, theta)
    for nudge in np.vstack([np.eye(6), -np.eye(6)]) * 0.005:
        assert best_posterior(matrix, theta + nudge) < peak
    trace = db.sql("SELECT objective FROM fit_trace ORDER BY iteration").df().objective
    assert trace.diff().min() > -1e-6


def test_simulated_positions_are_recovered_and_covered_for_new_texts_too(db):
    theta, matrix = simulated_counts(700)
    theta = (theta - theta[:400].mean()) / theta[:400].std(ddof=1)
    texts = as_texts(matrix)
    old = fitted(db, texts[:400], positive=texts.doc_id[theta[:400].argmax()])
    new = db.score_texts("wf", texts[400:]).df()
    for found, truth in [(old, theta[:400]), (new, theta[400:])]:
        assert np.corrcoef(found.score, truth)[0, 1] > 0.99
        assert 0.91 < np.mean((found.ci_low < truth) & (truth < found.ci_high)) < 0.99
    assert db.score_texts("wf", texts[450:451]).df().score[0] == new.score[50]


def test_the_standard_error_is_the_published_formula(db):
    found = fitted(db, as_texts(simulated_counts(5)[1])).iloc[0]
    words = db.sql("FROM scaling_terms").df()
    rates = np.exp(found.intercept + words.intercept + words.score * found.score)
    assert rates.sum() == approx(found.n_tokens)
    information = rates @ words.score**2 - (rates @ words.score) ** 2 / rates.sum()
    assert found.se == approx((1 + information) ** -0.5)


def test_threads_and_row_order_change_nothing():
    texts, results = as_texts(simulated_counts(150)[1]), []
    for threads in (1, 3):
        with blank(threads=threads) as db:
            results.append(fitted(db, texts.sample(frac=1, random_state=threads)).sort_index())
    pd.testing.assert_frame_equal(*results, check_exact=True)


def test_the_sign_follows_a_stated_rule(db):
    db.execute("""
        INSERT INTO legislators (legislator_id, name, party)
        VALUES (1, 'Ann', 'R'), (2, 'Bob', 'D');
        INSERT INTO documents (doc_id, text, legislator_id)
        VALUES ('a', 'x x x y', 1), ('b', 'y z z z', 2), ('c', 'x y z', NULL), ('d', '', NULL)
    """)
    refs = pd.DataFrame({"doc_id": ["a", "c"], "score": [9, 5]})
    anonymous = db.sql("SELECT upper(doc_id) AS doc_id, text FROM documents").df()
    for options, rule, sign in [
        ({}, "Republicans are positive", 1),
        ({"positive": "Bob"}, "Bob is positive", -1),
        ({"positive": "a"}, "a is positive", 1),
        ({"refs": refs}, "rises with the reference scores", 1),
        ({"documents": anonymous}, "the first text by id, A, is negative", -1),
    ]:
        db.fit_scaling("wf", method="wordfish", replace=True, **options)
        assert db.sql("SELECT sign_rule, n_dropped FROM models").fetchall() == [(rule, 1)]
        assert db.sql("FROM scaling_scores ORDER BY doc_id").df().score[0] * sign > 0.5
    with pytest.raises(InputError, match="'Cy' names none"):
        db.fit_scaling("other", method="wordfish", positive="Cy")
    db.execute("UPDATE legislators SET party = 'S' WHERE party = 'D'")
    db.fit_scaling("wf", method="wordfish", replace=True)
    assert db.sql("SELECT sign_rule FROM models").fetchall() == [
        ("the first text by id, a, is negative",)
    ]


def test_degenerate_texts(db):
    apart = fitted(db, as_texts(np.array([[500, 0], [0, 500]])))
    assert list(apart.score) == approx([-(0.5**0.5), 0.5**0.5])
    for matrix, message in [([[1, 2], [2, 4], [3, 6]], "apart"), ([[1, 2], [0, 0]], "two texts")]:
        with pytest.raises(FitError, match=message):
            fitted(db, as_texts(np.array(matrix)))


def test_a_fit_cut_short_says_so(db):
    texts = as_texts(simulated_counts(10)[1])
    summary = db.fit_scaling("wf", method="wordfish", documents=texts, max_iterations=2).df()
    assert not summary.converged[0]
    with pytest.raises(FitError, match="max_iterations"):
        db.scale_texts(method="wordfish", documents=texts, max_iterations=2)


@given(st.integers(0, 1000), st.floats(-6, 6))
def test_condensed_points_give_the_same_sums(seed, t):
    x, log_weight = np.random.default_rng(seed).normal(0, 3, (2, 5000))
    nodes, peaks, factor = condense(x, log_weight, 6.0)
    assert len(nodes) < 1000
    expected = special.logsumexp(log_weight + t * x)
    assert special.logsumexp(peaks + t * nodes, b=factor) == approx(expected, abs=1e-10)
