"""Tallies, explanations, comparisons and reports, in SQL, Python and the shell."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from commands import refusal, run, run_table
from sklearn.calibration import calibration_curve
from sklearn.metrics import log_loss

import legisdb
from legisdb.errors import InputError
from legisdb.simulate import simulate

TAX = "Tax relief: repeal the business income tax"
WAGE = "Raise the minimum wage for workers"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("forecast") / "fitted.duckdb"
    with legisdb.connect(path) as db:
        db.import_tables(simulate(chambers={"house": 60, "senate": 20}, bills=120, words=80))
        db.execute("""
            UPDATE rollcalls SET requires = 'whatever the chair says' WHERE rollcall_id = 'house1-2'
        """)
        db.fit_vote_model("m", session="2")
        db.fit_vote_model("old", session="1")
        db.fit_vote_model("r", session="2", method="ridge")
        db.evaluate("r", session="2", n_folds=3, method="ridge")
        db.evaluate("f", session="2", n_folds=3, against="r")
    return path


@pytest.fixture
def fitted(path):
    with legisdb.connect(path, read_only=True) as db:
        yield db


def extreme(db, party):
    query = """
        SELECT legislator_id, name FROM legislators JOIN service USING (legislator_id)
        WHERE session = '2' AND service.party = ? ORDER BY abs(true_position) DESC
    """
    return db.sql(query, [party]).fetchall()[0]


def test_the_tally_sums_the_members_and_is_far_wider_than_coin_flips(fitted):
    members = fitted.predict_text("m", TAX, chamber="house").df()
    tally = fitted.sql(f"FROM predict_text_tally('m', '{TAX}', chamber := 'house')").df().iloc[0]
    ((attendance,),) = fitted.sql(
        "SELECT avg((position IN ('yea', 'nay'))::INT) FROM votes"
    ).fetchall()
    assert tally.seats == len(members) == 60
    assert tally.yeas + tally.nays == pytest.approx(60 * attendance, abs=0.7)
    assert tally.yeas == pytest.approx(members.p_yea.sum() * attendance, abs=0.7)
    flips = 2 * 1.645 * np.sqrt((members.p_yea * (1 - members.p_yea)).sum())
    assert tally.yeas_high - tally.yeas_low > 1.3 * flips


def test_the_chance_of_passage_follows_the_majority_needed(fitted):
    def chance(requires):
        return (
            fitted.predict_text_tally("old", WAGE, chamber="house", requires=requires)
            .df()
            .p_pass.item()
        )

    assert (
        chance(None)
        == chance("1/2")
        > chance("1/2 of seats")
        > chance("two-thirds")
        > chance("9/10")
    )
    with pytest.raises(InputError, match="requires must be a fraction"):
        chance("3/2")
    odd = fitted.predict_tally("old", pd.DataFrame({"rollcall_id": ["house1-2"]})).df().iloc[0]
    assert np.isnan(odd.p_pass) and odd.yeas > 0 and "not a known majority" in odd.note


def test_held_out_chances_of_passage_track_what_passed(fitted):
    rows = fitted.sql("""
        FROM heldout_rollcalls JOIN rollcalls USING (rollcall_id)
        WHERE evaluation = 'f' AND p_pass IS NOT NULL
    """).df()
    passed = rows.result == "Passed"
    by_chance = np.sqrt((rows.p_pass * (1 - rows.p_pass)).mean() / rows.bill.nunique())
    assert rows.p_pass.mean() == pytest.approx(passed.mean(), abs=2 * by_chance)
    assert log_loss(passed, rows.p_pass) < 0.85 * log_loss(
        passed, np.full(len(rows), passed.mean())
    )


def test_two_sponsors_side_by_side(fitted):
    (left, _), (right, name) = extreme(fitted, "D"), extreme(fitted, "R")
    rows = fitted.compare_texts("m", "A bill", sponsor=left, other_sponsor=name).df()
    rows = rows.merge(fitted.sql("FROM legislators").df()).set_index("legislator_id")
    change = rows.groupby("party").change.mean()
    assert change["D"] < 0 < change["R"]
    alone = fitted.predict_text("m", "A bill", sponsor=right).df().set_index("legislator_id")
    assert rows.other_p_yea.to_dict() == alone.p_yea.to_dict()
    tallies = fitted.compare_tallies("m", TAX, other_text=WAGE, chamber="house").df()
    assert list(tallies.draft) == ["first", "other"]
    assert tallies.yeas[1] == fitted.predict_text_tally("m", WAGE, chamber="house").df().yeas[0]
    with pytest.raises(InputError, match="nothing to compare"):
        fitted.compare_texts("m", TAX)
    with pytest.raises(InputError, match="sponsor: there is no such member"):
        fitted.predict_text("m", TAX, sponsor="Nobody")


def test_an_explanation_names_what_moved_the_forecast(fitted):
    rows = fitted.explain_text("m", TAX, chamber="house", top=3).df()
    assert list(rows.kind.unique()) == ["forecast", "context", "topic", "phrase", "similar bill"]
    first = rows.groupby("kind").head(1).set_index("kind")
    assert first.item["context"] == "wording"
    # Democrats hold the house, and the simulation has them oppose tax relief.
    assert first.majority_effect["topic"] < -3 < 0 < first.minority_effect["topic"]
    assert set(first.item["topic"].split(", ")) & {"tax", "relief", "income", "business", "repeal"}
    assert first.item["phrase"] in TAX.lower()


def test_similar_bills_come_with_their_outcomes(fitted):
    ((text,),) = fitted.sql("SELECT text FROM documents WHERE bill_id = 'b5-2'").fetchall()
    rows = fitted.similar_bills("m", text, chamber="senate", top=4).df()
    truth = fitted.sql("""
        SELECT count(*) FILTER (position = 'yea'), count(*) FILTER (position = 'nay'), min(result)
        FROM votes JOIN rollcalls USING (rollcall_id) WHERE rollcall_id = 'senate5-2'
    """).fetchall()[0]
    assert rows.bill_id.nunique() == 4 and rows.similarity.is_monotonic_decreasing
    assert tuple(rows.iloc[0][["bill_id", "yeas", "nays", "result"]]) == ("b5-2", *truth)
    assert not len(fitted.similar_bills("m", "qqq"))


def test_what_is_missing_is_noted(fitted):
    def notes(model, text, **draft):
        rows = fitted.predict_text(model, text, **draft).df()
        assert rows.p_yea.between(0, 1).all()
        return rows.note.fillna("")

    known = {"sponsor": extreme(fitted, "R")[0], "question": "On Passage"}
    assert (notes("m", TAX, **known) == "").all()
    assert notes("m", TAX, question="On Passage").str.startswith("no sponsor").all()
    assert notes("m", None, title=TAX, **known).str.startswith("no text: the title").all()
    assert notes("m", None, **known).str.startswith("no known term").all()
    assert 0 < notes("old", TAX, date="2024-06-01", **known).str.contains("party mean").mean() < 0.5
    own = fitted.predict_votes("m", pd.DataFrame({"rollcall_id": ["house2-2"]})).df()
    assert own.note.str.contains("fitted to this roll call").all()
    assert not len(fitted.predict_tally("m", fitted.sql("FROM rollcalls LIMIT 0")))


@pytest.mark.parametrize("verb", ["predict_text_tally", "explain_text", "similar_bills"])
def test_other_methods_refuse_what_they_cannot_give(fitted, verb):
    with pytest.raises(InputError, match=r"fitted with method ridge.*method := 'forecast'"):
        fitted.sql(f"FROM {verb}('r', 'tax')").fetchall()


def test_contested_figures_and_calibration_match_scikit_learn(fitted):
    votes = fitted.sql("FROM heldout_predictions WHERE evaluation = 'f'").df()
    figures = fitted.sql("FROM evaluations WHERE evaluation = 'f' AND NOT is_baseline").df().iloc[0]
    close = votes[
        votes.groupby("rollcall_id").yea.transform("mean").between(0.1 - 1e-9, 0.9 + 1e-9)
    ]
    assert figures.contested_votes == len(close) < len(votes)
    assert figures.contested_log_loss == pytest.approx(log_loss(close.yea, close.p_yea))
    assert figures.contested_accuracy == pytest.approx(((close.p_yea > 0.5) == close.yea).mean())
    table = fitted.sql("FROM calibration('f')").df()
    observed, predicted = calibration_curve(votes.yea, votes.p_yea, n_bins=10)
    assert np.allclose(table.observed, observed) and np.allclose(table.predicted, predicted)
    assert figures.calibration_error == pytest.approx(
        np.average(abs(observed - predicted), weights=table.n_votes)
    )


def test_the_interval_for_a_difference_matches_a_bootstrap_of_bills(fitted):
    bills = fitted.sql("""
        SELECT sum(if(evaluation = 'f', 1, -1) * vote_loss(yea, p_yea)) AS gap, count(*) / 2 AS n
        FROM heldout_predictions JOIN rollcalls USING (rollcall_id)
        GROUP BY bill_id ORDER BY bill_id
    """).df()
    draws = np.random.default_rng(0).integers(len(bills), size=(4000, len(bills)))
    peer = np.quantile(
        bills.gap.to_numpy()[draws].sum(1) / bills.n.to_numpy()[draws].sum(1), [0.025, 0.975]
    )
    row = (
        fitted.sql(
            "FROM compare_evaluations('f', 'r') WHERE subset = 'all' AND metric = 'log_loss'"
        )
        .df()
        .iloc[0]
    )
    assert row.difference == pytest.approx(bills.gap.sum() / bills.n.sum())
    assert [row.ci_low, row.ci_high] == pytest.approx(peer, abs=0.08 * np.ptp(peer))
    ((note,),) = fitted.sql(
        "SELECT note FROM evaluations WHERE evaluation = 'f' AND NOT is_baseline"
    ).fetchall()
    assert f"{row.ci_low:+.4f} to {row.ci_high:+.4f}" in note
    with pytest.raises(duckdb.Error, match="no evaluation named typo"):
        fitted.sql("FROM compare_evaluations('f', 'typo')").fetchall()


def test_the_shell_gives_the_same_forecast(path, tmp_path):
    for name, text in (("tax.txt", TAX), ("wage.txt", WAGE)):
        (tmp_path / name).write_text(text)

    draft = tmp_path / "tax.txt", "--chamber", "house"

    def shell(*arguments, model="m"):
        return run("predict", path, model, *draft, *arguments)

    def table(*arguments):
        return run_table("predict", path, "m", *draft, *arguments)

    members, page = table(), shell()
    with legisdb.connect(path, read_only=True) as db:
        assert sorted(members.p_yea) == pytest.approx(
            sorted(db.predict_text("m", TAX, chamber="house").df().p_yea)
        )
    doubtful = table("--show", "doubtful", "--top", 3)
    assert list(abs(doubtful.p_yea - 0.5)) == sorted(abs(members.p_yea - 0.5))[:3]
    assert list(table(tmp_path / "wage.txt", "--show", "tally").draft) == ["first", "other"]
    assert all(heading in page for heading in ("Similar bills", "most in doubt", "Expected tally"))
    assert "move most" in shell("--other-sponsor", "L0001")
    assert "Expected tally" not in shell(model="r")


def test_the_shell_takes_bills_ids_and_lists_whom_to_lobby(path, fitted):
    def table(*arguments):
        return run_table("predict", path, "m", *arguments)

    tallies = table("b2-2", "b1-2", "b3-2", "--show", "tally", "--chamber", "house")
    alone = fitted.predict_text_tally("m", bill="b2-2", chamber="house").df()
    assert list(tallies.bill_id) == ["b1-2", "b2-2", "b3-2"]
    assert tallies.yeas[1] == pytest.approx(alone.yeas[0])
    whip = fitted.whip_list("m", bill="b1-2", chamber="senate")
    swing = whip.order("abs(p_yea_if_close - 0.5), legislator_id").df()
    listed = table("b1-2", "--show", "lobby", "--top", 3, "--chamber", "senate")
    assert list(listed.legislator_id) == list(swing.legislator_id[:3])
    assert "most worth lobbying" in run("predict", path, "m", "b1-2")
    assert "no file or bill 'b999'" in refusal("predict", path, "m", "b999")


def test_a_whip_list_ranks_everyone_and_says_how_many_are_needed(path, fitted):
    draft = {"bill": "b1-2", "chamber": "senate"}
    whip = fitted.whip_list("m", **draft).df()
    members = fitted.predict_text("m", **draft).order("p_yea DESC, legislator_id").df()
    assert list(whip.legislator_id) == list(members.legislator_id)
    assert list(whip.place) == list(range(1, len(whip) + 1))
    assert set(whip.needed) == {len(whip) // 2 + 1}
    assert set(fitted.whip_list("m", requires="13", **draft).df().needed) == {13}
    stances = ["no", "leans no", "undecided", "leans yes", "yes"]
    assert list(whip.stance) == list(
        pd.cut(whip.p_yea, [0, 0.1, 0.35, 0.65, 0.9, 1], labels=stances)
    )
    listed = run_table("predict", path, "m", "b1-2", "--show", "whip", "--chamber", "senate")
    assert list(listed.legislator_id) == list(whip.legislator_id)
