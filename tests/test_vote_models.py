"""What every vote model shares: its texts, prediction and evaluation."""

import numpy as np
import pandas as pd
import pytest
from databases import count
from sklearn import metrics

from legisdb import FitError, InputError
from legisdb.data.text import texts
from legisdb.simulate import simulate


@pytest.mark.parametrize(
    "options", [{}, {"dims": 2}, {"preset": "paper", "max_doc_share": 1, "weighting": "counts"}]
)
def test_removing_a_folds_votes_gives_what_evaluate_reported(simulated, options):
    simulated.evaluate("e", method="ridge", session="1", **options)
    simulated.execute("""
        CREATE TEMP TABLE held AS SELECT rollcall_id FROM heldout_rollcalls WHERE fold = '2';
        DELETE FROM votes WHERE rollcall_id IN (FROM held)
    """)
    simulated.fit_vote_model("m", method="ridge", session="1", **options)
    ((n, missing, gap),) = simulated.sql("""
        SELECT count(*), count(*) - count(p.p_yea), max(abs(p.p_yea - e.p_yea))
        FROM heldout_predictions AS e JOIN held USING (rollcall_id)
        LEFT JOIN predict_votes('m', 'held') AS p USING (rollcall_id, legislator_id)
    """).fetchall()
    assert n > 800 and missing == 0 and gap < 1e-9


def test_metrics_match_scikit_learn(simulated):
    result = simulated.sql("CALL evaluate('e', method := 'ridge')").df().set_index("method")
    votes = simulated.sql("FROM heldout_predictions").df()
    assert len(votes) == len(simulated.sql("FROM votes WHERE position IN ('yea', 'nay')"))
    called = votes.p_yea > 0.5
    assert result.loc[
        "ridge", ["accuracy", "log_loss", "mean_probability", "nay_recall"]
    ].tolist() == pytest.approx(
        [
            metrics.accuracy_score(votes.yea, called),
            metrics.log_loss(votes.yea, votes.p_yea),
            np.where(votes.yea, votes.p_yea, 1 - votes.p_yea).mean(),
            metrics.recall_score(~votes.yea, ~called),
        ]
    )
    assert result.accuracy["yea"] == pytest.approx(votes.yea.mean())
    assert result.accuracy["ridge"] > result.accuracy["yea"] + 0.1


def test_forward_predictions_ignore_later_votes(simulated):
    simulated.evaluate("before", method="ridge", session="1", split="forward")
    simulated.execute("""
        UPDATE votes SET position = if(position = 'yea', 'nay', 'yea') WHERE position <> 'absent'
        AND rollcall_id IN (SELECT rollcall_id FROM rollcalls WHERE date >= '2022-01-01')
    """)
    simulated.evaluate("after", method="ridge", session="1", split="forward")
    same = simulated.sql("""
        SELECT fold, bool_and(a.p_yea = b.p_yea)
        FROM heldout_predictions AS a JOIN heldout_rollcalls USING (evaluation, rollcall_id)
        JOIN heldout_predictions AS b USING (rollcall_id, legislator_id)
        WHERE a.evaluation = 'before' AND b.evaluation = 'after' GROUP BY fold ORDER BY fold
    """).fetchall()
    assert same[0][0] == "2021-Q2"
    assert [unchanged for _, unchanged in same] == [fold <= "2022-Q1" for fold, _ in same]


def test_the_users_folds_are_followed_or_refused(simulated):
    folds = pd.DataFrame({"bill_id": ["b1-1", "b2-1", "b3-1"], "fold": [1, 1, 2]})
    notes = simulated.evaluate("e", method="ridge", session="1", folds=folds).df().note
    assert notes[0] == "Not evaluated: 174 roll calls on bills in no fold."
    with pytest.raises(InputError, match="puts 'b1-1' in folds 1 and 2"):
        simulated.evaluate("f", method="ridge", folds=folds.replace("b3-1", "b1-1"))
    with pytest.raises(InputError, match="names no bill"):
        simulated.evaluate("f", method="ridge", folds=folds.assign(bill_id=list("xyz")))


