"""The scaling macros on small made-up counts."""

from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics, naive_bayes

import legisdb

W = {"L": "a a a b", "R": "b c c c"}
N = {"1": "x x y", "2": "x y", "3": "x", "4": "y z"}


def put(db, texts, refs=None, labels=None):
    """Make the tables counts, refs (by default W's) and labels (by default N's)."""
    rows = [
        (doc_id, term, n)
        for doc_id, text in texts.items()
        for term, n in Counter((text or "").split()).items() or [(None, 0)]
    ]
    tables = {
        "counts (doc_id VARCHAR, term VARCHAR, count INTEGER)": rows,
        "refs (doc_id VARCHAR, score DOUBLE)": (refs or {"L": -1, "R": 1}).items(),
        "labels (doc_id VARCHAR, class VARCHAR)": (
            labels or dict(zip(N, "AAAB", strict=True))
        ).items(),
    }
    for table, values in tables.items():
        db.register("given", pd.DataFrame(list(values)))
        db.execute(f"CREATE OR REPLACE TEMP TABLE {table}")
        db.execute(f"INSERT INTO {table.split()[0]} FROM given")


def scores(db, options=""):
    return db.sql(f"FROM text_scores('counts', 'refs' {options})").df().set_index("doc_id")


def chance_of_a(db, options=""):
    query = f"FROM naive_bayes('counts', 'labels' {options}) WHERE class = 'A'"
    return db.sql(query).df().set_index("doc_id")


def test_word_scores(db):
    put(db, W)
    assert db.sql("FROM word_scores('counts', 'refs')").fetchall() == [
        ("a", -1),
        ("b", 0),
        ("c", 1),
    ]


def test_a_word_that_no_reference_uses_is_left_out(db):
    put(db, W | {"v": "a c zzz"})
    found = scores(db).loc["v"]
    assert (found.score, found.se) == (0, approx(0.7071, abs=1e-4))
    assert found.note == "2 of 3 tokens scored"


def test_lbg_rescaling_is_over_the_virgin_texts(db):
    put(db, W | {"v": "a a b c", "w": "a b c c"})
    raw, lbg = scores(db).loc[["v", "w"]], scores(db, ", rescale := 'lbg'").loc[["v", "w"]]
    assert list(raw.score) == list(lbg.raw_score) == [-0.25, 0.25]
    assert list(raw.se) == approx([0.4146] * 2, abs=1e-4)
    assert list(lbg.score) == approx([-1, 1])
    assert list(lbg.se) == approx(list(4 * raw.se))
    assert list(lbg.ci_high - lbg.score) == approx([3.25] * 2, abs=1e-3)
    assert scores(db, ", rescale := 'lbg_all'").score["w"] == approx(0.5477, abs=1e-4)


@pytest.mark.parametrize("virgin", [{"v": "a b"}, {"v": "a b c c", "w": "a b c c " * 3, "e": ""}])
def test_lbg_rescaling_says_when_it_is_undefined(db, virgin):
    put(db, W | virgin)
    query = "SELECT score, se, note FROM text_scores('counts', 'refs', rescale := 'lbg')"
    ((score, se, note),) = db.sql(f"{query} WHERE doc_id = 'v'").fetchall()
    assert (score, se) == (None, None)
    assert "rescaling is undefined" in note


def test_martin_vanberg_finds_its_anchors_by_score_and_averages_ties(db):
    put(db, {"a virgin": "a c c", "K": "a b b"} | W, {"R": 7, "K": 2, "L": 2})
    raw, found = scores(db), scores(db, ", rescale := 'mv'")
    assert (found.score[["K", "L"]].mean(), found.score["R"]) == approx((2, 7))
    stretch = 5 / (raw.score["R"] - raw.score[["K", "L"]].mean())
    assert list(found.se) == approx(list(stretch * raw.se))
    put(db, {"L": "a b", "R": "a b"})
    assert scores(db, ", rescale := 'mv'").note.str.contains("undefined").all()


POOLED = ["rescale := 'none'", "rescale := 'mv'", "scale := 'logit'"]


def test_pooling_is_joining_the_texts(db):
    put(db, {"L": W["L"] + " b d", "R": W["R"], "v": "a d c"})
    joined = [scores(db, f", smooth := 1, {o}").loc["v"] for o in POOLED]
    put(db, W | {"K": "b d", "v": "a d c"}, {"L": -1, "K": -1, "R": 1})
    for options, expected in zip(POOLED, joined, strict=True):
        found = scores(db, f", smooth := 1, pool := true, {options}").loc["v"]
        assert (found.score, found.se) == approx((expected.score, expected.se))
    assert scores(db, ", smooth := 1").score["v"] != approx(joined[0].score)


