"""The loader, through a user's own tables."""

import hashlib
import subprocess
import sys
from datetime import date

import pandas as pd
import pyarrow as pa
import pytest
from commands import refusal, run
from databases import rows
from import_samples import RECORD, VOTES, clerk, snapshot, write

import legisdb
from legisdb import InputError

EVERYTHING = [*RECORD, "legisdb_internal.sources", "legisdb_internal.provenance", "discrepancies"]


def test_votes_alone_get_stubs_and_a_second_import_changes_nothing(db, tmp_path):
    (path,) = write(tmp_path, {"votes.csv": VOTES})
    db.import_files(path, session="7", chamber="Senate")
    assert rows(db, "SELECT legislator_id FROM legislators") == [("ann",), ("bob",)]
    assert rows(db, "SELECT rollcall_id, session, chamber FROM rollcalls") == [
        ("r1", "7", "senate"),
        ("r2", "7", "senate"),
    ]
    digest = hashlib.sha256(VOTES.encode()).hexdigest()
    assert rows(db, "SELECT origin, sha256 FROM legisdb_internal.sources") == [(str(path), digest)]
    before = snapshot(db, EVERYTHING)
    assert [line[0] for line in db.import_files(path).fetchall()] == ["loaded"]
    assert snapshot(db, EVERYTHING) == before


def test_every_problem_is_reported_by_file_and_row_and_nothing_is_written(db, tmp_path):
    files = {
        "legislators.csv": "legislator_id,party\nann,D\nbob,R\nann,R\n",
        "votes.csv": VOTES + "r1,ann,nay\nr3,bobb,yea\nr3,ann,maybe\n",
    }
    write(tmp_path, files)
    with pytest.raises(InputError) as raised:
        db.import_files(tmp_path)
    lines = str(raised.value).replace(f"{tmp_path}/", "").splitlines()
    assert [line.split(".", 2)[1] for line in lines[:4]] == [
        "csv, row 4: ann has party 'R', but row 2 has 'D'",
        "csv, row 6: ann is nay on r1, but row 2 has yea",
        "csv, row 7: legislator_id 'bobb' is not in legislators",
        "csv, row 8: position 'maybe' is not yea, nay, present or absent",
    ]
    assert not any(snapshot(db, EVERYTHING).values())


def test_a_correction_needs_update_and_is_logged(db, tmp_path):
    db.import_files(write(tmp_path, {"votes.csv": VOTES, "bills.csv": "bill_id,title\nb,Old\n"}))
    fixes = {"votes.csv": "rollcall_id,legislator_id,position\nr1,bob,yea\nr1,cy,nay\n"}
    paths = write(tmp_path / "new", fixes | {"bills.csv": "bill_id,title\nb,New\n"})
    before = snapshot(db, EVERYTHING)
    with pytest.raises(InputError, match=r"(?s)row 2: b has title.*row 2: bob is yea.*--update"):
        db.import_files(paths)
    assert snapshot(db, EVERYTHING) == before
    db.import_files(paths, update=True)
    assert rows(db, "SELECT position FROM votes ORDER BY rollcall_id, legislator_id") == [
        (position,) for position in ("yea", "yea", "nay", "nay", "absent")
    ]
    assert rows(db, "SELECT kind, row_key, kept, other FROM discrepancies ORDER BY ALL") == [
        ("update", "b", "New", "Old"),
        ("update", "r1 | bob", "yea", "nay"),
    ]


def test_a_correction_marks_the_models_that_used_the_old_rows(db):
    cast = [(f"r{r}", f"m{m}", "yea" if m > r % 9 else "nay") for r in range(40) for m in range(10)]
    votes = pd.DataFrame(cast, columns=["rollcall_id", "legislator_id", "position"])
    db.import_tables({"votes": votes})
    db.fit_ideal_points("m")
    db.import_tables({"votes": votes})
    assert rows(db, "SELECT stale FROM models") == [(False,)]
    db.import_tables({"votes": votes[44:45].assign(position="yea")}, update=True)
    assert rows(db, "SELECT stale FROM models") == [(True,)]


