"""The forecast method: what it learns, what it must not, and how it copes with thin data."""

import shutil

import numpy as np
import pandas as pd
import pytest
from databases import blank, value
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge

import legisdb
from legisdb.errors import InputError
from legisdb.models.votes.forecast.regressions import regress
from legisdb.simulate import simulate

FOLDS = pd.DataFrame({"bill_id": [f"b{n}-2" for n in range(1, 90, 6)], "fold": "1"})
FLIP = """
    UPDATE votes SET position = if(position = 'yea', 'nay', 'yea')
    WHERE position IN ('yea', 'nay') AND rollcall_id IN
"""
HELD = "(SELECT rollcall_id FROM heldout_rollcalls)"


def held_out(db, name, **options):
    db.evaluate(name, session="2", **options)
    query = "FROM heldout_predictions JOIN heldout_rollcalls USING (evaluation, rollcall_id)"
    return db.sql(f"{query} WHERE evaluation = ? ORDER BY rollcall_id, legislator_id", [name]).df()


def test_a_held_out_bills_votes_result_and_later_cosponsors_change_nothing(simulated):
    # A procedural vote on a held-out bill in each session, as when a bill is carried over.
    simulated.execute("""
        UPDATE rollcalls SET bill_id = 'b1-2', is_passage = false WHERE bill_id IN ('b2-2', 'b2-1')
    """)
    before = held_out(simulated, "before", folds=FOLDS)
    simulated.register("folds", FOLDS)
    simulated.execute(FLIP + "(SELECT rollcall_id FROM rollcalls JOIN folds USING (bill_id))")
    simulated.execute("""
        UPDATE rollcalls SET result = 'Vetoed';
        UPDATE bills SET subject = 'Other';
        UPDATE documents SET version = 'enr';
        UPDATE sponsors SET withdrawn = '2030-01-01';
        INSERT INTO sponsors (bill_id, legislator_id, role, joined)
        SELECT bill_id, legislator_id, 'cosponsor', DATE '2030-01-01' FROM bills, legislators
        WHERE (bill_id, legislator_id) NOT IN (SELECT (bill_id, legislator_id) FROM sponsors)
    """)
    after = held_out(simulated, "after", folds=FOLDS)
    assert (before.yea != after.yea).all()
    forecasts = ["p_yea", "yeas", "yeas_low", "yeas_high", "p_pass"]
    assert before[forecasts].equals(after[forecasts])
    simulated.execute("UPDATE sponsors SET joined = '2000-01-01' WHERE bill_id = 'b7-2'")
    moved = held_out(simulated, "in time", folds=FOLDS).p_yea != before.p_yea
    assert set(before.bill[moved]) == {"b7-2"}


def test_forward_forecasts_ignore_later_votes_and_sessions(simulated):
    simulated.evaluate("a", session="1", split="forward")
    simulated.execute(FLIP + "(SELECT rollcall_id FROM rollcalls WHERE date >= '2022-01-01')")
    simulated.evaluate("b", session="1", split="forward")
    same = simulated.sql("""
        SELECT fold <= '2022-Q1', bool_and(a.p_yea = b.p_yea)
        FROM heldout_predictions AS a JOIN heldout_rollcalls USING (evaluation, rollcall_id)
        JOIN heldout_predictions AS b USING (rollcall_id, legislator_id)
        WHERE a.evaluation = 'a' AND b.evaluation = 'b' GROUP BY ALL
    """)
    assert dict(same.fetchall()) == {True: True, False: False}


