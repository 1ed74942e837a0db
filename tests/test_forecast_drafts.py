"""Drafts that nobody scheduled, amendments and earlier votes, where the leaders keep the gate."""

import shutil

import numpy as np
import pandas as pd
import pytest
from databases import blank

import legisdb
from legisdb.errors import InputError
from legisdb.simulate import simulate

TAX = "Tax relief: repeal the business income tax deduction"  # the minority's
WAGE = "A minimum wage, overtime and leave for each union worker"  # the majority's
HONOURS = "Recognize and honor the anniversary of a champion of community heritage"
BREAD = "Mash three ripe bananas with butter, sugar and flour, and bake the bread"
# The leaders bring up nothing that most of the majority opposes.
SHELVE = """
    CREATE TEMP TABLE shelved AS
    SELECT bill_id FROM bill_votes
    WHERE party = 'D' AND rollcall_id NOT LIKE 'a%' AND position IN ('yea', 'nay')
    GROUP BY bill_id HAVING avg((position = 'yea')::INTEGER) < 0.75;
    CREATE TEMP TABLE unheld AS SELECT rollcall_id FROM rollcalls SEMI JOIN shelved USING (bill_id);
    CREATE TABLE unseen AS FROM bill_votes SEMI JOIN unheld USING (rollcall_id);
    DELETE FROM votes WHERE rollcall_id IN (FROM unheld);
    DELETE FROM rollcalls WHERE rollcall_id IN (FROM unheld);
"""


@pytest.fixture(scope="module")
def gated():
    with blank() as db:
        db.import_tables(simulate(chambers={"house": 120}, bills=130, words=80, amendments=130))
        db.execute(SHELVE)
        db.fit_vote_model("m", session="2")
        yield db


def member(db, party):
    query = "SELECT min(legislator_id) FROM service WHERE session = '2' AND party = ?"
    return db.sql(query, [party]).fetchall()[0][0]


def tally(db, text=None, model="m", **draft):
    return db.predict_text_tally(model, text, **draft).df().iloc[0]


def by_party(db, text=None, **draft):
    rows = db.predict_text("m", text, **draft).df().merge(db.sql("FROM legislators").df())
    return rows.groupby("party").p_yea.mean()


def test_a_draft_is_backed_by_its_own_side_whichever_has_the_majority(gated):
    tax, wage = by_party(gated, TAX), by_party(gated, WAGE)
    assert tax["D"] < 0.35 < 0.75 < tax["R"] and wage["R"] < 0.35 < 0.75 < wage["D"]
    assert tally(gated, TAX).p_pass < 0.35 < 0.7 < tally(gated, WAGE).p_pass
    assert tally(gated, HONOURS, sponsor=member(gated, "R")).p_pass > 0.85
    assert tally(gated, TAX, scheduled=True).p_pass > tally(gated, TAX).p_pass + 0.2


def test_shelved_bills_are_forecast_as_they_would_have_gone(gated):
    truth = gated.sql("""
        SELECT bill_id, legislator_id, position = 'yea' AS yea FROM unseen
        WHERE position IN ('yea', 'nay') AND rollcall_id LIKE 'house%-2'
    """).df()

    def accuracy(**draft):
        rows = gated.predict_text("m", bill=list(truth.bill_id.unique()), **draft).df().merge(truth)
        assert len(rows) == len(truth) > 2000
        return ((rows.p_yea > 0.5) == rows.yea).mean()

    assert accuracy() > 0.8 and accuracy() > accuracy(scheduled=True)


@pytest.mark.parametrize("scheduled", [False, True])
def test_a_sponsor_supports_even_the_other_sides_text(gated, scheduled):
    sponsor = member(gated, "R")
    rows = gated.predict_text("m", WAGE, sponsor=sponsor, scheduled=scheduled).df()
    assert rows.set_index("legislator_id").p_yea[sponsor] > 0.9


@pytest.mark.parametrize("text", [BREAD, "", None])
def test_a_strange_text_has_a_chance_only_with_a_sponsor(gated, text):
    alone = tally(gated, text)
    assert pd.isna(alone.p_pass) and "resembles nothing" in alone.note
    of_r, of_d = (tally(gated, text, sponsor=member(gated, party)).p_pass for party in "RD")
    assert 0 < of_r < of_d < 1


