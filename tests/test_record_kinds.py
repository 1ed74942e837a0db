"""Where a roll call was held and what it was on, from its words and its size."""

import runpy

import pandas as pd
import pytest
from commands import ROOT
from databases import rows
from records import chamber, tallies

KINDS = "SELECT venue, category, is_passage FROM rollcalls ORDER BY date"


def categories(db):
    return [category for _, category, _ in rows(db, KINDS)]


def test_the_words_of_a_floor_vote(db):
    wordings = {
        "Third reading, as amended": "passage",
        "Assembly amendment(s) concurred in": "passage",
        "Report of conference committee adopted": "passage",
        "Ought to pass with amendment": "passage",
        "Shall the bill pass, the veto notwithstanding?": "passage",
        "Passed on reconsideration": "passage",
        "Third reading: floor amendment 2": "amendment",
        "On the Amendment (S.Amdt. 12 to waive a fee)": "amendment",
        "Concurrence: appeal the decision of the Speaker": "procedure",
        "Motion to table the motion to pass": "procedure",
        "Advanced to third reading": "procedure",
        "Second reading": "procedure",
        "Do not concur": "procedure",
        "Confirmation of Jo Doe": "nomination",
        "Roll call 17": None,
    }
    db.import_tables(tallies([(20, 10)] * len(wordings), 30, question=list(wordings)))
    assert dict(zip(wordings, categories(db), strict=True)) == wordings


def test_a_title_in_the_question_is_not_read(db):
    title = "An act to table the water amendment"
    tables = tallies([(20, 10)], 30, question=f"Third reading: {title}", bill_id="b")
    db.import_tables(tables | {"bills": pd.DataFrame({"bill_id": ["b"], "title": title})})
    assert categories(db) == ["passage"]


def test_a_small_roll_or_a_report_is_a_committees(db):
    questions = ["Do pass", "Do pass", None, "Reported favorably", "Third reading"]
    db.import_tables(tallies([(30, 10), (6, 3), (5, 4), (25, 15), (15, 4)], 40, question=questions))
    venues = [venue for venue, _, _ in rows(db, KINDS)]
    assert venues == ["floor", "committee", "committee", "committee", "floor"]


def test_a_smaller_chamber_is_no_committee(db):
    records = {f"h{i}": "yy.." for i in range(60)} | {f"s{i}": "..yy" for i in range(20)}
    tables = chamber(records)
    tables["rollcalls"] = tables["rollcalls"].drop(columns="chamber")
    db.import_tables({name: tables[name] for name in ("rollcalls", "votes")})
    assert rows(db, "SELECT DISTINCT venue FROM rollcalls") == [("floor",)]


def test_a_chamber_that_reads_twice_passes_on_the_second_reading(db):
    db.import_tables(tallies([(20, 10)] * 2, 30, question="Second reading"))
    assert categories(db) == ["passage"] * 2


def test_the_bills_history_settles_a_bare_question(db):
    tables = tallies([(20, 10)] * 2, 30, question="Roll call", bill_id="b")
    passed = {"bill_id": ["b"], "date": "2021-01-02", "chamber": "house", "stage": "passed_origin"}
    db.import_tables(tables)
    assert categories(db) == [None, None]
    db.import_tables({"actions": pd.DataFrame(passed)})
    assert categories(db) == [None, "passage"]


@pytest.mark.parametrize(
    ("labels", "last"),
    [(["passage", "amendment", "passage"], "passage"), (["passage"] * 3, None)],
)
def test_a_publishers_label_counts_where_it_has_earned_trust(db, labels, last):
    questions = ["Final passage", "Amendment 1", "Vote 3"]
    db.import_tables(tallies([(20, 10)] * 3, 30, question=questions, source_category=labels))
    assert categories(db) == ["passage", "amendment", last]


def test_stated_values_win(db):
    stated = {
        "venue": [None, "floor", "committee", None],
        "is_passage": [False, None, None, None],
        "category": [None, None, None, "procedure"],
    }
    db.import_tables(
        tallies([(20, 10), (3, 2), (20, 10), (20, 10)], 30, question="Passage", **stated)
    )
    assert rows(db, KINDS) == [
        ("floor", None, False),
        ("floor", "passage", True),
        ("committee", "committee", False),
        ("floor", "procedure", False),
    ]


def test_what_was_inferred_gives_way_without_update_and_an_edit_stays(db):
    db.import_tables(tallies([(20, 10)] * 2, 30, question="Passage"))
    db.sql("UPDATE rollcalls SET venue = 'committee' WHERE rollcall_id = 'r2'")
    db.import_tables({"rollcalls": pd.DataFrame({"rollcall_id": ["r1"], "category": "amendment"})})
    assert rows(db, KINDS) == [("floor", "amendment", False), ("committee", "committee", False)]


def test_an_urgency_clause_is_stored_as_two_thirds_of_seats(db):
    db.import_tables(
        tallies(
            [(21, 19)], 40, legislature="ca", chamber="senate", question="Third Reading Urgency"
        )
    )
    assert rows(db, "SELECT requires FROM rollcalls") == [("2/3 of seats",)]


def test_ten_states_against_their_model_labelled_kinds(shared):
    scores = runpy.run_path(ROOT / "benchmarks" / "vote_kinds.py")["scores"]
    overall = scores(shared / "states" / "state_rollcalls.parquet").to_pylist()[-1]
    assert overall["rollcalls"] == 14141
    assert overall["venue"] >= 0.98 and overall["floor_passage"] >= 0.93


def test_every_passage_vote_of_congress_is_found_from_its_words(db, shared):
    stated = pd.read_parquet(shared / "congress_106_111" / "tables" / "rollcalls.parquet")
    db.import_tables({"rollcalls": stated[["rollcall_id", "legislature", "chamber", "question"]]})
    found = {name for (name,) in rows(db, "SELECT rollcall_id FROM rollcalls WHERE is_passage")}
    passage = set(stated.rollcall_id[stated.is_passage])
    # The corpus does not count veto overrides as passage.
    assert passage <= found and len(found - passage) < 35
