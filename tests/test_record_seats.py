"""Who sat on a day, for which party, and who had the majority."""

from datetime import date

import pandas as pd
import pytest
from databases import rows
from hypothesis import given
from hypothesis import strategies as st
from records import chamber

OUTCOMES = "rollcall_outcomes JOIN rollcalls USING (rollcall_id)"
DATED = """
SELECT legislator_id, day(start_date), day(end_date) FROM seats
WHERE coalesce(start_date, end_date) IS NOT NULL ORDER BY ALL
"""


def with_spells(tables, member, *spells):
    """The tables, with this member's one row of service split into (party, start, end)."""
    service = tables["service"]
    own = service[service.legislator_id == member].iloc[0].to_dict()
    split = [own | {"party": p, "start_date": a, "end_date": z} for p, a, z in spells]
    others = service[service.legislator_id != member]
    return tables | {"service": pd.concat([others, pd.DataFrame(split)])}


def test_a_vote_has_the_party_of_its_day(db):
    tables = chamber({"ann": "yyyy", "bob": "nnnn"}, "DR")
    spells = ("R", "2021-01-01", "2021-01-02"), ("D", "2021-01-03", None)
    db.import_tables(with_spells(tables, "ann", *spells))
    for view in ("bill_votes", "party_votes"):
        parties = rows(db, f"SELECT party FROM {view} ORDER BY legislator_id, rollcall_id")
        assert "".join(party for (party,) in parties) == "RRDDRRRR"
    assert rows(db, "SELECT n_seated, n_voted FROM attendance") == [(4, 4), (4, 4)]


def test_a_party_is_found_with_no_chamber_session_or_date(db):
    spells = ("R", "2021-01-01", "2021-01-02"), ("D", "2021-01-03", None)
    db.import_tables(with_spells(chamber({"ann": "yyyy"}, "D"), "ann", *spells))
    db.sql("""
        CREATE TABLE asked AS FROM (VALUES
            (1, 'ann', 'xx', '1', NULL, DATE '2021-01-02'),
            (2, 'ann', NULL, NULL, NULL, '2020-06-01'),
            (3, 'ann', NULL, NULL, NULL, '2030-01-01'), (4, 'ann', 'xx', '1', 'house', NULL),
            (5, 'nobody', 'xx', '1', 'house', NULL)
        ) AS t (n, legislator_id, legislature, session, chamber, date)
    """)
    found = rows(db, "SELECT party FROM with_party('asked') ORDER BY n")
    assert found == [("R",), ("R",), ("D",), ("D",), (None,)]


@pytest.fixture(scope="module")
def muddle(reused):
    reused.import_tables(chamber({"ann": "y" * 9, "bob": "n" * 9}, "DR"))
    return reused


@given(st.lists(st.tuples(*[st.none() | st.integers(1, 9)] * 2), min_size=1, max_size=4))
def test_no_spells_however_muddled_double_a_vote_or_a_seat(muddle, spells):
    muddle.sql("DELETE FROM service WHERE legislator_id = 'ann'")
    for k, days in enumerate(spells):
        start, end = (day and date(2021, 1, day) for day in days)
        muddle.sql(
            "INSERT INTO service (legislator_id, legislature, session, chamber, party, start_date, "
            "end_date) VALUES ('ann', 'xx', '1', 'house', $party, $start, $end)",
            params={"party": f"P{k}", "start": start, "end": end},
        )
    assert rows(muddle, "SELECT count(*), count(party) FROM bill_votes") == [(18, 18)]
    assert rows(muddle, "SELECT max(seats) FROM rollcall_outcomes") == [(2,)]
    assert rows(muddle, "SELECT n_seated, n_voted FROM attendance") == [(9, 9), (9, 9)]


def test_an_absence_is_no_departure(db):
    db.import_tables(chamber({"ann": "yyyyyy", "bob": "nnn...", "cy": "..yyyy", "di": "..y..."}))
    assert rows(db, "SELECT DISTINCT seats FROM rollcall_outcomes") == [(4,)]
    found = rows(db, "SELECT n_seated, n_voted FROM attendance ORDER BY legislator_id")
    assert found == [(6, 6), (6, 3), (6, 4), (6, 1)]


def test_a_successor_shows_who_left(db):
    db.import_tables(chamber({"ann": "yyyyy.", "old": "nn....", "new": "...yyy", "di": ".yyyyy"}))
    assert rows(db, DATED) == [("new", 4, None), ("old", None, 2)]
    seats = rows(db, "SELECT seats FROM rollcall_outcomes ORDER BY rollcall_id")
    assert seats == [(3,), (3,), (2,), (3,), (3,), (3,)]


def test_a_district_shows_who_was_succeeded(db):
    records = {"ill": "y.....", "old": "nnn...", "new": "....yy", "di": "yyyyyy"}
    db.import_tables(chamber(records, districts=["1", "2", "2", "3"]))
    assert rows(db, DATED) == [("new", 5, None), ("old", None, 3)]


def test_a_roll_that_lists_absentees_shows_who_left(db):
    records = {"ill": "yaaaaaa", "gone": "nnn....", "speaker": "y..y...", "di": "yyyyyyy"}
    db.import_tables(chamber(records))
    assert rows(db, DATED) == [("gone", None, 3)]