def test_evaluation_matches_a_stored_model_fitted_without_the_fold(simulated):
    expected = held_out(simulated, "e", folds=FOLDS)
    # A model learns who backed the bills that have had no vote, which an evaluation holds out.
    simulated.register("folds", FOLDS)
    simulated.execute("CREATE TEMP TABLE backers AS FROM sponsors SEMI JOIN folds USING (bill_id)")
    simulated.execute("DELETE FROM sponsors WHERE bill_id IN (SELECT bill_id FROM folds)")
    simulated.execute(
        f"CREATE TEMP TABLE held AS {HELD}; DELETE FROM votes WHERE rollcall_id IN {HELD}"
    )
    simulated.fit_vote_model("m", session="2")
    simulated.execute("INSERT INTO sponsors FROM backers")
    found = expected.merge(
        simulated.predict_votes("m", "held").df(), on=["rollcall_id", "legislator_id"]
    )
    assert len(found) > 0.99 * len(expected)
    assert np.allclose(found.p_yea_x, found.p_yea_y, atol=1e-9, rtol=0)
    tallies = expected.merge(simulated.predict_tally("m", "held").df(), on="rollcall_id")
    assert np.median(abs(tallies.yeas_x - tallies.yeas_y)) < 1e-6
    alone = simulated.predict_votes("m", expected[["rollcall_id"]][:1]).df()
    alone = alone.merge(expected, on=["rollcall_id", "legislator_id"])
    assert np.allclose(alone.p_yea_x, alone.p_yea_y, atol=1e-9, rtol=0)


def test_the_same_data_give_the_same_model_in_any_order_on_any_threads():
    tables, found = simulate(chambers={"house": 30}, bills=50, words=60), []
    for threads, step in ((1, 1), (4, -1)):
        with blank(threads=threads) as db:
            db.import_tables(
                {n: t.take(np.arange(len(t))[::step].copy()) for n, t in tables.items()}
            )
            db.fit_vote_model("m", session="2")
            found.append(db.predict_text("m", "tax relief", sponsor="L0001").fetchall())
    assert found[0] == found[1]


def test_it_is_calibrated_and_learns_from_text_and_from_sponsors(simulated):
    def figures(name, **options):
        return simulated.evaluate(name, session="2", n_folds=3, **options).df().iloc[0]

    full, blind = figures("all"), figures("blind", leave_out=["text", "title", "sponsors"])
    assert full.calibration_error < 0.03
    assert 0.85 < full.tally_coverage < 0.98
    assert figures("text", leave_out="sponsors").log_loss < blind.log_loss - 0.1
    assert figures("sponsors", leave_out=["text", "title"]).log_loss < blind.log_loss - 0.1
    with pytest.raises(InputError, match="leave_out must be one of"):
        figures("wrong", leave_out="sponsor")


def test_a_members_own_leaning_on_a_topic_is_learned(simulated):
    member = value(
        simulated, "SELECT legislator_id FROM votes GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1"
    )
    simulated.execute("""
        UPDATE documents SET text = text || repeat(' dairy farm subsidy', 30)
        WHERE hash(bill_id) % 4 = 0
    """)
    simulated.execute(
        """
        UPDATE votes SET position = if(rollcall_id IN (
            SELECT rollcall_id FROM rollcalls WHERE hash(bill_id) % 4 = 0), 'nay', 'yea')
        WHERE legislator_id = ?""",
        [member],
    )

    def gap(**options):
        simulated.fit_vote_model("m", session="2", replace=True, **options)
        rows = simulated.compare_texts(
            "m", "school grants", other_text="school grants" + " dairy farm subsidy" * 30
        ).df()
        return rows.change[rows.legislator_id == member].item() - rows.change.median()

    assert gap() < -0.2 < gap(leave_out="leanings")


@pytest.fixture(scope="module")
def family(simulated_original, tmp_path_factory):
    """A file with a forecast of session 2, which also learns from session 1."""
    path = shutil.copy(simulated_original, tmp_path_factory.mktemp("family"))
    with legisdb.connect(path) as db:
        db.fit_vote_model("m", session="2", per="session")
        assert list(db.check_models().df().stale) == [False]
    return path