def test_two_states_keep_their_hb1_apart(db, tmp_path):
    files = {"votes.csv": VOTES, "rollcalls.csv": "rollcall_id,bill_id\nr1,HB1\nr2,HB1\n"}
    write(tmp_path, files)
    for state in ("nd", "sd", "nd"):
        db.import_files(tmp_path, legislature=state)
    assert rows(db, "SELECT bill_id, legislature FROM bills") == [
        ("nd:HB1", "nd"),
        ("sd:HB1", "sd"),
    ]
    joined = "votes JOIN rollcalls USING (rollcall_id) JOIN legislators USING (legislator_id)"
    assert rows(db, f"SELECT legislature, count(*) FROM {joined} GROUP BY 1 ORDER BY 1") == [
        ("nd", 4),
        ("sd", 4),
    ]


def test_update_never_moves_a_row_to_another_legislature(db):
    db.import_tables({"bills": {"bill_id": ["HB1"], "legislature": ["nd"]}})
    with pytest.raises(InputError, match="that id is taken in 'nd'"):
        db.import_tables({"bills": {"bill_id": ["HB1"], "legislature": ["sd"]}}, update=True)


def test_own_columns_are_kept_and_a_long_sheet_fills_the_parents(db):
    frame = pd.DataFrame(
        {
            "Roll": [1, 1, 2, 2],
            "Member": [14226.0, 7.0, 14226.0, 7.0],
            "Cast": [1, 6, 9, 0],
            "party": ["D", "R", "D", "R"],
            "date": ["3/4/2021", "3/4/2021", "3/14/2021", "3/14/2021"],
            'Odd "weight"': [0.5, 1, 2, 3],
        }
    )
    columns = {"rollcall_id": "Roll", "legislator_id": "Member", "Cast": "position"}
    coding = {"yea": [1, 2], "nay": 6, "absent": 9, "skip": 0}
    for _ in range(2):
        db.import_tables({"votes": frame}, columns=columns, coding=coding)
    assert rows(db, "FROM votes") == [
        ("1", "14226", "yea", 0.5),
        ("1", "7", "nay", 1),
        ("2", "14226", "absent", 2),
    ]
    assert rows(db, "SELECT date FROM rollcalls") == [(date(2021, 3, 4),), (date(2021, 3, 14),)]
    db.import_tables({"legislators": pa.table({"legislator_id": ["7"], "born": [1950]})})
    assert rows(db, "SELECT legislator_id, party, born FROM legislators ORDER BY 1") == [
        ("14226", "D", None),
        ("7", "R", 1950),
    ]


def test_numbers_are_never_taken_for_positions(db):
    with pytest.raises(InputError, match="--coding"):
        db.import_tables({"votes": {"rollcall_id": ["r"], "legislator_id": ["a"], "position": [1]}})


def test_votes_are_stored_by_roll_call_whatever_their_order(db):
    rollcalls, members = ["r1", "r2", "r1", "r2", "r1"], ["a", "a", "b", "b", "a"]
    db.import_tables(
        {"votes": {"rollcall_id": rollcalls, "legislator_id": members, "position": ["y"] * 5}}
    )
    assert rows(db, "SELECT rollcall_id FROM votes") == [("r1",), ("r1",), ("r2",), ("r2",)]


def test_a_seat_can_have_two_stints(db):
    seat = {"legislator_id": "a", "session": "1", "chamber": "house"}
    stints = [
        seat | {"party": p, "start_date": d} for p, d in [("D", "2020-01-01"), ("R", "2020-06-01")]
    ]
    for _ in range(2):
        db.import_tables({"service": pd.DataFrame(stints)})
    assert rows(db, "SELECT party FROM service ORDER BY start_date") == [("D",), ("R",)]


def test_skip_bad_loads_the_good_files_and_lists_the_rest(db, tmp_path):
    files = {"votes.csv": VOTES, "bills.csv": "bill_id,title\nb,One\nb,Two\n"}
    write(tmp_path, files | {"cut.xml": clerk(1, [])[:-9], "photo.png": b"\x89PNG\0\1"})
    with pytest.raises(InputError, match=r"cut\.xml: is damaged XML"):
        db.import_files(tmp_path)
    report = db.import_files(tmp_path, skip_bad=True).fetchall()
    assert {item.rpartition("/")[2]: status for status, item, *_ in report if "/" in item} == {
        "votes.csv": "loaded",
        "bills.csv": "failed",
        "cut.xml": "failed",
        "photo.png": "skipped",
    }
    assert rows(db, "SELECT (SELECT count(*) FROM votes), count(*) FROM bills") == [(4, 0)]


