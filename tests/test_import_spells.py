"""A member's party and seat by date, from each kind of source, on made-up files."""

import itertools
import json
from datetime import date, timedelta

import import_samples as samples
import pandas as pd
import pytest
from databases import blank, column, rows
from hypothesis import given, settings
from hypothesis import strategies as st
from import_samples import clerk, snapshot, write

from legisdb import InputError

SPELLS = """SELECT party, start_date::VARCHAR, end_date::VARCHAR FROM service
WHERE legislator_id = '{}' ORDER BY start_date NULLS FIRST"""
SERVICE = "legislator_id,session,chamber,party,start_date,end_date\n"


def parties(db, member):
    query = f"SELECT party FROM bill_votes WHERE legislator_id = '{member}' ORDER BY rollcall_id"
    return column(db, query)


def crosswalk(*terms):
    person = {"id": {"bioguide": "A000001"}, "name": {"first": "Ann", "last": "Ames"}}
    term = {"type": "rep", "start": "2013-01-03", "end": "2015-01-03", "state": "OH"}
    return json.dumps([person | {"terms": [term | one for one in terms]}])


def clerk_rolls(marks):
    """A roll on each day of February, on which A000001 has that party."""
    votes = [("A000001", "Yea"), ("B000002", "Nay")]
    return {
        f"roll{day}.xml": clerk(day, votes, day=f"{day}-Feb-2013").replace('"D"', f'"{party}"', 1)
        for day, party in enumerate(marks, 1)
    }


SWITCHER = {
    "H113_members.csv": "congress,chamber,icpsr,party_code,bioguide_id,district_code\n"
    "113,House,90001,200,A000001,4\n113,House,1,100,A000001,4\n113,House,2,200,B000002,5\n",
    "H113_rollcalls.csv": "congress,chamber,rollnumber,date\n"
    "113,House,1,2013-02-01\n113,House,2,2013-03-01\n113,House,3,2013-04-01\n",
    "H113_votes.csv": "congress,chamber,rollnumber,icpsr,cast_code\n113,House,3,90001,1\n"
    "113,House,2,90001,9\n113,House,1,1,1\n113,House,1,2,6\n113,House,2,2,6\n113,House,3,2,6\n",
    "people.json": crosswalk({"party": "Republican"}),
}


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 1, 0), (2, 0, 3, 1)])
def test_voteviews_two_ids_date_a_switch_in_any_order(db, tmp_path, order):
    paths = write(tmp_path, SWITCHER)
    for index in order:
        db.import_files(paths[index])
    spells = [("D", "2013-01-03", "2013-02-28"), ("R", "2013-03-01", "2015-01-03")]
    assert rows(db, SPELLS.format("A000001")) == spells
    assert parties(db, "A000001") == ["D", "R", "R"]
    assert rows(db, "SELECT district FROM service ORDER BY 1") == [("4",), ("4",), ("5",)]
    before = snapshot(db)
    assert "changed" not in {line[0] for line in db.import_files(tmp_path).fetchall()}
    assert snapshot(db) == before


@pytest.mark.parametrize("step", [1, -1])
def test_a_stated_switch_beats_one_read_from_the_rolls(db, tmp_path, step):
    spans = [("2013-01-03", "2013-02-20", "Democrat"), ("2013-02-20", "2015-01-03", "Republican")]
    listed = [dict(zip(["start", "end", "party"], span, strict=True)) for span in spans]
    files = SWITCHER | {"people.json": crosswalk({"party_affiliations": listed})}
    *voteview, people = write(tmp_path, files)
    for paths in [voteview, people][::step]:
        db.import_files(paths)
    spells = [("D", "2013-01-03", "2013-02-19"), ("R", "2013-02-20", "2015-01-03")]
    assert rows(db, SPELLS.format("A000001")) == spells


def test_a_member_who_returns_has_two_spells(db, tmp_path):
    terms = [
        {"end": "2013-06-01", "party": "Democrat"},
        {"start": "2014-02-01", "party": "Democrat"},
    ]
    db.import_files(write(tmp_path, {"people.json": crosswalk(*terms)} | clerk_rolls("D")))
    spells = [("D", "2013-01-03", "2013-06-01"), ("D", "2014-02-01", "2015-01-03")]
    assert rows(db, SPELLS.format("A000001")) == spells


@pytest.mark.parametrize("batches", [[range(5)], [[0, 1], [2, 3], [4]], [[4], [0], [2], [1, 3]]])
def test_each_days_roll_gives_the_party(db, tmp_path, batches):
    paths = write(tmp_path, clerk_rolls("DDRRD"))
    for batch in batches:
        db.import_files([paths[index] for index in batch])
    assert parties(db, "A000001") == list("DDRRD")
    assert rows(db, SPELLS.format("B000002")) == [("D", None, None)]


