"""What keeps long records and large dockets linear, against plain arithmetic."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from ideal_samples import court, fit, vote
from scipy import sparse, special

from legisdb.data.text import phrases
from legisdb.data.text.counted import Counted, weigh
from legisdb.data.text.texts import Texts
from legisdb.kernels import layout
from legisdb.kernels.similar_bills import ANY, WEIGHT, compare_titles
from legisdb.models.ideal_points.posterior import Side, VoteLayout, vote_terms
from legisdb.numeric.matrices import arrays, transposed
from legisdb.simulate import simulate_speeches


def sessions_of_votes(rng, n_sessions=6, n_rollcalls=200, seats=40, people=500):
    """Each session seats other people, whose columns are scattered."""
    votes = np.zeros((n_sessions * n_rollcalls, people), np.int8)
    for session in np.split(votes, n_sessions):
        seated = rng.choice(people, seats, replace=False)
        session[:, seated] = rng.choice([1, -1, 0], (n_rollcalls, seats), p=[0.5, 0.4, 0.1])
    return votes


@pytest.mark.parametrize("dims", [1, 2])
def test_roll_calls_laid_out_by_cohort_have_the_plain_sums(dims):
    rng = np.random.default_rng(dims)
    votes = sessions_of_votes(rng)
    votes[[0, 200, -1]] = 0
    ballots = VoteLayout(sparse.csr_array(votes))
    assert len(ballots.cohorts.cuts) > 4
    members = Side.members(rng.normal(size=(votes.shape[1], dims)))
    rollcalls = Side.rollcalls(rng.normal(size=(len(votes), dims + 1)))
    terms = vote_terms(ballots.by_rollcall, rollcalls, members)
    margins = votes * (rollcalls.mean @ members.mean.T)
    logs = abs(votes) * special.log_expit(margins)
    assert terms.log_likelihood == pytest.approx(logs.sum(axis=1), abs=1e-3)
    assert terms.gradient == pytest.approx(votes * special.expit(-margins) @ members.mean, abs=1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_components_are_those_of_the_graph(seed):
    rng = np.random.default_rng(seed)
    cells = sparse.random_array((40, 60), density=rng.uniform(0.01, 0.06), format="csr", rng=rng)
    expected = sparse.csgraph.connected_components(cells.T @ cells)[1]
    assert list(layout.components(arrays(cells), 60)) == list(expected)


def test_shifts_are_recovered_across_sessions_whose_members_change(db):
    rng = np.random.default_rng(0)
    body = vote(rng, court(rng, seats=40, terms=6, every=1, replaced=8), 300, issues=3)
    fit(db, body, issues="subject")
    found = db.sql("FROM issue_positions ORDER BY legislator_id, issue").df()["shift"]
    truth = body.shifts - body.shifts.mean(axis=1, keepdims=True)
    assert np.corrcoef(found, truth.ravel())[0, 1] > 0.75


def test_the_drift_is_learned_in_full_after_optima_are_compared(db):
    rng = np.random.default_rng(0)
    body = vote(rng, court(rng, 0.5, seats=30, terms=8, every=1, replaced=3), 60)
    plain = fit(db, body, dynamic=True)
    started = fit(db, body, dynamic=True, start=plain[["legislator_id", "session", "estimate"]])
    assert np.allclose(started.estimate, plain.estimate, atol=0.01)


@pytest.mark.parametrize("weighting", ["tfidf", "counts"])
def test_narrow_counts_give_the_features_of_plain_ones(weighting):
    repeats = [(1, 255, 0), (256, 2, 510), (0, 70_000, 511), (0, 0, 0), (3, 0, 1)]
    texts = pa.array(["tax " * a + "wage " * b + "road " * c for a, b, c in repeats])
    terms = pa.array(["tax", "wage", "road"], pa.large_string())
    narrow = phrases.find(Texts(texts).corpus({}), terms).counts(False, narrow=True)
    cases = np.array([0, 1, 1, 2, 3, 4])
    plain = Counted(terms, sparse.csr_array(np.int32(repeats)), cases)
    features, idf = Counted(terms, narrow, cases).into_features(weighting)
    assert narrow.dtype == np.uint8
    assert idf == pytest.approx(plain.idf)
    assert features.toarray() == pytest.approx(weigh(plain.counts, idf, weighting).toarray())


def test_a_title_meets_only_the_latest_thousand_that_share_a_term():
    n = 1500
    titles, bills = sparse.csr_array(np.ones((n, 1), np.float32)), np.arange(n)
    reached, labels = np.tile(bills[:, None], 4), tuple(np.zeros((3, n), np.int32))
    found, scratch = np.zeros((n, 7)), (np.zeros(n + 1, np.float32), np.zeros(n + 1, np.int32))
    asked, cells = (bills, 0 * bills, bills), (arrays(titles), arrays(transposed(titles)))
    compare_titles(0, n, asked, *cells, reached, labels, scratch, found, np.full(n, -1))
    assert list(found[:, WEIGHT]) == list(np.minimum(bills, 1000))
    assert found[1:, ANY].all()


def test_more_authors_than_landmarks_are_all_placed(db):
    truth = pd.Series(np.random.default_rng(0).normal(size=1200)).rename(lambda n: f"a{n}")
    speeches = simulate_speeches(truth.to_dict(), speeches=4, words=100)
    db.fit_text_ideal_points("m", documents=speeches, topics=12, max_n=1, top_stop_words=0)
    found = db.sql("FROM ideal_points").df().set_index("legislator_id").estimate
    fewest_words = db.sql("FROM text_authors ORDER BY n_tokens LIMIT 200").df().legislator_id
    assert len(found) == 1200
    assert abs(found.corr(truth)) > 0.95
    assert abs(found[fewest_words].corr(truth)) > 0.95
