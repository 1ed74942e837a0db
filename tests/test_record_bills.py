"""How far a bill has got, from its history."""

from datetime import date, timedelta

import pandas as pd
import pytest
from databases import rows

HISTORIES = {
    "new": ["introduced", "referred"],
    "halfway": ["introduced", "passed_origin", "referred"],
    "lost": ["introduced", "passed_origin", "failed"],
    "revived": ["introduced", "failed", "passed_origin"],
    "overridden": ["passed_second", "vetoed", "enacted"],
    "vetoed": ["passed_second", "vetoed", "failed"],
    "unknown": [None],
}
START = date.today() - timedelta(100)


def histories(bills, session, start):
    steps = [
        (bill, start + timedelta(day), stage)
        for bill, stages in bills.items()
        for day, stage in enumerate(stages)
    ]
    return {
        "bills": pd.DataFrame({"bill_id": list(bills), "legislature": "xx", "session": session}),
        "actions": pd.DataFrame(steps, columns=["bill_id", "date", "stage"]),
    }


def test_a_bill_stands_at_its_furthest_stage(db):
    db.import_tables(histories(HISTORIES, "1", START))
    found = rows(db, f"SELECT bill_id, stage, date - DATE '{START}', pending FROM bill_status")
    assert {bill: tuple(rest) for bill, *rest in found} == {
        "new": ("referred", 1, True),
        "halfway": ("passed_origin", 1, True),
        "lost": ("failed", 2, False),
        "revived": ("passed_origin", 2, True),
        "overridden": ("enacted", 2, False),
        "vetoed": ("vetoed", 1, False),
        "unknown": (None, None, None),
    }


@pytest.mark.parametrize(("later", "pending"), [("2", False), ("1X1", True)])
def test_the_next_regular_session_ends_a_bill(db, later, pending):
    db.import_tables(histories({"old": ["introduced"]}, "1", START))
    db.import_tables(histories({"new": ["introduced"]}, later, START + timedelta(50)))
    assert rows(db, "SELECT pending FROM bill_status ORDER BY bill_id") == [(True,), (pending,)]


def test_the_histories_and_amendments_of_congress_import(db, shared):
    tables = shared / "congress_introduced" / "tables"
    files = [tables / f"{name}.parquet" for name in ("bills", "actions", "bill_committees")]
    db.import_files(files)
    db.import_files(shared / "congress_amendments" / "tables")
    for path in [*files[1:], *(shared / "congress_amendments" / "tables").iterdir()]:
        assert rows(db, f"SELECT count(*) FROM {path.stem}") == [(len(pd.read_parquet(path)),)]
    # 1,325 public laws and three private ones.
    assert rows(
        db, "SELECT count(*) FILTER (stage = 'enacted'), bool_or(pending) FROM bill_status"
    ) == [(1328, False)]