def test_unknown_words_do_not_move_naive_bayes(db):
    put(db, N | {"v": "y", "w": "qqq y"})
    found = chance_of_a(db).loc[["v", "w"]]
    assert list(found.posterior) == approx([0.4545] * 2, abs=1e-4)
    assert list(found.predicted) == ["B", "B"]
    assert list(found.n_tokens - found.n_scored) == [0, 1]
    found = chance_of_a(db, ", prior := 'document'").loc["v"]
    assert (found.posterior, found.predicted) == (approx(0.7143, abs=1e-4), "A")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT doc_id, score, note FROM text_scores('counts', 'refs')",
        "SELECT doc_id, ci_low, note FROM text_scores('counts', 'refs', bootstrap := 20)",
        "SELECT doc_id, posterior, note FROM naive_bayes('counts', 'labels')",
        "SELECT doc_id, class, note FROM naive_bayes('counts', 'labels', 1, 'bernoulli')",
    ],
)
def test_what_cannot_be_scored_is_a_row_with_a_reason(db, query):
    put(db, W | N | {"v1": "", "v2": None, "v3": "qqq"})
    found = db.sql(f"{query} WHERE doc_id LIKE 'v%'").fetchall()
    assert [row[:2] for row in found] == [("v1", None), ("v2", None), ("v3", None)]
    assert ["no words" in row[2] for row in found] == [True, True, False]
    assert "knows none of its words" in found[2][2]


def test_unsmoothed_naive_bayes_gives_no_nan(db):
    put(db, N | {"v": "x", "w": "x z"})
    query = "SELECT doc_id, posterior FROM naive_bayes('counts', 'labels', smooth := 0)"
    assert db.sql(f"{query} WHERE doc_id >= 'v'").fetchall() == [("v", 1), ("v", 0), ("w", None)]


@pytest.mark.parametrize(
    ("change", "call", "message"),
    [
        ("UPDATE refs SET score = 1", "word_scores(@)", "two different reference scores"),
        ("UPDATE refs SET score = 1", "text_scores(@)", "two different reference scores"),
        ("DELETE FROM refs", "text_scores(@)", "refs has none"),
        ("DELETE FROM counts", "text_scores(@)", "cannot be found"),
        ("UPDATE labels SET class = 'A'", "naive_bayes(#)", "two classes are needed"),
        ("INSERT INTO labels VALUES (1, 'B')", "naive_bayes(#)", "'1' more than one class"),
        ("INSERT INTO refs VALUES ('L', 0)", "text_scores(@)", "'L' more than one score"),
        ("INSERT INTO refs VALUES ('typo', 0)", "text_scores(@)", "such as 'typo'"),
        ("INSERT INTO refs VALUES ('1', 'nan')", "text_scores(@)", "not finite"),
        ("INSERT INTO refs VALUES ('e', 0)", "text_scores(@)", "'e' has no words"),
        ("INSERT INTO labels VALUES ('e', 'C')", "naive_bayes(#)", "'C' have no words"),
        ("INSERT INTO counts VALUES ('v', 'a', -1)", "text_scores(@)", "count of -1"),
        ("INSERT INTO counts VALUES ('v', 'a', NULL)", "naive_bayes(#)", "count of NULL"),
        ("INSERT INTO counts VALUES (NULL, 'a', 1)", "text_scores(@)", "no doc_id"),
        ("INSERT INTO refs VALUES ('1', 0)", "text_scores(@, scale := 'logit')", "exactly two"),
        ("", "text_scores(@, scale := 'logit')", "Pass smooth"),
        ("", "word_scores(@, scale := 'log')", "one of linear, logit, not 'log'"),
        ("", "text_scores(@, rescale := 'x')", "rescale must be"),
        ("", "text_scores(@, smooth := -1)", "smooth must be"),
        ("", "text_scores(@, bootstrap := 1)", "number of draws"),
        ("", "text_scores(@, vocab := 'x')", "no vocabulary named 'x'"),
        ("", "naive_bayes(#, prior := 'flat')", "prior must be"),
        ("", "word_posteriors(#, distribution := NULL)", "distribution must be"),
        ("", "classification_report('refs', 'labels')", "holds no prediction"),
    ],
)
def test_bad_input_is_refused_even_if_no_column_is_read(db, change, call, message):
    put(db, W | N | {"e": ""})
    db.execute(change or "SELECT 1").fetchall()
    call = call.replace("@", "'counts', 'refs'").replace("#", "'counts', 'labels'")
    for query in (f"FROM {call}", f"SELECT count(*) FROM {call}", f"FROM {call} LIMIT 1"):
        with pytest.raises(duckdb.InvalidInputException, match=message):
            db.sql(query).fetchall()


