"""Texts become terms and counts."""

import math
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer
from terms import counts

from legisdb import FitError, InputError


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "Don’t STOP—the U.S. cost-effective $1,000.50.Next",
            "don't stop the u.s cost-effective 1,000.50 next",
        ),
        ("Straße ÉCOLE e\u0301cole ﬁn co\u00adop", "straße école école fin coop"),
        ("Закон ΝΟΜΟΣ قانون חוק 법률", "закон νομος قانون חוק 법률"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("税法。カード", "税 法 カード"),
        ("a\u00a0b\u200bc\td\r\ne_f", "a b c d e f"),
    ],
)
def test_any_script_is_tokenised(db, text, words):
    assert counts(db, [text]) == [Counter(words.split())]


def test_an_empty_text_is_one_row_with_no_term(db):
    assert counts(db, ["a", "", None, "?!"]) == [{"a": 1}, {None: 0}, {None: 0}, {None: 0}]


def test_lemmas_follow_the_language(db):
    assert counts(db, ["The children were taxes"], lemmatize=True) == [
        {"the": 1, "child": 1, "be": 1, "tax": 1}
    ]
    assert counts(db, ["Gesetze Gesetz"], lemmatize=True, language="de") == [{"gesetz": 2}]
    with pytest.raises(InputError, match="no lemmas for the language 'xx'"):
        counts(db, ["words"], lemmatize=True, language="xx")


texts = st.lists(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=40).map(" ".join), min_size=3, max_size=8
)


@given(texts=texts, max_n=st.integers(1, 5), min_docs=st.integers(1, 2))
def test_counts_match_scikit_learn(reused, texts, max_n, min_docs):
    texts = [f"a {text}" for text in texts]
    peer = CountVectorizer(token_pattern=r"\w", ngram_range=(1, max_n), min_df=min_docs)
    matrix, terms = peer.fit_transform(texts).toarray(), peer.get_feature_names_out()
    expected = [{t: n for t, n in zip(terms, row, strict=True) if n} for row in matrix]
    assert counts(reused, texts, max_n=max_n, min_docs=min_docs) == expected


@given(texts=texts, max_n=st.integers(2, 5))
def test_longest_terms_claim_each_token_once(reused, texts, max_n):
    for text, found in zip(texts, counts(reused, texts, max_n=max_n, longest=True), strict=True):
        assert Counter(w for term, n in found.items() for w in term.split() * n) == Counter(
            text.split()
        )


def test_more_distinct_words_than_the_first_hash_tables_hold(db):
    words = [f"w{i}" for i in range(80_000)]
    (found,) = counts(db, [" ".join(words + words[:10])], max_n=2)
    assert (len(found), found["w3 w4"], found["w79999 w0"]) == (160_000, 2, 1)


def test_the_longer_term_is_the_one_observed(db):
    found = counts(
        db,
        ["health care", "health care. health", "care"],
        max_n=2,
        min_phrase_count=2,
        longest=True,
    )
    assert found == [{"health care": 1}, {"health care": 1, "health": 1}, {"care": 1}]


def test_stop_words_binary_counts_and_collocations(db):
    texts = ["the red tape of the state", "the red tape. the state", "Red tape of the law"]
    assert counts(db, texts, stop_words=["The", "of"], binary=True)[0] == {
        "red": 1,
        "tape": 1,
        "state": 1,
    }
    assert "the" not in counts(db, texts, top_stop_words=1)[0]
    assert counts(db, texts, bigrams=1, collocation="mi")[2] == {
        "red tape": 1,
        "of": 1,
        "the": 1,
        "law": 1,
    }


def test_the_likelihood_ratio_is_the_g_statistic(db):
    table = [[30, 70], [170, 9730]]
    expected = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")[0]
    ((found, repelled),) = db.sql(
        "SELECT likelihood_ratio(30, 100, 200, 1e4), likelihood_ratio(1, 100, 200, 1e4)"
    ).fetchall()
    assert math.isclose(found, expected) and repelled == 0


def test_a_user_can_change_the_selection(db):
    ((parameters,),) = db.sql(
        "SELECT parameters FROM duckdb_functions() WHERE function_name = 'select_terms'"
    ).fetchall()
    options = ", ".join(f"{name} := NULL" for name in parameters[2:])
    db.execute(f"""CREATE OR REPLACE MACRO select_terms(candidates, total_docs, {options}) AS TABLE
        SELECT term, n, n_docs, n_tokens FROM query_table(candidates) WHERE length(term) > 3""")
    assert counts(db, ["the long way"]) == [{"long": 1}]


def test_refusals_say_what_is_wrong(db):
    with pytest.raises(FitError, match=r"No term passes.*preset := 'all'"):
        counts(db, ["too few", "texts"], preset="paper")
    with pytest.raises(InputError, match="twice"):
        db.build_vocabulary("v", documents=pd.DataFrame({"doc_id": ["a", "a"], "text": ["x", "y"]}))
    with pytest.raises(InputError, match="has no column text"):
        db.build_vocabulary("v", documents=pd.DataFrame({"doc_id": ["a"], "body": ["x"]}))


def test_the_papers_rules_hold_on_a_congress(congress):
    ((_, _, n_words, n_terms),) = congress.sql(
        "CALL build_vocabulary('v111', session := '111')"
    ).fetchall()
    recounted = congress.sql("""
        SELECT term, count(DISTINCT bill_id) AS n_docs, sum(count) AS n_tokens
        FROM ngram_counts JOIN documents USING (doc_id)
        WHERE vocab = 'v111' AND term IS NOT NULL GROUP BY term ORDER BY term
    """).df()
    stated = congress.sql(
        "SELECT term, n_docs, n_tokens FROM vocabulary WHERE vocab = 'v111' ORDER BY term"
    )
    assert stated.df().to_numpy().tolist() == recounted.to_numpy().tolist()
    ((n_bills,),) = congress.sql(
        "SELECT count(DISTINCT bill_id) FROM documents WHERE bill_id LIKE '%-111'"
    ).fetchall()
    assert len(recounted) == n_terms
    assert (recounted.n_docs / n_bills).between(0.002, 0.15).all()
    assert (recounted.n_tokens / n_words).between(0.00001, 0.002).all()
    assert "health insurance coverage" in set(recounted.term)
