"""Ridge against scikit-learn, and against the figures of Gerrish and Blei."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import Ridge

from legisdb.models.votes.ridge.method import leave_bills_out
from legisdb.numeric.matrices import gram


def test_weights_match_scikit_learn(one_house):
    one_house.fit_vote_model("m", method="ridge", session="1", penalty=0.5, calibrate=False)
    bills = one_house.sql("""
        SELECT text, discrimination, difficulty
        FROM rollcall_params JOIN rollcalls USING (rollcall_id) JOIN documents USING (doc_id)
    """).df()
    common = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), min_df=3)
    terms = common.fit(bills.text.unique()).get_feature_names_out()
    features = TfidfVectorizer(
        token_pattern=r"\w+", ngram_range=(1, 2), vocabulary=terms, sublinear_tf=True
    )
    peer = Ridge(0.5, tol=1e-10).fit(
        features.fit_transform(bills.text), bills[["discrimination", "difficulty"]]
    )
    ours = one_house.sql(
        "SELECT term, discrimination, difficulty FROM term_weights ORDER BY term"
    ).df()
    assert ours.term.tolist() == terms.tolist()
    assert np.allclose(ours[["discrimination", "difficulty"]], peer.coef_.T, atol=1e-3)


def test_leaving_a_bill_out_matches_refitting_without_it():
    rng = np.random.default_rng(0)
    features = sparse.random_array((40, 200), density=0.1, rng=0, format="csr")
    targets, bills = rng.normal(size=(40, 2)), rng.integers(15, size=40)
    uses = rng.integers(1, 4, 40)
    held_out, _ = leave_bills_out(gram(features), targets, uses, bills, np.array([0.7]))
    for bill in np.unique(bills):
        peer = Ridge(0.7).fit(features.toarray(), targets, uses * (bills != bill))
        assert np.allclose(
            held_out[0, bills == bill], peer.predict(features.toarray()[bills == bill]), atol=1e-3
        )


@pytest.mark.slow
def test_ridge_beats_the_papers_on_congress(congress, shared):
    folds = shared / "congress_106_111" / "protocol" / "folds.csv"
    ridge, yea = (
        congress.evaluate("ridge", method="ridge", folds=folds)
        .select("n_votes, accuracy, log_loss")
        .fetchall()
    )
    assert ridge[0] == 1_775_686 and ridge[1] >= 0.91 and ridge[2] <= 0.26
    assert yea[1:] == pytest.approx((0.843, 0.435), abs=0.001)