def test_a_draft_is_predicted_for_those_still_serving(simulated):
    simulated.fit_vote_model("m", method="ridge", session="1")
    simulated.execute("""
        DELETE FROM votes WHERE legislator_id = 'L0000' AND rollcall_id IN (
            SELECT rollcall_id FROM rollcalls WHERE date >= '2022-01-01'
        );
        INSERT INTO legislators (legislator_id, party) VALUES ('new', 'R');
        INSERT INTO service (legislator_id, legislature, session, chamber)
        VALUES ('new', 'simulated', '1', 'house')
    """)
    query = """
        FROM predict_text('m', 'Tax relief: repeal the business income tax', chamber := 'house')
        JOIN legislators USING (legislator_id)
    """
    draft = simulated.sql(query).df().set_index("legislator_id")
    assert len(draft) == 40 and "L0000" not in draft.index
    assert (
        draft.p_yea[draft.party == "R"].mean() > 0.8 > 0.3 > draft.p_yea[draft.party == "D"].mean()
    )
    assert draft.p_yea["new"] > 0.8 and "party mean" in draft.note["new"]
    earlier = "predict_text('m', 'tax', chamber := 'house', date := '2021-06-01')"
    assert count(simulated, earlier) == 41
    assert {"no known term" in n for n in simulated.predict_text("m", "").df().note} == {True}


def test_refusals_say_what_is_wrong(simulated):
    simulated.fit_ideal_points("points", chamber="house")
    simulated.fit_vote_model("text", method="ridge", session="1")
    with pytest.raises(InputError, match=r"no model named 'txt'.*'text'"):
        simulated.predict_text("txt", "a")
    with pytest.raises(InputError, match="kind ideal_points"):
        simulated.predict_text("points", "a")
    with pytest.raises(InputError, match=r"no chamber 'lords'.*house, senate"):
        simulated.predict_text("text", "a", chamber="lords")
    with pytest.raises(InputError, match="such as 'x', are not in the table rollcalls"):
        simulated.predict_votes("text", pd.DataFrame({"rollcall_id": ["x"]}))
    simulated.execute("UPDATE rollcalls SET is_passage = false")
    with pytest.raises(FitError, match="no passage vote"):
        simulated.fit_vote_model("none", method="ridge")


def test_texts_are_tokenised_once_for_all_folds_and_models(simulated, monkeypatch):
    sizes, tokenise = [], texts.tokenise
    monkeypatch.setattr(texts, "tokenise", lambda *a: sizes.append(len(a[1])) or tokenise(*a))
    for method in ("ridge", "lasso", "iptm"):
        simulated.evaluate(
            method, method=method, session="1", n_folds=3, topics=4 if method == "iptm" else None
        )
    assert [size for size in sizes if size] == [90]


def test_the_order_in_which_texts_are_stored_changes_nothing(simulated):
    simulated.fit_vote_model("a", method="iptm", topics=4, session="2")
    simulated.execute("""
        -- Blank texts spread the real ones over several of the stretches that are read apart.
        INSERT INTO documents (doc_id, text) SELECT 'blank' || range, '' FROM range(10000);
        CREATE TEMP TABLE shuffled AS
        FROM (FROM documents UNION ALL BY NAME SELECT 'x' || range AS doc_id FROM range(9000))
        ORDER BY md5(doc_id);
        DELETE FROM documents;
        INSERT INTO documents FROM shuffled
    """)
    simulated.fit_vote_model("b", method="iptm", topics=4, session="2")
    copies = "SELECT DISTINCT count(*) FROM document_topics GROUP BY doc_id, topic, share"
    assert simulated.sql(copies).fetchall() == [(2,)]
    assert [stale for *_, stale in simulated.check_models().fetchall()] == [False, False]


@pytest.mark.slow
def test_a_large_corpus_drops_its_rarest_terms_unless_asked(db):
    db.import_tables(simulate(chambers={"house": 12}, sessions=1, bills=6400, words=12))
    db.execute("""UPDATE documents SET text = text || ' thrice'
        WHERE doc_id IN (SELECT doc_id FROM documents ORDER BY doc_id LIMIT 3)""")
    db.fit_vote_model("usual", method="party_logit", penalty=1)
    db.fit_vote_model("all", method="party_logit", penalty=1, min_docs=3)
    kept = db.sql("SELECT DISTINCT model FROM party_weights WHERE term = 'thrice'").fetchall()
    assert kept == [("all",)]
