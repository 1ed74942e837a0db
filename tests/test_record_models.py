"""Fits, forecasts, exports and upgrades use the same record as the views."""

import pandas as pd
import pytest
from databases import blank, rows

import legisdb
from legisdb.simulate import simulate

DRAFT = "A bill to raise the minimum wage"


@pytest.fixture(scope="module")
def senate():
    """A simulated senate of 40 whose absentees have no row, with 12 votes of a committee of 7."""
    tables = simulate(chambers={"senate": 40}, bills=80, words=60, sessions=1)
    rollcalls, votes = tables["rollcalls"].to_pandas(), tables["votes"].to_pandas()
    last = rollcalls.rollcall_id[rollcalls.date.idxmax()]
    members = sorted(set(votes.legislator_id))
    in_committee = rollcalls.head(12).assign(rollcall_id=lambda r: "c" + r.rollcall_id)
    cast = votes[votes.legislator_id.isin(members[:7])]
    cast = cast.assign(rollcall_id="c" + cast.rollcall_id)
    missed = (votes.rollcall_id == last) & votes.legislator_id.isin(members[:15])
    votes = pd.concat([votes[~missed], cast[cast.rollcall_id.isin(in_committee.rollcall_id)]])
    tables["votes"] = votes[votes.position.isin(["yea", "nay"])]
    tables["rollcalls"] = pd.concat([rollcalls, in_committee])
    with blank() as db:
        db.import_tables(tables)
        db.fit_vote_model("m")
        yield db


def tally(db, **draft):
    return db.predict_text_tally("m", DRAFT, **draft).df().iloc[0]


def test_fits_take_floor_votes_and_say_what_they_left_out(senate):
    floor = senate.fit_ideal_points("floor").df().iloc[0]
    both = senate.fit_ideal_points("both", venue="all").df().iloc[0]
    assert "Left out 12 roll calls held in committee" in floor.note
    assert floor.n_rollcalls < both.n_rollcalls and "Left out" not in str(both.note)
    listed = "SELECT model, count(*) FROM dropped WHERE reason = 'a committee vote' GROUP BY ALL"
    assert sorted(rows(senate, listed)) == [("floor", 12), ("m", 12)]
    assert "12 roll calls of another venue" in senate.evaluate("e", method="yea").df().note[0]


def test_a_forecast_seats_those_who_missed_the_last_vote(senate):
    assert tally(senate).seats == 40


def test_a_forecast_takes_a_fixed_count(senate):
    chances = [tally(senate, requires=str(n)).p_pass for n in (1, 21, 30, 41)]
    assert chances[0] > 0.99 > chances[1] > chances[2] > chances[3] == 0
    by_share = tally(senate, requires="1/2 of seats")
    assert (by_share.needed, by_share.p_pass) == (21, chances[1])


def test_a_forecast_follows_the_chambers_row_and_so_does_an_export(senate, tmp_path):
    plain = tally(senate)
    ((legislature,),) = rows(senate, "SELECT DISTINCT legislature FROM rollcalls")
    own = {"legislature": [legislature], "chamber": "senate", "seats": 42}
    senate.import_tables({"chambers": pd.DataFrame(own | {"requires": "2/3 of seats"})})
    strict = tally(senate)
    assert (strict.seats, strict.needed) == (42, 28) and strict.p_pass < plain.p_pass
    senate.export_models(tmp_path / "small.duckdb", models=["m"])
    with legisdb.connect(tmp_path / "small.duckdb") as small:
        assert rows(small, "SELECT count(*) FROM votes") == [(0,)]
        assert tally(small).equals(strict)
        for view in ("rollcall_outcomes", "seats", "majority_spells", "chambers"):
            assert rows(small, f"FROM {view} ORDER BY ALL") == rows(
                senate, f"FROM {view} ORDER BY ALL"
            )
    senate.sql("UPDATE chambers SET requires = NULL, tie = 'casting_vote' WHERE source IS NULL")
    assert plain.p_pass < tally(senate).p_pass < plain.p_pass + 0.1
    senate.sql("DELETE FROM chambers WHERE source IS NULL")


def test_a_committees_tally_is_declined(senate):
    asked = senate.sql("FROM rollcalls WHERE venue = 'committee' LIMIT 1")
    found = senate.predict_tally("m", asked).df().iloc[0]
    assert pd.isna(found.p_pass) and "committee" in found.note


def test_a_models_views_give_the_party_of_its_session(simulated):
    simulated.fit_ideal_points("m", session="1", chamber="senate")
    simulated.sql("UPDATE legislators SET party = 'Later'")
    for view in ("member_fit", "legislator_scores", "surprising_votes", "seated_points"):
        assert rows(simulated, f"SELECT count(DISTINCT party) FROM {view}") == [(2,)]
