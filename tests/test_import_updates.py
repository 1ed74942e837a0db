"""Next week's files, corrections, and numbers that repeat, on made-up files."""

import pandas as pd
import pytest
from commands import run
from databases import count, rows
from import_samples import clerk, load, snapshot, tally, write

from legisdb import InputError

VOTES = "rollcall_id,legislator_id,position\n"


def week(rolls=range(8), bills=range(8), people=None, without=()):
    """LegiScan's CSV set. Roll call 900 + i is on bill i, on the i + 1-th of March."""
    seats = {i: "D,Rep,HD-00" + str(i) for i in range(1, 5)} | (people or {})
    files = {
        "bills.csv": ["bill_id,session_id,bill_number,title,url"]
        + [f"{i},5,HB{i + 1},Ferries,https://legiscan.com/OH/bill/HB{i + 1}/2025" for i in bills],
        "people.csv": ["people_id,name,party,role,district"]
        + [f"{i},Member {i},{seat}" for i, seat in seats.items()],
        "sponsors.csv": ["bill_id,people_id,position"]
        + [f"{i},{j},{j}" for i in bills for j in (1, 2) if (i, j) not in without],
        "rollcalls.csv": ["bill_id,roll_call_id,date,chamber,description,yea,nay,nv,absent"]
        + [f"{i},{900 + i},2025-03-{i + 1:02},House,Third Reading,4,0,0,0" for i in rolls],
        "votes.csv": ["roll_call_id,people_id,vote"]
        + [f"{900 + i},{j},1" for i in rolls for j in range(1, 5)],
    }
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}


def sizes(db):
    tables = ("rollcalls", "votes", "bills", "sponsors")
    return [count(db, table) for table in tables]


def test_a_whole_set_retracts_and_logs_but_only_with_update(db, tmp_path):
    load(db, tmp_path / "1", week())
    rest = [0, 1, 3, 4, 5, 6, 7]
    files = week(rest, rest, without=[(0, 2)])
    load(db, tmp_path / "2", files)
    assert sizes(db) == [8, 32, 8, 16]
    assert ("retracted", "rollcalls", None, 1, None) in load(db, tmp_path / "2", files, update=True)
    assert sizes(db) == [7, 28, 7, 13]
    assert rows(db, "SELECT row_key FROM discrepancies WHERE kind = 'retracted' ORDER BY 1") == [
        ("hb1-oh2025 | legiscan:2",),
        ("hb3-oh2025",),
        ("hb3-oh2025 | legiscan:1",),
        ("hb3-oh2025 | legiscan:2",),
        ("legiscan:902",),
    ]
    again = {line[0] for line in load(db, tmp_path / "2", files, update=True)}
    assert not again & {"added", "changed", "retracted"}


def test_the_shell_says_what_it_retracted(tmp_path):
    for name, rolls in [("1", range(8)), ("2", range(7))]:
        write(tmp_path / name, week(rolls))
        said = run("import", tmp_path / "a.duckdb", tmp_path / name, "--update")
    assert "retracted 1 rollcalls" in said
    assert "unchanged" not in said


def lacking(name, files):
    return {other: text for other, text in files.items() if other != name}


PARTIAL = {
    "a few roll calls": week([0, 1, 2]),
    "only the new ones": week(range(8, 17), range(8, 17)),
    "some bills": week(range(7), range(4)),
    "an older copy": week(range(5)),
    "no votes": lacking("votes.csv", week(range(7))),
    "no sponsors": lacking("sponsors.csv", week(range(7))),
    "its votes remain": week(range(7)) | {"votes.csv": week()["votes.csv"]},
    "a bad file": week(range(7)) | {"other.xml": "<rollcall-vote>"},
}


