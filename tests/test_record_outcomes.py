"""What a roll call needed, and whether it carried."""

import duckdb
import pandas as pd
import pytest
from databases import rows
from records import tallies

import legisdb

OUTCOMES = "SELECT needed, carried FROM rollcall_outcomes ORDER BY rollcall_id"


def test_each_rule_needs_its_number(db):
    needs = {
        "1/2": 41,
        "simple majority": 41,
        "2/3": 54,
        "Three-Fifths": 48,
        "unanimous": 80,
        "1/2 of seats": 51,
        "constitutional majority": 51,
        "two thirds of members elected": 67,
        "3/5 of serving": 60,
        "56": 56,
        "1/2 and 3/5 of seats": 60,
        "most": None,
        "3/2": None,
    }
    db.import_tables(tallies([(54, 26)] * len(needs), 100, requires=list(needs)))
    found = rows(db, "SELECT rule, needed, carried FROM rollcall_outcomes")
    assert sorted(found) == sorted((rule, n, n and n <= 54) for rule, n in needs.items())


@pytest.mark.parametrize(
    ("legislature", "name", "size", "count", "question", "expected"),
    [
        ("nd", "house", 94, (47, 33), "On Passage", (48, False)),
        ("nd", "lower", 92, (47, 40), "On Passage", (48, False)),  # vacant seats count
        ("mi", "house", 108, (55, 50), "On Passage", (55, True)),  # and here they do not
        ("nd", "house", 94, (47, 33), "On the amendment", (41, True)),
        ("nd", "house", 94, (62, 30), "Veto override", (63, False)),
        ("nh", "senate", 24, (11, 9), "Ought to pass", (11, True)),
        ("ky", "house", 100, (39, 21), "Final passage", (40, False)),
        ("ca", "assembly", 80, (53, 20), "Third reading urgency", (54, False)),
        ("ca", "house", 338, (160, 150), "Third reading", (156, True)),  # Canada's
        ("mi", "senate", 38, (28, 2), "Passed by 3/4 vote", (29, False)),
        ("mi", "senate", 38, (28, 2), "Passed 3/4/2021", (20, True)),
        ("us", "senate", 99, (59, 30), "On the Cloture Motion", (60, False)),
        ("us", "house", 435, (270, 140), "On Motion to Suspend the Rules and Pass", (274, False)),
        ("us", "house", 435, (200, 200), "On Passage", (201, False)),
    ],
)
def test_a_chambers_rule(db, legislature, name, size, count, question, expected):
    db.import_tables(
        tallies([count], size, legislature=legislature, chamber=name, question=question)
    )
    assert rows(db, OUTCOMES) == [expected]


def test_a_tie_in_the_senate_goes_by_the_casting_vote(db):
    results = [None, None, "Bill Passed", None]
    db.import_tables(
        tallies([(50, 50)] * 4, 100, legislature="us", chamber="senate", result=results)
    )
    db.sql(
        "INSERT INTO other_positions (rollcall_id, kind, position) "
        "VALUES ('r1', 'tie_break', 'yea'), ('r2', 'tie_break', 'nay')"
    )
    assert rows(db, OUTCOMES) == [(51, True), (51, False), (51, True), (51, None)]


def test_disagreements_with_the_stated_result_are_listed(db):
    results = ["Passed", "Not agreed to", "Bill Defeated", "pass", "Smith"]
    db.import_tables(tallies([(9, 6), (9, 6), (6, 9), (6, 9), (6, 9)], 15, result=results))
    listed = rows(db, "SELECT rollcall_id FROM outcome_disagreements ORDER BY ALL")
    assert listed == [("r2",), ("r4",)]


def test_every_state_has_its_chambers(db):
    assert rows(
        db,
        "SELECT count(*), count(DISTINCT legislature), sum(seats) FILTER (legislature <> 'us'), "
        "count(source), count(time_zone) FROM chambers",
    ) == [(101, 51, 7386, 101, 101)]


@pytest.mark.parametrize("how", ["import", "insert", "update"])
def test_the_users_row_overrides_ours_and_outlives_a_renewal(tmp_path, how):
    path = tmp_path / "x.duckdb"
    with legisdb.connect(path) as db:
        db.import_tables(tallies([(47, 33)], 94, legislature="nd"))
        if how == "import":
            own = {"legislature": ["nd"], "chamber": "house", "requires": "1/2"}
            db.import_tables({"chambers": pd.DataFrame(own)})
        elif how == "insert":
            db.sql(
                "INSERT INTO chambers VALUES ('nd', 'house', NULL, '1/2', NULL, NULL, NULL, NULL)"
            )
        else:
            db.sql("UPDATE chambers SET requires = '1/2' WHERE seats = 94")
        assert rows(db, OUTCOMES) == [(41, True)]
    with duckdb.connect(path) as plain:  # as if an earlier release had a wrong row
        for table in ("chambers", "legisdb_internal.shipped_chambers"):
            plain.execute(f"UPDATE {table} SET seats = 1 WHERE legislature = 'ne'")
        plain.execute("UPDATE legisdb_format SET definitions = 'earlier'")
    with legisdb.connect(path) as db:
        assert rows(db, OUTCOMES) == [(41, True)]
        assert rows(db, "SELECT seats FROM chambers WHERE legislature = 'ne'") == [(49,)]
        assert rows(db, "SELECT count(*) FROM chambers") == [(101,)]


def agreement(db):
    ((share,),) = rows(
        db,
        "SELECT (count(carried) - (SELECT count(*) FROM outcome_disagreements WHERE is_passage)) "
        "/ count(*) FROM rollcall_outcomes JOIN rollcalls USING (rollcall_id) WHERE is_passage",
    )
    return share


def test_outcomes_agree_with_congress(congress):
    assert agreement(congress) >= 0.999


def test_outcomes_agree_with_north_dakota(db, shared):
    db.import_files(shared / "north_dakota_2025" / "tables")
    assert agreement(db) >= 0.999
    hb1183 = (
        "SELECT yeas, nays, carried FROM rollcall_outcomes WHERE rollcall_id = 'hb1183-nd69-v1'"
    )
    assert rows(db, hb1183) == [(47, 33, False)]


def test_the_vice_president_carries_a_tie(db, shared):
    db.import_files(shared / "formats" / "senate_lis_xml" / "vote_115_1_00054.xml")
    assert rows(db, "SELECT yeas, nays, carried FROM rollcall_outcomes") == [(50, 50, True)]