def test_the_majoritys_agenda_alone_cannot_tell_whose_a_text_is(db):
    db.import_tables(simulate(chambers={"house": 120}, bills=80, words=60))
    db.execute(SHELVE + "DELETE FROM sponsors WHERE bill_id IN (FROM shelved)")
    db.fit_vote_model("m", session="2")
    alone = tally(db, WAGE)
    assert pd.isna(alone.p_pass) and "whose side" in alone.note
    assert tally(db, WAGE, scheduled=True).p_pass > 0.9
    assert tally(db, WAGE, sponsor=member(db, "D")).p_pass > 0.7


def test_where_every_bill_gets_a_vote_scheduling_is_no_news(simulated):
    simulated.fit_vote_model("m", session="2")
    as_it_stands, scheduled = (tally(simulated, TAX, scheduled=flag) for flag in (False, True))
    assert as_it_stands.yeas == pytest.approx(scheduled.yeas, abs=0.5)


def test_a_bill_in_the_file_is_the_draft_with_its_wording_and_backers(gated):
    ((bill, title, text, sponsor, cosponsors),) = gated.sql("""
        SELECT
            bill_id, title, text, min(s.legislator_id) FILTER (role = 'sponsor'),
            list(s.legislator_id) FILTER (role = 'cosponsor')
        FROM shelved JOIN bills USING (bill_id) JOIN documents USING (bill_id)
        JOIN sponsors AS s USING (bill_id)
        WHERE session = '2' GROUP BY ALL ORDER BY bill_id LIMIT 1
    """).fetchall()
    typed = tally(gated, text, title=title, sponsor=sponsor, cosponsors=cosponsors)
    assert tally(gated, bill=bill).yeas == pytest.approx(typed.yeas)
    for wrong, message in [
        ({"bill": "hr0"}, "bill: there is no bill 'hr0'"),
        ({"amends": "hr0"}, "amends: there is no bill 'hr0'"),
        ({"bill": bill, "amends": bill}, "Give bill or amends"),
        ({"bill": ["b1-1", "b1-2"]}, "several sessions"),
    ]:
        with pytest.raises(InputError, match=message):
            tally(gated, **wrong)


def test_those_worth_lobbying_are_the_majoritys_moderates(gated):
    rows = (
        gated.whip_list("m", TAX, sponsor=member(gated, "R"))
        .order("abs(p_yea_if_close - 0.5)")
        .df()
    )
    rows = rows.merge(gated.sql("FROM legislators").df())
    distance = rows.true_position.astype(float).abs()
    assert (rows.party[:8] == "D").all() and distance[:8].mean() < 0.6 * distance.mean()


def test_a_drafted_amendment_and_the_motion_to_table_it(gated):
    draft = {"amends": "b1-2", "sponsor": member(gated, "R")}
    support = by_party(gated, TAX, **draft)
    to_table = by_party(gated, TAX, question="On the Motion to Table", **draft)
    assert support["D"] < 0.3 < 0.6 < support["R"]
    assert np.allclose(to_table, 1 - support, atol=0.1)
    assert tally(gated, TAX, **draft).p_pass < 0.2


def test_held_out_amendments_are_forecast_from_their_own_words_and_offerers(gated):
    gated.evaluate("all", session="2", n_folds=2, passage_only=False)
    kinds = gated.sql("""
        SELECT kind, avg(((p_yea > 0.5) = yea)::INTEGER)
        FROM heldout_predictions JOIN rollcall_amendments USING (rollcall_id) GROUP BY kind
    """)
    assert min(dict(kinds.fetchall())[kind] for kind in ("amendment", "table")) > 0.75