@pytest.mark.parametrize("name", PARTIAL)
def test_a_partial_set_retracts_nothing(db, tmp_path, name):
    load(db, tmp_path / "1", week())
    before = snapshot(db, ["rollcalls", "votes", "bills", "sponsors"])
    load(db, tmp_path / "2", PARTIAL[name], update=True, skip_bad=True)
    for table, after in snapshot(db, list(before)).items():
        assert {row[:2] for row in before[table]} <= {row[:2] for row in after}


@pytest.mark.parametrize(
    "own",
    [
        {
            "votes": {
                "rollcall_id": "legiscan:902",
                "legislator_id": "legiscan:1",
                "position": "nay",
            }
        },
        {"rollcalls": {"rollcall_id": "legiscan:902", "description": "The long night"}},
        {"rollcalls": {"rollcall_id": "legiscan:902"}},
    ],
)
def test_what_the_user_supplied_is_never_retracted(db, tmp_path, own):
    load(db, tmp_path / "1", week())
    sponsors = {"bill_id": "hb1-oh2025", "legislator_id": ["legiscan:2", "legiscan:3"]}
    tables = {name: pd.DataFrame([row]) for name, row in own.items()}
    db.import_tables(tables | {"sponsors": pd.DataFrame(sponsors)})
    load(db, tmp_path / "2", week([0, 1, 3, 4, 5, 6], without=[(0, 2)]), update=True)
    assert sizes(db) == [7, 28, 8, 17]


def voteview(chamber, numbers):
    head = "congress,chamber,rollnumber"
    rolls = [f"113,{chamber},{n},2013-02-04,1,{n}\n" for n in numbers]
    votes = [f"113,{chamber},{n},{len(chamber)},1\n" for n in numbers]
    return {
        f"{chamber[0]}113_rollcalls.csv": f"{head},date,session,clerk_rollnumber\n"
        + "".join(rolls),
        f"{chamber[0]}113_votes.csv": f"{head},icpsr,cast_code\n" + "".join(votes),
    }


def test_voteview_retracts_in_its_own_chamber_and_not_the_clerks_roll(db, tmp_path):
    official = {"roll2.xml": clerk(2, [("A000001", "Yea")])}
    load(db, tmp_path / "1", voteview("House", range(1, 8)) | voteview("Senate", [1]) | official)
    load(db, tmp_path / "2", voteview("House", [1, 4, 5, 6, 7]), update=True)
    kept = [name[:2] for (name,) in rows(db, "SELECT rollcall_id FROM rollcalls ORDER BY 1")]
    assert kept == ["h1", "h2", "h4", "h5", "h6", "h7", "s1"]


def test_a_new_party_or_chamber_begins_after_the_stored_record(db, tmp_path):
    load(db, tmp_path / "1", week(range(3)))
    later = week(range(5), people={1: "R,Rep,HD-001", 2: "D,Sen,SD-009"})
    for folder in "23":
        load(db, tmp_path / folder, later | {"LICENSE": folder}, update=True)
        spells = """SELECT legislator_id[-1], chamber, party, day(start_date), day(end_date)
            FROM service WHERE legislator_id < 'legiscan:3' ORDER BY 1, 4 NULLS FIRST"""
        assert rows(db, spells) == [
            ("1", "house", "D", None, 3),
            ("1", "house", "R", 4, None),
            ("2", "house", "D", None, 5),
            ("2", "senate", "D", 6, None),
        ]
    query = "SELECT party FROM bill_votes WHERE legislator_id = 'legiscan:1' ORDER BY date"
    assert [party for (party,) in rows(db, query)] == list("DDDRR")


def test_corrections_keep_the_other_votes_and_outlast_the_next_edition(db, tmp_path):
    people = [f"A{i:06}" for i in range(1, 21)]
    load(db, tmp_path, {"roll.xml": clerk(2, [(person, "Yea") for person in people])})
    own = {"rollcall_id": "h2-113.2013", "legislator_id": people[:11], "position": "nay"}
    db.import_tables({"votes": pd.DataFrame(own)}, session="2013")
    assert tally(db, "h2-113.2013") == [9, 11, 0, 0]
    db.import_files(tmp_path)
    assert tally(db, "h2-113.2013") == [9, 11, 0, 0]
    edition = [(person, "Yea") for person in people[:-1]] + [(people[-1], "Present")]
    load(db, tmp_path, {"roll.xml": clerk(2, edition)}, update=True)
    assert tally(db, "h2-113.2013") == [8, 11, 1, 0]


