"""Stored scaling models, from raw text."""

import pandas as pd
import pytest
from commands import refusal, run_table
from pytest import approx

import legisdb
from legisdb import InputError

W = {"L": "a a a b", "R": "b c c c"}
N = {"1": "x x y", "2": "x y", "3": "x", "4": "y z"}
REFS = pd.DataFrame({"doc_id": ["L", "R"], "score": [-1, 1]})
LABELS = pd.DataFrame({"doc_id": list(N), "class": list("AAAB")})


def frame(texts):
    return pd.DataFrame({"doc_id": list(texts), "text": list(texts.values())})


def by_id(relation):
    return relation.df().set_index("doc_id")


def test_a_reopened_model_scores_a_text_alone_or_in_a_batch(tmp_path):
    with legisdb.connect(tmp_path / "w.duckdb") as db:
        db.register("texts", frame(W))
        db.register("refs", REFS)
        db.sql("CALL fit_scaling('w', documents := 'texts', refs := 'refs')")
    with legisdb.connect(tmp_path / "w.duckdb", read_only=True) as db:
        db.register("batch", frame({"v": "A b, c c.", "u": "a c zzz"}))
        batch = by_id(db.sql("FROM score_texts('w', 'batch')"))
        alone = by_id(db.score_texts("w", frame({"v": "a b c c"})))
    assert batch.score["v"] == alone.score["v"] == 0.25
    assert batch.se["v"] == alone.se["v"] == approx(0.4146, abs=1e-4)
    assert (batch.score["u"], batch.note["u"]) == (0, "2 of 3 tokens scored")


def test_naive_bayes_takes_a_new_vocabulary(db):
    db.fit_scaling("n", method="naive_bayes", documents=frame(N), labels=LABELS)
    found = by_id(db.score_texts("n", frame({"v": "y", "w": "qqq y"})).filter("class = 'A'"))
    assert list(found.posterior) == approx([0.4545] * 2, abs=1e-4)
    assert list(found.n_tokens - found.n_scored) == [0, 1]
    db.fit_scaling("d", method="naive_bayes", documents=frame(N), refs=LABELS, prior="document")
    assert list(db.score_texts("d", frame({"v": "y"})).df().posterior) == approx([5 / 7, 2 / 7])


METHODS = {
    "wordscores": {"refs": REFS},
    "naive_bayes": {"refs": REFS},
    "wordfish": {},
}


@pytest.mark.parametrize("method", METHODS)
def test_what_cannot_be_scored_is_a_row_with_a_reason(db, method):
    db.fit_scaling("m", method=method, documents=frame(W | {"e": ""}), **METHODS[method])
    found = db.score_texts("m", frame({"1": "", "2": None, "3": "qqq"}))
    assert found.select("doc_id, score, class, posterior, note LIKE 'not scored%'").fetchall() == [
        (doc_id, None, None, None, True) for doc_id in "123"
    ]
    assert db.score_texts("m", frame({"1": ""}).iloc[:0]).fetchall() == []
    assert db.explain_scores("m", frame({"1": ""})).fetchall() == []


SPEECHES = {
    "L": "raise the minimum wage; a minimum wage helps the workers. The minimum wage matters",
    "R": "cut the death tax; the death tax hurts the farms. The death tax matters",
    "v": "the death tax and the minimum wage and the farms",
    "w": "workers, workers and the wage",
    "x": "and and and and and and and and and and and cut the tax",
}


@pytest.mark.parametrize(
    "options",
    [
        {"smooth": 1, "rescale": "mv", "bootstrap": 30, "seed": 4},
        {"smooth": 0.5, "scale": "logit", "whole_vocabulary": True, "rescale": "lbg"},
        {"bigrams": 2, "top_stop_words": 1, "binary": True},
        {"method": "naive_bayes", "distribution": "bernoulli", "stop_words": ["the"]},
        {"method": "naive_bayes", "smooth": 0, "whole_vocabulary": True},
        {"method": "wordfish"},
    ],
)
def test_a_stored_model_gives_its_own_texts_their_scores_again(db, options):
    db.fit_scaling("m", documents=frame(SPEECHES), refs=REFS, **options)
    again = db.score_texts("m", frame(SPEECHES)).df()
    stored = db.sql("FROM scaling_scores ORDER BY doc_id, class").df()[again.columns]
    pd.testing.assert_frame_equal(again, stored, rtol=1e-10)
    unstored = db.scale_texts(documents=frame(SPEECHES), refs=REFS, **options).df()
    pd.testing.assert_frame_equal(unstored, stored, rtol=1e-10)


def test_stored_models_agree_with_the_macros(db):
    db.register("refs", REFS)
    db.build_vocabulary("v", documents=frame(SPEECHES), preset="all")
    options = "smooth := 1, whole_vocabulary := true, rescale := 'lbg', bootstrap := 40"
    expected = db.sql(f"FROM text_scores('ngram_counts', 'refs', {options})").df()
    db.register("texts", frame(SPEECHES))
    found = db.sql(f"FROM scale_texts(documents := 'texts', refs := 'refs', {options})").df()
    pd.testing.assert_frame_equal(found[expected.columns], expected, rtol=1e-10)


def test_features_come_from_the_references_alone(db):
    options = {"refs": REFS, "top_stop_words": 1, "bigrams": 2, "smooth": 1}
    db.fit_scaling("m", documents=frame(SPEECHES), **options)
    terms = {term for (term,) in db.sql("SELECT term FROM scaling_terms").fetchall()}
    assert {"death tax", "minimum wage"} <= terms
    assert not {"the", "and"} & terms
    fewer = by_id(db.scale_texts(documents=frame(SPEECHES)[:3], **options))
    assert fewer.score["v"] == by_id(db.sql("FROM scaling_scores")).score["v"]