def test_a_rerun_fits_again_only_after_a_change(family, tmp_path):
    with legisdb.connect(shutil.copy(family, tmp_path)) as db:
        assert "Up to date" in db.fit_vote_model("m", session="2", per="session").df().note.item()
        db.execute(FLIP + "('house1-1')")
        note = db.fit_vote_model("m", session="2", per="session").df().note.item()
    assert "earlier session 1" in note and "Up to date" not in note


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE sponsors SET joined = '2030-01-01' WHERE bill_id = 'b1-2'",
        "UPDATE bills SET title = 'Renamed' WHERE bill_id = 'b1-2'",
        "UPDATE bills SET introduced = '1999-01-01' WHERE bill_id = 'b1-2'",
        "UPDATE rollcalls SET requires = '3/4' WHERE bill_id = 'b1-2'",
        "UPDATE documents SET text = 'Rewritten' WHERE bill_id = 'b1-1'",
        FLIP + "('house1-1')",
    ],
)
def test_a_change_to_any_input_makes_it_stale(family, tmp_path, change):
    with legisdb.connect(shutil.copy(family, tmp_path)) as db:
        db.execute(change)
        assert list(db.check_models().df().stale) == [True]


@settings(max_examples=10)
@given(st.integers(1, 6), st.integers(2, 7), st.booleans(), st.integers(0, 99))
def test_a_tiny_legislature_with_no_parties_dates_or_sponsors(bills, members, texts, seed):
    rng = np.random.default_rng(seed)
    ids = [f"b{n}" for n in range(bills)]
    votes = pd.MultiIndex.from_product(
        [ids, range(members)], names=["rollcall_id", "legislator_id"]
    )
    tables = {
        "rollcalls": pd.DataFrame({"rollcall_id": ids, "bill_id": ids}),
        "votes": votes.to_frame(index=False)
        .astype(str)
        .assign(position=rng.choice(["yea", "yea", "nay"], len(votes))),
    }
    if texts:
        tables["documents"] = pd.DataFrame({"doc_id": ids, "bill_id": ids, "text": "a tax on tea"})
    with blank() as db:
        db.import_tables(tables)
        db.fit_vote_model("m")
        rows, tally = db.predict_text("m", "a tax").df(), db.predict_text_tally("m", "a tax").df()
        assert len(rows) == members and rows.p_yea.between(0.005, 0.995).all()
        assert 0 <= tally.yeas_low.item() < tally.yeas_high.item() <= members
        assert db.explain_text("m", "a tax").df().effect[0] == pytest.approx(tally.yeas.item())


def test_held_out_guesses_are_those_of_a_refit_without_the_bill():
    rng = np.random.default_rng(0)
    x, targets = rng.normal(size=(30, 40)), rng.normal(size=(30, 2))
    kernel, bills = x @ x.T, rng.integers(12, size=30)
    guesses, weights = regress(kernel, targets, bills, 3.0)
    peer = KernelRidge(3.0, kernel="precomputed")
    assert np.allclose(kernel @ weights, peer.fit(kernel, targets).predict(kernel))
    for own in (bills == bill for bill in np.unique(bills)):
        peer.fit(kernel[~own][:, ~own], targets[~own])
        assert np.allclose(guesses[own], peer.predict(kernel[own][:, ~own]))


def test_it_beats_ridge_on_one_fold_of_a_real_congress(shared, congress):
    folds = pd.read_csv(shared / "congress_106_111/protocol/folds.csv").query("fold == 0")
    for method in ("ridge", "forecast"):
        congress.evaluate(f"fold {method}", method=method, session="106", folds=folds)
    gain = congress.sql("FROM compare_evaluations('fold forecast', 'fold ridge')").df()
    assert gain.query("subset == 'all' and metric == 'log_loss'").ci_high.item() < -0.01


def test_a_forecast_of_a_long_record_keeps_each_chambers_latest(simulated, monkeypatch):
    monkeypatch.setattr("legisdb.models.votes.forecast.method.MOST_PRECEDENTS", 120)
    fitted = simulated.fit_vote_model("m").df().iloc[0]
    assert (fitted.n_rollcalls, fitted.n_dropped) == (120, 240) and "240 oldest" in fitted.note
    kept = simulated.sql("""
        SELECT
            count(*) FILTER (id IS NULL),
            max(date) FILTER (id NOTNULL) < min(date) FILTER (id IS NULL)
        FROM rollcalls LEFT JOIN dropped ON id = rollcall_id GROUP BY chamber
    """)
    assert kept.fetchall() == [(60, True), (60, True)]
    assert simulated.predict_votes("m", "rollcalls").df().p_yea.between(0, 1).all()