def test_part_of_a_publishers_roll_patches_it_and_the_whole_replaces_it(db, tmp_path):
    load(db, tmp_path, week([0]))
    part = {"votes.csv": "roll_call_id,people_id,vote\n900,1,2\n900,2,2\n900,3,2\n"}
    load(db, tmp_path, part, update=True)
    assert tally(db, "legiscan:900") == [1, 3, 0, 0]
    totals = {"rollcalls.csv": week([0])["rollcalls.csv"].replace("4,0,0,0", "0,3,0,0")}
    load(db, tmp_path, totals, update=True)
    assert tally(db, "legiscan:900") == [0, 3, 0, 0]
    logged = rows(db, "SELECT row_key FROM discrepancies WHERE kind = 'retracted'")
    assert logged == [("legiscan:900 | legiscan:4",)]


ROLLS = """SELECT rollcall_id, session, chamber, count(*)
FROM rollcalls JOIN votes USING (rollcall_id) GROUP BY ALL ORDER BY ALL"""


def test_a_number_used_in_another_chamber_or_session_is_another_roll_call(db, tmp_path):
    files = {"h.csv": VOTES + "1,ann,yea\n1,bob,nay\n", "s.csv": VOTES + "1,cy,yea\n2,cy,nay\n"}
    house, senate = write(tmp_path, files)
    for _ in range(2):
        db.import_files(house, legislature="xx", session="9", chamber="house")
        db.import_files(senate, legislature="xx", session="9", chamber="senate")
        db.import_files(house, legislature="xx", session="10", chamber="house")
        assert rows(db, ROLLS) == [
            ("xx:1", "9", "house", 2),
            ("xx:10:house:1", "10", "house", 2),
            ("xx:9:senate:1", "9", "senate", 1),
            ("xx:9:senate:2", "9", "senate", 1),
        ]


def test_numbers_repeat_within_one_import(db, tmp_path):
    rollcalls = "rollcall_id,chamber,date\n1,house,2021-01-05\n1,senate,2021-01-06\n"
    with pytest.raises(InputError, match="'1' is used in house and in senate"):
        load(db, tmp_path, {"rollcalls.csv": rollcalls, "votes.csv": VOTES + "1,ann,yea\n"})
    votes = "chamber," + VOTES + "house,1,ann,yea\nHouse,1,bob,nay\nsenate,1,cy,yea\n"
    load(db, tmp_path, {"votes.csv": votes})
    assert rows(db, ROLLS) == [("house:1", None, "house", 2), ("senate:1", None, "senate", 1)]
    assert rows(db, "SELECT day(date) FROM rollcalls ORDER BY chamber") == [(5,), (6,)]


def test_two_chambers_stored_as_one_roll_come_apart(db, tmp_path):
    load(db, tmp_path, {"votes.csv": VOTES + "1,ann,yea\n1,bob,nay\n1,cy,yea\n"})
    votes = "chamber," + VOTES + "house,1,ann,yea\nhouse,1,bob,nay\nsenate,1,cy,yea\n"
    load(db, tmp_path, {"votes.csv": votes})
    assert rows(db, ROLLS) == [("1", None, "house", 2), ("senate:1", None, "senate", 1)]


def test_a_wrong_chamber_is_corrected_and_not_doubled(db, tmp_path):
    load(db, tmp_path, {"votes.csv": VOTES + "1,ann,yea\n1,bob,nay\n"}, chamber="house")
    db.import_files(tmp_path, chamber="senate", update=True)
    assert rows(db, ROLLS) == [("1", None, "senate", 2)]
