"""Scorecards of key votes, and breaks with a party."""

import datetime

import pandas as pd
import pytest
from commands import refusal, run_table
from databases import rows
from records import chamber

import legisdb
from legisdb.errors import InputError

# Eve leaves after the second vote, Fay takes her seat, and Gus has left before the first.
RECORDS = {"ann": "yyny", "bob": "ynap", "cy": "n.yy", "di": "aaaa", "eve": "yn..", "fay": "..ny"}
KEY_VOTES = pd.DataFrame(
    {
        "rollcall_id": ["r1", "r2", "r3", "r4"],
        "position": ["Aye", "yea", "No", "for"],
        "weight": [1, 3, None, 1],
    }
)


def day(n):
    return datetime.date(2021, 1, 1) + datetime.timedelta(n - 1)


@pytest.fixture
def house(db):
    tables = chamber(RECORDS | {"gus": "...."})
    tables["service"]["start_date"] = [day(-9)] * 5 + [day(3), day(-9)]
    tables["service"]["end_date"] = [day(9)] * 4 + [day(2), day(9), day(0)]
    db.import_tables(tables)
    return db


def test_an_absence_is_told_from_not_being_seated(house):
    assert house.scorecard(KEY_VOTES).fetchall() == [
        ("ann", 1.0, 4, 0, 0, 0, None),
        ("fay", 1.0, 2, 0, 0, 2, None),
        ("cy", 1 / 3, 1, 2, 1, 0, None),
        ("bob", 0.25, 1, 1, 2, 0, None),
        ("eve", 0.25, 1, 1, 0, 2, None),
        ("di", None, 0, 0, 4, 0, "missed every key vote held while seated"),
        ("gus", None, 0, 0, 0, 4, "not seated for any key vote"),
    ]
    strict = dict(house.scorecard(KEY_VOTES, count_missed=True).select("#1, #2").fetchall())
    assert strict == {
        "ann": 1,
        "fay": 1,
        "cy": 1 / 6,
        "bob": 1 / 6,
        "eve": 0.25,
        "di": 0,
        "gus": None,
    }


def test_a_committees_vote_is_missed_only_by_those_on_its_roll(db):
    records = {"ann": "yy", "bob": "na", "cy": "y."}
    db.import_tables(chamber(records, venue=["floor", "committee"]))
    db.execute("CREATE TEMP TABLE k AS SELECT 'r2' AS rollcall_id, 'yea' AS position")
    assert rows(db, "SELECT legislator_id, mark FROM scorecard_votes('k')") == [
        ("ann", "agreed"),
        ("bob", "missed"),
        ("cy", "not seated"),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rollcall_id": ["r1", "r2", "r3", "r9"]}, "no roll call 'r9'"),
        ({"rollcall_id": ["r1", "r2", "r3", "r1"]}, "'r1' is listed 2 times"),
        (
            {"position": ["yea", "yea", "present", None]},
            "'r3' has the position 'present'.*\n.*'r4'",
        ),
        ({"weight": [1, 1, -1, 1]}, "weight of 'r3' is below 0"),
        ({"weight": ["1", "high", "1", "1"]}, "'r2', 'high', is not a number"),
    ],
)
def test_bad_key_votes_are_named(house, change, message):
    with pytest.raises(InputError, match=message):
        house.scorecard(KEY_VOTES.assign(**change))


def test_the_shell_reads_a_spreadsheets_file_and_adds_the_grid(tmp_path):
    path, keys = tmp_path / "h.duckdb", tmp_path / "keys.csv"
    with legisdb.connect(path) as db:
        db.import_tables(chamber({"ann": "yy", "bob": "yn", "cy": "na"}, "DDR"))
    keys.write_text("Our key votes\n\nRollcall ID;Position;Weight\nr1;Yes;0,5\nr2;Yes;1,5\n")
    table = run_table("scorecard", path, keys, "--grid")
    assert table[["legislator_id", "party", "score", "r1", "r2"]].to_numpy().tolist() == [
        ["ann", "D", 1, "agreed", "agreed"],
        ["bob", "D", 0.25, "agreed", "opposed"],
        ["cy", "R", 0, "opposed", "missed"],
    ]


def parties():
    records = {"a": "yyny", "b": "yyyy", "c": "nyyn", "d": "nny.", "e": "nyn.", "f": "y..n"}
    venues = ["floor"] * 3 + ["committee"]
    tables = chamber(records, "DDDRRI", bill_id=["tax", "farm", "tax", "tax"], venue=venues)
    tables["bills"] = pd.DataFrame({"bill_id": ["tax", "farm"], "subject": ["Taxes", None]})
    tables["bill_committees"] = pd.DataFrame({"bill_id": ["tax", "farm"], "committee": "Land"})
    return tables


def test_a_break_is_a_floor_vote_against_most_of_a_party(db):
    db.import_tables(parties())
    found = "SELECT legislator_id, rollcall_id, position, party_yeas, party_nays FROM party_breaks"
    assert sorted(rows(db, found)) == [("a", "r3", "nay", 2, 1), ("c", "r1", "nay", 2, 1)]
    found = "SELECT subject, n_votes, n_breaks, party_share FROM subject_breaks"
    assert sorted(rows(db, f"{found} WHERE legislator_id = 'a'")) == [
        ("Land", 1, 0, 0),
        ("Taxes", 2, 1, 2 / 6),
    ]


def test_a_switcher_breaks_with_the_party_of_the_day(db):
    tables = chamber({"a": "yy", "b": "yy", "c": "nn", "d": "nn", "s": "nn"}, "DDRRR")
    service = tables["service"].assign(start_date=datetime.date(2020, 1, 1))
    later = service[-1:].assign(party="D", start_date=datetime.date(2021, 1, 2))
    db.import_tables(tables | {"service": pd.concat([service, later])})
    assert rows(db, "SELECT legislator_id, rollcall_id, party FROM party_breaks") == [
        ("s", "r2", "D")
    ]


def test_the_shell_lists_breaks(tmp_path):
    path = tmp_path / "h.duckdb"
    with legisdb.connect(path) as db:
        db.import_tables(parties())

    def listed(*arguments):
        return run_table("breaks", path, *arguments)

    assert list(listed("--chamber", "HOUSE").legislator_id) == ["a", "c"]
    assert list(listed("--by", "vote", "--member", "c").rollcall_id) == ["r1"]
    assert list(listed("--by", "member", "--subject", "taxes").n_breaks) == [1, 1, 0, 0, 0]
    assert "Did you mean 'Taxes'" in refusal("breaks", path, "--subject", "tax")
    assert "no session '9'" in refusal("breaks", path, "--session", "9")
    assert "no such member" in refusal("breaks", path, "--member", "zed")