def test_the_command_says_what_it_did_and_fails_without_a_traceback(tmp_path):
    matrix, junk = write(tmp_path, {"m.csv": "name,1,2\nAnn,1,0\nBob,0,\n", "junk.bin": b"\0\1"})
    command = ["import", tmp_path / "a.duckdb"]
    assert "never guessed" in refusal(*command, matrix)
    assert "junk.bin: is in no known format" in refusal(*command, junk)
    assert "added    3 votes" in run(*command, matrix, "--coding", "yea=1,nay=0")


def test_an_import_killed_midway_leaves_the_file_as_it_was(tmp_path):
    # The process stops itself after its last write, just before the commit.
    script = (
        "import os, sys, legisdb\n"
        "from legisdb.ingest.load import report\n"
        "report.changes = lambda *_: os._exit(9)\n"
        "legisdb.connect(sys.argv[1]).import_files(sys.argv[2])"
    )
    (path,) = write(tmp_path, {"votes.csv": VOTES})
    database = tmp_path / "a.duckdb"
    assert subprocess.run([sys.executable, "-c", script, database, path]).returncode == 9
    with legisdb.connect(database) as db:
        assert not any(snapshot(db, EVERYTHING).values())


@pytest.mark.slow
def test_two_real_legislatures_share_a_file(db, shared):
    folders = [shared / name / "tables" for name in ("congress_106_111", "north_dakota_2025")]
    db.import_files(folders)
    for table in ("legislators", "service", "bills", "sponsors", "documents", "rollcalls", "votes"):
        given = f"read_parquet({[str(folder / f'{table}.parquet') for folder in folders]})"
        columns = ", ".join(
            f"trim({name}::VARCHAR, e' \\n')" for name in db.sql(f"FROM {given}").columns
        )
        digest = f"SELECT count(*), sum(hash({columns})) FROM"
        assert rows(db, f"{digest} {table}") == rows(db, f"{digest} {given}"), table


def test_no_provisional_id_outlives_the_file_that_ties_it(db, tmp_path):
    cast = [(n, m, 1 if m > n % 9 or n == 30 else 6) for n in range(1, 31) for m in range(10)]
    cast += [(1, 10, 1)]  # too few votes to be placed, as roll call 30 is too lopsided
    votes = "congress,chamber,rollnumber,icpsr,cast_code\n"
    votes += "".join(f"113,Senate,{n},{100 + m},{code}\n" for n, m, code in cast)
    db.import_files(write(tmp_path / "a", {"votes.csv": votes}))
    db.import_files(write(tmp_path / "b", {"v.csv": votes.replace(",1,110,1", ",1,110,6")}))
    db.fit_ideal_points("m", positive="icpsr:109", bootstrap=2, min_votes=5)
    assert rows(db, "SELECT row_key FROM discrepancies WHERE field = 'position'") == [
        ("voteview:S113-1 | icpsr:110",)
    ]
    members = "congress,chamber,icpsr,bioguide_id\n"
    members += "".join(f"113,Senate,{100 + m},A{m:06}\n" for m in range(11))
    rollcalls = "congress,chamber,rollnumber,session,clerk_rollnumber\n"
    rollcalls += "".join(f"113,Senate,{n},1,{n}\n" for n in range(1, 31))
    db.import_files(write(tmp_path / "c", {"members.csv": members, "rollcalls.csv": rollcalls}))
    assert rows(db, "SELECT id FROM dropped ORDER BY id") == [("A000010",), ("s30-113.2013",)]
    assert rows(db, "SELECT options ->> '$.positive[0]' FROM models") == [("A000009",)]
    for (table,) in rows(db, "SELECT schema_name || '.' || table_name FROM duckdb_tables()"):
        stored = str(rows(db, f"FROM {table}"))
        assert "icpsr:" not in stored and "voteview:" not in stored, table