def test_earlier_votes_help_and_an_evaluation_sees_them_only_if_asked(simulated):
    def losses(name, **options):
        simulated.evaluate(name, session="2", n_folds=2, leave_out=["text", "title"], **options)
        query = """
            SELECT chamber, avg(vote_loss(yea, p_yea))
            FROM heldout_predictions JOIN rollcalls USING (rollcall_id)
            WHERE evaluation = ? GROUP BY chamber
        """
        return dict(simulated.sql(query, [name]).fetchall())

    blind, informed = losses("blind"), losses("informed", earlier_votes=True)
    assert informed["house"] == pytest.approx(blind["house"])  # it votes first
    assert informed["senate"] < 0.9 * blind["senate"]
    with pytest.raises(InputError, match="earlier_votes is for the method forecast"):
        simulated.evaluate("ridge", method="ridge", earlier_votes=True)


def test_other_methods_say_that_they_assume_the_leaders_choice(gated):
    gated.fit_vote_model("r", session="2", method="ridge")
    plain, scheduled = (gated.predict_text("r", TAX, scheduled=s).df() for s in (False, True))
    assert plain.note.str.contains("as if the leaders had chosen").all()
    assert scheduled.note.isna().all()
    with pytest.raises(InputError, match="method := 'forecast'"):
        gated.predict_text("r", TAX, amends="b1-2")


@pytest.fixture(scope="module")
def amended(tmp_path_factory):
    """A file with amendments and dead bills, a forecast and an evaluation."""
    sizes = {"chambers": {"house": 20}, "bills": 20, "words": 40, "dead": 10, "amendments": 10}
    path = tmp_path_factory.mktemp("amended") / "amended.duckdb"
    with legisdb.connect(path) as db:
        db.import_tables(simulate(**sizes))
        db.fit_vote_model("m", session="2")
        db.evaluate("e", session="2", n_folds=2)
        assert list(db.check_models().df().stale) == [False, False]
    return path


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE amendments SET purpose = 'Another' WHERE amendment_id LIKE 'a_-2'",
        "UPDATE rollcall_amendments SET yea_supports = NOT yea_supports",
        "DELETE FROM sponsors WHERE bill_id = 'd1-2'",
    ],
)
def test_a_change_to_amendments_or_dead_bills_makes_it_stale(amended, tmp_path, change):
    with legisdb.connect(shutil.copy(amended, tmp_path)) as db:
        db.execute(change)
        assert list(db.check_models().df().stale) == [True, True]


def test_a_democrats_gun_ban_after_the_majority_has_changed(shared, db):
    db.import_files(shared.parent / "cases" / "legiscan" / "turnover")
    db.fit_vote_model("m", session="2025")
    support = by_party(db, "Firearms: assault weapons; prohibit.", sponsor="Member D1")
    assert support["R"] < 0.25 and support["D"] > 0.85


def test_a_draft_follows_each_change_to_the_membership(tmp_path):
    path, draft = tmp_path / "changing.duckdb", {"sponsor": "L0005", "scheduled": True}
    with legisdb.connect(path) as db:
        db.import_tables(simulate(chambers={"senate": 30}, bills=40, words=30, sessions=1))
        db.fit_vote_model("m")
    changes = [
        "UPDATE service SET end_date = DATE '1990-01-01' WHERE legislator_id = 'L0001'",
        "INSERT INTO chambers BY NAME SELECT DISTINCT legislature, chamber, '2/3' AS requires "
        "FROM rollcalls",
        "INSERT INTO stated_majorities BY NAME "
        "SELECT * EXCLUDE (end_date) REPLACE (if(majority = 'D', 'R', 'D') AS majority) "
        "FROM majority_spells",
        "UPDATE votes SET legislator_id = 'newcomer' WHERE legislator_id = 'L0002'",
    ]
    for change in changes:
        with legisdb.connect(path) as db:
            before = tally(db, WAGE, **draft)
            db.execute(change)
            after = tally(db, WAGE, **draft)
        with legisdb.connect(path) as db:
            assert after.equals(tally(db, WAGE, **draft))
        assert not after.equals(before), change


@pytest.mark.parametrize("method", ["forecast", "ridge"])
def test_a_misspelt_language_is_not_taken_for_a_stop_word(gated, method):
    with pytest.raises(InputError, match="neither a language"):
        gated.fit_vote_model("typo", method=method, session="2", stop_words="englsh")