def test_two_vocabularies_are_never_mixed(db):
    put(db, W)
    db.register("texts", pd.DataFrame({"doc_id": [*W, "v"], "text": [*W.values(), "a b c c"]}))
    db.build_vocabulary("counted", documents="texts", preset="all")
    query = "SELECT score FROM text_scores('ngram_counts', 'refs' {}) WHERE doc_id = 'v'"
    assert db.sql(query.format("")).fetchall() == [(0.25,)]
    db.build_vocabulary("binary", documents="texts", preset="all", binary=True)
    assert db.sql(query.format(", vocab := 'counted'")).fetchall() == [(0.25,)]
    assert db.sql(query.format(", vocab := 'binary'")).fetchall() == [(0,)]
    with pytest.raises(duckdb.Error, match=r"several vocabularies \(binary, counted\)"):
        db.sql(query.format("")).fetchall()


def test_contributions_add_up_to_the_distance_from_the_centre(db):
    put(db, W | {"v": "a b b c c c zzz"}, {"L": 5, "R": 15})
    query = "SELECT term, contribution FROM word_contributions('counts', 'refs') WHERE doc_id = 'v'"
    found = db.sql(query).fetchall()
    assert found == [("c", approx(2.5)), ("a", approx(-5 / 6)), ("b", 0)]
    assert sum(pull for _, pull in found) == approx(scores(db).score["v"] - 10)


def texts_of(matrix):
    words = [f"w{j}" for j in range(matrix.shape[1])]
    return {f"{i:03}": " ".join(np.repeat(words, row)) for i, row in enumerate(matrix)}


def random_counts(seed, n_texts=9):
    rng = np.random.default_rng(seed)
    matrix = rng.poisson(rng.gamma(0.5, 2, (n_texts, 12)))
    matrix[:, 0] += 1
    return rng, matrix


@given(st.integers(0, 10**6), st.sampled_from([0, 0.5, 3]))
def test_wordscores_equal_the_dense_formula(reused, seed, smooth):
    rng, matrix = random_counts(seed)
    given_scores = rng.normal(size=5)
    put(reused, texts_of(matrix), {f"{i:03}": a for i, a in enumerate(given_scores)})
    matrix = matrix[:, matrix[:5].any(axis=0)]
    f = (matrix[:5] + smooth) / (matrix[:5] + smooth).sum(axis=1, keepdims=True)
    expected = matrix @ (given_scores @ f / f.sum(axis=0)) / matrix.sum(axis=1)
    assert list(scores(reused, f", smooth := {smooth}").score) == approx(list(expected))


@given(st.integers(0, 10**6), st.sampled_from(["MultinomialNB", "BernoulliNB"]))
def test_naive_bayes_equals_scikit_learn(reused, seed, peer):
    _, matrix = random_counts(seed)
    put(reused, texts_of(matrix), labels={f"{i:03}": c for i, c in enumerate("AAABBC")})
    # Splitting a count between rows must change nothing.
    reused.execute("INSERT INTO counts SELECT doc_id, term, count - 1 FROM counts")
    reused.execute("UPDATE counts SET count = 1 WHERE rowid < (SELECT count(*) / 2 FROM counts)")
    matrix = matrix[:, matrix[:6].any(axis=0)]
    model = getattr(naive_bayes, peer)(alpha=0.5).fit(matrix[:6], list("AAABBC"))
    options = f"smooth := 0.5, prior := 'document', distribution := '{peer[:-2]}'"
    found = reused.sql(f"FROM naive_bayes('counts', 'labels', {options})").df()
    assert list(found.log_joint) == approx(list(model.predict_joint_log_proba(matrix).ravel()))


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from("ABC")), min_size=1, max_size=30))
def test_the_report_equals_scikit_learn(reused, pairs):
    actual, predicted = zip(*pairs, strict=True)
    ids = range(len(pairs))
    reused.register("truth", pd.DataFrame({"doc_id": ids, "class": actual}))
    reused.register("guesses", pd.DataFrame({"doc_id": ids, "predicted": predicted}))
    report = reused.sql("FROM classification_report('guesses', 'truth')").df()
    *each, _ = metrics.precision_recall_fscore_support(actual, predicted, zero_division=0)
    for column, expected in zip(["precision", "recall", "f1"], each, strict=True):
        assert list(report[column][:-1].fillna(0)) == approx(list(expected))
    p, r, f1 = np.mean(each, axis=1)
    overall = report.iloc[-1]
    assert (overall.precision, overall.recall, overall.macro_f1) == approx((p, r, f1))
    assert overall.f1 == approx(2 * p * r / (p + r or 1))
    assert overall.accuracy == approx(metrics.accuracy_score(actual, predicted))