def test_a_corrected_roll_undoes_a_switch(db, tmp_path):
    db.import_files(write(tmp_path, clerk_rolls("DRD")))
    db.import_files(write(tmp_path, clerk_rolls("DDD")), update=True)
    assert rows(db, SPELLS.format("A000001")) == [("D", None, None)]


def test_the_users_party_beats_a_switch_on_the_rolls(db, tmp_path):
    db.import_files(write(tmp_path, clerk_rolls("DR")))
    seat = {"legislator_id": ["A000001"], "legislature": "us", "session": "113", "chamber": "house"}
    db.import_tables({"service": pd.DataFrame(seat | {"party": "I"})})
    assert parties(db, "A000001") == ["I", "I"]
    db.import_files(tmp_path)
    assert parties(db, "A000001") == ["I", "I"]


def test_the_user_adds_a_spell_freely_and_moves_one_with_update(db, tmp_path):
    def load(lines, **options):
        db.import_files(write(tmp_path, {"service.csv": SERVICE + lines}), **options)
        return rows(db, SPELLS.format("a"))

    load("a,1,house,R,,\n")
    assert load("a,1,house,D,2020-05-01,\n") == [("R", None, None), ("D", "2020-05-01", None)]
    moved = "a,1,house,R,,\na,1,house,D,2020-06-01,\n"
    with pytest.raises(InputError, match=r"start_date '2020-06-01'.*--update"):
        load(moved)
    assert load(moved, update=True) == [("R", None, None), ("D", "2020-06-01", None)]


@settings(max_examples=8)
@given(st.lists(st.sampled_from("DRI"), min_size=2, max_size=6), st.booleans(), st.booleans())
def test_each_vote_of_a_long_file_keeps_its_party(marks, dated, placed):
    days = [date(2021, 1, 1) + timedelta(9 * i) for i in range(len(marks))]
    votes = pd.DataFrame(
        [(i, "ann", "D", "yea", day) for i, day in enumerate(days)]
        + [(i, "cy", mark, "nay", days[i]) for i, mark in enumerate(marks)][::-1],
        columns=["rollcall_id", "legislator_id", "party", "position", "date"],
    )
    with blank() as db:
        place = {"session": "1", "chamber": "house"} if placed else {}
        db.import_tables({"votes": votes if dated else votes.drop(columns="date")}, **place)
        assert parties(db, "cy") == marks
        assert parties(db, "ann") == ["D"] * len(marks)
        if dated:
            latest = column(db, "SELECT party FROM legislators ORDER BY legislator_id")
            assert latest == ["D", marks[-1]]


def test_a_switch_between_two_files_of_votes(db, tmp_path):
    header = "rollcall_id,legislator_id,party,date,position\n"
    files = {"2021.csv": "1,cy,R,2021-05-01,yea\n", "2022.csv": "2,cy,D,2022-05-01,yea\n"}
    for path in write(tmp_path, {name: header + line for name, line in files.items()})[::-1]:
        db.import_files(path)
    assert parties(db, "cy") == ["R", "D"]
    assert rows(db, "SELECT party FROM legislators") == [("D",)]


def test_an_odd_cell_costs_nobody_a_value(db, tmp_path):
    votes = """rollcall_id,legislator_id,name,party,date,chamber,position
1,ann,Ann,D,2021-01-01T18:01:00,House,yea
1,bob,Bob,R,2021-01-01T18:01:07,house ,nay
1,cy,Cy,,2012-01-01T18:02:00,,nay
2,ann,Anne,D,,house,yea
2,bob,Bob,r ,2021-02-01T09:00:00,house,nay
2,cy,,R,2021-02-01T09:00:30,house,nay
"""
    report = db.import_files(write(tmp_path, {"votes.csv": votes})).fetchall()
    assert "date varies for rollcall_id 1" in str(report)
    assert rows(db, "SELECT rollcall_id, chamber, date::VARCHAR FROM rollcalls ORDER BY 1") == [
        ("1", "house", "2021-01-01"),
        ("2", "house", "2021-02-01"),
    ]
    people = rows(db, "SELECT name, party FROM legislators ORDER BY 1")
    assert people == [("Ann", "D"), ("Bob", "R"), ("Cy", "R")]


def test_every_order_of_sources_gives_the_same_spells(tmp_path):
    files = clerk_rolls("DDR") | {"people.json": crosswalk({"party": "Republican"})}
    *rolls, people = write(tmp_path, files)
    found = []
    for order in itertools.permutations([rolls[:2], rolls[2:], [people]]):
        with blank() as db:
            for paths in order:
                db.import_files(paths)
            found.append(snapshot(db, samples.RECORD[:3]))
            assert parties(db, "A000001") == list("DDR")
    assert all(one == found[0] for one in found)


def test_manchin_was_a_democrat_for_542_votes(db, shared):
    db.import_files(sorted((shared / "formats" / "voteview_csv").glob("S118_*")))
    assert sorted(parties(db, "M001183")) == ["D"] * 542 + ["I"] * 149