def test_a_new_text_with_a_references_id_is_virgin(db):
    db.fit_scaling("w", documents=frame(W), refs=REFS, rescale="lbg")
    texts = frame({"L": "a a b c", "R": W["R"], "v": "a b c c"})
    assert list(db.score_texts("w", texts).df().score) == approx([-1, 3, 1])
    assert list(db.score_texts("w", texts, rescale="none").df().score) == [-0.25, 0.75, 0.25]


def test_the_words_that_drive_a_score(db):
    db.fit_scaling("w", documents=frame(W), refs=REFS)
    assert db.explain_scores("w", frame({"v": "a b c c"}), top=2).fetchall() == [
        ("v", 1, "c", 2, 1, 0.5, None),
        ("v", 2, "a", 1, -1, -0.25, None),
    ]
    db.fit_scaling("n", method="naive_bayes", documents=frame(N), labels=LABELS)
    text = frame({"v": "x z z y"})
    words, joint = db.explain_scores("n", text).df(), db.score_texts("n", text).df().log_joint
    assert list(words.term) == ["z", "x", "y"]
    assert words.contribution.sum() == approx(joint[1] - joint[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs references"),
        ({"refs": REFS.assign(score=1)}, "two different reference scores"),
        ({"refs": REFS.assign(score=1), "method": "naive_bayes"}, "two classes are needed"),
        ({"refs": REFS.assign(score=None)}, "has none among these texts"),
        ({"refs": REFS.assign(score=["left", "right"])}, "left"),
        ({"refs": REFS.assign(doc_id=["L", "RR"])}, "names 'RR'.*Did you mean 'R'"),
        ({"refs": REFS[["doc_id"]]}, "no column score"),
        ({"refs": REFS, "scale": "logit"}, "Pass smooth"),
        ({"refs": REFS, "prior": "term"}, "wordscores does not take prior"),
        ({"refs": REFS, "from_ideal_points": "x"}, "one way"),
        ({"from_discrimination": "x"}, "no model named 'x'"),
        ({"refs": REFS, "documents": frame(W).assign(doc_id="L")}, "'L' twice"),
        ({"refs": REFS, "documents": frame(W | {"R": ""})}, "'R' has no words"),
        ({"refs": REFS, "documents": None}, "has no text"),
    ],
)
def test_bad_input_stores_nothing(db, options, message):
    with pytest.raises(InputError, match=message):
        db.fit_scaling("m", **{"documents": frame(W)} | options)
    assert db.sql("FROM models").fetchall() == []


def test_a_model_is_replaced_only_on_request_and_dropped_whole(db):
    db.fit_scaling("m", documents=frame(W), refs=REFS, bootstrap=20)
    with pytest.raises(InputError, match="exists"):
        db.fit_scaling("m", documents=frame(W), refs=REFS)
    db.fit_scaling("m", method="naive_bayes", documents=frame(W), refs=REFS, replace=True)
    assert (
        db.sql(
            "FROM scaling_terms UNION BY NAME FROM legisdb_internal.scaling_reference_counts"
        ).fetchall()
        == []
    )
    db.drop_model("m")
    assert db.sql("FROM scaling_scores UNION BY NAME FROM scaling_likelihoods").fetchall() == []


@pytest.mark.parametrize("refs", ["refs", REFS])
def test_a_model_goes_stale_with_its_input_but_not_with_new_texts(db, refs):
    db.register("given", REFS)
    db.execute("CREATE TABLE refs AS FROM given")
    db.execute("INSERT INTO documents (doc_id, text) VALUES ('L', 'a b'), ('R', 'b c')")
    db.fit_scaling("m", refs=refs)
    for change, stale in [
        ("INSERT INTO documents (doc_id, text) VALUES ('v', 'a')", False),
        ("UPDATE refs SET score = score * 2", isinstance(refs, str)),
        ("UPDATE refs SET score = score / 2", False),
        ("UPDATE documents SET text = 'a' WHERE doc_id = 'L'", True),
    ]:
        db.execute(change)
        assert db.check_models().df().stale[0] == stale, change


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    for doc_id, text in (W | {"v": "a a b c", "w": "a b c c"}).items():
        (tmp_path / "texts" / f"{doc_id}.txt").write_text(text)
    REFS.to_csv("refs.csv", index=False)
    table = frame(W | {"v": "a a b c", "w": "a b c c"}).assign(score=[-1, 1, None, None])
    table.to_csv("table.csv", index=False)


def shell(line):
    return run_table("scale", *line.split()).set_index("doc_id")


@pytest.mark.parametrize(
    "line",
    [
        "texts --ref L=-1 --ref R.txt=1",
        "texts/L.txt texts/R.txt texts/v.txt texts/w.txt --refs refs.csv",
        "table.csv",
        "new.duckdb table.csv --refs refs.csv --name m",
    ],
)
def test_from_files_to_scores_in_one_command(folder, line):
    assert list(shell(f"{line} --rescale lbg").score[["v", "w"]]) == approx([-1, 1])


def test_the_shell_stores_a_model_and_uses_it_again(folder):
    shell("my.duckdb texts --method naive_bayes --ref L=left --ref R=right --name n")
    assert set(shell("my.duckdb texts/w.txt --model n").predicted) == {"right"}
    assert shell("texts --method wordfish --positive L").score["L"] > 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("texts", "needs references"),
        ("nowhere --ref L=1", "no file or folder nowhere"),
        ("texts --ref L", "ID=SCORE"),
        ("texts --ref L=-1 --ref Q=1", "no text has that doc_id"),
        ("texts refs.csv", "--refs"),
        ("texts --refs refs.csv --name m", "need a DB"),
    ],
)
def test_the_shell_says_what_is_wrong(folder, line, message):
    assert message in refusal("scale", *line.split())