def test_committee_votes_are_no_part_of_attendance(db):
    tables = chamber({"ann": "yyy", "bob": "n.n"}, venue=["floor", "committee", "floor"])
    db.import_tables(tables)
    assert rows(db, "SELECT n_seated, n_voted FROM attendance") == [(2, 2), (2, 2)]


def test_delegates_do_not_count_on_passage(db):
    tables = chamber(
        {"a": "yy", "b": "nn", "c": "yy", "dc": "nn"},
        legislature="us",
        question=["On Passage", "On Agreeing to the Amendment"],
    )
    tables["service"]["state"] = ["OH", "OH", "TX", "DC"]
    db.import_tables(tables)
    found = rows(
        db, "SELECT yeas, nays, seats, carried FROM rollcall_outcomes ORDER BY rollcall_id"
    )
    assert found == [(2, 1, 3, True), (2, 2, 4, False)]


def test_the_majority_counts_seats_not_people(db):
    records = {f"d{i}": "yyyyyy" for i in range(3)} | {"r": "nnnnnn"}
    records |= {"r1": "nn....", "r2": "..nn..", "r3": "....nn"}
    db.import_tables(chamber(records, "DDDRRRR"))
    assert rows(db, "SELECT majority, changed FROM majorities") == [("D", False)]


@pytest.mark.parametrize(("record", "majority"), [("yyn", "D"), ("nny", "R")])
def test_independents_count_for_the_side_that_they_vote_with(db, record, majority):
    records = {f"d{i}": "yyy" for i in range(3)} | {f"r{i}": "nnn" for i in range(4)}
    db.import_tables(chamber(records | {"i1": record, "i2": record}, "DDDRRRRII"))
    assert rows(db, "SELECT majority FROM majorities") == [(majority,)]


def test_the_small_parties_of_a_many_party_house_stay_their_own(db):
    records = {f"m{i}": "yyy" if i < 4 else "nnn" for i in range(9)}
    db.import_tables(chamber(records, "AAAABBBCC"))
    assert rows(db, "SELECT majority FROM majorities") == [("A",)]


def test_an_even_chamber_belongs_to_the_party_that_wins(db):
    db.import_tables(chamber({"a": "yyy", "b": "y.y", "c": "nnn", "d": "nnn"}, "DDRR"))
    assert rows(db, "SELECT majority FROM majorities") == [("R",)]


def test_a_switch_moves_the_majority_on_its_day(db):
    tables = chamber({"a": "yyyyy", "b": "nnnnn", "c": "nnyyy"}, "DRR")
    db.import_tables(with_spells(tables, "c", ("R", "2021-01-01", None), ("D", "2021-01-03", None)))
    assert rows(db, "SELECT majority, start_date, end_date FROM majority_spells ORDER BY 3") == [
        ("R", None, date(2021, 1, 2)),
        ("D", date(2021, 1, 3), None),
    ]
    assert rows(db, "SELECT majority, changed FROM majorities") == [("D", True)]


def test_a_stated_majority_wins(db):
    stated = {"legislature": ["xx"], "session": "1", "chamber": "house", "majority": "D"}
    tables = chamber({"a": "yy", "b": "nn", "c": "yy"}, "DRR")
    db.import_tables(tables | {"stated_majorities": pd.DataFrame(stated)})
    assert rows(db, "SELECT majority FROM majorities") == [("D",)]


def test_congress_has_its_known_seats_and_majorities(congress):
    held = "SELECT string_agg(majority, '' ORDER BY session) FROM majorities GROUP BY chamber"
    assert rows(congress, f"{held} ORDER BY chamber") == [("RRRRDD",), ("RDRRDD",)]
    seats = rows(
        congress,
        f"SELECT min(seats), max(seats) FROM {OUTCOMES} "
        "WHERE is_passage GROUP BY chamber ORDER BY chamber",
    )
    assert 428 < seats[0][0] < seats[0][1] == 435 and 97 < seats[1][0] < seats[1][1] == 100
    franken = (
        "SELECT start_date FROM seats_in('us', '111', 'senate') WHERE legislator_id = 'F000457'"
    )
    assert rows(congress, franken) == [(date(2009, 7, 7),)]


def test_the_119th_house_has_at_most_435_on_passage(db, shared):
    formats = shared / "formats"
    files = [
        *formats.glob("voteview_csv/H119*"),
        formats / "congress_legislators/legislators-current.yaml",
    ]
    db.import_files(files)
    ((fewest, most),) = rows(
        db,
        f"SELECT min(seats), max(seats) FROM {OUTCOMES} WHERE is_passage",
    )
    assert 430 <= fewest <= most <= 435


def test_michigan_keeps_its_seats_through_a_walkout(michigan):
    committee = (
        "SELECT count(*) FROM rollcalls WHERE venue = 'committee' GROUP BY session ORDER BY session"
    )
    assert rows(michigan, committee) == [(1784,), (1839,), (395,)]
    # Two seats were vacant until April 2024. The Republicans stayed away in December.
    found = rows(
        michigan,
        f"SELECT DISTINCT month(date), seats, needed FROM {OUTCOMES} "
        "WHERE chamber = 'house' AND is_passage AND bill_id LIKE '_b%' AND year(date) = 2024 "
        "AND month(date) IN (3, 12) ORDER BY ALL",
    )
    assert found == [(3, 108, 55), (12, 110, 56)]