def test_a_text_with_no_prediction_counts_as_wrong(db):
    put(db, N)
    db.execute("CREATE TABLE guesses AS FROM labels WHERE doc_id <> '2'")
    assert ("A", None, 1) in db.sql("FROM confusion_table('guesses', 'labels')").fetchall()
    assert db.sql("FROM classification_report('guesses', 'labels')").df().accuracy[0] == 0.75


def test_row_order_and_threads_change_no_bit(db):
    db.execute("""
        CREATE TABLE cells AS
        SELECT i % 500 AS doc_id, hash(i) % 4000 AS term, 1 + i % 7 AS count
        FROM range(300000) t (i);
        CREATE TABLE refs AS SELECT i AS doc_id, sin(i) AS score, i % 3 AS class
        FROM range(300) t (i)
    """)
    results = []
    for threads, order in [(1, "doc_id"), (4, "hash(term, doc_id)")]:
        db.execute(f"SET threads = {threads}")
        db.execute(f"CREATE OR REPLACE TABLE counts AS FROM cells ORDER BY {order}")
        calls = "text_scores({}, smooth := 0.3, rescale := 'lbg')", "naive_bayes({})"
        results.append([db.sql("FROM " + c.format("'counts', 'refs'")).fetchall() for c in calls])
    assert results[0] == results[1]


def test_poisson_draws_have_the_right_moments(db):
    db.execute(
        "CREATE TABLE cells AS SELECT n AS id, 'w' AS term, n AS count FROM range(1, 30, 4) t (n)"
    )
    draws = db.sql("FROM resampled_counts('cells', 20000, 0)").df().groupby("id")["count"]
    assert list(draws.mean()) == approx(list(draws.groups), rel=0.025)
    assert list(draws.var()) == approx(list(draws.groups), rel=0.06)
    assert (draws.get_group(1) == 0).mean() == approx(np.exp(-1), abs=0.02)


def test_the_bootstrap_has_the_true_sampling_error(db):
    rng = np.random.default_rng(0)
    left, right = rng.dirichlet(np.full(30, 3), 2)
    rates, sizes = [left, right, 0.3 * left + 0.7 * right], [1000, 1000, 5000]

    def sample():
        return np.array([rng.multinomial(n, p) for n, p in zip(sizes, rates, strict=True)])

    def score(m):
        return m[2] @ ((m[1] - m[0]) / (m[1] + m[0])) / m[2].sum()

    truth = np.std([score(sample()) for _ in range(2000)])
    put(db, texts_of(sample()), {"000": -1, "001": 1})
    plain, found = scores(db).loc["002"], scores(db, ", bootstrap := 500").loc["002"]
    assert found.score == plain.score
    assert found.se == approx(truth, rel=0.2)
    assert found.ci_high - found.ci_low == approx(3.92 * truth, rel=0.2)
    assert plain.se < 0.7 * truth


def test_the_bootstrap_is_seeded_and_ignores_the_other_texts(db):
    put(db, W | {"v": "a b c c"})
    alone = scores(db, ", bootstrap := 50").se["v"]
    put(db, {"u": "a"} | W | {"v": "a b c c"})
    assert scores(db, ", bootstrap := 50").se["v"] == approx(alone, rel=1e-12)
    assert scores(db, ", bootstrap := 50, seed := 1").se["v"] != approx(alone)


def test_the_macros_need_no_legisdb(tmp_path):
    legisdb.connect(tmp_path / "plain.duckdb").close()
    with duckdb.connect(tmp_path / "plain.duckdb", read_only=True) as plain:
        put(plain, W | N | {"v": "a b c c y"})
        assert scores(plain).score["v"] == 0.25
        assert chance_of_a(plain).posterior["v"] == approx(5 / 11)
