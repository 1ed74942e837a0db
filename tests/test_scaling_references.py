"""The scaling macros against quanteda's results and the published figures."""

import duckdb
import numpy as np
import pandas as pd
import pytest

Z = 1.959963984540054
WORDSCORES = [
    *("lbg_example", "irish_budget_2010", "dail_1991", "amicus"),
    *("uk_manifestos_lbg", "uk_manifestos_text"),
]
NAIVE_BAYES = ["china_toy", "lbg_example", "irish_budget_2010", "dail_1991", "amicus"]


def csv(path):
    return pd.read_csv(path, keep_default_na=False, na_values=[""], dtype={"term": str})


def load(db, folder):
    (path,) = folder.glob("counts.*")
    counts = csv(path) if path.suffix == ".csv" else pd.read_parquet(path)
    db.register("kept", counts)
    db.register("docs", csv(folder / "docs.csv"))
    if (folder / "stopwords.csv").exists():
        db.register("removed", counts[~counts.term.isin(csv(folder / "stopwords.csv").iloc[:, 0])])


def close(found, expected):
    assert sorted(found.index) == sorted(expected.index)
    np.testing.assert_allclose(found[expected.index], expected.astype(float), 1e-9, 1e-9)


@pytest.mark.parametrize("name", WORDSCORES)
def test_wordscores_match_quanteda(db, shared, name):
    folder = shared / "text_scaling" / name
    load(db, folder)
    words, texts = (csv(folder / f"expected/wordscores_{x}.csv") for x in ("words", "texts"))
    for model in csv(folder / "expected/wordscores_models.csv").itertuples():
        db.execute(f"CREATE OR REPLACE VIEW refs AS SELECT doc_id, {model.refs} AS score FROM docs")
        call = (
            f"'kept', 'refs', smooth := {model.smooth}, scale := '{model.scale}', "
            f"whole_vocabulary := {model.vocab == 'all'}"
        )
        if model.scale == "logit" and not model.smooth:
            with pytest.raises(duckdb.Error, match="infinite logit score"):
                db.sql(f"FROM word_scores({call})").fetchall()
            continue
        found = db.sql(f"FROM word_scores({call})").df().set_index("term").score
        close(found, words.set_index("term")[model.model].dropna())
        variants = texts[texts.model == model.model].groupby(["rescaling", "scored_set"])
        assert len(variants) >= 3
        for (rescale, scored), expected in variants:
            expected = expected.set_index("doc_id")
            rescale = "lbg_all" if (rescale, scored) == ("lbg", "all") else rescale
            found = db.sql(f"FROM text_scores({call}, rescale := '{rescale}')").df()
            found = found[found.ref_score.isna() | (scored == "all")].set_index("doc_id")
            if len(expected) == 1:  # LBG rescaling of one text, where quanteda gives NaN
                assert found.score.isna().all()
                assert found.note.str.contains("undefined").all()
                continue
            close(found.score, expected.score)
            close(found.ci_low, expected.lower)
            close(found.ci_high, expected.upper)
            close(found.n_scored, expected.n_scored)
            close(found.n_tokens, expected.n_tokens)
            # Under LBG, quanteda shifts the error as if it were a score; its interval is right.
            width = (expected.upper.astype(float) - expected.lower.astype(float)) / (2 * Z)
            close(found.se, width if "lbg" in rescale else expected.se_quanteda)


@pytest.mark.parametrize("name", NAIVE_BAYES)
def test_naive_bayes_matches_quanteda(db, shared, name):
    folder = shared / "text_scaling" / name
    load(db, folder)
    db.execute("CREATE VIEW labels AS SELECT doc_id, train_class AS class FROM docs")
    words, texts = (csv(folder / f"expected/nb_{x}.csv") for x in ("words", "texts"))
    for model in csv(folder / "expected/nb_models.csv").itertuples():
        call = (
            f"'{model.stopwords}', 'labels', smooth := {model.smooth}, "
            f"distribution := '{model.distribution}', whole_vocabulary := {model.vocab == 'all'}"
        )
        for label, found in db.sql(f"FROM word_posteriors({call})").df().groupby("class"):
            expected = words.set_index("term")[f"{model.model}__{label}"].dropna()
            close(np.log(found.set_index("term").likelihood), np.log(expected))
        priors = texts[texts.model == model.model].groupby("prior")
        assert len(priors)
        for prior, expected in priors:
            expected = expected.set_index(["doc_id", "class"])
            found = db.sql(f"FROM naive_bayes({call}, prior := '{prior}')").df()
            found = found.set_index(["doc_id", "class"])
            close(found.log_joint, expected.log_joint)
            close(found.posterior, expected.posterior)
            close(found.prior, expected.prior_prob)
            assert found.predicted.to_dict() == expected.predicted.to_dict()


def test_british_manifestos_of_1997(db, shared):
    load(db, shared / "text_scaling/uk_manifestos_lbg")
    found = db.sql("""
        WITH refs AS (SELECT doc_id, ref_score AS score FROM docs)
        SELECT doc_id, round(score, 2) FROM text_scores('kept', 'refs', rescale := 'lbg')
        WHERE ref_score IS NULL
    """).fetchall()
    assert dict(found) == {"Lab1997": 9.19, "LD1997": 4.97, "Con1997": 17.16}


def test_every_confusion_table_of_the_amicus_briefs(db, shared):
    folder = shared / "text_scaling/amicus"
    load(db, folder)
    db.execute("""
        CREATE VIEW refs AS SELECT doc_id, ref_score AS score, train_class AS class FROM docs;
        CREATE VIEW truth AS SELECT doc_id, test_class AS class FROM docs
    """)
    variants = csv(folder / "expected/accuracy.csv")
    assert len(variants) == 36
    for v in variants.itertuples():
        call = f"'{v.stopwords}', 'refs', smooth := {v.smooth}, "
        call += f"whole_vocabulary := {v.vocab == 'all'}"
        if v.method.startswith("nb"):
            query = f"FROM naive_bayes({call}, distribution := '{v.method[3:]}')"
        else:
            query = "SELECT doc_id, if(score > 0, 'P', 'R') AS predicted "
            query += f"FROM text_scores({call}, pool := {'pooled' in v.method})"
        db.execute(f"CREATE OR REPLACE TABLE guesses AS {query}")
        cells = db.sql("SELECT n FROM confusion_table('guesses', 'truth')").fetchall()
        assert cells == [(v.P_as_P,), (v.P_as_R,), (v.R_as_P,), (v.R_as_R,)], v
